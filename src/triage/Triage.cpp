#include "triage/Triage.h"
#include "support/Text.h"

using namespace llvm;

namespace irwhy::triage {

static std::string nextStepFor(const Classified &Failed) {
  if (Failed.Is == Kind::Unexplained)
    return "give irwhy the whole log of this step";
  if (Failed.Rerun.empty() || Failed.isMachineFailure())
    return "rebuild the change on the same builder, and then its parent commit";
  return "rerun it with and without the change, in the builder's "
         "configuration; the change is the cause if it fails only with the "
         "change";
}

/// Empty for a failure that stands alone.
static std::string groupOf(const Failure &Failed) {
  if (Failed.Is == Kind::Timeout && Failed.By == Runner::None)
    return "timeout";
  bool HasOneCause =
      Failed.isMachineFailure() || hasDistinctiveStack(Failed) ||
      !Failed.Passes.empty() ||
      is_contained({Kind::Assertion, Kind::Compile, Kind::Link}, Failed.Is);
  std::string Signature = HasOneCause ? signatureOf(Failed) : "";
  // An error's text is common, so its place must be the same too.
  if (Failed.Is == Kind::Compile && !Failed.Lines.empty())
    Signature += Failed.Lines.front();
  return Signature;
}

/// A group is related if any of its failures is, and unrelated only if all are.
static void join(Classified &Group, Classified Other) {
  if (Other.Verdict > Group.Verdict) {
    std::swap(Group, Other);
    Group.Alike = std::move(Other.Alike);
  }
  if (Other.Name != Group.Name)
    Group.Alike.push_back(std::move(Other.Name));
}

/// A fragment has no header with lit's name, but it may name the test's file.
static std::string nameOfFragment(const Failure &Part, const Log &Read,
                                  const Tree &Project) {
  std::string File = failedFileOf(Part, Project).InLog;
  if (File.empty())
    File = Part.Name;
  for (const Failure &Other : Read.Failures)
    if (size_t At = Other.Name.rfind(" :: ");
        At != std::string::npos &&
        File.ends_with("/" + Other.Name.substr(At + 4)))
      return Other.Name;
  for (const std::string &Name :
       {Project.testOfFile(File), Project.fromRoot(File)})
    if (!Name.empty())
      return Name;
  return File;
}

/// Once fragments have names, some of them turn out to be repeats.
static void nameFragments(Log &Read, const Tree &Project) {
  Log Renamed;
  for (Failure Each : Read.Failures) {
    if (!StringRef(Each.Name).contains(" :: ") && Each.Is != Kind::Compile &&
        (Each.By == Runner::Lit || Each.By == Runner::None))
      Each.Name = nameOfFragment(Each, Read, Project);
    Renamed.add(std::move(Each));
  }
  Read.Failures = std::move(Renamed.Failures);
}

Triage triage(Log Read, const Change &Patch, const Tree &Project,
              const OtherBuilds &Others, BuildInfo Build) {
  nameFragments(Read, Project);
  if (Read.Uncounted)
    Read.Failures.push_back({.Name = countOf(Read.Uncounted, "report") +
                                     " of further failures, past irwhy's limit",
                             .IsCut = true});
  Build.Builder = Read.Builder;
  Classifier Verdicts(Patch, Project, Others, std::move(Build));
  std::vector<Classified> Groups;
  StringMap<size_t> BySignature;
  for (Failure &Each : Read.Failures) {
    Classified Entry{std::move(Each)};
    FailedFile File = failedFileOf(Entry, Project);
    Verdicts.classify(Entry, File);
    Entry.Rerun = commandToRerun(Entry, File, Project);
    Entry.Investigate = commandToInvestigate(Entry, File);
    if (Entry.Verdict == Relevance::Unknown && Entry.NextStep.empty())
      Entry.NextStep = nextStepFor(Entry);
    std::string Signature = groupOf(Entry);
    auto [Group, IsNew] = BySignature.try_emplace(Signature, Groups.size());
    if (IsNew || Signature.empty())
      Groups.push_back(std::move(Entry));
    else
      join(Groups[Group->second], std::move(Entry));
  }
  Triage Result{{}, Read.IsCut};
  for (Relevance Verdict :
       {Relevance::Related, Relevance::Unknown, Relevance::Unrelated})
    for (Classified &Each :
         make_filter_range(Groups, [&](const Classified &Group) {
           return Group.Verdict == Verdict;
         })) {
      Result.IsCut |= Each.IsCut;
      Result.Failures.push_back(std::move(Each));
    }
  return Result;
}

Triage listUnclassified(const Log &Read, StringRef Why) {
  Triage Result{{}, /*IsCut=*/true};
  for (const Failure &Each : Read.Failures)
    Result.Failures.push_back({Each});
  Result.Failures.push_back({{.Name = "the rest of the log"}});
  Result.Failures.back().NextStep = "let irwhy run to its end";
  for (Classified &Each : Result.Failures)
    Each.Evidence = {Why.str()};
  return Result;
}

} // namespace irwhy::triage
