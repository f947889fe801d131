#include "exec/kernel/HostFiles.h"
#include "support/Files.h"
#include "llvm/Support/FileSystem.h"
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace irwhy::exec {

TEST(HostFiles, AParentSeesWhatItsChildHasRead) {
  SmallString<128> Made, Path;
  ASSERT_FALSE(sys::fs::createTemporaryFile("irwhy", "txt", Made));
  ASSERT_FALSE(sys::fs::real_path(Made, Path));
  cantFail(irwhy::writeFile(Path, "first"));
  HostFiles Host;
  EXPECT_FALSE(Host.contents(Path));
  Host.give(Path);

  pid_t Child = fork();
  if (Child == 0)
    _exit(Host.contents(Path) == "first" ? 0 : 1);
  int Status = -1;
  waitpid(Child, &Status, 0);
  EXPECT_EQ(Status, 0);

  ASSERT_FALSE(sys::fs::remove(Path));
  EXPECT_EQ(Host.status(Path).Size, 5U);
  EXPECT_TRUE(Host.contents(Path) == "first");
}

} // namespace irwhy::exec
