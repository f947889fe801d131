#include "check/ValueAttributes.h"
#include "ir/Print.h"
#include "support/Text.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::check {

/// The word that is false, and what the value is instead.
static std::pair<StringRef, std::string>
findViolation(const exec::ValueAttributes &Kept, const AbstractValue &Given) {
  if (const APInt *Number = Given.integer();
      Number && !Kept.Ranges.empty() &&
      none_of(Kept.Ranges, [&](const ConstantRange &Each) {
        return Each.contains(*Number);
      }))
    return {"range", "is " + operandName(*Given.Number)};
  if (const auto *Real = dyn_cast_or_null<ConstantFP>(Given.Number);
      Real && (Real->getValue().classify() & Kept.NoFPClass))
    return {"nofpclass", "is " + operandName(*Real)};
  if (Given.isNull() &&
      (Kept.NonNull || (Kept.Dereferenceable && !Kept.OrNull)))
    return {Kept.NonNull ? "nonnull" : Kept.Why, "is null"};
  if (!Given.Offset || !Given.Target->Size)
    return {};
  const Object &Target = *Given.Target;
  if (uint64_t Left =
          *Target.Size - std::min<uint64_t>(*Target.Size, *Given.Offset);
      Left < Kept.Dereferenceable)
    return {Kept.Why, "points to only " + countOf(Left, "byte") + " of " +
                          exec::objectName(*Target.Site)};
  if (uint64_t Own = commonAlignment(*Target.Alignment, *Given.Offset).value();
      Own < Kept.Alignment)
    return {"align", "is only aligned to " + std::to_string(Own)};
  return {};
}

void enforce(AbstractInterpreter &Walk, const exec::ValueAttributes &Kept,
             AbstractValue &Given, const Instruction &At, const Value &Holder,
             const Twine &Role) {
  auto [Word, Instead] = findViolation(Kept, Given);
  if (Word.empty())
    return;
  if (!Kept.NoUndef && Word != Kept.Why) {
    exec::Origin MadeBy{.Kind = Code::BrokenAttribute,
                        .Reason = Word,
                        .At = &At,
                        .Subject = &Holder == &At ? nullptr : &Holder};
    if (const APInt *Number = Given.integer();
        Number && Number->getBitWidth() <= 64) {
      MadeBy.Width = Number->getBitWidth();
      MadeBy.Left = Number->getZExtValue();
    }
    Given = Walk.poison(Given, MadeBy);
    return;
  }
  // A pass may give anything for an `sret` or a `byref` that goes unused.
  if (Walk.IsOptimized && !Kept.NoUndef)
    return;
  std::string Spelt = ((isa<LoadInst>(Holder) ? "!" : "") + Word).str();
  Walk.suspect(
      Code::BrokenAttribute, At, Weight::Computed,
      [&Walk, &At, &Holder, Spelt,
       Message = (Role + " is marked `" + Spelt + "`, but " + Instead).str()](
          Finding &Problem) {
        Problem.Message = Message;
        Problem.Help = "remove `" + Spelt + "`, unless the value is wrong";
        if (&Holder != &At)
          exec::noteAnnotation(Problem, Holder, Spelt, Walk.Program);
      });
}

} // namespace irwhy::check
