// Any log is refused, or can be classified and shown.

#include "Fuzzer.h"
#include "report/TriageReport.h"
#include "triage/Triage.h"
#include <sys/mman.h>

using namespace llvm;
using namespace irwhy::triage;

void irwhy::fuzz(StringRef Input) {
  static const Tree Project =
      cantFail(Tree::parse(Tree::builtInText(), "tree"));
  int File = memfd_create("log", 0);
  raw_fd_ostream Saved(File, /*shouldClose=*/true, /*unbuffered=*/true);
  Saved << Input;
  std::optional<Log> Read =
      expectedToOptional(readLog("/dev/fd/" + std::to_string(File)));
  if (!Read)
    return;
  Change Patch(Project);
  Patch.addPath("lldb/source/Core/Module.cpp");
  OtherBuilds Others(*Read);
  Others.addEarlier(*Read, "itself");
  Triage Found = triage::triage(*Read, Patch, Project, Others, {});
  writeText(nulls(), Found);
  writeJson(nulls(), Found);
  writeMarkdown(nulls(), Found);
}
