#include "triage/Dependencies.h"
#include "support/Text.h"
#include "triage/Line.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::triage {

struct Dependencies::Subject {
  const Failure &Failed;
  const FailedFile &File;
  /// The builder's name, the step, the suite and the start of the command.
  /// Builders name their folders after themselves and their stages.
  std::string Clues;
  std::vector<Invocation> Runs;
  /// The parts of the tree that those use. Unset if they may use any.
  std::optional<StringSet<>> Parts = {};
  bool HasLinkedError = false;

  std::string programs() const {
    SetVector<StringRef> Names;
    for (const Invocation &Each : Runs)
      Names.insert(Each.name());
    return listOf(to_vector_of<std::string>(Names));
  }
};

std::string Dependencies::FileGroup::describe() const {
  return Paths.front().str() +
         (Paths.size() == 1
              ? ""
              : " (and " + countOf(Paths.size() - 1, "file") + " like it)");
}

static Regex patternOr(const std::optional<std::string> &Pattern) {
  return Pattern ? Regex(*Pattern) : Regex();
}

Dependencies::Dependencies(const Change &Patch, const Tree &Project,
                           BuildInfo Known)
    : Patch(Patch), Project(Project), Build(std::move(Known)),
      Backends(Project), HostSources(patternOr(Project.HostSources)),
      LinkedErrors(patternOr(Project.LinkedErrors)) {
  for (const Tree::Program &Each : Project.Programs)
    Programs.push_back({Each, Regex("^(" + Each.Name + ")$"),
                        patternOr(Each.With), patternOr(Each.Unless)});
  for (const Tree::Builder &Each : Project.Builders)
    Builders.emplace_back(Each.Name);

  std::vector<std::pair<const Tree::Rule *, Regex>> Rules;
  for (const Tree::Rule &Each : Project.Reach)
    if (!Each.Builder || Regex(*Each.Builder).match(Build.Builder))
      Rules.emplace_back(&Each, Each.Changed);
  StringMap<size_t> ByEffect;
  SmallVector<StringRef> Matched;
  for (StringRef Path : Patch.paths()) {
    for (StringRef Folder = sys::path::parent_path(Path);
         Folder.contains('/') && Folder != "/";
         Folder = sys::path::parent_path(Folder))
      Ancestors.try_emplace(Folder, Path);

    auto First = find_if(Rules, [&](const auto &Each) {
      return Each.second.match(Path, &Matched);
    });
    FileGroup Files;
    std::string Effect;
    // A folder may hold anything.
    if (First != Rules.end() && !Path.ends_with('/')) {
      const Tree::Rule &Rule = *First->first;
      std::string Failed = withGroups(Rule.Failed.value_or(""), Matched);
      Files = {.Programs = patternOr(Rule.Command),
               .Part = textWithGroups(Rule.Part, Matched),
               .Target = textWithGroups(Rule.Target, Matched),
               .Why = textWithGroups(Rule.Why, Matched),
               .IsUnused = Rule.Failed == "",
               .IsToolchain = Rule.IsToolchain,
               .IsOnlyForTests = Rule.IsOnlyForTests};
      if (!Failed.empty())
        Files.Failed.emplace(Failed);
      Effect = formatv("{0} {1} {2} {3}", First - Rules.begin(), Failed,
                       Files.Part, Files.Target);
    }
    auto [Entry, IsNew] = ByEffect.try_emplace(Effect, Groups.size());
    if (IsNew)
      Groups.push_back(std::move(Files));
    Groups[Entry->second].Paths.push_back(Path);
  }
}

const Tree::Program *Dependencies::findProgram(const Invocation &Run) const {
  std::string Arguments = " " + join(Run.Arguments, " ") + " ";
  for (const Program &Each : Programs)
    if (Each.Name.match(Run.name()) &&
        (!Each.Listed.With || Each.With.match(Arguments)) &&
        !Each.Unless.match(Arguments))
      return &Each.Listed;
  return nullptr;
}

Dependencies::Subject Dependencies::subjectOf(const Failure &Failed,
                                              const FailedFile &File) const {
  constexpr size_t CommandBytes = 300;
  Subject Test{Failed, File,
               formatv("{0} {1} {2} {3}", Build.Builder, Failed.Step,
                       StringRef(Failed.Name).rsplit(" :: ").first,
                       sys::path::parent_path(StringRef(Failed.Command)
                                                  .take_front(CommandBytes)
                                                  .split(" -")
                                                  .first)),
               invocationsIn(Failed.Ran.commands())};
  Test.HasLinkedError = any_of(
      Failed.Lines, [&](StringRef Each) { return LinkedErrors.match(Each); });
  if (Failed.By != Runner::Lit || !Failed.Ran.isComplete() ||
      Test.HasLinkedError)
    return Test;
  StringSet<> Parts;
  for (const Invocation &Each : Test.Runs) {
    const Tree::Program *Listed = findProgram(Each);
    if (!Listed)
      return Test;
    Parts.insert(Each.name());
    Parts.insert_range(Listed->Parts);
  }
  Test.Parts = std::move(Parts);
  return Test;
}

std::optional<bool> Dependencies::bootstraps(StringRef Clues) const {
  if (Build.Bootstraps || Builders.empty())
    return Build.Bootstraps.value_or(false);
  for (auto [Name, Listed] : zip(Builders, Project.Builders))
    if (Name.match(Clues))
      return Listed.Bootstraps;
  return std::nullopt;
}

/// A test can read whatever it names, whichever rule that file has.
std::string Dependencies::findNamedInput(const Subject &Test) const {
  if (!Test.Failed.isTest())
    return "";
  for (StringRef Command : Test.Failed.Ran.commands())
    for (StringRef Path : pathsIn(Command)) {
      if (StringRef Changed = Patch.find(Path); !Changed.empty())
        return "its commands name " + Changed.str();
      if (Path.contains('*'))
        Path = Path.split('*').first.rsplit('/').first;
      for (; Path.contains('/'); Path = Path.split('/').second)
        if (StringRef Changed = Ancestors.lookup(Path); !Changed.empty())
          return formatv("its commands name {0}, which holds {1}", Path,
                         Changed);
    }
  // In a checkout, the test itself shows what it includes.
  if (auto Text = MemoryBuffer::getFile(Test.File.FromRoot))
    for (StringRef Line : split((*Text)->getBuffer(), '\n'))
      if (Line.contains("include") || Line.contains("import") ||
          Line.contains("RUN:"))
        for (StringRef Path : pathsIn(Line)) {
          Path.consume_front("%S/") || Path.consume_front("%p/");
          if (StringRef Changed = Patch.find(Path); !Changed.empty())
            return Test.File.FromRoot + " names " + Changed.str();
        }
  return "";
}

std::optional<Dependence>
Dependencies::askBuildFolder(const FileGroup &Files,
                             const Subject &Test) const {
  if (!Build.Folder)
    return std::nullopt;
  SetVector<StringRef> Built;
  if (Test.Failed.By == Runner::Ninja)
    Built.insert(Build.Folder->findTarget(Test.Failed.Name));
  // Any other program may start one that the build files do not connect it to.
  else if (Test.Parts || !Test.Failed.Filter.empty())
    for (const Invocation &Each : Test.Runs)
      if (StringRef Target = Build.Folder->findTarget(Each.Path);
          !Target.empty() || StringRef(Each.Path).contains('/'))
        Built.insert(Target);
  if (Built.empty() || Built.contains(""))
    return std::nullopt;

  bool IsRuledOut = true;
  for (StringRef Path : Files.Paths)
    for (StringRef Target : Built) {
      std::optional<bool> IsInput = Build.Folder->isBuiltFrom(Target, Path);
      if (IsInput == true)
        return Dependence{true,
                          {formatv("{0} is built from {1}", Target, Path)}};
      IsRuledOut &= IsInput.has_value();
    }
  if (!IsRuledOut)
    return std::nullopt;
  return Dependence{
      false,
      {formatv("by the ninja files, {0} is not among the inputs of {1}",
               Files.describe(), listOf(to_vector_of<std::string>(Built)))}};
}

/// For a failure that is of no known file. Returns why \p Files, which only
/// their own project's tests read, cannot be the cause; or nothing.
std::string Dependencies::ruleOutTestFiles(const FileGroup &Files,
                                           const Failure &Failed) const {
  if (Failed.By == Runner::Ninja && Failed.Is != Kind::Unexplained &&
      (Failed.Name.starts_with("bin/") || Failed.Name.starts_with("lib/")))
    return formatv("only tests read {0}, and what failed is the build of {1}",
                   Files.describe(), Failed.Name);
  auto IsElsewhere = [&](StringRef Check) {
    auto Listed = find_if(Project.Checks, [&](const Tree::Named &Each) {
      return Each.Name == Check;
    });
    return Listed != Project.Checks.end() &&
           none_of(Files.Paths, [&](StringRef Path) {
             return Path.starts_with(Listed->Folder + "/");
           });
  };
  if (Failed.Checks.empty() || !all_of(Failed.Checks, IsElsewhere))
    return "";
  return formatv(
      "only its own project's tests read {0}, and what failed is {1}",
      Files.describe(), listOf(Failed.Checks));
}

/// As if the builder's compiler, linker and libraries were not the tree's own.
Dependence Dependencies::findWithinStage(const FileGroup &Files,
                                         const Subject &Test) const {
  const Failure &Failed = Test.Failed;
  StringRef Own = Test.File.FromRoot;
  auto RuledOut = [](std::string Why) {
    return Dependence{false, {std::move(Why)}};
  };
  // CMake's variables and targets are global.
  if (!Failed.isTest() && any_of(Files.Paths, isCMakeFile))
    return {};
  // A test may read another, and a list of paths hides the old name of one that
  // was renamed.
  if (Files.IsOnlyForTests && Failed.isTest() &&
      any_of(Failed.Lines, [](StringRef Line) {
        return Line.contains_insensitive("no such file");
      }))
    return {};
  if (!Files.Target.empty() && Failed.isTest()) {
    if (Test.HasLinkedError || Backends.isMentioned(Files.Target, Failed))
      return {};
    if (std::string Other =
            Backends.findOther(Files.Target, Failed, Test.File, Test.Clues);
        !Other.empty())
      return RuledOut(formatv("the test is for {0}, and {1} is only for {2}",
                              Other, Files.describe(), Files.Target));
  }
  if (std::optional<Dependence> Found = askBuildFolder(Files, Test))
    return *Found;
  if (any_of(Test.Runs, [&](const Invocation &Each) {
        return Failed.isTest() && Files.Programs.match(Each.name()) &&
               (!Test.Parts || Files.Part.empty() ||
                Test.Parts->contains(Files.Part));
      }))
    return {};
  if (Own.empty() && Files.IsOnlyForTests)
    if (std::string Why = ruleOutTestFiles(Files, Failed); !Why.empty())
      return RuledOut(Why);
  if (Files.Failed && !Own.empty() && !Test.HasLinkedError &&
      !Files.Failed->match(Own))
    return RuledOut(formatv("{0} cannot affect {1}{2}", Files.describe(), Own,
                            Files.Why.empty() ? "" : ": " + Files.Why));
  if (Files.Part.empty())
    return {};
  if (Test.Parts && !Test.Parts->contains(Files.Part))
    return RuledOut(formatv("the test runs only {0}, and none of that uses {1}",
                            Test.programs(), Files.describe()));
  if (Failed.Is == Kind::Compile && !Failed.isTest() &&
      HostSources.match(Own) && all_of(Files.Paths, isSource))
    return RuledOut(
        formatv("{0} is compiled apart from {1}", Own, Files.describe()));
  return {};
}

Dependence Dependencies::find(const Failure &Failed,
                              const FailedFile &File) const {
  if (Groups.empty())
    return {};
  Subject Test = subjectOf(Failed, File);
  if (std::string Named = findNamedInput(Test); !Named.empty())
    return {true, {Named}};
  Dependence Whole{false};
  const FileGroup *InToolchain = nullptr;
  for (const FileGroup &Files : Groups) {
    if (Files.IsUnused) {
      Whole.Reasons.push_back("this build does not read " + Files.describe());
      continue;
    }
    Dependence Found = findWithinStage(Files, Test);
    if (Found.IsPossible)
      return Found;
    append_range(Whole.Reasons, Found.Reasons);
    // A second stage is compiled for the builder's own target.
    if (Files.IsToolchain && (Files.Target.empty() ||
                              Backends.mayBeDefault(Files.Target, Test.Clues)))
      InToolchain = &Files;
  }
  if (!InToolchain)
    return Whole;
  std::optional<bool> Bootstraps = bootstraps(Test.Clues);
  if (Bootstraps == false) {
    if (!Builders.empty())
      Whole.Reasons.emplace_back("this build does not bootstrap");
    return Whole;
  }
  return {true,
          {formatv("this build {0}, so {1} may be part of the toolchain that "
                   "built what failed",
                   Bootstraps ? "bootstraps" : "may bootstrap",
                   InToolchain->describe())},
          /*AssumesBootstrap=*/!Bootstraps};
}

} // namespace irwhy::triage
