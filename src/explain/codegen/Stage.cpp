// Finds the stage of llc at which the code goes wrong.
//
// What llc's IR passes make is still IR, so the interpreter can judge each of
// them exactly. MIR cannot be run, so a machine pass is found by turning passes
// off with `-opt-bisect-limit`, and running what comes out at the end. That
// cannot skip the selector or the register allocator, which are told apart by
// putting others in their place.

#include "explain/Listing.h"
#include "explain/codegen/CodeGenContext.h"
#include "ir/Print.h"
#include "verdict/Bisection.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace irwhy::codegen;

namespace irwhy {

using Stage = CodeGenFault::Stage;

std::vector<Dump> listPasses(const CodeGenerator &Generator, std::string &Log) {
  Log = Generator.Program
            .run(Generator.Flags.with(
                     {"-print-after-all",
                      "-mtriple=" +
                          Generator.Src.module().getTargetTriple().str()}),
                 "define void @f(i1 %c) {\n"
                 "  br label %loop\n"
                 "loop:\n"
                 "  br i1 %c, label %loop, label %end\n"
                 "end:\n"
                 "  ret void\n"
                 "}\n",
                 Generator.Limits)
            .Log;
  return listDumps(Log);
}

static Stage stageOfDump(const Dump &Pass) {
  if (!Pass.IsMIR)
    return Stage::IRPass;
  return Pass.Name.ends_with("isel") || Pass.Name.contains("legaliz") ||
                 is_contained(
                     {"irtranslator", "regbankselect", "instruction-select"},
                     Pass.Name)
             ? Stage::Selector
             : Stage::MachinePass;
}

Stage stageOf(const Culprit &Pass, const CodeGenerator &Generator) {
  std::string Log;
  for (const Dump &Each : listPasses(Generator, Log))
    if (Each.label() == Pass.Pass)
      return stageOfDump(Each);
  return Stage::Required;
}

namespace {

/// The IR after each of the passes that come before the selector.
class IRPasses final : public SearchSpace {
public:
  IRPasses(const CodeGenContext &Context, ArrayRef<Dump> All)
      : Context(Context) {
    for (const Dump &Each : All.take_until(std::mem_fn(&Dump::IsMIR)))
      if (!Each.Name.empty() && Each.Name != "verify")
        Names.push_back(Each.Name);
  }

  unsigned size() const override { return Names.size(); }
  Culprit identify(unsigned Steps) const {
    return {
        Names[Steps - 1].str(),
        unsigned(count(ArrayRef(Names).take_front(Steps), Names[Steps - 1]))};
  }

private:
  Version make(unsigned Steps) override {
    if (Steps == 0)
      return Version::given(Context.source());
    Culprit Last = identify(Steps);
    ChildResult Ran = Context.Generator.run(
        {formatv("-stop-after={0},{1}", Last.Pass, Last.Instance - 1)});
    const Module &Src = Context.source().module();
    std::optional<InputFile> IR = expectedToOptional(parseAndVerify(
        moduleInMIR(Ran.Output), "",
        {Src.getTargetTriple().str(), Src.getDataLayoutStr(), ""}));
    if (!Ran.succeeded() || !IR || !IR->isValid())
      return {};
    return Version::given(*Modules.emplace_back(std::move(IR->Loaded)));
  }

  const CodeGenContext &Context;
  SmallVector<StringRef> Names;
  std::vector<std::unique_ptr<LoadedModule>> Modules;
};

std::string limitTo(unsigned Steps) {
  return "-opt-bisect-limit=" + utostr(Steps);
}

/// The machine code when only the first of the optional passes are run.
class OptionalPasses final : public SearchSpace {
public:
  explicit OptionalPasses(const CodeGenContext &Context)
      : Context(Context),
        Log(Context.Generator.run({limitTo(INT_MAX - 1)}).Log),
        All(listOptionalPasses(Log)) {}

  unsigned size() const override { return All.size(); }
  FaultyStage identify(unsigned Steps) const;

private:
  Version make(unsigned Steps) override {
    return Context.versionOf(Context.Generator.compileWith({limitTo(Steps)}));
  }

  const CodeGenContext &Context;
  std::string Log;
  std::vector<LoggedPass> All;
};

/// A pass that is skipped is still followed by a dump. So the first dump that
/// differs has the pass's name, and its change.
FaultyStage OptionalPasses::identify(unsigned Steps) const {
  const auto &[Description, Function] = All[Steps - 1];
  auto LogOf = [&, Function = Function](unsigned Limit) {
    std::vector<std::string> Flags = {limitTo(Limit), "-print-after-all"};
    if (!Function.empty())
      Flags.push_back("-filter-print-funcs=" + Function.str());
    std::string Dumps;
    ChildResult Ran = Context.Generator.run(Flags);
    for (StringRef Line : split(Ran.Log, '\n'))
      if (!Line.starts_with("BISECT: "))
        Dumps += Line.str() + '\n';
    return Dumps;
  };
  std::string Without = LogOf(Steps - 1), With = LogOf(Steps);
  std::vector<Dump> Before = listDumps(Without), After = listDumps(With);
  auto [Old, New] =
      std::ranges::mismatch(Before, After, {}, &Dump::Text, &Dump::Text);

  FaultyStage Found{{Description.str(), 0, Function.str()}, Stage::MachinePass};
  for (const LoggedPass &Each : ArrayRef(All).take_front(Steps))
    Found.Pass.Instance +=
        Each.Description == Description && Each.Function == Function;
  if (Old == Before.end() || New == After.end())
    return Found;
  Found.Pass.Pass = New->label();
  Found.In = stageOfDump(*New);
  // Without its optimizations, SelectionDAG gives altogether other code.
  if (!New->Name.ends_with("isel"))
    Found.Diff = findChange(Listing(Old->Text), Listing(New->Text)).Diff;
  return Found;
}

} // namespace

static FaultyStage blameRequiredPass(ArrayRef<Dump> Passes,
                                     const Contrast &Others,
                                     StringRef Function) {
  auto Named = [&](function_ref<bool(const Dump &)> Is) -> Culprit {
    const Dump *Found = find_if(Passes, Is);
    return {Found == Passes.end() ? "llc" : Found->label().str(), 1,
            Function.str()};
  };
  if (!Others.OtherAllocator.empty())
    return {Named([](const Dump &Each) { return Each.Name == "greedy"; }),
            Stage::MachinePass};
  bool IsGlobal = any_of(Passes, [](const Dump &Each) {
    return Each.Name == "instruction-select";
  });
  return {Named([&](const Dump &Each) {
            return IsGlobal ? Each.Name == "instruction-select" : Each.IsMIR;
          }),
          Others.OtherSelector.empty() ? Stage::Required : Stage::Selector};
}

FaultyStage findStage(const CodeGenContext &Context, RefinementOracle &Oracle,
                      const OracleResult &AtEnd, const Contrast &Others,
                      StringRef Function) {
  std::string Log;
  std::vector<Dump> Passes = listPasses(Context.Generator, Log);
  IRPasses OnIR(Context, Passes);
  OracleResult AsIR =
      OnIR.size() ? Oracle.check(OnIR.at(OnIR.size())) : OracleResult();
  if (AsIR.fails()) {
    Boundary Found = findFirstRejected(OnIR, Oracle, AsIR);
    if (Found.Before.holds() && Found.After.fails()) {
      Change Made = findChange(
          Listing(moduleText(OnIR.at(Found.Steps - 1).Given->module())),
          Listing(moduleText(OnIR.at(Found.Steps).Given->module())));
      Culprit Pass = OnIR.identify(Found.Steps);
      Pass.Function = Made.Only.empty() ? Function.str() : Made.Only;
      return {std::move(Pass), Stage::IRPass, std::move(Made.Diff)};
    }
  }

  OptionalPasses Optional(Context);
  if (Optional.size() != 0 && Oracle.check(Optional.at(0)).holds()) {
    Boundary Found = findFirstRejected(Optional, Oracle, AtEnd);
    FaultyStage Last = Optional.identify(Found.Steps);
    // An IR pass that is right may only have made what the selector gets wrong.
    if (Found.After.fails() && (Last.In != Stage::IRPass || !AsIR.holds()))
      return Last;
    if (Function.empty())
      return blameRequiredPass(Passes, Others, Last.Pass.Function);
  }
  return blameRequiredPass(Passes, Others, Function);
}

} // namespace irwhy
