#include "pipeline/Preconditions.h"
#include "ir/Print.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy {

template <typename... Allowed>
static const Instruction *findTerminatorBeyond(const Function &F) {
  for (const BasicBlock &Block : F)
    if (!isa<BranchInst, ReturnInst, UnreachableInst, Allowed...>(
            Block.getTerminator()))
      return Block.getTerminator();
  return nullptr;
}

std::optional<Finding> findUnmetPrecondition(StringRef Pass, const Function &F,
                                             StringRef Pipeline) {
  auto Unmet = [&](const Twine &Why, StringRef Help) {
    return Finding{.Kind = Code::Unsupported,
                   .Message = (Pass + " " + Why).str(),
                   .Help = Help.str()};
  };
  const Instruction *Terminator = nullptr;
  if (Pass == "structurizecfg")
    Terminator = findTerminatorBeyond<>(F);
  else if (Pass == "fix-irreducible" || Pass == "unify-loop-exits")
    Terminator = findTerminatorBeyond<CallBrInst>(F);
  if (Terminator)
    return Unmet("handles only plain branches, and " + operandName(F) +
                     " has `" + Terminator->getOpcodeName() + "`",
                 isa<SwitchInst>(Terminator) ? "run `lower-switch` before it"
                                             : "");

  // The legacy pass manager's flag has no dash.
  if ((Pass == "lower-invoke" || Pass == "lowerinvoke") &&
      any_of(F, [](const BasicBlock &Block) {
        return isa<InvokeInst>(Block.getTerminator());
      }))
    return Unmet("is for targets on which nothing unwinds, so " +
                     operandName(F) + " no longer catches or cleans up",
                 "leave it out, if exceptions are thrown");
  if (Pass == "select-optimize" && !Pipeline.contains("profile-summary"))
    return Unmet("assumes that the profile summary is already computed",
                 "write `require<profile-summary>` before it");
  return std::nullopt;
}

} // namespace irwhy
