#include "report/Summary.h"
#include "report/CoverageWords.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

using Sentences = std::vector<std::string>;

void demangleWithin(std::string &Text) {
  for (size_t At = 0; (At = Text.find("@_Z", At)) != std::string::npos; ++At) {
    StringRef Name = StringRef(Text).substr(At + 1).take_while(
        [](char C) { return isAlnum(C) || C == '_'; });
    Text.replace(At, Name.size() + 1, demangle(Name));
  }
}

/// What follows "inconclusive, because".
static std::string wordReason(const Diagnosis &Result) {
  const std::string &Subject = Result.subject();
  switch (*Result.reason()) {
  case Reason::ProgramNotRun:
    return "the program could not be run to its end";
  case Reason::TargetNotRun:
    return "the optimized code cannot be checked";
  case Reason::TargetUnreadable:
    return "the optimized IR cannot be run";
  case Reason::PipelineStopped:
    return "the pipeline did not reach its end";
  case Reason::CheckTurnedOff:
    return "a mistake whose check is turned off may be the cause";
  case Reason::OnlyTestFails:
    return "a test cannot say whose fault it is";
  case Reason::PassPrecondition:
    return Result.Pass->Pass + " is not meant for such IR";
  case Reason::Nondeterminism:
    return (Subject.empty() ? "the input" : Subject) +
           " may allow both behaviours";
  case Reason::InternalDifference:
    return "nothing outside the module can tell, and a pass that sees all of "
           "the module may make such a change";
  case Reason::UncheckedAnnotation:
    return "an annotation that no run can check may be false: " + Subject;
  case Reason::PassNotIsolated:
    return Result.Pass ? "the pipeline goes wrong, but perhaps in another pass "
                         "than " +
                             Result.Pass->Pass
                       : "the program changes, but no pass can be named";
  case Reason::FunctionsNotChecked:
    return Subject + " that the run did not call could not be checked";
  case Reason::FunctionNotReached:
    return Subject + " was never run";
  case Reason::FunctionNotRun:
    return Subject + " could not be run to its end";
  case Reason::NoDefinedInput:
    return Subject + " has undefined behaviour on the inputs that were tried";
  case Reason::NotComparable:
    return "the two versions of " + Subject +
           " cannot be compared on every input";
  case Reason::InterfaceChanged:
    return "what other modules see of " + Subject + " has changed";
  case Reason::SolverDisagrees:
    return "the solver and the interpreter disagree about " + Subject;
  case Reason::StoppedAtMiscompile:
    return "the comparison stopped at a miscompile";
  case Reason::ExecutionNotChecked:
    return Subject + " could not be checked";
  case Reason::TooManyExecutions:
    return "with `--opt`, `--each` takes at most " + Subject;
  case Reason::UnusableTest:
    return "the test cannot guide a search";
  case Reason::OnlyScriptDecides:
    return "a script cannot say whose fault it is";
  case Reason::NotRepeatable:
    return "the fault does not always show";
  case Reason::FileNotChecked:
    return "not every file could be checked";
  case Reason::BadInput:
    return Result.Findings.front().Message;
  }
  llvm_unreachable("every reason has words");
}

static Sentences wordInconclusive(const Diagnosis &Result) {
  Sentences Lines = {"inconclusive, because " + wordReason(Result) + "."};
  bool HasSuspect = Result.has(Code::SuspectPromise);
  switch (*Result.reason()) {
  case Reason::ProgramNotRun:
    if (HasSuspect && Result.has(Code::StepLimit))
      Lines.emplace_back("the optimized program soon stops, so a pass may have "
                         "deleted a loop that never ends.");
    break;
  case Reason::TargetNotRun:
    Lines.push_back("the trouble starts with " + Result.Pass->inWords() + ".");
    break;
  case Reason::OnlyTestFails:
    Lines.push_back(
        Result.Pass->Pass +
        (HasSuspect ? " may only be exploiting a false promise in the input."
                    : " may be wrong, or may exploit a mistake such as an "
                      "uninitialized read: removing attributes and flags did "
                      "not fix it."));
    break;
  case Reason::NoDefinedInput:
    Lines.emplace_back(
        "the undefined behaviour shown may well be the real mistake.");
    break;
  case Reason::NotRepeatable:
    Lines.push_back(Result.subject() + " is the last file on which it did.");
    break;
  default:
    break;
  }
  return Lines;
}

static Sentences wordOk(const Diagnosis &Result) {
  const CoverageSummary &Covered = Result.Covered;
  if (Result.Flattened)
    return {*Result.Flattened ? "ok, and flattened."
                              : "ok, with nothing to flatten."};
  if (Covered.HasNoCode)
    return {"ok, since it has no code."};
  if (Covered.Steps && !Covered.PassExecutions)
    return {"no undefined behaviour in " + countOf(*Covered.Steps, "step") +
            "."};
  if (Covered.Steps)
    return {"ok, on this one run."};
  if (Result.Functions.empty())
    return {"ok, because no function has changed."};
  if (Result.evidence() != Evidence::Proved)
    return {"ok, as far as it was tested."};
  return {"ok, and proved.",
          Result.Functions.size() == 1
              ? "the solver shows that @" + Result.Functions.front().Name +
                    " keeps its meaning on every input on which it is well "
                    "defined."
              : "the solver shows that the " +
                    countOf(Result.Functions.size(), "changed function") +
                    " keep their meaning on every input on which they are well "
                    "defined."};
}

static std::string wordExploitation(const Diagnosis &Result) {
  const auto &[What, Keyword, Replaced] = *Result.Exploited;
  if (What == Exploitation::Kind::NotSeen)
    return "no pass of this pipeline was seen to exploit it, but any may.";
  return Result.Pass->Pass + " is the first pass to exploit it: " +
         (What == Exploitation::Kind::ChangesBehaviour
              ? "after it, the program behaves differently"
          : Replaced.empty() ? "it turns the mistake into " + Keyword
                             : "it replaces " + Replaced + " with " + Keyword) +
         ".";
}

static Sentences wordInputBug(const Diagnosis &Result) {
  Sentences Lines = {"the mistake is in this file, not in LLVM."};
  if (Result.Findings.front().Kind == Code::VerifierError)
    Lines.emplace_back("it is not valid IR, so no pass may be run on it.");
  else if (Result.evidence() == Evidence::Static)
    Lines.emplace_back(
        "it was found without a run, and any pass may exploit it.");
  else if (Result.Exploited)
    Lines.push_back(wordExploitation(Result));
  if (Result.Skippable)
    Lines.push_back("to look past it, add `--no-check=" +
                    nameOf(*Result.Skippable).str() + "`.");
  return Lines;
}

static Sentences wordFault(const Diagnosis &Result) {
  bool IsMiscompile = Result.is(Verdict::Miscompile);
  if (!Result.Pass && !IsMiscompile)
    return {"the later version is not valid IR."};
  if (!Result.Pass)
    return {"the later version does not keep the meaning of the earlier.",
            "on this input the earlier one is well defined, and cannot do "
            "that."};

  const Culprit &Pass = *Result.Pass;
  std::string Blame = "the fault is in " + Pass.Pass;
  if (const std::optional<StaleAnalyses> &Stale = Result.Stale)
    return {Blame + ", not in this file.",
            formatv("it changes {0}, and says that it preserved {1}.",
                    Pass.Function.empty() ? "the IR" : "@" + Pass.Function,
                    Stale->Names.empty() ? "the analyses"
                                         : join(Stale->Names, " and ")),
            Stale->UsedBy.Pass +
                " then relies on that, and is right once it is computed anew."};
  if (!IsMiscompile)
    return {Blame + ": it was given valid IR."};
  return {Blame + ", not in this file.",
          (Result.Shown ? "@" + Result.Shown->Function : "the program") +
              " runs correctly just before it, and wrongly just after."};
}

static Sentences wordAccusation(const Diagnosis &Result) {
  Sentences Lines = wordFault(Result);
  if (Result.NeedsPipeline && !Result.Stale)
    Lines.emplace_back("it does so only after the passes before it, perhaps "
                       "through an analysis that they left.");
  if (Result.IsHiddenAtEnd)
    Lines.emplace_back("the end of the pipeline does not show it, and the "
                       "instructions above are as that pass was given them.");
  if (Result.Covered.Steps)
    Lines.emplace_back("the run of the program does not show it.");
  if (any_of(Result.Functions, [](const CheckedFunction &Each) {
        return isAccusation(Each.Answer) &&
               Each.CalledBy == CheckedFunction::Caller::HarnessOnExternalCopy;
      }))
    Lines.emplace_back("no caller led to that function, so it was made "
                       "external and optimized again.");
  if (Result.Shown && !Result.Shown->TestFile.empty())
    Lines.push_back("`" + shellCommand({"lli", Result.Shown->TestFile}) +
                    "` runs both versions on this input, and fails.");
  if (!Result.WhyNoTest.empty())
    Lines.push_back("no test was written: " + Result.WhyNoTest + ".");
  if (Result.Pass &&
      any_of(drop_begin(Result.Findings),
             [](const Finding &Each) { return Each.Level == Severity::Error; }))
    Lines.emplace_back("the input also has a mistake of its own, which is no "
                       "excuse for the pass.");
  return Lines;
}

/// The answer of `check`.
static Sentences wordCheck(const Diagnosis &Result) {
  auto [Checked, NotChecked] = *Result.Covered.Files;
  size_t Errors = 0, Warnings = 0;
  for (const Finding &Each : Result.Findings)
    if (Each.Kind != Code::UnreadableInput && Each.Kind != Code::Unsupported)
      ++(Each.Level == Severity::Error ? Errors : Warnings);
  Sentences Lines = {
      (Errors ? "" : nameOf(Result.verdict()).str() + ", with ") +
      countOf(Errors, "error") + " and " + countOf(Warnings, "warning") +
      " in " + countOf(Checked, "file") + "."};
  if (NotChecked)
    Lines.push_back(countOf(NotChecked, "other file") +
                    " could not be checked.");
  if (!Errors)
    Lines.emplace_back(
        "nothing was run; `irwhy run` finds more, given a `main`.");
  return Lines;
}

std::vector<std::string> summarize(const Diagnosis &Result) {
  if (Result.Covered.Files)
    return wordCheck(Result);
  Sentences Lines = Result.accuses()               ? wordAccusation(Result)
                    : Result.is(Verdict::InputBug) ? wordInputBug(Result)
                    : Result.is(Verdict::Ok)       ? wordOk(Result)
                                                   : wordInconclusive(Result);
  if (!Result.findsFault() && !Result.Covered.HasNoCode)
    append_range(Lines, wordCoverage(Result));
  if (Result.HasNothingToReduce)
    Lines.emplace_back(
        "so there is nothing to reduce, and no file was written.");
  if (Result.IsFromSource)
    for_each(Lines, demangleWithin);
  return Lines;
}

} // namespace irwhy
