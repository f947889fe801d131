// <fenv.h>, whose macros are taken to have the host's values. The functions
// that save and restore the whole environment are built on these, in
// cxxlib/libc/.

#include "exec/libc/Model.h"
#include "exec/libc/State.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/semantics/FloatHints.h"
#include "exec/semantics/Rounding.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace irwhy::exec::libc {

static FloatEnvironment &floatEnvironment(const Call &C) {
  const Triple &Target = C.M.Program.module().getTargetTriple();
  if (!Target.empty() &&
      (!Target.isOSLinux() ||
       Target.getArch() != Triple(sys::getProcessTriple()).getArch()))
    C.M.unsupported("<fenv.h> for a target other than the host's");
  return C.M.Libc.FloatEnv;
}

static Scalar setRoundingMode(const Call &C) {
  std::optional<RoundingMode> Mode = fromHostRounding(int(C.signedAt(0)));
  C.interact();
  if (Mode)
    floatEnvironment(C).Rounding = *Mode;
  return number(!Mode);
}

static Scalar testExceptions(const Call &C) {
  Scalar Result =
      C.fromState(toHostFlags(floatEnvironment(C).Raised) & C.signedAt(0));
  if (!C.M.Hints.hasExactFlags())
    C.M.makeNondet(Result, "which floating-point exceptions are raised by code "
                           "without `#pragma STDC FENV_ACCESS ON`");
  return Result;
}

template <bool Raises> static Scalar changeExceptions(const Call &C) {
  unsigned Flags = fromHostFlags(int(C.signedAt(0)));
  unsigned &Raised = floatEnvironment(C).Raised;
  C.interact();
  Raised = Raises ? Raised | Flags : Raised & ~Flags;
  return number(0);
}

ArrayRef<Model> fenvModels() {
  static constexpr Model Table[] = {
      {"fegetround", "i:",
       [](const Call &C) {
         return C.fromState(toHostRounding(floatEnvironment(C).Rounding));
       }},
      {"fesetround", "i:i", setRoundingMode},
      {"fetestexcept", "i:i", testExceptions},
      {"feclearexcept", "i:i", changeExceptions<false>},
      // No exception traps, so to raise one is only to set its flag.
      {"feraiseexcept", "i:i", changeExceptions<true>},
      {"fesetexcept", "i:i", changeExceptions<true>},
  };
  return Table;
}

} // namespace irwhy::exec::libc
