// A miscompile that a program's run has shown, as a file that can be reported.
//
// The function that the pass got wrong is taken out of the IR before the pass,
// first by itself and then with all that it uses. Such a file counts only once
// `explain` finds the miscompile in it, on generated inputs. Failing that, the
// file is the whole program.

#include "explain/ExplainContext.h"
#include "ir/Print.h"
#include "refine/UseGraph.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace irwhy {

static std::string extract(const Function &Root, bool WithCallees) {
  refine::Closure Used = refine::closureOf(Root);
  ValueToValueMapTy Copies;
  std::unique_ptr<Module> Copy =
      CloneModule(*Root.getParent(), Copies, [&](const GlobalValue *Each) {
        return Each == &Root ||
               (Used.contains(Each) && (WithCallees || !isa<Function>(Each)));
      });
  StripDebugInfo(*Copy);
  cast<Function>(Copies[&Root])->setLinkage(GlobalValue::ExternalLinkage);
  // An initializer that goes may have held the last use of something else.
  for (bool HasErased = true; std::exchange(HasErased, false);) {
    for (GlobalValue &Each : make_early_inc_range(Copy->global_values())) {
      Each.removeDeadConstantUsers();
      if (Each.use_empty() && &Each != Copies[&Root]) {
        Each.eraseFromParent();
        HasErased = true;
      }
    }
  }
  return moduleText(*Copy);
}

/// The command that shows it in \p Text, which is then saved.
static std::optional<Reproducer> tryAlone(const ExplainContext &Context,
                                          StringRef Name, StringRef Text,
                                          StringRef Passes,
                                          const ExplainOptions &Options) {
  auto Input = expectedToOptional(parseAndVerify(Text, Name, {}));
  if (!Input)
    return std::nullopt;
  OptFlags Flags = Context.Flags;
  Flags.Passes = Passes;
  auto Found = expectedToOptional(explain(*Input, Flags, Options));
  if (!Found || !Found->is(Verdict::Miscompile) || !Found->Reproduce ||
      Found->Reproduce->SavedFile.empty())
    return std::nullopt;
  Found->Reproduce->StandsAloneWith = Passes;
  return Found->Reproduce;
}

void saveStandAlone(const ExplainContext &Context, Diagnosis &Result) {
  if (!Result.is(Verdict::Miscompile) || Result.InCodeGen ||
      !Result.Reproduce || Context.Flags.Opt ||
      Context.Options.SaveDirectory.empty())
    return;
  progress::show("making a file that shows it alone");
  verbose::Question Logged("does the function show it alone?");
  const PassId Accused = Result.Reproduce->Of;
  PassExecutions &Passes = *Context.Passes;
  std::shared_ptr<const LoadedModule> Before =
      Passes.at(Passes.countBefore(Accused)).load();
  std::vector<std::string> Ways =
      Passes.pipeline(Accused.File).waysToRunAlone(Accused);
  if (!Before || Ways.empty() || Result.NeedsPipeline)
    return;

  ExplainOptions Options = Context.Options;
  Options.SoFar = std::make_shared<Settled>();
  Options.ChecksOnlyRun = false;
  Options.ChecksCodeGen = false;
  Options.Test.clear();
  Options.Functions = {Result.Pass->Function};
  if (const Function *Root =
          Before->module().getFunction(Result.Pass->Function);
      Root && !Root->isDeclaration())
    for (bool WithCallees : {false, true})
      if (std::optional<Reproducer> Found =
              tryAlone(Context, safeFileName(Root->getName()) + ".ll",
                       extract(*Root, WithCallees), Ways.front(), Options)) {
        Logged.answer("yes");
        Result.Reproduce = std::move(Found);
        return;
      }

  Logged.answer("no");
  Reproducer &Whole = *Result.Reproduce;
  auto Saved =
      expectedToOptional(saveIR(Options, "program", "before-" + Whole.Pass,
                                moduleText(Before->module())));
  if (!Saved || Whole.What != Reproducer::Kind::PassAlone)
    return;
  Whole.SavedFile = Whole.Command.back() = *Saved;
  Whole.StandsAloneWith = Ways.front();
  Whole.IsWholeProgram = true;
}

} // namespace irwhy
