// The constrained floating-point intrinsics that round, convert or compare.
//
// In a function that runs alone, their rounding mode states what the caller has
// set, and the exceptions that they raise are visible to unknown functions.

#include "exec/Machine.h"
#include "exec/libc/State.h"
#include "exec/semantics/Semantics.h"
#include "ir/AllowList.h"
#include "refine/harness/FunctionHarness.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

/// To state a mode that is not in force is undefined behaviour, and only an
/// unknown function can change the mode.
void FunctionHarness::stateRounding(RoundingMode Mode) {
  ThisRun.StatedOtherRounding |= Mode != RoundingMode::NearestTiesToEven;
  auto Last = std::exchange(ThisRun.Rounding, std::pair(Mode, Passed.size()));
  if (Last && Last->first != Mode && Last->second == Passed.size())
    M.undefined({Code::BrokenAttribute}, [](Finding &Problem) {
      Problem.Message = "the call specifies a different rounding mode from the "
                        "previous one, though nothing has changed the mode";
    });
}

std::optional<Lanes>
FunctionHarness::computeConstrained(const UnknownCall &Req) {
  const auto *Call = dyn_cast<ConstrainedFPIntrinsic>(&Req.Call);
  if (!Call)
    return std::nullopt;
  if (RoundingMode Mode =
          Call->getRoundingMode().value_or(RoundingMode::Dynamic);
      Mode != RoundingMode::Dynamic)
    stateRounding(Mode);
  Intrinsic::ID Which = Call->getIntrinsicID();
  if (classify(Feature::Intrinsic, Intrinsic::getBaseName(Which)) ==
      Checking::Unknown)
    return std::nullopt;
  unsigned &Raised = M.Libc.FloatEnv.Raised = 0;
  std::optional<Lanes> Result =
      constrainedIntrinsic(M, *Call, Which, Req.Arguments);
  if (Call->getExceptionBehavior() == fp::ebStrict)
    ThisRun.Unmodelled.noteExceptions(Raised, Passed.size());
  return Result;
}

} // namespace irwhy::refine
