// What llc prints about its passes. It is the same from LLVM 13 to 22, except
// that a pass may be called by its description or by its name.

#ifndef IRWHY_CODEGEN_LLCLOG_H
#define IRWHY_CODEGEN_LLCLOG_H

#include "support/LLVM.h"
#include <string>
#include <vector>

namespace irwhy::codegen {

/// What `-print-after-all` prints after one pass execution.
struct Dump {
  /// Such as "CodeGen Prepare".
  StringRef Description;
  /// What `-stop-after=` takes. A few passes have none.
  StringRef Name;
  bool IsMIR;
  StringRef Text;

  StringRef label() const { return Name.empty() ? Description : Name; }
};

std::vector<Dump> listDumps(StringRef Log);

struct LoggedPass {
  StringRef Description;
  /// Empty for a pass on the module.
  StringRef Function;
};

/// The pass executions that `-opt-bisect-limit` can skip. A pass on a loop gets
/// the function of the next.
std::vector<LoggedPass> listOptionalPasses(StringRef Log);

/// From the stack dump of a crash, or else the end of `-debug-pass=Executions`.
LoggedPass findLastPass(StringRef Log);

/// The IR at the top of a .mir file.
std::string moduleInMIR(StringRef MIR);

/// The lines of one function, without directives.
std::vector<std::string> findAssemblyOf(StringRef Symbol, StringRef Assembly);

} // namespace irwhy::codegen

#endif
