// The pages of `explain`, `compare` and `trace`.

#include "report/Summary.h"
#include "report/html/Page.h"
#include "support/Demangle.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace irwhy::html;

namespace irwhy {

static std::string summarizeChanges(const Timeline &All) {
  if (All.Lists == Timeline::Kind::MachineCode)
    return "What llc made of the function.";
  if (All.Lists == Timeline::Kind::Functions)
    return formatv("{0:N} of {1} changed.", All.Changed,
                   countOf(All.Seen, "function"));
  return formatv("{0:N} of {1} changed {2}.{3}", All.Changed,
                 countOf(All.Seen, "pass execution"),
                 All.Only.empty()
                     ? "the IR"
                     : join(map_range(All.Only, displayName), " or "),
                 All.IsCutOff ? " The list is cut off there; use `--function "
                                "NAME` to follow one function to the end."
                              : "");
}

static StringRef roleOfCulprit(const Timeline &All, Verdict Answer) {
  return All.Lists == Timeline::Kind::Functions ? "is wrong"
         : Answer == Verdict::InputBug          ? "exploits it"
         : Answer == Verdict::Inconclusive      ? "shows it"
                                                : "at fault";
}

static Object describeTimeline(StringRef Heading, StringRef Summary,
                               ArrayRef<Timeline::Entry> All,
                               StringRef Role = "") {
  Array Entries;
  for (const Timeline::Entry &Each : All)
    Entries.push_back(Object{{"title", text(Each.Title)},
                             {"detail", text(Each.Detail)},
                             {"role", Each.IsCulprit ? Role : ""},
                             {"diff", text(join(Each.Diff, "\n"))}});
  json::Value Data = nullptr;
  if (!Entries.empty())
    Data = formatv("{0}", json::Value(std::move(Entries))).str();
  return Object{{"heading", Heading},
                {"summary", prose(Summary)},
                {"entries", std::move(Data)}};
}

static json::Value describeCounterexample(const Diagnosis &Result) {
  if (!Result.Shown || Result.Shown->Lines.empty())
    return nullptr;
  return Object{{"function", text(displayName(Result.Shown->Function))},
                {"text", text(join(Result.Shown->Lines, "\n"))}};
}

void writeHtml(raw_ostream &OS, const Diagnosis &Result,
               const Timeline &Changes, const PageContext &Context) {
  Array Findings;
  for (const Finding &Each : Result.Findings)
    Findings.push_back(describeFinding(Each, Context));
  Object Sections{{"findings", std::move(Findings)},
                  {"counterexample", describeCounterexample(Result)},
                  {"commands", describeCommands(Result, Context)}};
  if (Changes.Lists != Timeline::Kind::Nothing)
    Sections["timeline"] = describeTimeline(
        "What changed", summarizeChanges(Changes), Changes.Entries,
        roleOfCulprit(Changes, Result.verdict()));
  writePage(OS,
            {Result.verdict() == Verdict::Ok             ? "good"
             : Result.verdict() == Verdict::Inconclusive ? "caution"
                                                         : "bad",
             nameOf(Result.verdict()), summarize(Result)},
            std::move(Sections), Context);
}

void writeHtml(raw_ostream &OS, const TraceResult &Traced,
               const PageContext &Context) {
  Array Findings;
  if (Traced.Instruction) {
    Object Start = describeFinding({.Kind = {},
                                    .Message = "The traced instruction",
                                    .Where = Traced.Instruction},
                                   Context);
    Start["severity"] = "plain";
    Start["label"] = "";
    Findings.push_back(std::move(Start));
  }
  if (Traced.Stopped)
    Findings.push_back(describeFinding(*Traced.Stopped, Context));
  std::string Summary =
      countOf(Traced.Events.size(), "pass execution") + " affected it.";
  std::vector<Timeline::Entry> Changes;
  Changes.reserve(Traced.Events.size());
  for (const TraceResult::Event &Each : Traced.Events)
    Changes.push_back(
        {Each.Pass.Pass,
         "(" + Each.Pass.whichRun() + ") " + describeEvent(Traced, Each),
         Each.Diff});
  writePage(
      OS, {Traced.Stopped ? "caution" : "plain", "trace", {summarize(Traced)}},
      Object{{"findings", std::move(Findings)},
             {"timeline",
              describeTimeline("What happened to it", Summary, Changes)}},
      Context);
}

} // namespace irwhy
