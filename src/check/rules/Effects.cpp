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

  void access(const Access &Attempt) override {
    const Function &Root = Walk.root();
    const Value *Site = Attempt.target().Site;
    const auto *Parameter = dyn_cast_or_null<Argument>(Site);
    const auto *Global = dyn_cast_or_null<GlobalVariable>(Site);
    // It may yet take the pointer out again.
    if (isa<StoreInst>(Attempt.By) && (Global || Parameter))
      checkCapture(Attempt.By, "stores it where others can see it",
                   Weight::Doubtful);
    if (!Attempt.Size || !isVisible(Attempt.target()))
      return;
    auto Report = [&](const Value &Holder, StringRef Word,
                      Weight How = Weight::Plain) {
      suspect(Code::BrokenEffects, Attempt.By, Holder, Word,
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
      Report(Root, "memory", Weight::Doubtful);
  }

  void compute(const Instruction &I, AbstractValue &Result) override {
    const Object *From =
        isa<LoadInst>(I) ? Walk.valueOf(*I.getOperand(0)).Target : nullptr;
    // One that only writes may read back what it has written.
    if (From && From->What == Object::Kind::Global && isVisible(*From) &&
        isNoModRef(allowedOn(*From)) && !exec::isInvariantLoad(I))
      Result = Walk.poison(Result, {.Kind = Code::BrokenEffects,
                                    .Reason = "memory",
                                    .At = &I,
                                    .Subject = &Walk.root()});
  }

  void call(const CallBase &Call, const Function *Callee) override {
    const Function &Root = Walk.root();
    if (Callee == &Root && Root.doesNotRecurse())
      suspect(Code::BrokenAttribute, Call, Root, "norecurse", "calls itself");
    if (Callee && Callee->getName() == "__cxa_throw" &&
        !isa<InvokeInst>(Call) && Walk.depth() == 0 && Root.doesNotThrow())
      suspect(Code::BrokenAttribute, Call, Root, "nounwind", "throws");
  }

  void leave(const Instruction &End) override {
    if (!isa<ReturnInst>(End) || Walk.depth() != 0)
      return;
    if (Walk.root().doesNotReturn() &&
        none_of(*End.getParent(), mayNeverReturn))
      suspect(Code::BrokenAttribute, End, Walk.root(), "noreturn", "returns");
    if (End.getNumOperands() == 1)
      checkCapture(End, "returns it", Weight::Plain);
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
    return Walk.root().getMemoryEffects().getModRef(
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
  void checkCapture(const Instruction &At, const Twine &Deed, Weight How) {
    AbstractValue Kept = Walk.valueOf(*At.getOperand(0));
    const auto *Parameter =
        Kept.Target ? dyn_cast_or_null<Argument>(Kept.Target->Site) : nullptr;
    if (Parameter &&
        capturesNothing(Parameter->getAttributes().getCaptureInfo()))
      suspect(Code::BrokenCaptures, At, *Parameter, "captures", Deed.str(),
              How);
  }

  void suspect(Code Kind, const Instruction &At, const Value &Holder,
               StringRef Word, const std::string &Deed,
               Weight How = Weight::Plain) {
    Walk.suspect(Kind, At, How, [=, this, &Holder](Finding &Problem) {
      const auto *Parameter = dyn_cast<Argument>(&Holder);
      Attribute::AttrKind Which = Attribute::getAttrKindFromName(Word);
      std::string Spelt =
          (Parameter ? Parameter->getAttribute(Which)
                     : cast<Function>(Holder).getFnAttribute(Which))
              .getAsString();
      Problem.Message =
          formatv("{0} is marked `{1}`, but {2}{3}", operandName(Holder), Spelt,
                  Parameter ? "the function " : "", Deed);
      Problem.Help = "remove `" + Spelt + "`";
      exec::noteAnnotation(Problem, Holder, Word, Walk.Program);
    });
  }
};

} // namespace

std::unique_ptr<Rule> makeEffectsRule(AbstractInterpreter &Walk) {
  return std::make_unique<EffectsRule>(Walk);
}

} // namespace irwhy::check
