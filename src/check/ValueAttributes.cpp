#include "check/ValueAttributes.h"
#include "ir/Print.h"
#include "support/Text.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::check {

/// The annotation that is violated, and what the value is instead.
static std::pair<StringRef, std::string>
findViolation(const exec::ValueAttributes &Attrs, const AbstractValue &Given) {
  if (const APInt *Number = Given.integer();
      Number && !Attrs.Ranges.empty() &&
      none_of(Attrs.Ranges, [&](const ConstantRange &Each) {
        return Each.contains(*Number);
      }))
    return {"range", "is " + operandName(*Given.Number)};
  if (const auto *Real = dyn_cast_or_null<ConstantFP>(Given.Number);
      Real && (Real->getValue().classify() & Attrs.NoFPClass))
    return {"nofpclass", "is " + operandName(*Real)};
  if (Given.isNull() &&
      (Attrs.NonNull || (Attrs.Dereferenceable && !Attrs.OrNull)))
    return {Attrs.NonNull ? "nonnull" : Attrs.Why, "is null"};
  if (!Given.Offset || !Given.Target->Size)
    return {};
  const Object &Target = *Given.Target;
  if (uint64_t Left =
          *Target.Size - std::min<uint64_t>(*Target.Size, *Given.Offset);
      Left < Attrs.Dereferenceable)
    return {Attrs.Why, "points to only " + countOf(Left, "byte") + " of " +
                           exec::objectName(*Target.Site)};
  if (uint64_t Own = commonAlignment(*Target.Alignment, *Given.Offset).value();
      Own < Attrs.Alignment)
    return {"align", "is only aligned to " + std::to_string(Own)};
  return {};
}

void enforce(AbstractInterpreter &Interp, const exec::ValueAttributes &Attrs,
             AbstractValue &Given, const Instruction &At, const Value &Holder,
             const Twine &Role) {
  auto [Word, Instead] = findViolation(Attrs, Given);
  if (Word.empty())
    return;
  if (!Attrs.NoUndef && Word != Attrs.Why) {
    exec::Origin MadeBy{.Kind = Code::BrokenAttribute,
                        .Reason = Word,
                        .At = &At,
                        .Subject = &Holder == &At ? nullptr : &Holder};
    if (const APInt *Number = Given.integer();
        Number && Number->getBitWidth() <= 64) {
      MadeBy.Width = Number->getBitWidth();
      MadeBy.Left = Number->getZExtValue();
    }
    Given = Interp.poison(Given, MadeBy);
    return;
  }
  // A pass may give anything for an `sret` or a `byref` that goes unused.
  if (Interp.IsOptimized && !Attrs.NoUndef)
    return;
  std::string Spelling = ((isa<LoadInst>(Holder) ? "!" : "") + Word).str();
  Interp.report(
      Code::BrokenAttribute, At, Certainty::ValueDependent,
      [&Interp, &At, &Holder, Spelling,
       Message =
           (Role + " is marked `" + Spelling + "`, but " + Instead).str()](
          Finding &Problem) {
        Problem.Message = Message;
        Problem.Help = "remove `" + Spelling + "`, unless the value is wrong";
        Problem.Annotation = StringRef(Spelling).ltrim('!');
        if (&Holder != &At)
          exec::noteAnnotation(Problem, Holder, Spelling, Interp.Program);
      });
}

} // namespace irwhy::check
