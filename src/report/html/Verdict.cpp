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

static Object describeTimeline(StringRef Heading, const Timeline &All) {
  Array Entries;
  for (const Timeline::Entry &Each : All.Entries)
    Entries.push_back(Object{{"title", text(Each.Title)},
                             {"detail", text(Each.Detail)},
                             {"role", Each.Role},
                             {"diff", text(join(Each.Diff, "\n"))}});
  json::Value Data = nullptr;
  if (!Entries.empty())
    Data = formatv("{0}", json::Value(std::move(Entries))).str();
  return Object{{"heading", Heading},
                {"summary", prose(All.Summary)},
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
  if (!Changes.Summary.empty())
    Sections["timeline"] = describeTimeline("What changed", Changes);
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
  Timeline Changes{.Summary = countOf(Traced.Events.size(), "pass execution") +
                              " affected it."};
  for (const TraceResult::Event &Each : Traced.Events)
    Changes.Entries.push_back({Each.Pass.Pass,
                               "(" + Each.Pass.whichRun() + ") " + Each.Message,
                               Each.Diff});
  writePage(
      OS, {Traced.Stopped ? "caution" : "plain", "trace", {summarize(Traced)}},
      Object{{"findings", std::move(Findings)},
             {"timeline", describeTimeline("What happened to it", Changes)}},
      Context);
}

} // namespace irwhy
