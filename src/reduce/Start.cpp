#include "reduce/Start.h"
#include "ir/Print.h"
#include "reduce/Printing.h"
#include "refine/Pairing.h"
#include "support/Progress.h"
#include "llvm/BinaryFormat/Magic.h"

using namespace llvm;

namespace irwhy::reduce {

TestCase originalOf(const ExplainContext &Context, const Diagnosis &First) {
  const LoadedModule &IR = *Context.Input.Loaded;
  // Bitcode may keep an order of uses, on which a fault may depend.
  TestCase Whole{identify_magic(IR.asGiven()) == file_magic::bitcode
                     ? printModule(IR.module(), /*KeepsUseOrder=*/true)
                     : IR.asGiven().str()};
  if (!First.Findings.empty())
    Whole.Last.Remarks = remarksOn(First);
  if (!First.Reproduce && !First.InCodeGen)
    return Whole;
  if (!First.InCodeGen)
    Whole.Passes = Context.Passes->text();
  Whole.Last.Function =
      First.Shown ? First.Shown->Function : First.Pass->Function;
  Whole.Last.Input = First.Shown ? First.Shown->Encoded : "";
  Whole.Last.IsProgram = !First.Shown && (First.is(Verdict::Miscompile) ||
                                          First.is(Verdict::Inconclusive));
  Whole.Last.Weaknesses = First.Shown ? BreaksTags | IsNondeterministic : 0;
  if (takesPoison(Whole.Last.Input))
    Whole.Last.Weaknesses |= TakesPoison;
  // Only a pass that sees all of the module may change what is private to it.
  if (First.Reproduce && !First.Reproduce->Of.Function.empty())
    Whole.Last.Weaknesses |= IsPrivate;
  return Whole;
}

/// A counterexample is for a function that can be named and called from
/// outside.
static void exposeRoot(Module &M, LastFailure &Last) {
  for (Function &F : M) {
    if (F.isDeclaration() || functionName(F) != Last.Function)
      continue;
    if (!refine::Pairing::isRoot(F))
      F.setLinkage(GlobalValue::ExternalLinkage);
    if (!F.hasName())
      F.setName("f");
    Last.Function = F.getName();
    return;
  }
}

std::optional<TestCase> findStart(const ExplainContext &Context,
                                  const Diagnosis &First, Oracle &Fault) {
  progress::show("shrinking the pipeline");
  TestCase Original = originalOf(Context, First);
  auto Confirmed = [&](TestCase Tried) -> std::optional<TestCase> {
    std::optional<InputFile> IR = Fault.read(Tried.Text);
    return IR && Fault.shows(*IR, Tried) ? std::optional(Tried) : std::nullopt;
  };
  auto FirstOf =
      [&](const LoadedModule &IR,
          ArrayRef<std::string> Pipelines) -> std::optional<TestCase> {
    LastFailure Last = Original.Last;
    if (First.Shown && !Context.Flags.Opt)
      exposeRoot(IR.module(), Last);
    std::string Text = printModuleFor(Context.Flags, IR);
    for (const std::string &Passes : Pipelines)
      if (std::optional<TestCase> Found = Confirmed({Text, Passes, Last}))
        return Found;
    return std::nullopt;
  };

  std::vector<std::string> Whole = {Original.Passes};
  if (First.Reproduce && !First.InCodeGen) {
    const PassId &Accused = First.Reproduce->Of;
    Pipeline &Passes = Context.Passes->pipeline(Accused.File);
    std::shared_ptr<const LoadedModule> Before =
        Context.Passes->at(Context.Passes->countBefore(Accused)).load();
    if (auto Found = Before ? FirstOf(*Before, Passes.waysToRunAlone(Accused))
                            : std::nullopt)
      return Found;
    Whole.insert(Whole.begin(), Passes.spellOut());
    if (auto Found = Before ? FirstOf(*Before, Whole) : std::nullopt)
      return Found;
  }
  if (auto Found = FirstOf(*Context.Input.Loaded, Whole))
    return Found;
  return Confirmed(Original);
}

} // namespace irwhy::reduce
