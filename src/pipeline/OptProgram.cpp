#include "pipeline/OptProgram.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace irwhy {

bool isOwnOpt(const std::string &Program) {
  ErrorOr<std::string> Path = sys::findProgramByName(Program);
  return Path && sys::fs::equivalent(*Path, IRWHY_OPT);
}

std::optional<std::string> findOwnOpt() {
  if (!sys::fs::can_execute(IRWHY_OPT))
    return std::nullopt;
  for (const std::string &Name :
       {std::string("opt"), "opt-" + std::to_string(LLVM_VERSION_MAJOR)})
    if (isOwnOpt(Name))
      return Name;
  return IRWHY_OPT;
}

} // namespace irwhy
