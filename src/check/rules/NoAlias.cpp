// A callee that reaches the same bytes through a `noalias` parameter and in
// another way, and writes them.

#include "check/AbstractInterpreter.h"
#include "ir/Print.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class NoAliasRule final : public Rule {
public:
  using Rule::Rule;

  void onCall(const CallBase &Call, const Function *Callee) override {
    if (Interp.depth() != 0)
      return;
    Accesses.clear();
    NoAliasArguments.clear();
    if (Callee && !Callee->isDeclaration())
      for (auto [Parameter, Given] : zip(Callee->args(), Call.args()))
        if (const Object *Target = Parameter.hasNoAliasAttr()
                                       ? Interp.valueOf(*Given).Target
                                       : nullptr;
            Target && Target->Site)
          NoAliasArguments.emplace_back(&Parameter, Target);
  }

  void onAccess(const Access &Attempt) override {
    constexpr size_t MaxAccesses = 32;
    const AbstractValue &Address = Attempt.Address;
    if (Interp.depth() == 0 || !Address.Offset || !Attempt.Size ||
        !Interp.isInevitableInCallee() || Accesses.size() == MaxAccesses ||
        !is_contained(make_second_range(NoAliasArguments), Address.Target))
      return;
    // An address from memory may be based on an argument of some earlier call.
    const Argument *BasedOn =
        is_contained(NoAliasArguments,
                     std::pair(Address.BasedOn, Address.Target))
            ? Address.BasedOn
            : nullptr;
    Recorded Current{&Attempt.By,
                     Address.Target,
                     BasedOn,
                     *Address.Offset,
                     *Address.Offset + int64_t(*Attempt.Size),
                     Attempt.Writes};
    for (const Recorded &Before : Accesses)
      if (Before.Target == Current.Target &&
          Before.BasedOn != Current.BasedOn && Before.Begin < Current.End &&
          Current.Begin < Before.End &&
          // As in a run, a load that a pass may have added only gives poison.
          (Interp.IsOptimized ? Before.Writes && Current.Writes
                              : Before.Writes || Current.Writes))
        return report(Before, Current);
    Accesses.push_back(Current);
  }

private:
  struct Recorded {
    const Instruction *By;
    const Object *Target;
    const Argument *BasedOn;
    int64_t Begin, End;
    bool Writes;
  };

  void report(const Recorded &Before, const Recorded &Current) {
    const Argument &BasedOn =
        *(Before.BasedOn ? Before.BasedOn : Current.BasedOn);
    Interp.report(
        Code::BrokenNoAlias, *Current.By, Certainty::ValueDependent,
        [this, &BasedOn, First = Before.By,
         Site = Current.Target->Site](Finding &Problem) {
          Problem.Message = formatv(
              "{0} of {1} is marked `noalias`, but the same bytes of {2} are "
              "accessed through it and through another pointer",
              operandName(BasedOn), operandName(*BasedOn.getParent()),
              exec::objectName(*Site));
          Problem.Help = "remove `noalias`, or pass a copy";
          exec::noteAnnotation(Problem, BasedOn, "noalias", Interp.Program);
          exec::noteSite(Problem, *First, "first accessed here",
                         Interp.Program);
        });
    Accesses.clear();
  }

  // These are of the outermost call that the walk is in.
  SmallVector<Recorded> Accesses;
  SmallVector<std::pair<const Argument *, const Object *>> NoAliasArguments;
};

} // namespace

std::unique_ptr<Rule> makeNoAliasRule(AbstractInterpreter &Interp) {
  return std::make_unique<NoAliasRule>(Interp);
}

} // namespace irwhy::check
