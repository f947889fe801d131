#include "exec/Origin.h"
#include "ir/LoadedModule.h"
#include "ir/Print.h"
#include "support/Demangle.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec {

OriginId OriginTable::add(Origin MadeBy) {
  // Without operands, there are only as many origins as instructions.
  constexpr size_t MaxWithOperands = 1 << 18;
  if (ById.size() > MaxWithOperands)
    MadeBy.Width = MadeBy.Left = MadeBy.Right = 0;
  auto [Entry, IsNew] = Ids.try_emplace(MadeBy, ById.size() + 1);
  if (IsNew)
    ById.push_back(&Entry->first);
  return Entry->second;
}

std::string objectName(const Value &Site) {
  // An entry block stands for the caller's memory. It can be no other object's
  // site, as its address cannot be taken.
  if (const auto *Block = dyn_cast<BasicBlock>(&Site);
      Block && Block->isEntryBlock())
    return "the caller's memory";
  const auto *Call = dyn_cast<CallBase>(&Site);
  if (!Call)
    return operandName(Site);
  const auto *Callee = dyn_cast<Function>(Call->getCalledOperand());
  if (!Callee)
    return "a block";
  if (!Callee->isDeclaration())
    return "the variable arguments of " + operandName(*Callee);
  return "the block from " + demangledBaseName(Callee->getName());
}

void noteSite(Finding &Problem, const Value &Site, const Twine &Label,
              const LoadedModule &Program) {
  if (!isa<BasicBlock>(Site))
    Problem.Notes.push_back(
        {Label.str(), Program.locate(Site), Note::Style::Label});
}

void noteAnnotation(Finding &Problem, const Value &Holder, StringRef Word,
                    const LoadedModule &Program) {
  for (Location &Where : Program.locateWord(Holder, Word))
    Problem.Notes.push_back({("`" + Word + AnnotationLabelEnd).str(),
                             std::move(Where), Note::Style::Label});
}

namespace {

class OriginDescriber {
public:
  OriginDescriber(const Origin &MadeBy, const LoadedModule &Program,
                  FoundBy Finder)
      : MadeBy(MadeBy), Program(Program), Finder(Finder),
        Result{.Kind = MadeBy.Kind,
               .Message = "",
               .Where = Program.locate(*MadeBy.At),
               .Label = MadeBy.IsUndef ? "this yields undef"
                                       : "this yields poison"} {}

  Finding describe();

private:
  void uninitialized();
  void literal(StringRef Keyword);
  void deadStack();
  void brokenFlag();
  void brokenAttribute();
  bool brokenContract();
  std::string operands(bool Signed) const;
  std::string initialization() const;
  /// The marker that began the current lifetime of the alloca that was read.
  const Value *restart() const {
    return isa_and_nonnull<LifetimeIntrinsic>(MadeBy.EndedAt) ? MadeBy.EndedAt
                                                              : nullptr;
  }

  const Origin &MadeBy;
  const LoadedModule &Program;
  FoundBy Finder;
  Finding Result;
};

std::string OriginDescriber::initialization() const {
  const Value &Site = *MadeBy.Subject;
  if (isa<GlobalVariable>(Site))
    return "give it an initializer with no `undef` in it";
  const auto *Alloca = dyn_cast<AllocaInst>(&Site);
  if (const auto *Call = dyn_cast<CallBase>(&Site);
      Call && Call->getFunctionType()->isVarArg())
    return "pass as many arguments as are read, and of the same types";
  if (!Alloca)
    return isa<Argument>(Site)
               ? "store to it before the call"
               : "store to it before it is read, or get it zeroed from calloc";
  Type *Ty = Alloca->getAllocatedType();
  if (Alloca->isArrayAllocation() || !Ty->isSingleValueType())
    return "store to this part before it is read, or zero the whole object "
           "with llvm.memset";
  // A lifetime marker makes the slot uninitialized again.
  const Value *After = restart() ? restart() : Alloca;
  Location Place = Program.locate(*After);
  return formatv("add `store {0} {1}, ptr {2}` after {3}", typeName(*Ty),
                 operandName(*Constant::getNullValue(Ty)), operandName(Site),
                 Place.Line ? "line " + utostr(Place.Line)
                            : "`" + Place.Text + "`");
}

void OriginDescriber::uninitialized() {
  if (!MadeBy.Subject) {
    Result.Message = "the padding of a stored aggregate is used as a value";
    Result.Label = "this fills its padding with undef";
    Result.Help = "store the members one by one, or stop reading the padding";
    return;
  }
  const auto *Alloca = dyn_cast<AllocaInst>(MadeBy.Subject);
  bool IsWhole = Alloca && !Alloca->isArrayAllocation() &&
                 Alloca->getAllocatedType()->isSingleValueType() &&
                 MadeBy.Reason.empty();
  Result.Message =
      formatv("{0}{1} is read before anything is stored to it",
              IsWhole ? "" : "part of ", objectName(*MadeBy.Subject));
  Result.Label =
      isa<LoadInst>(MadeBy.At) ? "this yields undef" : "this reads undef bytes";
  Result.Help = initialization();
  if (restart() && !Program.isFromSource())
    noteSite(Result, *restart(), "this makes it uninitialized", Program);
  bool IsNeverStored = IsWhole && !restart() && Finder == FoundBy::Run;
  noteSite(Result, *MadeBy.Subject,
           IsNeverStored ? "allocated here, and never stored to"
           : isa<GlobalVariable>(MadeBy.Subject) ? "defined here"
                                                 : "allocated here",
           Program);
}

void OriginDescriber::literal(StringRef Keyword) {
  Result.Message =
      formatv("`{0}` is used where a real value is needed", Keyword);
  Result.Label = formatv("{0} comes from here", Keyword);
  Result.Help = formatv("write a real value, such as zero, in place of `{0}`; "
                        "where any value will do, `freeze` it",
                        Keyword);
}

void OriginDescriber::deadStack() {
  bool Returned = MadeBy.Kind == Code::UseAfterReturn;
  Result.Message = formatv("{0} is read {1}", objectName(*MadeBy.Subject),
                           Returned ? "after its stack frame is gone"
                                    : "outside its lifetime");
  Result.Help = Returned ? "put it on the heap, or let the caller allocate it"
                         : "keep each access between llvm.lifetime.start and "
                           "llvm.lifetime.end, or drop both markers";
  if (MadeBy.EndedAt)
    noteSite(Result, *MadeBy.EndedAt, "its lifetime ends here", Program);
  noteSite(Result, *MadeBy.Subject, "allocated here", Program);
}

std::string OriginDescriber::operands(bool Signed) const {
  auto Show = [&](uint64_t Bits) {
    return toString(APInt(MadeBy.Width, Bits), 10, Signed);
  };
  if (!MadeBy.Width)
    return "";
  if (isa<BinaryOperator, ICmpInst>(MadeBy.At))
    return " for " + Show(MadeBy.Left) + " and " + Show(MadeBy.Right);
  return " for " + Show(MadeBy.Left);
}

void OriginDescriber::brokenFlag() {
  StringRef Flag = MadeBy.Reason;
  StringRef Meaning =
      StringSwitch<StringRef>(Flag)
          .Cases({"nsw", "nusw"}, "no signed overflow")
          .Case("nuw", "no unsigned overflow")
          .Case("exact", "that no nonzero bits are dropped")
          .Case("disjoint", "that no bit is set in both operands")
          .Case("nneg", "that the operand is not negative")
          .Case("samesign", "that both operands have the same sign")
          .Case("inbounds", "that the pointer stays inside its object")
          .Case("nnan", "that no operand or result is a NaN")
          .Case("ninf", "that no operand or result is infinite")
          .Case("is_zero_poison", "that the operand is not zero")
          .Cases({"abs", "is_int_min_poison"},
                 "that the operand is not the minimum signed value");
  Result.Message =
      formatv("`{0}` asserts {1}, which is false{2}", Flag, Meaning,
              MadeBy.Width ? operands(Flag != "nuw") : " here");
  Result.Help =
      Flag.starts_with("is_")
          ? "pass `i1 false` as the last argument"
          : formatv("remove `{0}`{1}, unless the operands are wrong", Flag,
                    Flag == "nnan" || Flag == "ninf" ? " (or `fast`)" : "")
                .str();
  if (Flag == "abs")
    Result.Help = "test for that value first, or negate it as unsigned";
  if (MadeBy.Subject)
    noteSite(Result, *MadeBy.Subject, "the pointer is based on this", Program);
}

/// Returns false if the attribute is only about a value.
bool OriginDescriber::brokenContract() {
  StringRef Attr = MadeBy.Reason;
  StringRef Message =
      StringSwitch<StringRef>(Attr)
          .Case("memory", "a function reads memory that its `memory(...)` "
                          "attribute does not allow it to read")
          .Case("writeonly", "memory is read through a `writeonly` pointer "
                             "before it is written")
          .Case("noalias", "memory is read through one pointer and written "
                           "through another, though one is `noalias`")
          .Case("initializes", "bytes that `initializes` says are written are "
                               "used before they are written")
          .Case("dead_on_return",
                "memory is used after a call that marks it `dead_on_return`")
          .Case("dead_on_unwind", "memory is used after an exception left a "
                                  "call that marks it `dead_on_unwind`")
          .Default("");
  if (Message.empty())
    return false;
  Result.Message = Message;
  if (MadeBy.EndedAt) {
    Result.Label = "this reads them";
    noteSite(Result, *MadeBy.EndedAt, "the bytes become undefined here",
             Program);
  }
  Result.Help =
      formatv("remove `{0}{1}`", Attr, Attr == "memory" ? "(...)" : "");
  noteAnnotation(Result, *MadeBy.Subject, Attr, Program);
  return true;
}

void OriginDescriber::brokenAttribute() {
  Result.Message =
      formatv("a value violates its `{0}` annotation{1}", MadeBy.Reason,
              MadeBy.Width ? ": it is" + operands(true).substr(4) : "");
  Result.Label = "the value becomes poison here";
  Result.Help =
      formatv("remove `{0}`, unless the value is wrong", MadeBy.Reason);
  if (MadeBy.Subject)
    noteAnnotation(Result, *MadeBy.Subject, MadeBy.Reason, Program);
}

Finding OriginDescriber::describe() {
  switch (MadeBy.Kind) {
  case Code::UninitializedLoad:
    uninitialized();
    break;
  case Code::UndefConstant:
    literal("undef");
    break;
  case Code::PoisonConstant:
    literal("poison");
    break;
  case Code::UseAfterReturn:
  case Code::UseOutsideLifetime:
    deadStack();
    break;
  case Code::BrokenFlag:
    Result.Annotation = MadeBy.Reason;
    brokenFlag();
    break;
  case Code::BrokenAttribute:
  case Code::BrokenEffects:
  case Code::BrokenNoAlias:
    Result.Annotation = MadeBy.Reason;
    if (!brokenContract())
      brokenAttribute();
    break;
  case Code::BoolWidthMismatch:
    Result.Message =
        formatv("a value of {0} is loaded from bytes of {1} that were "
                "stored with another type",
                countOf(MadeBy.Width, "bit"), objectName(*MadeBy.Subject));
    Result.Help = "load the type that was stored, and `trunc` it";
    break;
  case Code::ClobberedByLongjmp:
    Result.Message = objectName(*MadeBy.Subject) +
                     " is changed between setjmp and longjmp, and then read";
    Result.Label = "after this jump it may have either value";
    Result.Help = "make the variable `volatile`";
    noteSite(Result, *MadeBy.Subject, "allocated here", Program);
    break;
  case Code::DataRace:
    Result.Message =
        "one thread reads what another writes, and nothing orders the two";
    Result.Label = "one thread reads it";
    noteSite(Result, *MadeBy.Subject, "another writes it", Program);
    Result.Help = "make both accesses `atomic`, or hold one lock around both";
    break;
  case Code::OversizedShift:
    Result.Message = MadeBy.Width
                         ? formatv("an i{0} is shifted by {1} bits",
                                   MadeBy.Width, MadeBy.Right)
                               .str()
                         : "a value is shifted by its whole width or more";
    Result.Help = "mask the amount with the width minus one, or test for this "
                  "case; llvm.fshl rotates by any amount";
    break;
  case Code::ConversionOutOfRange:
    Result.Message =
        "a float is converted to an integer type that cannot hold it";
    Result.Help = "test the range first, or use llvm.fptosi.sat or "
                  "llvm.fptoui.sat";
    break;
  case Code::LaneOutOfRange:
    Result.Message = "a lane index is past the end of the vector" +
                     (MadeBy.Width ? ": it is " + utostr(MadeBy.Left) : "");
    Result.Help = "keep the index below the number of lanes";
    break;
  case Code::Nondeterminism:
    Result.Message = formatv("the IR does not specify {0}", MadeBy.Reason);
    Result.Label = "the nondeterminism comes from here";
    break;
  default:
    llvm_unreachable("no value has this kind of origin");
  }
  return Result;
}

} // namespace

Finding describeOrigin(const Origin &MadeBy, const LoadedModule &Program,
                       FoundBy Finder) {
  return OriginDescriber(MadeBy, Program, Finder).describe();
}

} // namespace irwhy::exec
