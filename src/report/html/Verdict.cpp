// The pages of `explain`, `compare` and `trace`.

#include "report/Summary.h"
#include "report/html/Page.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace irwhy::html;

namespace irwhy {

static Object describeSteps(StringRef Heading, const Timeline &All) {
  Array Steps;
  for (const Timeline::Entry &Each : All.Entries)
    Steps.push_back(Object{{"title", text(Each.Title)},
                           {"detail", text(Each.Detail)},
                           {"role", Each.Role},
                           {"diff", text(join(Each.Diff, "\n"))}});
  json::Value Data = nullptr;
  if (!Steps.empty())
    Data = formatv("{0}", json::Value(std::move(Steps))).str();
  return Object{{"heading", Heading},
                {"summary", text(All.Summary)},
                {"steps", std::move(Data)}};
}

static Array blocksOf(const Diagnosis &Result) {
  Array Blocks;
  auto Add = [&](const std::string &Heading, const std::string &Text) {
    if (!Text.empty())
      Blocks.push_back(
          Object{{"heading", text(Heading)}, {"text", text(Text)}});
  };
  if (const std::optional<Witness> &Shown = Result.Shown)
    Add("The witness: an input to @" + Shown->Function + " that shows it",
        join(Shown->Lines, "\n"));
  if (const std::optional<Reproducer> &Reproduce = Result.Reproduce)
    Add("To reproduce it: " + Reproduce->Remark,
        shellCommand(Reproduce->Command));
  Add("To find the smallest file that shows it", shellCommand(Result.ToReduce));
  return Blocks;
}

void writeHtml(raw_ostream &OS, const Diagnosis &Result, const Timeline &Steps,
               const PageContext &Context) {
  Array Findings;
  for (const Finding &Each : Result.Findings)
    Findings.push_back(describeFinding(Each, Context));
  Object Sections{{"findings", std::move(Findings)},
                  {"blocks", blocksOf(Result)}};
  if (!Steps.Summary.empty())
    Sections["timeline"] = describeSteps("What changed", Steps);
  writePage(OS,
            {Result.verdict() == Verdict::Ok             ? "good"
             : Result.verdict() == Verdict::Inconclusive ? "doubt"
                                                         : "bad",
             nameOf(Result.verdict()), summarize(Result)},
            std::move(Sections), Context);
}

void writeHtml(raw_ostream &OS, const Life &Traced,
               const PageContext &Context) {
  Array Findings;
  if (Traced.Instruction) {
    Object Start =
        describeFinding({.Kind = {},
                         .Message = "The instruction that is followed",
                         .Where = Traced.Instruction},
                        Context);
    Start["severity"] = "plain";
    Start["label"] = "";
    Findings.push_back(std::move(Start));
  }
  if (Traced.Stopped)
    Findings.push_back(describeFinding(*Traced.Stopped, Context));
  Timeline Steps{.Summary = countOf(Traced.Events.size(), "pass execution") +
                            " did something to it."};
  for (const Life::Event &Each : Traced.Events)
    Steps.Entries.push_back({Each.Pass.Pass,
                             "(" + Each.Pass.whichRun() + ") " + Each.Message,
                             Each.Diff});
  writePage(OS, {Traced.Stopped ? "doubt" : "plain", "trace", {Traced.Summary}},
            Object{{"findings", std::move(Findings)},
                   {"timeline", describeSteps("What became of it", Steps)}},
            Context);
}

} // namespace irwhy
