#include "triage/Classifier.h"
#include "triage/Line.h"
#include "triage/Stack.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::triage {

/// The frames whose names count. Below them, every crash has the same.
static constexpr size_t TopFrames = 8, MaxEvidence = 4;

Classifier::Classifier(const Change &Patch, const Tree &Project,
                       const OtherBuilds &Others, BuildInfo Build)
    : Patch(Patch), Project(Project), Others(Others),
      Depends(Patch, Project, std::move(Build)) {
  ArrayRef<std::string> Paths = Patch.paths();
  if (Paths.empty())
    return;
  SmallVector<StringRef> Groups;
  StringSet<> SeenPatterns;
  for (const Tree::Rule &Rule : Project.Tests) {
    Regex Changed(Rule.Changed);
    for (const std::string &Path : Paths) {
      if (!Changed.match(Path, &Groups))
        continue;
      AppliedRule Use{Path, {}, {}, {}};
      std::string Key;
      for (auto [Pattern, Into] : {std::pair(&Rule.Failed, &Use.Failed),
                                   {&Rule.Command, &Use.Command},
                                   {&Rule.Pass, &Use.Pass}}) {
        std::string Filled = withGroups(Pattern->value_or(""), Groups);
        if (*Pattern)
          Into->emplace(Filled, Regex::IgnoreCase);
        Key += Filled + '\n';
      }
      if (SeenPatterns.insert(Key).second)
        Tested.push_back(std::move(Use));
    }
  }

  if (const auto *Found = find_if(Paths, isCMakeFile); Found != Paths.end())
    CMakeFile = *Found;

  auto IsUntouched = [&](const Regex &Changed) {
    return none_of(Paths, [&](StringRef Path) {
      return Changed.match(Path) || Path.ends_with('/') ||
             Path.starts_with('/');
    });
  };
  for (const Tree::Rule &Rule : Project.Runtimes)
    if (Regex Changed(Rule.Changed); Rule.Frames && IsUntouched(Changed))
      Runtimes.emplace_back(Regex(*Rule.Frames), std::move(Changed));
  for (const Tree::Rule &Rule : Project.Environment)
    if (Rule.Message && IsUntouched(Regex(Rule.Changed)))
      BuilderErrors.emplace_back(*Rule.Message, Rule.Why);
}

void Classifier::findFiles(const Failure &Failed, const FailedFile &File,
                           Evidence &For) const {
  StringSet<> Reported;
  auto Look = [&](StringRef InLog, const Twine &How) {
    if (StringRef Changed = Patch.find(Project.sourceOf(InLog));
        !Changed.empty() && Reported.insert(Changed).second)
      For.push_back(("the change edits " + Changed + ", " + How).str());
  };
  for (StringRef Each : {File.FromRoot, File.InLog})
    Look(Each, Failed.isTest() || Failed.Is == Kind::Test
                   ? "which is the test that failed"
                   : "which is what failed to build");
  if (Failed.HasJUnitName && File.InLog.empty())
    for (const std::string &Path : Patch.paths())
      if (Path.size() == File.FromRoot.size() &&
          asInJUnit(Path) == File.FromRoot)
        Look(Path, "which is the test that failed");
  for (StringRef Line : Failed.Lines)
    for (StringRef Path : pathsIn(Line))
      // A linker names the object that was made of it.
      Look(Path.ends_with(".o") || Path.ends_with(".obj")
               ? sys::path::stem(Path)
               : Path,
           "which the error names");
  for (const Frame &Each : Failed.Stack)
    for (StringRef Path : pathsIn(Each.File))
      Look(Path,
           "which is in the stack" +
               (Each.Function.empty() ? "" : " at " + bareName(Each.Function)));
  for (StringRef Path : Failed.Files)
    Look(Path, "which the error's notes or stacks name");
  for (StringRef Path : pathsIn(Failed.Command))
    if (Path.contains('/'))
      Look(Path, "which the failed command is given");
  if (!CMakeFile.empty() &&
      (Failed.Is == Kind::Link || Failed.Is == Kind::Configure))
    Look(CMakeFile, Failed.Is == Kind::Link ? "and a link has failed"
                                            : "and CMake has failed");
}

/// What a compiler puts in quotes, or a linker misses.
static SmallVector<std::string> namesIn(StringRef Line) {
  SmallVector<std::string> Names;
  auto Add = [&](StringRef Text) {
    std::string Bare = bareName(demangle(Text.trim("`'\" ")));
    Names.emplace_back(unqualified(Bare));
  };
  if (Line.contains(" symbol: "))
    Add(Line.split(" symbol: ").second);
  // GCC has other quotes in a UTF-8 locale.
  for (StringRef Open : {"'", "`", "\u2018"})
    for (StringRef Part : drop_begin(split(Line, Open)))
      Add(Part.split('\'').first.split("\u2019").first);
  return Names;
}

void Classifier::findNames(const Failure &Failed, Evidence &For) const {
  if (Failed.Is == Kind::Compile || Failed.Is == Kind::Link)
    for (StringRef Line : Failed.Lines)
      for (const std::string &Name : namesIn(Line))
        if (Patch.altersName(Name))
          return For.push_back("the change alters `" + Name +
                               "`, which the error names");
  if (StringRef Test =
          StringRef(Failed.Filter).split('.').second.split('/').first;
      Patch.altersName(Test))
    For.push_back(("the change adds or renames the test " + Test).str());
  for (const Frame &Each : ArrayRef(Failed.Stack).take_front(TopFrames)) {
    std::string Name = bareName(Each.Function);
    if (Patch.editsFunction(Name))
      return For.push_back("the change edits " + Name +
                           ", which is in the stack");
    // Without debug info, a class is all that points to a file.
    StringRef Scope = unqualified(StringRef(Name).rsplit("::").first);
    if (!Each.File.empty() || Scope.empty() || !isUpper(Scope.front()))
      continue;
    for (StringRef Stem :
         {Scope, Scope.ends_with("Pass") ? Scope.drop_back(4) : Scope})
      if (StringRef Changed = Patch.findStem(Stem); !Changed.empty())
        return For.push_back(("the change edits " + Changed + ", and " + Name +
                              " is in the stack")
                                 .str());
  }
}

void Classifier::findTested(const Failure &Failed, const FailedFile &File,
                            Evidence &For) const {
  std::vector<std::string> Passes = passesOf(Failed);
  for (const AppliedRule &Each : Tested)
    if ((Each.Failed && Each.Failed->match(File.FromRoot)) ||
        (Each.Command && Each.Command->match(Failed.Command)) ||
        (Each.Pass && any_of(Passes, [&](StringRef Pass) {
           return Each.Pass->match(Pass);
         })))
      return For.push_back(("the change edits " + Each.Changed +
                            ", which is the pass or target that this test runs")
                               .str());
}

bool Classifier::isWithinRuntime(const Failure &Failed,
                                 const FailedFile &File) const {
  // The stack of a leak, or one that stops short, may only seem to be.
  if (Failed.Stack.empty() || Failed.IsReport || Failed.IsAbridged ||
      !isSystemFrame(Failed.Stack.back()))
    return false;
  return any_of(Runtimes, [&](const auto &Runtime) {
    auto IsInside = [&](const Frame &Each) {
      return Runtime.first.match(Each.File) ||
             Runtime.first.match(Each.Function);
    };
    // A wrapper of libc faults on what the program has passed it.
    StringRef Top = Failed.Stack.front().Function;
    return !Runtime.second.match(File.FromRoot) &&
           !Top.contains("interceptor") && any_of(Failed.Stack, IsInside) &&
           all_of(Failed.Stack, [&](const Frame &Each) {
             return IsInside(Each) || isSystemFrame(Each);
           });
  });
}

Classifier::Evidence
Classifier::findEvidenceAgainst(const Failure &Failed,
                                const FailedFile &File) const {
  Evidence Against;
  if (Failed.Is == Kind::DiskFull)
    Against.emplace_back("the machine's disk was full");
  if (Failed.Is == Kind::LostWorker)
    Against.emplace_back("the connection to the worker was lost");
  // A fragment may be of CMake, which fetches from where the change says.
  if (Failed.Is == Kind::Checkout && (!Failed.IsCut || CMakeFile.empty()))
    Against.emplace_back("it failed before the source was checked out");
  if (isWithinRuntime(Failed, File))
    Against.emplace_back("the whole stack is in a runtime that the change does "
                         "not touch, from " +
                         bareName(Failed.Stack.front().Function) + " down");
  if (!Failed.isTest() && !Failed.Lines.empty())
    for (const auto &[Message, Why] : BuilderErrors)
      if (Message.match(Failed.Lines.front()))
        Against.emplace_back(Why.empty() ? "that error is the builder's" : Why);
  append_range(Against, Others.findEvidence(Failed, File));
  return Against;
}

/// The last reason may be about all the others.
static std::vector<std::string> abridged(std::vector<std::string> Reasons) {
  if (Reasons.size() > MaxEvidence + 1) {
    Reasons.erase(Reasons.begin() + MaxEvidence, Reasons.end() - 1);
    Reasons[MaxEvidence - 1] = "nor can any other changed file affect it";
  }
  return Reasons;
}

void Classifier::classify(Classified &Failed, const FailedFile &File) const {
  Evidence For, Against = findEvidenceAgainst(Failed, File);
  Dependence Found = Depends.find(Failed, File);
  if (!Found.IsPossible)
    append_range(Against, abridged(Found.Reasons));
  findFiles(Failed, File, For);
  findNames(Failed, For);
  findTested(Failed, File, For);
  For.resize(std::min(For.size(), MaxEvidence));
  Failed.Verdict = For.empty() == Against.empty() ? Relevance::Unknown
                   : For.empty()                  ? Relevance::Unrelated
                                                  : Relevance::Related;
  Failed.Evidence = std::move(For);
  for (const std::string &Each : Against)
    Failed.Evidence.push_back(
        Failed.Verdict == Relevance::Unknown ? "but " + Each : Each);
  if (Failed.Evidence.empty() && Failed.Is != Kind::Unexplained) {
    Failed.Evidence = std::move(Found.Reasons);
    if (Found.AssumesBootstrap)
      Failed.NextStep = "pass `--no-bootstrap` if the builder does not compile "
                        "with the clang that it has just built";
  }
  if (Failed.Evidence.empty())
    Failed.Evidence.emplace_back(
        Failed.Is == Kind::Unexplained ? "the log does not show what failed"
        : Patch.paths().empty()
            ? "no change was given, with `--diff`, `--changed` or `--git`"
            : "the log names nothing that the change edits, which does not "
              "rule it out");
}

} // namespace irwhy::triage
