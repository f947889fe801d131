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

  void call(const CallBase &Call, const Function *Callee) override {
    if (Walk.depth() != 0)
      return;
    Earlier.clear();
    NoAliasArguments.clear();
    if (Callee && !Callee->isDeclaration())
      for (auto [Parameter, Given] : zip(Callee->args(), Call.args()))
        if (const Object *Target = Parameter.hasNoAliasAttr()
                                       ? Walk.valueOf(*Given).Target
                                       : nullptr;
            Target && Target->Site)
          NoAliasArguments.emplace_back(&Parameter, Target);
  }

  void access(const Access &Attempt) override {
    constexpr size_t MaxKept = 32;
    const AbstractValue &Address = Attempt.Address;
    if (Walk.depth() == 0 || !Address.Offset || !Attempt.Size ||
        !Walk.isInevitableInCallee() || Earlier.size() == MaxKept ||
        !is_contained(make_second_range(NoAliasArguments), Address.Target))
      return;
    // An address from memory may have been lent in some earlier call.
    const Argument *BasedOn =
        is_contained(NoAliasArguments,
                     std::pair(Address.BasedOn, Address.Target))
            ? Address.BasedOn
            : nullptr;
    Touch Now{&Attempt.By,
              Address.Target,
              BasedOn,
              *Address.Offset,
              *Address.Offset + int64_t(*Attempt.Size),
              Attempt.Writes};
    for (const Touch &Before : Earlier)
      if (Before.Target == Now.Target && Before.BasedOn != Now.BasedOn &&
          Before.Begin < Now.End && Now.Begin < Before.End &&
          // As in a run, a load that a pass may have added only gives poison.
          (Walk.IsOptimized ? Before.Writes && Now.Writes
                            : Before.Writes || Now.Writes))
        return suspect(Before, Now);
    Earlier.push_back(Now);
  }

private:
  struct Touch {
    const Instruction *By;
    const Object *Target;
    const Argument *BasedOn;
    int64_t Begin, End;
    bool Writes;
  };

  void suspect(const Touch &Before, const Touch &Now) {
    const Argument &BasedOn = *(Before.BasedOn ? Before.BasedOn : Now.BasedOn);
    Walk.suspect(
        Code::BrokenNoAlias, *Now.By, Weight::Computed,
        [this, &BasedOn, First = Before.By,
         Site = Now.Target->Site](Finding &Problem) {
          Problem.Message = formatv(
              "{0} of {1} is marked `noalias`, but the same bytes of {2} are "
              "reached through it and through another pointer",
              operandName(BasedOn), operandName(*BasedOn.getParent()),
              exec::objectName(*Site));
          Problem.Help = "remove `noalias`, or pass a copy";
          exec::noteAnnotation(Problem, BasedOn, "noalias", Walk.Program);
          exec::noteSite(Problem, *First, "reached here first", Walk.Program);
        });
    Earlier.clear();
  }

  // These are of the outermost call that the walk is in.
  SmallVector<Touch> Earlier;
  SmallVector<std::pair<const Argument *, const Object *>> NoAliasArguments;
};

} // namespace

std::unique_ptr<Rule> makeNoAliasRule(AbstractInterpreter &Walk) {
  return std::make_unique<NoAliasRule>(Walk);
}

} // namespace irwhy::check
