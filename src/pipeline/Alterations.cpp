// The pipeline is run once to learn which pass executions change something, and
// again to cut out what each of those works on, just before it and just after.

#include "ir/Print.h"
#include "pipeline/IRUnit.h"
#include "pipeline/LinkedPipeline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace irwhy {

std::vector<ChangingExecution>
LinkedPipeline::listAlterations(unsigned NumPasses) {
  std::optional<IRUnit> Current;
  PipelineRun Run = runWithHooks(
      NumPasses,
      [&](const PassLog &Log, raw_ostream &Output) -> PassTracker::Hooks {
        return {
            [&](ArrayRef<const Function *> Functions, bool MayChangeCallers) {
              Current.emplace(M, Functions, MayChangeCallers);
            },
            [&](bool AdmitsChange) {
              if (!AdmitsChange && !Current->hasChangedIn(M))
                return;
              Output << Log.PassesBegun - 1 << '\0' << Log.Instance << '\0'
                     << Log.Class.str() << '\0' << Log.Function.str() << '\0'
                     << unsigned(Current->IsInterprocedural) << '\0'
                     << unsigned(Current->needsModule(M)) << '\0'
                     << unsigned(Log.IsOnLoop) << '\0' << Current->Names.size()
                     << '\0';
              for (StringRef Name : Current->Names)
                Output << Name << '\0';
            }};
      });
  if (!Run.reached())
    return Pipeline::listAlterations(NumPasses);
  StringRef Rest = Run.Output;
  auto Text = [&] {
    auto [Field, After] = Rest.split('\0');
    Rest = After;
    return Field.str();
  };
  auto Number = [&] { return unsigned(std::stoul(Text())); };
  std::vector<ChangingExecution> All;
  while (!Rest.empty()) {
    ChangingExecution &Next = All.emplace_back();
    Next.By.Index = Number();
    Next.By.Instance = Number();
    Next.By.Class = Text();
    Next.By.Function = Text();
    Next.IsInterprocedural = Number();
    Next.NeedsModule = Number();
    Next.IsOnLoop = Number();
    std::generate_n(std::back_inserter(Next.Functions), Number(), Text);
  }
  return All;
}

/// The inliner may take in a callee, and then one of that callee's.
static StringSet<> bodiesFor(const Module &M, const ChangingExecution &Which) {
  StringSet<> Names(from_range, Which.Functions);
  for (unsigned Depth = Which.IsInterprocedural ? 2 : 0; Depth != 0; --Depth)
    for (StringRef Name : to_vector(Names.keys()))
      for (const Instruction &I : instructions(M.getFunction(Name)))
        if (const auto *Call = dyn_cast<CallBase>(&I))
          if (const Function *Callee = Call->getCalledFunction();
              Callee && Callee->hasName())
            Names.insert(Callee->getName());
  return Names;
}

/// With no \p Bodies, the whole module.
static std::string cutOut(const Module &M, const StringSet<> &Bodies) {
  std::unique_ptr<Module> Part;
  if (!Bodies.empty()) {
    ValueToValueMapTy Copies;
    Part = CloneModule(M, Copies, [&](const GlobalValue *Each) {
      return isa<Function>(Each)
                 ? Bodies.contains(Each->getName())
                 : isa<GlobalVariable>(Each) && !Each->hasAppendingLinkage();
    });
    StripDebugInfo(*Part);
    for (size_t Before = 0;
         std::exchange(Before, Part->global_size()) != Part->global_size();)
      for (GlobalValue &Each : make_early_inc_range(
               concat<GlobalValue>(Part->globals(), Part->functions()))) {
        Each.removeDeadConstantUsers();
        if (Each.use_empty() && !Bodies.contains(Each.getName()))
          Each.eraseFromParent();
      }
  }
  return moduleBitcode(Part ? *Part : M);
}

std::string LinkedPipeline::visit(ArrayRef<ChangingExecution> All,
                                  const ExecutionVisitor &Visitor) {
  size_t Next = 0;
  bool IsTaken = false;
  StringSet<> Bodies;
  std::string Before;
  auto MakeHooks = [&](const PassLog &Log,
                       raw_ostream &Output) -> PassTracker::Hooks {
    return {[&](ArrayRef<const Function *>, bool) {
              if (Next == All.size() ||
                  All[Next].By.Index != Log.PassesBegun - 1)
                return;
              const ChangingExecution &Due = All[Next];
              IsTaken = Visitor.Takes(Next++);
              if (!IsTaken)
                return;
              restartChildClock(0);
              Bodies = Due.NeedsModule ? StringSet<>() : bodiesFor(M, Due);
              Before = cutOut(M, Bodies);
            },
            [&](bool) {
              if (!std::exchange(IsTaken, false))
                return;
              restartChildClock(0);
              Visitor.Visit(Next - 1, Log.last(), Before, cutOut(M, Bodies),
                            Output);
              Output.flush();
            }};
  };
  return runWithHooks(All.back().By.Index + 1, MakeHooks).Output;
}

} // namespace irwhy
