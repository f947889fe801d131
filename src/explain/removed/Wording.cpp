// The words of a `removed-check` warning.

#include "explain/removed/Candidate.h"
#include "finding/Assumption.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::removed {
namespace {

struct Words {
  /// Follows "this test for".
  StringRef TestFor;
  /// The mistake that a run would report on the input that the test is for.
  Code Mistake;
  StringRef Annotation;
  /// The fix in IR, and in each language that needs other words for it.
  StringRef Fix, InC = {}, InCxx = {}, InRust = {};

  StringRef fixIn(SourcePosition::Language Language) const {
    using enum SourcePosition::Language;
    if (Language == Cxx && !InCxx.empty())
      return InCxx;
    if ((Language == C || Language == Cxx) && !InC.empty())
      return InC;
    return Language == Rust && !InRust.empty() ? InRust : Fix;
  }
};

Words wordsForOverflow(const Instruction &Operation, bool IsSigned) {
  Words Result = {"overflow", Code::BrokenFlag, IsSigned ? "nsw" : "nuw",
                  "drop the flag, or use a `with.overflow` intrinsic"};
  switch (Operation.getOpcode()) {
  case Instruction::Add:
    Result.InC = "test before adding, as in `a > INT_MAX - b`, or use "
                 "`__builtin_add_overflow`; `-fwrapv` turns the assumption off";
    Result.InRust = "use `checked_add`";
    break;
  case Instruction::Sub:
    Result.InC = "test the operands before subtracting or negating, or use "
                 "`__builtin_sub_overflow`; `-fwrapv` turns the assumption off";
    Result.InRust = "use `checked_sub` or `checked_neg`";
    break;
  default:
    Result.InC = "test before multiplying, as in `a > INT_MAX / b`, or use "
                 "`__builtin_mul_overflow`; `-fwrapv` turns the assumption off";
    Result.InRust = "use `checked_mul`";
  }
  return Result;
}

Words wordsForParameter(const Argument &Parameter) {
  bool IsReference = Parameter.getDereferenceableBytes() != 0;
  return {"null",
          Code::BrokenAttribute,
          Parameter.hasAttribute(Attribute::NonNull) ? "nonnull"
                                                     : "dereferenceable",
          "if the parameter may be null, remove its `nonnull` and "
          "`dereferenceable`; if not, remove the test",
          "if the parameter may be null, declare it without `nonnull` or "
          "`[static N]`; if not, remove the test",
          IsReference ? "neither `this` nor a reference can be null: test the "
                        "pointer in the caller, or take a pointer here"
                      : "",
          "a reference cannot be null: take an `Option<&T>` or a raw pointer"};
}

Words wordsFor(const Candidate &Which) {
  constexpr StringLiteral MoveNullTest =
      "move the test before that use, or remove it if the pointer is never "
      "null";
  constexpr StringLiteral MoveNullTestInC =
      "move the test before that use, or remove it if the pointer is never "
      "null; `-fno-delete-null-pointer-checks` turns the assumption off";
  constexpr StringLiteral FiniteMath =
      "compile with `-fno-finite-math-only` after `-ffast-math` or `-Ofast`";
  constexpr StringLiteral FastInRust =
      "use the plain operators, and not the `_fast` intrinsics";

  switch (Which.What) {
  case Hazard::SignedOverflow:
  case Hazard::UnsignedWrap:
    return wordsForOverflow(*cast<Instruction>(Which.Holder),
                            Which.What == Hazard::SignedOverflow);
  case Hazard::PointerOverflow:
    return {"pointer overflow",
            Code::BrokenFlag,
            cast<GetElementPtrInst>(Which.Holder)->isInBounds() ? "inbounds"
                                                                : "nuw",
            "compare the offset with the space that is left, or drop the flags "
            "from the `getelementptr`",
            "compare the length with the space that is left, as in "
            "`n > end - p`; `-fwrapv-pointer` turns the assumption off",
            {},
            "compare the length with the space that is left, or use "
            "`wrapping_add`"};
  case Hazard::AbsOfMinimum:
    return {"overflow",
            Code::BrokenFlag,
            "is_int_min_poison",
            "call `llvm.abs` with `i1 false`, or test the operand first",
            "test the operand against `INT_MIN` or `LONG_MIN` first; `-fwrapv` "
            "turns the assumption off",
            {},
            "use `checked_abs`"};
  case Hazard::OversizedShift:
    return {"too large a shift",
            Code::OversizedShift,
            "",
            "compare the amount with the width before shifting",
            {},
            {},
            "use `checked_shl` or `checked_shr`"};
  case Hazard::DivisionByZero:
    return {"zero", Code::DivisionByZero, "",
            "move the test before the division, or remove it if the divisor is "
            "never zero"};
  case Hazard::NullDereference:
    return {"null", Code::NullDereference, "", MoveNullTest, MoveNullTestInC};
  case Hazard::OffsetFromNull:
    return {"null", Code::BrokenFlag, "inbounds", MoveNullTest,
            MoveNullTestInC};
  case Hazard::NullArgument:
    return {"null", Code::BrokenAttribute, "nonnull", MoveNullTest,
            MoveNullTestInC};
  case Hazard::NullParameter:
    return wordsForParameter(*cast<Argument>(Which.Holder));
  case Hazard::NaN:
    return {"NaN",
            Code::BrokenFlag,
            "nnan",
            "drop `nnan`, `fast` and `nofpclass` from the test and from what "
            "computes its operand",
            FiniteMath,
            {},
            FastInRust};
  case Hazard::Infinity:
    return {"infinity",
            Code::BrokenFlag,
            "ninf",
            "drop `ninf`, `fast` and `nofpclass` from the test and from what "
            "computes its operand",
            FiniteMath,
            {},
            FastInRust};
  }
  llvm_unreachable("each hazard has its words");
}

/// Of a long input, the start is of most use, since it has the arguments.
std::string joinInput(ArrayRef<std::string> Input, bool IsForSource) {
  constexpr size_t MaxParts = 6;
  std::string Text = join(Input.take_front(MaxParts), "; ");
  if (Input.size() > MaxParts)
    Text += formatv("; and {0} more", Input.size() - MaxParts);
  if (IsForSource)
    std::erase(Text, '%');
  return Text;
}

} // namespace

Finding describe(const LoadedModule &IR, const Candidate &Which,
                 Fate::Kind Made, StringRef Pass, ArrayRef<std::string> Input) {
  Words Said = wordsFor(Which);
  Location Test = IR.locate(*Which.Test);
  Finding Warning{
      .Kind = Code::RemovedCheck,
      .Message = formatv("{0} removes this test for {1}, because it assumes "
                         "that {2}",
                         Pass, Said.TestFor,
                         describeAssumption(Said.Mistake, Said.Annotation)),
      .Level = Severity::Warning,
      .Where = Test,
      .Label = Made == Fate::Kind::Cancelled
                   ? "only the sign of the other operand is still tested"
                   : "this is folded to a constant",
      .Help = Said.fixIn(Test.Source ? Test.Source->WrittenIn
                                     : SourcePosition::Language::Other)
                  .str(),
      .Annotation = Said.Annotation.str()};
  // Source has no place for a parameter but the function's whole first line.
  Location From = Said.Annotation.empty()
                      ? IR.locate(*Which.Holder)
                      : IR.locateWord(*Which.Holder, Said.Annotation).front();
  if (Which.Holder != Which.Test &&
      (From.Compiled.empty() || !isa<Argument>(Which.Holder)))
    Warning.Notes.push_back(
        {"the assumption comes from here", From, Note::Style::Label});
  if (!Input.empty())
    Warning.Notes.push_back({"the test was written for an input such as: " +
                             joinInput(Input, Test.Source.has_value())});
  return Warning;
}

} // namespace irwhy::removed
