#include "explain/Timeline.h"
#include "explain/ExplainContext.h"
#include "explain/Listing.h"
#include "ir/Print.h"
#include "refine/Pairing.h"
#include "support/Demangle.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include <map>

using namespace llvm;

namespace irwhy {

static std::string withoutDebugInfo(StringRef Text) {
  std::string Kept;
  for (StringRef Line : split(Text.trim('\n'), '\n'))
    if (!Line.ltrim().starts_with("#dbg_"))
      Kept += withoutDebugLocation(Line) + '\n';
  return StringRef(Kept).rtrim().str();
}

static std::vector<std::string> diffOf(StringRef Before, StringRef After) {
  constexpr size_t MaxLinesShownWhole = 30, MaxContextBytes = 1000;
  std::string Old = withoutDebugInfo(Before), New = withoutDebugInfo(After);
  Listing Src(Old), Tgt(New);
  Change Changed = Src.Lines.size() <= MaxLinesShownWhole
                       ? findChange(Src, Tgt, MaxLinesShownWhole)
                       : findChange(Src, Tgt);
  for (std::string &Line : Changed.Diff)
    if (Line.starts_with(' ') && Line.size() > MaxContextBytes)
      Line.replace(MaxContextBytes, std::string::npos, "...");
  return std::move(Changed.Diff);
}

/// The function that the verdict is about, if there is one.
static std::string subjectOf(const Diagnosis &Diagnosed) {
  if (Diagnosed.Pass && !Diagnosed.Pass->Function.empty())
    return Diagnosed.Pass->Function;
  if (Diagnosed.Shown)
    return Diagnosed.Shown->Function;
  return Diagnosed.Findings.empty() || !Diagnosed.Findings.front().Where
             ? ""
             : Diagnosed.Findings.front().Where->Function;
}

/// With none, the whole module is followed.
static std::vector<std::string> chooseFunctions(const ExplainContext &Context,
                                                const Diagnosis &Diagnosed) {
  // Another opt runs the whole pipeline for each.
  constexpr size_t MaxInstructions = 20'000, MaxExternalFunctions = 8;
  const std::vector<std::string> &Named = Context.Options.Functions;
  if (!namesAll(Named))
    return Named;
  Module &M = Context.Input.Loaded->module();
  std::vector<std::string> Defined;
  if (Context.Flags.Opt)
    for (const Function &F : M)
      if (!F.isDeclaration() && Defined.size() <= MaxExternalFunctions)
        Defined.push_back(functionName(F));
  if (std::string Subject = subjectOf(Diagnosed);
      !Subject.empty() && (Defined.size() > MaxExternalFunctions ||
                           M.getInstructionCount() > MaxInstructions))
    return {Subject};
  Defined.resize(std::min(Defined.size(), MaxExternalFunctions));
  return Defined;
}

/// The culprit may have changed nothing, as where it crashed.
static void markCulprit(const Diagnosis &Diagnosed, ArrayRef<Culprit> Passes,
                        Timeline &Result) {
  const Culprit &Pass = *Diagnosed.Pass;
  auto Find = [&](StringRef Function) {
    return find_if(Passes, [&](const Culprit &Each) {
      return Each.Pass == Pass.Pass && Each.Instance == Pass.Instance &&
             Each.Function == Function && Each.File == Pass.File;
    });
  };
  // A module pass is reported with the one function that it changed, but is
  // listed here with none.
  const Culprit *Found = Find(Pass.Function);
  if (Found == Passes.end())
    Found = Find("");
  if (Found == Passes.end())
    Result.Entries.push_back(
        {Pass.Pass, "(" + Pass.whichRun() + ")", Diagnosed.Diff});
  Result.Entries[Found - Passes.begin()].IsCulprit = true;
}

using ChangesByPass = std::map<std::pair<unsigned, unsigned>,
                               std::pair<PassId, std::vector<std::string>>>;

/// Adds those of one file. It stops early where there are too many to show.
static PipelineRun listChanges(Pipeline &Passes, unsigned File,
                               ArrayRef<std::string> Only,
                               ChangesByPass &Changes) {
  constexpr size_t MaxBytesWritten = 32 << 20, MaxBytesCompared = 512 << 20;
  size_t Written = 0, Compared = 0;
  PipelineRun Run =
      Passes.visitChanges(Only, [&](const PassId &By, StringRef Before,
                                    StringRef After, raw_ostream &Output) {
        std::string Diff = join(diffOf(Before, After), "\n");
        if (!Diff.empty())
          Output << By.Index << '\0' << By.Instance << '\0' << By.Class << '\0'
                 << By.Function << '\0' << Diff << '\0';
        return (Written += Diff.size()) < MaxBytesWritten &&
               (Compared += After.size()) < MaxBytesCompared;
      });

  SmallVector<StringRef> Fields(split(Run.Output, '\0'));
  for (ArrayRef Rest = Fields; Rest.size() > 5; Rest = Rest.drop_front(5)) {
    PassId By{.Class = Rest[2].str(), .Function = Rest[3].str(), .File = File};
    to_integer(Rest[0], By.Index);
    to_integer(Rest[1], By.Instance);
    auto &[Known, Diff] = Changes[{File, By.Index}];
    Known = By;
    for (StringRef Line : split(Rest[4], '\n'))
      Diff.push_back(Line.str());
  }
  return Run;
}

Expected<Timeline> listPassChanges(const InputFile &Input,
                                   const OptFlags &Flags,
                                   const ExplainOptions &Options,
                                   const Diagnosis &Diagnosed) {
  if (!Input.isValid())
    return Timeline();
  ExplainContext Context{Input, Flags, Options};
  if (Error Failure = runPipeline(Context))
    return Failure;

  progress::show("listing what each pass changed");
  PassExecutions &All = *Context.Passes;
  std::vector<std::string> Only = chooseFunctions(Context, Diagnosed);
  ChangesByPass Changes;
  unsigned Seen = 0;
  bool IsWhole = true;
  for (unsigned File = 0; File != All.countFiles() && IsWhole; ++File) {
    PipelineRun Run = listChanges(All.pipeline(File), File, Only, Changes);
    Seen += std::min(Run.PassesBegun, All.executionsIn(File));
    IsWhole = Run.reached();
  }

  Timeline Result{.Lists = Timeline::Kind::PassExecutions,
                  .Seen = Seen,
                  .Changed = Changes.size(),
                  .Only = Only,
                  .IsCutOff = All.end().exists() && !IsWhole};
  std::vector<Culprit> Passes;
  for (auto &[By, Diff] : make_second_range(Changes)) {
    const Culprit &Pass = Passes.emplace_back(All.identify(By));
    Result.Entries.push_back(
        {Pass.Pass, "(" + Pass.whichRun() + ")", std::move(Diff)});
  }
  if (Diagnosed.Pass)
    markCulprit(Diagnosed, Passes, Result);
  return Result;
}

Timeline listMachineCode(const Diagnosis &Diagnosed) {
  Timeline Result{.Lists = Timeline::Kind::MachineCode};
  if (!Diagnosed.InCodeGen)
    return {};
  const Culprit &Pass = *Diagnosed.Pass;
  if (!Diagnosed.Diff.empty())
    Result.Entries.push_back(
        {Pass.Pass, "(" + Pass.whichRun() + ")", Diagnosed.Diff, true});
  std::vector<std::string> Added;
  for (const std::string &Line : Diagnosed.InCodeGen->Assembly)
    Added.push_back("+" + Line);
  if (!Added.empty())
    Result.Entries.push_back({"assembly", "of " + displayName(Pass.Function),
                              std::move(Added), Diagnosed.Diff.empty()});
  return Result.Entries.empty() ? Timeline() : Result;
}

Timeline listDifferences(const Module &Src, const Module &Tgt,
                         const Diagnosis &Diagnosed) {
  std::map<std::string, std::array<std::string, 2>> Texts;
  bool IsOneFile = &Src == &Tgt;
  for (auto [Side, M] : enumerate(std::array{&Src, &Tgt})) {
    ModuleSlotTracker Slots(M);
    for (const Function &F : *M) {
      if (!IsOneFile && !F.isDeclaration())
        Texts[functionName(F)][Side] = textOf(F, Slots);
      else if (const Function *Tgt = refine::targetOfPair(F); Tgt && IsOneFile)
        Texts[functionName(*Tgt)][Side] = textOf(Side ? *Tgt : F, Slots);
    }
  }
  Timeline Result{.Lists = Timeline::Kind::Functions, .Seen = Texts.size()};
  for (const auto &[Name, Both] : Texts)
    if (std::vector<std::string> Diff = diffOf(Both[0], Both[1]); !Diff.empty())
      Result.Entries.push_back(
          {displayName(Name), IsOneFile ? "against @src" + Name.substr(3) : "",
           std::move(Diff),
           Diagnosed.verdict() == Verdict::Miscompile &&
               (IsOneFile ? "src" + Name.substr(3) : Name) ==
                   subjectOf(Diagnosed)});
  Result.Changed = Result.Entries.size();
  return Result;
}

} // namespace irwhy
