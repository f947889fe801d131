// `irwhy compare` on a dump of the IR around passes: compares each change in
// turn, and names the pass that made the first wrong one.

#include "explain/Explain.h"
#include "ir/Dump.h"
#include "ir/Markdown.h"
#include "pipeline/Optimizer.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <atomic>

using namespace llvm;

namespace irwhy {
namespace {

/// What a worker has found of one change.
enum class Screening : uint8_t { Pending, Tested, Proved, Differs, Undecided };

class DumpChecker {
public:
  DumpChecker(StringRef Text, StringRef Name, Parser Parse,
              const ExplainOptions &Options)
      : Text(Text), Name(Name), Parse(Parse), Options(Options) {}

  Expected<Diagnosis> run();

private:
  Diagnosis compare(const DumpedChange &Change, bool KeepsLines,
                    StringRef Layout = "") const;
  std::string findLacking(const DumpedChange &Change,
                          const Diagnosis &Result) const;
  Diagnosis compareToShow(const DumpedChange &Change) const;
  bool isWanted(const DumpedChange &Change) const;
  void screen();
  bool check(const DumpedChange &Change);
  Diagnosis sumUp(const DumpGaps &Gaps);

  StringRef Text, Name;
  Parser Parse;
  const ExplainOptions &Options;
  size_t Changes = 0;
  /// For each change, in memory that the workers share.
  std::shared_ptr<Screening[]> Screened;
  std::vector<CheckedExecution> Checked;
  /// The result to show for each kind of verdict.
  std::optional<Diagnosis> Fault, Doubt, Correct;
};

} // namespace

static Culprit asNamedByUser(Culprit Pass) {
  if (std::string Short = passNameOf(Pass.Pass); !Short.empty())
    Pass.Pass = std::move(Short);
  return Pass;
}

Diagnosis DumpChecker::compare(const DumpedChange &Change, bool KeepsLines,
                               StringRef Layout) const {
  auto Unreadable = [](Finding Why) {
    Why.Level = Severity::Warning;
    return Diagnosis::inconclusive(Reason::FileNotChecked, {std::move(Why)});
  };
  std::string Target =
      Layout.empty() ? "" : "target datalayout = \"" + Layout.str() + "\"\n";
  Expected<InputFile> Src =
      parseText(Target + Change.Src.text(KeepsLines), Name, Parse);
  if (!Src)
    return Unreadable(findingOf(Src.takeError()));
  if (!Src->isValid())
    return diagnoseInvalid(*Src);
  Expected<InputFile> Tgt =
      parseText(Target + Change.Tgt.text(KeepsLines), Name, Parse);
  if (!Tgt)
    return Unreadable(findingOf(Tgt.takeError()));
  // What was left out of it, or assumed, may be what the verifier objects to.
  if (!Tgt->isValid() && !Tgt->Assumed.Lacking.empty())
    return Unreadable(Tgt->Findings.front());

  // Only the verdict on the whole dump is settled.
  ExplainOptions Own = Options;
  Own.SoFar = std::make_shared<Settled>();
  Own.MaxFaults = 1;
  if (!KeepsLines)
    Own.TestFile.clear();
  if (namesAll(Own.Functions) && Change.IsByFunctionPasses)
    Own.Functions = Change.Functions;
  Expected<Diagnosis> Result =
      compareInputs(*Src, *Tgt, Own, {Changes, Change.IsByFunctionPasses});
  if (!Result)
    return Unreadable(findingOf(Result.takeError()));
  append_range(Result->Findings, Src->Findings);
  return std::move(*Result);
}

/// What the dump does not say, and \p Result may be due to; or nothing.
std::string DumpChecker::findLacking(const DumpedChange &Change,
                                     const Diagnosis &Result) const {
  if (!Change.Outdated.empty() && !Result.is(Verdict::Ok) &&
      Result.reason() != Reason::FileNotChecked)
    return Change.Outdated + " as it was at that point";
  // These differ from LLVM's default in alignment, pointer size and byte order.
  constexpr StringLiteral OtherLayouts[] = {"e-i64:64-i128:128-f80:128-S128",
                                            "e-p:32:32-i64:64", "E-i64:64"};
  if (Result.accuses() && !Change.HasLayout &&
      any_of(OtherLayouts, [&](StringRef Layout) {
        return !compare(Change, /*KeepsLines=*/false, Layout).accuses();
      }))
    return "the data layout";
  return "";
}

/// With the dump's own line numbers, and the pass.
Diagnosis DumpChecker::compareToShow(const DumpedChange &Change) const {
  Diagnosis Result = compare(Change, /*KeepsLines=*/true);
  if (std::string Lacking = findLacking(Change, Result); !Lacking.empty()) {
    for (Finding &Each : Result.Findings) {
      Each.Level = Severity::Warning;
      if (Each.Kind == Code::Miscompile)
        Each.Kind = Code::NotCompared;
    }
    Result = Diagnosis::inconclusive(Reason::IncompleteIR,
                                     std::move(Result.Findings), Lacking);
  }
  if (Result.Findings.empty() || Result.is(Verdict::InputBug))
    return Result;
  for (Finding &Each : Result.Findings)
    if (Each.Kind == Code::IncompleteIR ||
        Each.Kind == Code::UndefinedAttributeGroup ||
        Each.Kind == Code::UnreadableInput ||
        Result.reason() == Reason::IncompleteIR)
      Each.Help = "make the dump again with `-print-module-scope`";
  if (Result.is(Verdict::Ok))
    return Result;

  auto Passes = map_to_vector(Change.Passes, asNamedByUser);
  if (Passes.size() == 1)
    Result.Pass = Passes.front();
  Result.MayLackPasses = Change.MayLackPasses;
  Result.Findings.front().Notes.push_back(
      {Passes.empty() ? "the dump does not show all passes that ran between "
                        "these two versions"
       : Passes.size() == 1
           ? "by the dump, this is the work of " + Passes.front().inWords()
           : "this is the work of one of " +
                 listOf(map_to_vector(Passes, std::mem_fn(&Culprit::Pass))) +
                 "; a dump of the whole function after each would tell which"});
  return Result;
}

bool DumpChecker::isWanted(const DumpedChange &Change) const {
  return namesAll(Options.Functions) ||
         (Change.Src.Symbols.empty() && !Change.IsByFunctionPasses) ||
         any_of(Change.Functions, [&](StringRef Each) {
           return is_contained(Options.Functions, Each);
         });
}

static bool isProved(const Diagnosis &Result) {
  return Result.is(Verdict::Ok) &&
         (Result.evidence() == Evidence::Proved || Result.Functions.empty());
}

/// Nearly all changes are right. Workers settle those, up to the first fault.
void DumpChecker::screen() {
  struct Shared {
    size_t Taken;
    bool HasFault;
  };
  auto Progress = makeSharedWithChild<Shared>();
  std::atomic_ref Taken(Progress->Taken);
  std::atomic_ref HasFault(Progress->HasFault);
  progress::show("checking " + countOf(Changes, "change"));
  progress::Counter Shown("number", [&] { return Taken.load(); });
  runOnAllCores({Options.Passes.MemoryBytes, 0}, Changes, [&](raw_ostream &) {
    size_t Next = 0;
    replayDump(Text, [&](const DumpedChange &Change) {
      if (!isWanted(Change))
        return true;
      size_t Index = Next++;
      if (size_t Free = Index; !Taken.compare_exchange_strong(Free, Next))
        return true;
      Diagnosis Result = compare(Change, /*KeepsLines=*/false);
      Screened[Index] = isProved(Result)         ? Screening::Proved
                        : Result.is(Verdict::Ok) ? Screening::Tested
                        : Result.Shown || Result.findsFault()
                            ? Screening::Differs
                            : Screening::Undecided;
      // Otherwise it may yet turn out to be none.
      if (Result.findsFault() && Change.HasLayout && Change.Outdated.empty())
        HasFault = true;
      return !HasFault;
    });
  });
}

bool DumpChecker::check(const DumpedChange &Change) {
  if (!isWanted(Change))
    return true;
  using enum Screening;
  Screening Known = Screened[Checked.size()];
  bool IsOk = Known == Tested || Known == Proved;
  CheckedExecution &Entry = Checked.emplace_back(
      Change.Passes.empty() ? Culprit{"unknown"}
                            : asNamedByUser(Change.Passes.back()),
      IsOk ? Verdict::Ok : Verdict::Inconclusive, Known == Proved,
      IsOk ? "" : "it could not be checked");
  // Only the first doubt is shown.
  if (Changes != 1 && (IsOk || (Known == Undecided && Doubt)))
    return true;

  progress::show("looking into " + Entry.Pass.inWords());
  Diagnosis Result = compareToShow(Change);
  Entry.Answer = Result.verdict();
  Entry.IsProved = isProved(Result);
  Entry.Message = Result.is(Verdict::Ok) ? "" : Result.Findings.front().Message;
  // A difference that may be a miscompile says more than any other doubt.
  if (Result.findsFault())
    Fault = std::move(Result);
  else if (Result.is(Verdict::Ok))
    Correct = std::move(Result);
  else if (!Doubt || (Result.Shown && !Doubt->Shown))
    Doubt = std::move(Result);
  return !Fault;
}

Diagnosis DumpChecker::sumUp(const DumpGaps &Gaps) {
  Diagnosis Result = Fault     ? *Fault
                     : Doubt   ? *Doubt
                     : Correct ? *Correct
                               : Diagnosis::ok(Evidence::Proved);
  auto Warn = [&](const Twine &Message, StringRef Help) {
    Result.Findings.push_back({.Kind = Code::NotCompared,
                               .Message = Message.str(),
                               .Level = Severity::Warning,
                               .Help = Help.str()});
  };
  size_t Unchecked = count_if(Checked, [](const CheckedExecution &Each) {
    return Each.Answer == Verdict::Inconclusive;
  });
  if (Fault) {
    if (Unchecked)
      Warn(countOf(Unchecked, "earlier change") + " could not be checked", "");
    return Result;
  }
  if (Gaps.FirstPass)
    Warn("the dump does not show the IR before " +
             asNamedByUser(*Gaps.FirstPass).inWords() +
             ", so that was not checked",
         "`-print-changed` shows it");
  if (Gaps.LastPass)
    Warn("the dump does not show the whole function after " +
             asNamedByUser(*Gaps.LastPass).inWords() +
             ", so that was not checked",
         "`-print-changed -print-module-scope` shows it");
  if (Gaps.HasMachineIR)
    Warn("the machine passes in the dump were not checked",
         "`irwhy codegen` checks the code generator");
  if (Checked.empty() && (Gaps.FirstPass || Gaps.LastPass))
    Result.weaken(Reason::NothingChanged);
  if (Checked.size() > 1) {
    // These are of one change only.
    Result.Covered.Inputs.reset();
    Result.Functions.clear();
    Result.Covered.DumpedChanges = Checked.size();
  }
  if (!all_of(Checked, std::mem_fn(&CheckedExecution::IsProved)))
    Result.dropProof();
  Result.Executions = std::move(Checked);
  return Result;
}

Expected<Diagnosis> DumpChecker::run() {
  for (const std::string &Function : Options.Functions)
    if (Function != "*" && none_of(linesOf(Text), [&](StringRef Line) {
          return functionDefinedBy(Line).substr(1).trim('"') == Function;
        }))
      return badUsage(Name + " defines no function @" + Function);
  if (replayDump(Text, [&](const DumpedChange &Change) {
        Changes += isWanted(Change);
        return true;
      }).HasDiffs)
    return unreadable(Name + " shows each change as a diff, and no whole "
                             "function",
                      "make the dump again with a plain `-print-changed`");
  Screened =
      std::static_pointer_cast<Screening[]>(mapSharedMemory(Changes + 1));
  if (Changes > 1)
    screen();
  Diagnosis Result = sumUp(replayDump(
      Text, [&](const DumpedChange &Change) { return check(Change); }));
  // If no change could be read, it is the file that is at fault.
  if (Result.reason() == Reason::FileNotChecked &&
      none_of(Result.Executions, [](const CheckedExecution &Each) {
        return Each.Answer == Verdict::Ok;
      })) {
    Result.Findings.front().Level = Severity::Error;
    return make_error<InputError>(Result.Findings.front());
  }
  return Result;
}

Expected<Diagnosis> compareDump(StringRef Text, StringRef Name, Parser Parse,
                                const ExplainOptions &Options) {
  return DumpChecker(Text, Name, Parse, Options).run();
}

} // namespace irwhy
