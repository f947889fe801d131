#include "refine/harness/DifferenceText.h"
#include "exec/Machine.h"
#include "ir/Print.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

std::string calleeName(const CallBase &Call) {
  const Value *Callee = Call.getCalledOperand();
  return Call.isInlineAsm()         ? "the assembly"
         : isa<GlobalValue>(Callee) ? operandName(*Callee)
                                    : "a function pointer";
}

std::string formatPointerTo(const Value &Site, int64_t Offset) {
  return (isa<GlobalValue, AllocaInst>(Site) ? "" : "a pointer to ") +
         objectName(Site) + (Offset > 0 ? "+" : "") +
         (Offset ? itostr(Offset) : "");
}

std::string formatValue(const Scalar &Value, Type *Ty, const TargetState &Now) {
  if (Value.has(mark::Poison))
    return "poison";
  if (Value.has(mark::Undef) && !Value.has(mark::Approximate))
    return Value.UndefBits.isAllOnes() ? "undef" : "a partly undef value";
  const Object *Target =
      Value.width() == Now.M.pointerWidth() && !(Ty && Ty->isFloatingPointTy())
          ? Now.M.Objects.at(Value.low())
          : nullptr;
  if (Target && Now.M.Objects.windowOf(Target->Id)) {
    if (std::optional<unsigned> Index = Now.Memory.indexOf(*Target);
        Index.value_or(0) != 0)
      return placeName(Now.In, Now.Root, Now.Memory.regionAt(*Index).Id,
                       int64_t(Value.low() - Now.Memory.all()[*Index].Anchor));
  } else if (Target && Value.Object) {
    return formatPointerTo(*Target->Site, int64_t(Value.low() - Target->Base));
  }
  return formatConstant(Value.Bits, Ty);
}

std::pair<unsigned, std::optional<unsigned>>
operandOfLane(Machine &M, const CallBase &Call, unsigned Lane) {
  for (const Use &Argument : Call.args()) {
    size_t Count = M.Types.of(Argument->getType()).Leaves.size();
    if (Lane < Count)
      return {Argument.getOperandNo(),
              Count > 1 ? std::optional(Lane) : std::nullopt};
    Lane -= Count;
  }
  return {Call.getCalledOperandUse().getOperandNo(), std::nullopt};
}

std::string describeChange(const TargetState &Now, const ValuePosition &At,
                           StringRef Src, StringRef Tgt) {
  const auto *Call = dyn_cast_or_null<CallBase>(Now.Event);
  if (At.Within) {
    std::string Place =
        At.Within->Region
            ? placeName(Now.In, Now.Root, At.Within->Region, At.Offset)
            : formatv("offset {0} of {1}", At.Offset,
                      objectName(*At.Within->Site))
                  .str();
    return formatv("{0} {1} at {2} in place of {3}{4}", Call ? "has" : "leaves",
                   Tgt, Place, Src,
                   Call ? " when it calls " + calleeName(*Call) : "");
  }
  if (!Now.Event)
    return formatv("returns {0} in place of {1}{2}", Tgt, Src,
                   Now.Values.size() > 1 ? " in element " + utostr(*At.Lane)
                                         : "");
  if (isa<ReturnInst>(Now.Event))
    return formatv("has {0} return {1} in place of {2} when it is called back",
                   operandName(*Now.Event->getFunction()), Tgt, Src);
  if (!Call)
    return formatv("makes a volatile access with {0} in place of {1}", Tgt,
                   Src);
  auto [Operand, Lane] = operandOfLane(Now.M, *Call, *At.Lane);
  if (Operand >= Call->arg_size())
    return formatv("calls {0} in place of {1}", Tgt, Src);
  return formatv("passes {0} in place of {1} as {2}argument {3} of {4}", Tgt,
                 Src, Lane ? "element " + utostr(*Lane) + " of " : "",
                 Operand + 1, calleeName(*Call));
}

} // namespace irwhy::refine
