#include "report/FuzzWords.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

static std::string describeBug(const Diagnosis &Bug) {
  std::string Text =
      formatv("{0} in {1}: {2}", nameOf(Bug.verdict()), Bug.Pass->Pass,
              Bug.Reduced ? Bug.Reduced->File
                          : Bug.Reproduce->SavedFile + " (not reduced)");
  if (Bug.Shown && !Bug.Shown->Needs.empty())
    Text += ", which needs " + join(Bug.Shown->Needs, " and ");
  if (Bug.Fuzzed->Times > 1)
    Text += formatv("; seen {0:N} times", Bug.Fuzzed->Times);
  return Text + ".";
}

std::vector<std::string> describeFuzzing(const Diagnosis &Result) {
  const FuzzSummary &Done = *Result.Fuzzing;
  const FuzzCounts &Counts = Done.Counts;
  std::vector<std::string> Lines;
  if (Result.is(Verdict::Ok))
    Lines.emplace_back("ok, as far as it was tested.");
  if (Result.accuses()) {
    Lines.push_back("found " + countOf(1 + Result.Others.size(), "bug") + ".");
    Lines.push_back(describeBug(Result));
    append_range(Lines, map_range(Result.Others, describeBug));
  }

  Lines.push_back(formatv("in {0:F0} s, irwhy {1}.", Done.Seconds,
                          Counts.Seeds == 0
                              ? "generated " + countOf(Counts.Made, "function")
                              : "made " + countOf(Counts.Made, "function") +
                                    " from the " +
                                    formatv("{0:N}", Counts.Seeds).str() +
                                    " in " + countOf(Counts.Files, "file")));
  SmallVector<std::string> Stages;
  if (Done.RunsPasses)
    Stages.push_back(formatv("the passes changed {0:N}", Counts.Changed));
  if (Counts.Compiled != 0)
    Stages.push_back(formatv("llc compiled {0:N}", Counts.Compiled));
  Stages.push_back(formatv("{0:N} of those were checked", Counts.Checked));
  Lines.push_back(join(Stages, ", and ") + ".");

  auto AddIfAny = [&](uint64_t Count, StringRef Noun, StringRef Rest) {
    if (Count != 0)
      Lines.push_back(countOf(Count, Noun) + " " + Rest.str() + ".");
  };
  AddIfAny(Counts.Undecided, "function",
           "had a change that irwhy could show neither right nor wrong");
  AddIfAny(Done.Unconfirmed, "function",
           "seemed to go wrong, but could not be blamed on a pass");
  if (!Done.UnconfirmedFiles.empty())
    Lines.push_back("`irwhy explain` says why for " +
                    join(Done.UnconfirmedFiles, " and ") + ".");
  AddIfAny(Result.accuses() ? Done.Unexamined : 0, "more function",
           "seemed to go wrong, with no time left to look at why");
  AddIfAny(Counts.Refused, "function", "could not be read, compiled or linked");
  AddIfAny(Counts.UnreadFiles, "file", "could not be read as valid IR");
  AddIfAny(Done.GivenFiles - Counts.Files - Counts.UnreadFiles, "file",
           "had no turn before the end");
  AddIfAny(
      Counts.LostBatches, "group",
      "of functions went unchecked, as irwhy's process for it ended early");
  if (Done.RunsPasses && Counts.Compiled == 0 && Result.is(Verdict::Ok))
    Lines.emplace_back(
        "this is about the IR passes only; `--codegen` goes on to "
        "the code generator.");
  return Lines;
}

} // namespace irwhy
