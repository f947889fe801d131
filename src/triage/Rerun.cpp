// The commands that make a failure happen again.

#include "triage/FailedFile.h"
#include "triage/Line.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::triage {

using Words = std::vector<std::string>;

/// \p Program as it would lie in the user's own build.
static std::string inOwnBuild(StringRef Program, const Tree &Project) {
  for (StringRef Folder : {"/tools/", "/unittests/", "/bin/"})
    if (size_t At = Program.find(Folder);
        At != StringRef::npos && !Program.starts_with("/usr/")) {
      SmallString<128> Path({Project.Build, Program.substr(At)});
      sys::path::remove_dots(Path);
      return std::string(Path);
    }
  return Program.str();
}

/// A crash dump does not show what the shell gave the program as its input.
static bool namesInput(ArrayRef<std::string> Ran) {
  if (is_contained(Ran, "-") && !is_contained(Ran, "-o"))
    return false;
  return any_of(zip(Ran, Ran.drop_front(!Ran.empty())), [](const auto &Pair) {
    const auto &[Before, Word] = Pair;
    return !Word.starts_with('-') &&
           !is_contained({"o", "load", "load-pass-plugin", "mtriple", "triple",
                          "target", "mcpu", "mattr", "main-file-name",
                          "resource-dir"},
                         StringRef(Before).ltrim('-')) &&
           sys::path::has_extension(Word) && isAlpha(Word.back());
  });
}

Words commandToRerun(const Failure &Failed, const FailedFile &File,
                     const Tree &Project) {
  // Whatever ran such a name would take it for a flag.
  if (Failed.Name.starts_with('-') || File.best().starts_with('-'))
    return {};
  Words Ran = wordsOf(Failed.Command);
  auto Program =
      find_if(Ran, [](StringRef Word) { return !Word.contains('='); });
  if (!Failed.Filter.empty() && Failed.By == Runner::Lit &&
      Program != Ran.end())
    return {inOwnBuild(*Program, Project), "--gtest_filter=" + Failed.Filter};
  switch (Failed.By) {
  case Runner::GoogleTest:
    return {"env",         "GTEST_FILTER=" + Failed.Name, "ctest", "--test-dir",
            Project.Build, "--output-on-failure"};
  case Runner::Ninja:
    return {"ninja", "-C", Project.Build, Failed.Name};
  case Runner::Make:
    if (StringRef(Failed.Name).contains("CMakeFiles/"))
      return {"cmake", "--build", Project.Build};
    return {"make", Failed.Name};
  case Runner::Lit:
  case Runner::None:
    break;
  }
  // JUnit's `Foo_d` may be the folder `Foo.d`, which only a pattern can name.
  if (StringRef Own = StringRef(Failed.Name).rsplit(" :: ").second;
      Failed.HasJUnitName && File.InLog.empty() &&
      sys::path::parent_path(Own).contains('_')) {
    StringRef Suite =
        StringRef(File.FromRoot)
            .drop_back(File.FromRoot.empty() ? 0 : Own.size() + 1);
    SmallVector<StringRef> Parts;
    std::string Escaped = Regex::escape(Own);
    StringRef(Escaped).split(Parts, '_');
    return {Project.Lit, "-v", Suite.empty() ? "." : Suite.str(),
            "--filter=" + join(Parts, "[._]")};
  }
  // lit has no file for a GoogleTest, but can find its program.
  if (auto [Folder, Test] = File.best().split("/./"); !Test.empty())
    return {Project.Lit, "-v", Folder.str(),
            "--filter=" + Regex::escape(Test.split('/').first)};
  if (!File.best().empty() && Failed.Is != Kind::Compile)
    return {Project.Lit, "-v", File.best().str()};
  if (StringRef(Failed.Name).contains(" :: "))
    return {Project.Lit, "-v",
            "--filter=" +
                Regex::escape(StringRef(Failed.Name).rsplit(" :: ").second),
            "."};
  if (Failed.Is == Kind::Configure)
    return {"cmake", Project.Build};
  if (Failed.Is == Kind::Compile || Failed.Is == Kind::Link)
    return {"cmake", "--build", Project.Build};
  if (!namesInput(Ran) || StringRef(Failed.Command).contains(" ... ") ||
      any_of(Ran, [](StringRef Word) {
        return is_contained({"|", "<", ">", "&&", ";"}, Word);
      }))
    return {};
  Ran.front() = inOwnBuild(Ran.front(), Project);
  return Ran;
}

static bool isOpt(StringRef Program) {
  StringRef Name = sys::path::filename(Program);
  Name.consume_back(".exe");
  return Name == "opt" ||
         (Name.consume_front("opt-") && consumeDigits(Name) && Name.empty());
}

Words commandToInvestigate(const Failure &Failed, const FailedFile &File) {
  Words All = wordsOf(Failed.Command);
  auto IsSeparator = [](StringRef Word) {
    return is_contained({"|", "&&", "||", ";"}, Word);
  };
  auto Opt = find_if(All, isOpt);
  if (Opt == All.end() || (Opt != All.begin() && !IsSeparator(Opt[-1])) ||
      StringRef(Failed.Command).contains(" ... ") || Failed.isMachineFailure())
    return {};
  bool Crashed = is_contained({Kind::Crash, Kind::Assertion}, Failed.Is);
  Words Command = {"irwhy", Crashed ? "reduce" : "explain", ""};
  for (auto At = Opt + 1; At != All.end() && !IsSeparator(*At); ++At) {
    StringRef Word = StringRef(*At).ltrim('<');
    if (is_contained({"-o", ">", "2>"}, Word) && At + 1 != All.end())
      ++At;
    else if (!Word.starts_with("-") &&
             (Word.ends_with(".ll") || Word.ends_with(".bc")))
      Command[2] = Word == File.InLog ? File.best() : Word;
    else if (!is_contained({"", "-S", "-disable-output", "--disable-output"},
                           Word) &&
             !Word.ltrim("12&").starts_with(">") && !Word.starts_with("-o="))
      Command.emplace_back(Word);
  }
  // A log must not be able to choose what irwhy runs or writes.
  if (Command[2].empty() || any_of(drop_begin(Command, 3), [](StringRef Word) {
        return Word.starts_with("-") &&
               is_contained({"test", "opt", "interesting", "report",
                             "emit-test", "save-dir", "html", "file", "load",
                             "load-pass-plugin", "compile-commands", "cflag",
                             "shard"},
                            Word.ltrim('-').split('=').first);
      }))
    return {};
  return Command;
}

} // namespace irwhy::triage
