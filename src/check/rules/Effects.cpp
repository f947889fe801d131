// A function that does what its own attributes say it does not: to memory, to a
// pointer that it is given, or in how it ends.

#include "check/AbstractInterpreter.h"
#include "exec/monitor/TypeTags.h"
#include "ir/Print.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class EffectsRule final : public Rule {
public:
  using Rule::Rule;

  void onAccess(const Access &Attempt) override {
    const Function &Root = Interp.root();
    const Value *Site = Attempt.target().Site;
    const auto *Parameter = dyn_cast_or_null<Argument>(Site);
    const auto *Global = dyn_cast_or_null<GlobalVariable>(Site);
    // Only a warning, as it may overwrite the stored pointer before it returns.
    if (isa<StoreInst>(Attempt.By) && (Global || Parameter))
      checkCapture(Attempt.By, "stores it to memory outside the function",
                   Certainty::WarningOnly);
    if (!Attempt.Size || !isVisible(Attempt.target()))
      return;
    auto Report = [&](const Value &Holder, StringRef Word,
                      Certainty How = Certainty::IfReached) {
      report(Code::BrokenEffects, Attempt.By, Holder, Word,
             formatv("{0} {1}{2}", Attempt.Writes ? "writes" : "reads",
                     Parameter ? "through " : "", operandName(*Site)),
             How);
    };
    ModRefInfo Allowed = allowedOn(Attempt.target());
    if (Parameter && Parameter->hasAttribute(Attribute::ReadNone))
      Report(*Parameter, "readnone");
    else if (Parameter && Attempt.Writes &&
             Parameter->hasAttribute(Attribute::ReadOnly))
      Report(*Parameter, "readonly");
    else if (Attempt.Writes && !isModSet(Allowed))
      Report(Root, "memory");
    // A read gives poison, which is followed from a load of a global. A
    // parameter may point to a constant, and any function may read that.
    else if (isNoModRef(Allowed) && (Parameter || !isa<LoadInst>(Attempt.By)))
      Report(Root, "memory", Certainty::WarningOnly);
  }

  void onResult(const Instruction &I, AbstractValue &Result) override {
    const Object *From =
        isa<LoadInst>(I) ? Interp.valueOf(*I.getOperand(0)).Target : nullptr;
    // One that only writes may read back what it has written.
    if (From && From->What == Object::Kind::Global && isVisible(*From) &&
        isNoModRef(allowedOn(*From)) && !exec::isInvariantLoad(I))
      Result = Interp.poison(Result, {.Kind = Code::BrokenEffects,
                                      .Reason = "memory",
                                      .At = &I,
                                      .Subject = &Interp.root()});
  }

  void onCall(const CallBase &Call, const Function *Callee) override {
    const Function &Root = Interp.root();
    if (Callee == &Root && Root.doesNotRecurse())
      report(Code::BrokenAttribute, Call, Root, "norecurse", "calls itself");
    if (Callee && Callee->getName() == "__cxa_throw" &&
        !isa<InvokeInst>(Call) && Interp.depth() == 0 && Root.doesNotThrow())
      report(Code::BrokenAttribute, Call, Root, "nounwind", "throws");
  }

  void onExit(const Instruction &End) override {
    if (!isa<ReturnInst>(End) || Interp.depth() != 0)
      return;
    if (Interp.root().doesNotReturn() &&
        none_of(*End.getParent(), mayNeverReturn))
      report(Code::BrokenAttribute, End, Interp.root(), "noreturn", "returns");
    if (End.getNumOperands() == 1)
      checkCapture(End, "returns it", Certainty::IfReached);
  }

private:
  /// Whether `memory(...)` speaks of it.
  static bool isVisible(const Object &Target) {
    if (const auto *Parameter = dyn_cast_or_null<Argument>(Target.Site))
      return !Parameter->hasPassPointeeByValueCopyAttr();
    const auto *Global = dyn_cast_or_null<GlobalVariable>(Target.Site);
    return Global && !Global->isConstant();
  }

  ModRefInfo allowedOn(const Object &Target) const {
    return Interp.root().getMemoryEffects().getModRef(
        isa<Argument>(Target.Site)          ? IRMemLocation::ArgMem
        : Target.Site->getName() == "errno" ? IRMemLocation::ErrnoMem
                                            : IRMemLocation::Other);
  }

  static bool mayNeverReturn(const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    StringRef Name = Call ? Call->getCalledOperand()->getName() : "";
    return Call && !Call->willReturn() &&
           !is_contained({"printf", "fprintf", "puts", "fputs", "perror"},
                         Name);
  }

  /// The first operand of \p At outlives the function.
  void checkCapture(const Instruction &At, const Twine &Action, Certainty How) {
    AbstractValue Pointer = Interp.valueOf(*At.getOperand(0));
    const auto *Parameter =
        Pointer.Target ? dyn_cast_or_null<Argument>(Pointer.Target->Site)
                       : nullptr;
    if (Parameter &&
        capturesNothing(Parameter->getAttributes().getCaptureInfo()))
      report(Code::BrokenCaptures, At, *Parameter, "captures", Action.str(),
             How);
  }

  void report(Code Kind, const Instruction &At, const Value &Holder,
              StringRef Word, const std::string &Action,
              Certainty How = Certainty::IfReached) {
    Interp.report(Kind, At, How, [=, this, &Holder](Finding &Problem) {
      const auto *Parameter = dyn_cast<Argument>(&Holder);
      Attribute::AttrKind Which = Attribute::getAttrKindFromName(Word);
      std::string Spelling =
          (Parameter ? Parameter->getAttribute(Which)
                     : cast<Function>(Holder).getFnAttribute(Which))
              .getAsString();
      Problem.Message =
          formatv("{0} is marked `{1}`, but {2}{3}", operandName(Holder),
                  Spelling, Parameter ? "the function " : "", Action);
      Problem.Help = "remove `" + Spelling + "`";
      Problem.Annotation = Word;
      exec::noteAnnotation(Problem, Holder, Word, Interp.Program);
    });
  }
};

} // namespace

std::unique_ptr<Rule> makeEffectsRule(AbstractInterpreter &Interp) {
  return std::make_unique<EffectsRule>(Interp);
}

} // namespace irwhy::check
