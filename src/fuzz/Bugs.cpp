#include "fuzz/Bugs.h"
#include "finding/UserTerms.h"
#include "fuzz/Extract.h"
#include "project/Causes.h"
#include "reduce/Reduce.h"
#include "support/Files.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Stop.h"
#include "support/Text.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace irwhy::fuzz {

static bool includes(const Signature &Whole, const Signature &Part) {
  return Part.empty() ? Whole.empty() : std::ranges::includes(Whole, Part);
}

static bool areAlike(const Signature &A, const Signature &B) {
  Signature Common;
  std::ranges::set_intersection(A, B, std::back_inserter(Common));
  return A == B || 2 * Common.size() > std::min(A.size(), B.size());
}

static const std::string &fileOf(const Diagnosis &Bug) {
  return Bug.Reduced ? Bug.Reduced->File : Bug.Reproduce->SavedFile;
}

Bugs::Bug *Bugs::findKnown(const Signature &Parts) {
  auto Found = find_if(Known, [&](const Bug &Each) {
    return any_of(Each.Signatures, std::bind_front(includes, Parts));
  });
  return Found == Known.end() ? nullptr : &*Found;
}

void Bugs::add(Suspect New) {
  constexpr size_t MaxWaiting = 2000;
  stop::Deferred UntilWhole;
  Waiting.emplace(New.Text.size(), std::move(New));
  if (Waiting.size() <= MaxWaiting)
    return;
  auto Largest = std::prev(Waiting.end());
  if (Bug *Same = findKnown(Largest->second.Parts)) {
    ++Same->Shown.Fuzzed->Times;
    ++Examined;
  }
  Waiting.erase(Largest);
}

Expected<InputFile> Bugs::load(StringRef Text, StringRef Name) {
  const OptFlags &Flags = Tested.Flags;
  Expected<InputFile> Input = Flags.Opt
                                  ? Flags.Opt->load(Text, Name, Flags.Others)
                                  : parseAndVerify(Text, Name, Flags.Target);
  if (Input && !Name.empty())
    Input->PathForOpt = Name;
  return Input;
}

Signature Bugs::signatureOf(const Diagnosis &Reduced, const Suspect &From) {
  if (!Reduced.is(Verdict::Miscompile) || !Reduced.Reduced)
    return From.Parts;
  std::unique_ptr<LoadedModule> Src = readOutput(Tested.Flags,
                                                 Reduced.Reduced->Text),
                                Tgt = readOutput(Tested.Flags,
                                                 Reduced.Reduced->Output);
  std::vector<Function *> Roots =
      Src ? listRoots(Src->module()) : std::vector<Function *>();
  if (Roots.empty() || !Tgt)
    return From.Parts;
  return describeChange(*Roots.front(),
                        From.IsForCodeGen ? nullptr : &Tgt->module())
      .Parts;
}

void Bugs::group(Bug New) {
  constexpr size_t MaxVariants = 4;
  stop::Deferred UntilWhole;
  Current.reset();
  const Signature &Parts = New.Signatures.front();
  bool IsMiscompile = New.Shown.is(Verdict::Miscompile);
  auto Same = find_if(Known, [&](const Bug &Each) {
    return Each.Key == New.Key &&
           (!IsMiscompile || any_of(Each.Signatures, [&](const Signature &Old) {
             return areAlike(Parts, Old);
           }));
  });
  if (Same == Known.end()) {
    progress::tell("found: " + New.Shown.Findings.front().Message + "; see " +
                   fileOf(New.Shown));
    return Known.push_back(std::move(New));
  }

  bool IsVariant = !is_contained(Same->Signatures, Parts);
  FuzzedBug Both = std::move(*Same->Shown.Fuzzed);
  ++Both.Times;
  if (IsVariant)
    Same->Signatures.push_back(Parts);
  auto SizeOf = [](const Diagnosis &Each) {
    return Each.Reduced ? Each.Reduced->Instructions : UINT64_MAX;
  };
  if (SizeOf(New.Shown) < SizeOf(Same->Shown))
    std::swap(Same->Shown, New.Shown);
  if (IsVariant && IsMiscompile && Both.Variants.size() < MaxVariants)
    Both.Variants.push_back(fileOf(New.Shown));
  else
    std::ignore = sys::fs::remove(fileOf(New.Shown));
  Same->Shown.Fuzzed = std::move(Both);
}

Error Bugs::reduceAndGroup(const Suspect &From, Diagnosis Confirmed,
                           ExplainOptions Options) {
  std::string Path;
  {
    stop::Deferred UntilNoted;
    if (Error Failure = writeNewFile(Tested.Options.SaveDirectory,
                                     safeFileName(Confirmed.Pass->Pass) + "." +
                                         nameOf(Confirmed.verdict()),
                                     From.Text)
                            .moveInto(Path))
      return Failure;
    Confirmed.Reproduce = {.SavedFile = Path};
    Confirmed.Fuzzed.emplace();
    Current = Confirmed;
    ++Examined;
  }

  Options.TriesCommands = true;
  Options.SaveDirectory = Tested.Options.SaveDirectory;
  Expected<InputFile> Input = load(From.Text, Path);
  std::optional<Diagnosis> Reduced = expectedToOptional(
      Input ? reduceInput(*Input, Tested.Flags, Options, {Path, ""})
            : Input.takeError());
  // A file that is not reduced is still worth having.
  if (!Reduced || !Reduced->accuses() || !Reduced->Reduced) {
    if (Error Failure = writeFile(Path, From.Text))
      return Failure;
    Reduced = std::move(Confirmed);
  }
  putInUserTerms(*Reduced);
  Reduced->Fuzzed.emplace();
  std::string Key =
      (nameOf(Reduced->verdict()) + " " +
       project::signatureOfFault(*Reduced->Pass, Reduced->Findings.front()))
          .str();
  Signature Parts = signatureOf(*Reduced, From);
  group({std::move(*Reduced), std::move(Key), {std::move(Parts)}});
  return Error::success();
}

Error Bugs::examineNext() {
  constexpr uint64_t Ratio = 4;
  Suspect Next = std::move(Waiting.extract(Waiting.begin()).mapped());
  if (Bug *Same = findKnown(Next.Parts)) {
    // Those that are reduced anyway are the 4th, the 16th, the 64th and so on.
    uint64_t &Times = Same->Shown.Fuzzed->Times, Turn = Ratio;
    while (Turn <= Times)
      Turn *= Ratio;
    if (Times + 1 != Turn || !Same->Shown.is(Verdict::Miscompile)) {
      ++Times;
      ++Examined;
      return Error::success();
    }
  }

  verbose::Question Logged("is a pass at fault on this suspect?");
  ExplainOptions Options = Tested.Options;
  Options.SoFar = std::make_shared<Settled>();
  Options.Functions = {"*"};
  Options.TriesCommands = Options.ShowsWarnings = false;
  Options.SaveDirectory.clear();
  Options.AsksOnlyAboutPasses = true;
  Options.ChecksCodeGen = false;
  Options.OnlyCodeGen = Next.IsForCodeGen ? Tested.CodeGen : std::nullopt;
  Expected<InputFile> Input = load(Next.Text, "");
  std::optional<Diagnosis> Found = expectedToOptional(
      Input ? explain(*Input, Tested.Flags, Options) : Input.takeError());
  Logged.answer(!Found             ? "unknown"
                : Found->accuses() ? "yes, " + Found->Findings.front().Message
                : Found->reason() ? "unknown: " + nameOf(*Found->reason()).str()
                                  : "no");
  if (Found && Found->accuses() && Found->Pass)
    return reduceAndGroup(Next, std::move(*Found), std::move(Options));

  stop::Deferred UntilNoted;
  ++Unconfirmed;
  ++Examined;
  if (!Found || !Found->reason() || !Reasons.insert(*Found->reason()).second)
    return Error::success();
  return writeNewFile(Tested.Options.SaveDirectory, nameOf(*Found->reason()),
                      Next.Text)
      .moveInto(UnconfirmedFiles.emplace_back());
}

std::vector<Diagnosis> Bugs::list() const {
  std::vector<Diagnosis> All;
  append_range(All, map_range(Known, std::mem_fn(&Bug::Shown)));
  if (!Current)
    return All;
  // It cannot be told yet from another fault of that pass.
  auto Same = find_if(All, [&](const Diagnosis &Each) {
    return Each.verdict() == Current->verdict() &&
           Each.Pass->Pass == Current->Pass->Pass;
  });
  if (Same != All.end())
    Same->Fuzzed->Variants.push_back(fileOf(*Current));
  else
    putInUserTerms(All.emplace_back(*Current));
  return All;
}

} // namespace irwhy::fuzz
