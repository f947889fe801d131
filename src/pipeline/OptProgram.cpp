#include "pipeline/OptProgram.h"
#include "finding/Finding.h"
#include "support/Child.h"
#include "support/Progress.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace irwhy {

bool isOwnTool(StringRef Tool, StringRef Program) {
  ErrorOr<std::string> Path = sys::findProgramByName(Program);
  return Path && sys::fs::equivalent(*Path, IRWHY_TOOLS "/" + Tool);
}

std::optional<std::string> findOwnTool(StringRef Tool) {
  std::string Path = IRWHY_TOOLS "/" + Tool.str();
  if (!sys::fs::can_execute(Path))
    return std::nullopt;
  for (const std::string &Name :
       {Tool.str(), Tool.str() + "-" + utostr(LLVM_VERSION_MAJOR)})
    if (isOwnTool(Tool, Name))
      return Name;
  return Path;
}

std::string toolBeside(StringRef Wanted, StringRef Known, StringRef Path) {
  StringRef Name = sys::path::filename(Path);
  auto [Before, After] = Name.rsplit(Known);
  return (Path.drop_back(Name.size()) + Before + Wanted + After).str();
}

Expected<ToolVersion> askVersion(StringRef Tool, StringRef Path) {
  ErrorOr<std::string> Found = sys::findProgramByName(Path);
  if (!Found || !sys::fs::can_execute(*Found))
    return badUsage(
        formatv("`--{0}` names {1}, which is not an executable program", Tool,
                Path),
        formatv("give the path of an {0}, such as `--{0} "
                "/usr/lib/llvm-16/bin/{0}`",
                Tool));
  progress::show("asking " + Path + " for its version");
  Expected<ChildResult> Said = runProgram({uint64_t(4) << 30, 10, SIZE_MAX},
                                          {Path.str(), "--version"}, "");
  if (!Said)
    return Said.takeError();
  ToolVersion Version{
      getToken(StringRef(Said->Log).split("LLVM version ").second).first.str()};
  if (StringRef(Version.Whole).consumeInteger(10, Version.Release))
    return badUsage("`" + Path + " --version` names no release of LLVM",
                    StringRef(Said->Log).trim().split('\n').first);
  if (Version.Release > LLVM_VERSION_MAJOR)
    return badUsage(
        formatv("{0} is from LLVM {1}, whose rules irwhy does not know", Path,
                Version.Release),
        "irwhy supports releases up to 22");
  return Version;
}

} // namespace irwhy
