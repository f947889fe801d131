#include "exec/LoopAllocas.h"
#include "exec/Machine.h"
#include "ir/Print.h"
#include "support/Text.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec {

bool LoopAllocas::counts(const AllocaInst &Alloca) {
  const Function &F = *Alloca.getFunction();
  // A generated input may ask for more rounds than any caller would. And the
  // code generator drops an alloca that nothing uses.
  if (Alloca.getParent()->isEntryBlock() || M.Built.Alone ||
      !M.checks(Code::StackOverflow) || Alloca.use_empty() ||
      F.hasFnAttribute("split-stack"))
    return false;
  if (Analyzed.insert(&F).second)
    for (auto Loop = scc_begin(&F); !Loop.isAtEnd(); ++Loop)
      if (Loop.hasCycle())
        InLoops.insert_range(*Loop);
  return InLoops.contains(Alloca.getParent());
}

static Align stackAlignment(const Machine &M) {
  // The default layout does not say, but every 64-bit host has at least this.
  return M.Layout.getStackAlignment().value_or(
      Align(M.Layout.isDefault() ? 16 : 1));
}

void LoopAllocas::add(const Object &New) {
  auto &[Live, Latest] = OnStack;
  auto IsPopped = [&](const Allocation &Old) {
    return Old.StackIndex >= New.StackIndex ||
           M.Objects.onStack(Old.StackIndex).Site != Old.Site;
  };
  for (; !Live.empty() && IsPopped(Live.back()); Live.pop_back())
    Latest[Live.back().Site] = Live.back().Previous;

  size_t Previous = std::exchange(Latest[New.Site], Live.size() + 1);
  bool RunsAgain =
      Previous && Live[Previous - 1].StackIndex >= M.Top->StackHeight;
  uint64_t Before = Live.empty() ? 0 : Live.back().Total;
  uint64_t Total = SaturatingAdd(
      Before, RunsAgain ? alignTo(New.size(), stackAlignment(M)) : 0);
  Live.push_back({New.Site, New.StackIndex, Previous, Total});
  if (Before <= StackSize && Total > StackSize)
    report();
}

void LoopAllocas::report() {
  struct Share {
    uint64_t Bytes = 0, Rounds = 0;
  };
  MapVector<const Value *, Share> Shares;
  uint64_t Before = 0;
  for (const Allocation &Each : OnStack.Live) {
    Shares[Each.Site].Bytes += Each.Total - std::exchange(Before, Each.Total);
    ++Shares[Each.Site].Rounds;
  }
  auto [Site, Most] = *max_element(Shares, [](const auto &A, const auto &B) {
    return A.second.Bytes < B.second.Bytes;
  });
  const auto &Alloca = *cast<AllocaInst>(Site);
  uint64_t Rounds = Most.Rounds;

  // A run that goes on does so as if the stack were larger.
  M.undefined(
      {.Kind = Code::StackOverflow, .At = &Alloca}, [&](Finding &Problem) {
        Problem.Where = M.Program.locate(Alloca);
        Problem.Message =
            formatv("{0} takes more of the stack in each round of a loop, and "
                    "overflows {1} MiB after {2}",
                    M.Program.isFromSource() ? "alloca" : operandName(Alloca),
                    StackSize >> 20, countOf(Rounds, "round"));
        adviseOnLoopAlloca(Alloca, Problem);
        for (auto [Other, Own] : Shares)
          if (Other != &Alloca && Own.Bytes != 0)
            noteSite(Problem, *Other, "so does this", M.Program);
      });
}

void adviseOnLoopAlloca(const AllocaInst &Alloca, Finding &Problem) {
  Problem.Label = "this is not freed until the function returns";
  if (isa<Constant>(Alloca.getArraySize()))
    Problem.Help = "move the alloca to the entry block of " +
                   operandName(*Alloca.getFunction());
  else
    Problem.Help = "call llvm.stacksave before it and llvm.stackrestore at the "
                   "end of each round, or move it to the entry block with the "
                   "largest size";
}

} // namespace irwhy::exec
