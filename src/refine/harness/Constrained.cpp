// The constrained floating-point intrinsics that round, convert or compare.
//
// Their rounding mode states what the caller has set, so they are run only for
// a function by itself. Under `round.dynamic`, a result that depends on the
// mode is nondeterministic.

#include "exec/Machine.h"
#include "exec/semantics/Semantics.h"
#include "refine/harness/FunctionHarness.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {
namespace {

/// Sets the result, which starts as a zero of its type.
using Rounder = function_ref<APFloat::opStatus(APFloat &, RoundingMode)>;

class ConstrainedOperation {
public:
  ConstrainedOperation(Machine &M, const ConstrainedFPIntrinsic &Call)
      : M(M), Call(Call),
        From(Call.getArgOperand(0)->getType()->getScalarType()),
        To(Call.getType()->getScalarType()) {}

  /// Nothing for an intrinsic that is not covered.
  std::optional<Scalar> compute(LaneOperands In);

  /// The exceptions of all lanes so far.
  unsigned Status = 0;

private:
  Scalar round(Rounder Compute, function_ref<Scalar(const APFloat &)> Yield);
  Scalar fromInteger(const Scalar &In, bool IsSigned);
  Scalar toInteger(const FloatOperation &X, bool IsSigned);
  Scalar compare(const FloatOperation &X, const ConstrainedFPCmpIntrinsic &How);

  Machine &M;
  const ConstrainedFPIntrinsic &Call;
  Type *From, *To;
};

Scalar
ConstrainedOperation::round(Rounder Compute,
                            function_ref<Scalar(const APFloat &)> Yield) {
  using enum RoundingMode;
  RoundingMode Mode = Call.getRoundingMode().value_or(NearestTiesToEven);
  APFloat Number(To->getFltSemantics()), Up = Number, Down = Number;
  Status |= Compute(Number, Mode == Dynamic ? NearestTiesToEven : Mode);
  Scalar Result = Yield(Number);
  if (Mode == Dynamic) {
    Compute(Up, TowardPositive);
    Compute(Down, TowardNegative);
    if (!Up.bitwiseIsEqual(Down))
      M.makeNondet(Result, "the rounding mode under `round.dynamic`");
  }
  return Result;
}

Scalar ConstrainedOperation::fromInteger(const Scalar &In, bool IsSigned) {
  APInt Whole = M.concrete(In);
  return round(
      [&](APFloat &Result, RoundingMode Mode) {
        return Result.convertFromAPInt(Whole, IsSigned, Mode);
      },
      [&](const APFloat &Result) {
        return M.derive(Result.bitcastToAPInt(), {&In});
      });
}

Scalar ConstrainedOperation::toInteger(const FloatOperation &X, bool IsSigned) {
  APSInt Whole(To->getIntegerBitWidth(), !IsSigned);
  bool IsExact = false;
  APFloat::opStatus Own =
      X[0].convertToInteger(Whole, APFloat::rmTowardZero, &IsExact);
  Status |= Own;
  Scalar Result = X.yieldBits(Whole);
  if (Own == APFloat::opInvalidOp)
    M.makePoison(Result, {Code::ConversionOutOfRange});
  return Result;
}

Scalar ConstrainedOperation::compare(const FloatOperation &X,
                                     const ConstrainedFPCmpIntrinsic &How) {
  for (const APFloat &Each : {X[0], X[1]})
    if (How.isSignaling() ? Each.isNaN() : Each.isSignaling())
      Status |= APFloat::opInvalidOp;
  return X.yieldBits(
      APInt(1, FCmpInst::compare(X[0], X[1], How.getPredicate())));
}

std::optional<Scalar> ConstrainedOperation::compute(LaneOperands In) {
  using namespace Intrinsic;
  ID Which = Call.getIntrinsicID();
  if (Which == experimental_constrained_sitofp ||
      Which == experimental_constrained_uitofp)
    return fromInteger(In[0], Which == experimental_constrained_sitofp);
  if (Which == experimental_constrained_powi ||
      Which == experimental_constrained_ldexp)
    return std::nullopt;
  FloatOperation X(M, Call, From, In);
  auto Yield = [&](const APFloat &Result) { return X.yield(Result); };
  auto Binary = [&](auto Operation) {
    return round(
        [&](APFloat &Result, RoundingMode Mode) {
          return ((Result = X[0]).*Operation)(X[1], Mode);
        },
        Yield);
  };
  switch (Which) {
  case experimental_constrained_fadd:
    return Binary(&APFloat::add);
  case experimental_constrained_fsub:
    return Binary(&APFloat::subtract);
  case experimental_constrained_fmul:
    return Binary(&APFloat::multiply);
  case experimental_constrained_fdiv:
    return Binary(&APFloat::divide);
  case experimental_constrained_fma:
    return round(
        [&](APFloat &Result, RoundingMode Mode) {
          return (Result = X[0]).fusedMultiplyAdd(X[1], X[2], Mode);
        },
        Yield);
  case experimental_constrained_fpext:
  case experimental_constrained_fptrunc:
    return round(
        [&](APFloat &Result, RoundingMode Mode) {
          bool LosesBits = false;
          return (Result = X[0])
              .convert(To->getFltSemantics(), Mode, &LosesBits);
        },
        Yield);
  case experimental_constrained_fptosi:
  case experimental_constrained_fptoui:
    return toInteger(X, Which == experimental_constrained_fptosi);
  case experimental_constrained_fcmp:
  case experimental_constrained_fcmps:
    return compare(X, cast<ConstrainedFPCmpIntrinsic>(Call));
  default:
    return std::nullopt;
  }
}

} // namespace

/// To state a mode that is not in force is undefined behaviour, and only an
/// unknown function can change the mode.
void FunctionHarness::stateRounding(RoundingMode Mode) {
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
  ConstrainedOperation Operation(M, *Call);
  bool IsCovered = true;
  Lanes Result =
      mapLanes(Req.Arguments.take_front(Call->getNonMetadataArgCount()),
               [&](LaneOperands Lane) {
                 std::optional<Scalar> Computed = Operation.compute(Lane);
                 IsCovered &= Computed.has_value();
                 return Computed.value_or(Scalar());
               });
  if (!IsCovered)
    return std::nullopt;
  if (Call->getExceptionBehavior() == fp::ebStrict)
    ThisRun.Unmodelled.noteExceptions(Operation.Status, Passed.size());
  return Result;
}

} // namespace irwhy::refine
