#include "fuzz/Batch.h"
#include "explain/Compare.h"
#include "explain/codegen/CodeGenContext.h"
#include "finding/Archive.h"
#include "fuzz/Extract.h"
#include "fuzz/OldRelease.h"
#include "ir/Print.h"
#include "reduce/Oracle.h"
#include "refine/Budgets.h"
#include "refine/Changes.h"
#include "refine/SolverDriver.h"
#include <atomic>

using namespace llvm;
using namespace irwhy::refine;

namespace irwhy::fuzz {

void Subject::count(uint64_t FuzzCounts::*Which, uint64_t More) const {
  std::atomic_ref((*Counts).*Which) += More;
}

void listFields(Suspect &Each, Archive &Field) {
  Field("text", Each.Text);
  Field("parts", Each.Parts);
  Field("codegen", Each.IsForCodeGen);
}

void listFields(BatchResult &Result, Archive &Field) {
  Field("kept", Result.Kept);
  Field("suspects", Result.Suspects);
}

namespace {

/// A batch before and after.
struct Versions {
  Versions(const LoadedModule &Src, const LoadedModule &Tgt,
           ComparisonOptions Given)
      : How(std::move(Given)), Both(Src, Tgt, How.Harness) {}

  ComparisonOptions How;
  HarnessPair Both;
  GainedAnnotations Gained{Both.Pair};
  Interfaces Visible{Both.Pair};
};

class BatchRunner {
public:
  BatchRunner(const Subject &Tested, Corpus &Known, Random &Rng, bool ChecksAll)
      : Tested(Tested), Known(Known), Rng(Rng), ChecksAll(ChecksAll) {}

  void runPasses(Module &Batch);
  void runCodeGen(Module &Batch);

  BatchResult Result;

private:
  using Stage = void (BatchRunner::*)(Module &);

  unsigned release() const { return Tested.Options.Semantics.Release; }
  void suspect(const Function &Root, Signature Parts, bool IsForCodeGen);
  void isolateFailure(Module &Batch, const PipelineRun &Failed, Stage Again);
  /// Returns whether no difference was seen.
  bool check(Versions &Compared, Function &Root);

  const Subject &Tested;
  Corpus &Known;
  Random &Rng;
  bool ChecksAll;
  /// A pass that fails on most functions must not take up all the time.
  unsigned FailuresLeft = 24;
  /// One query takes as long as a whole batch otherwise does.
  bool MayAskSolver = Rng.oneIn(4);
};

void BatchRunner::suspect(const Function &Root, Signature Parts,
                          bool IsForCodeGen) {
  Tested.count(&FuzzCounts::Suspects);
  if (std::unique_ptr<Module> Alone = extract(Root))
    Result.Suspects.push_back(
        {printForRelease(*Alone, release()), std::move(Parts), IsForCodeGen});
}

/// Finds the functions on which \p Again fails, and has it try the others.
void BatchRunner::isolateFailure(Module &Batch, const PipelineRun &Failed,
                                 Stage Again) {
  std::vector<Function *> Roots = listRoots(Batch);
  auto Named = find_if(Roots, [&](Function *Root) {
    return is_contained(listParts(*Root),
                        Batch.getFunction(Failed.Last.Function));
  });
  // That is how a release refuses what it cannot read, which is no fault.
  bool IsFault = Failed.How != PipelineRun::Ending::Stopped;
  size_t Half = Roots.size() / 2;
  if (Roots.size() == 1 || (IsFault && Named != Roots.end())) {
    Function *Root = Roots.size() == 1 ? Roots.front() : *Named;
    Key How = keyOf(Failed.Last.Class + reduce::masked(Failed.Message));
    for (uint64_t Site : ArrayRef(Failed.Sites).take_front(3))
      How = mix(How, Site);
    if (IsFault)
      suspect(*Root, {mix(How, to_underlying(Failed.How))},
              Again == &BatchRunner::runCodeGen);
    else
      Tested.count(&FuzzCounts::Refused);
    llvm::erase(Roots, Root);
    Half = Roots.size();
  }
  if (Failed.How == PipelineRun::Ending::Hung && Half == Roots.size())
    return;
  for (ArrayRef<Function *> Some :
       {ArrayRef(Roots).take_front(Half), ArrayRef(Roots).drop_front(Half)}) {
    if (Some.empty() || FailuresLeft == 0)
      continue;
    --FailuresLeft;
    std::unique_ptr<Module> Fewer = emptyModule(Batch);
    for (const Function *Root : Some)
      copyFunction(*Root, *Fewer);
    (this->*Again)(*Fewer);
  }
}

bool BatchRunner::check(Versions &Compared, Function &Root) {
  auto &[How, Both, Gained, Visible] = Compared;
  bool IsMachineCode = How.Harness.Machine;
  Change Seen =
      describeChange(Root, IsMachineCode ? nullptr : &Both.Pair.Tgt.module());
  // Only operands have changed, so it may be any instruction that matters.
  if (Seen.Kinds.empty()) {
    Seen = describeChange(Root, nullptr);
    Seen.Parts.clear();
  }
  constexpr uint32_t Rare = 2, Common = 16;
  uint32_t TimesSeen = Known.count(Seen);
  if (!ChecksAll && !IsMachineCode && TimesSeen >= Common && !Rng.oneIn(8))
    return true;

  constexpr uint64_t Inputs = 24, StepsPerInput = 400, LongestRun = 10'000;
  constexpr SolverBudget OfSolver{60'000, 150, 0};
  bool IsThorough = TimesSeen < Rare || Rng.oneIn(32);
  uint64_t Allowed = IsThorough ? 3 * Inputs : Inputs;
  RefinementChecker Checker(Both.Pair, Both.Src, Both.Tgt, Root);
  Checker.Limit = limitsOfOneRun(How);
  const Coverage None;
  SolverDriver Solver(Checker,
                      IsThorough && !IsMachineCode &&
                              std::exchange(MayAskSolver, false)
                          ? OfSolver
                          : SolverBudget(),
                      None, /*ChecksAll=*/true,
                      /*AcceptsAlwaysUndefined=*/false);
  SearchResult Found =
      search(Checker, {Allowed, Allowed * StepsPerInput, LongestRun},
             std::bind_front(&SolverDriver::proposeInputs, &Solver));

  bool IsWrong = Found.Wrong && !Found.Wrong->Checked->Found.IsPrivate;
  if (IsWrong)
    suspect(Root, std::move(Seen.Parts), IsMachineCode);
  Tested.count(IsWrong || Found.Agreed != 0 ? &FuzzCounts::Checked
                                            : &FuzzCounts::NotRun);
  Tested.count(&FuzzCounts::Undecided,
               !IsWrong && Found.Agreed != 0 &&
                   (Found.Undecided || Found.Wrong ||
                    Gained.find(Root, Checker.TgtRoot) ||
                    Visible.findChangedSignature(Root)));
  // Its mutants would mostly be as wrong, or as undefined.
  if (Found.Wrong || Found.Agreed == 0)
    return false;
  if (auto Kind = Known.claim(Seen, listInstructions(Root).size()))
    if (std::optional<Entry> New = entryFor(Root))
      Result.Kept.push_back(
          {std::move(New->Text), New->Target, std::move(Seen.Focus), *Kind});
  return true;
}

void BatchRunner::runPasses(Module &Batch) {
  const OptFlags &Flags = Tested.Flags;
  std::string Text = Flags.Opt ? printForRelease(Batch, release()) : "";
  std::optional<std::unique_ptr<Pipeline>> Passes =
      expectedToOptional(Pipeline::create(Batch, Text, Flags, Tested.Passes,
                                          Tested.Options.Passes));
  if (!Passes || Batch.empty())
    return;
  PipelineRun Run = (*Passes)->runAll();
  std::unique_ptr<LoadedModule> Tgt =
      Run.reached() ? readOutput(Flags, Run.Output) : nullptr;
  if (!Tgt) {
    if (Run.reached())
      Run = {};
    return isolateFailure(Batch, Run, &BatchRunner::runPasses);
  }

  // Reading a module changes details, which must not pass for the passes' work.
  std::unique_ptr<LoadedModule> Src =
      readOutput(Flags, Flags.Opt ? Text : moduleBitcode(Batch));
  if (!Src)
    return;
  DenseSet<const GlobalValue *> Changed =
      findChanges(Src->module(), Tgt->module());
  std::unique_ptr<Module> ForCodeGen = emptyModule(Tgt->module());
  if (Changed.empty() && !Tested.CodeGen)
    return;
  Versions Compared(*Src, *Tgt, comparisonOptions(Tested.Options));
  const Pairing &Pair = Compared.Both.Pair;
  for (Function *Root : listRoots(Src->module())) {
    if (!Pair.staysRoot(*Root)) {
      Tested.count(&FuzzCounts::Changed);
      Tested.count(&FuzzCounts::NotRun);
      continue;
    }
    bool HasChanged = any_of(listParts(*Root), [&](const Function *Part) {
      return Changed.contains(Part);
    });
    Tested.count(&FuzzCounts::Changed, HasChanged);
    if ((!HasChanged || check(Compared, *Root)) && Tested.CodeGen)
      copyFunction(*Pair.counterpart(*Root), *ForCodeGen);
  }
  if (!ForCodeGen->empty())
    runCodeGen(*ForCodeGen);
}

void BatchRunner::runCodeGen(Module &Batch) {
  const auto &[Program, Flags, IsQuick] = *Tested.CodeGen;
  std::string Input = Program.isOwn() ? moduleBitcode(Batch)
                                      : printForRelease(Batch, release());
  if (Batch.empty())
    return;
  auto Load = [&] {
    return cantFail(LoadedModule::parse(Input, "", Tested.Target));
  };
  std::unique_ptr<LoadedModule> Src = Load();
  codegen::CodeGenerator Generator(Program, Flags, *Src, Input,
                                   Tested.Options.Passes);
  std::shared_ptr<codegen::MachineCode> Code =
      Generator.compileWith({"-verify-machineinstrs"});
  if (!Code->Compiled.succeeded()) {
    PipelineRun Failed = classifyRun(Code->Compiled);
    Failed.Last.Function = StringRef(Code->Compiled.Log)
                               .rsplit("' on function '@")
                               .second.split('\'')
                               .first;
    return isolateFailure(Batch, Failed, &BatchRunner::runCodeGen);
  }
  if (Code->prepareFunctions())
    return isolateFailure(Batch, {}, &BatchRunner::runCodeGen);

  ExplainOptions Options = Tested.Options;
  Options.OnlyCodeGen = Tested.CodeGen;
  std::unique_ptr<LoadedModule> Copy = Load();
  Versions Compared(*Src, *Copy,
                    machineComparison(Src->module(), Options, *Code));
  for (Function *Root : listRoots(Src->module())) {
    Tested.count(&FuzzCounts::Compiled);
    check(Compared, *Root);
  }
}

} // namespace

BatchResult tryBatch(const Subject &Tested, Module &Batch, Corpus &Known,
                     Random &Rng, bool ChecksAll) {
  BatchRunner Runner(Tested, Known, Rng, ChecksAll);
  Tested.Passes.empty() ? Runner.runCodeGen(Batch) : Runner.runPasses(Batch);
  return std::move(Runner.Result);
}

} // namespace irwhy::fuzz
