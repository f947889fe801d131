#include "triage/FailedFile.h"
#include "triage/Line.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::triage {

using Words = std::vector<std::string>;

bool isSource(StringRef Path) {
  return is_contained(
      {".c", ".cc", ".cpp", ".cxx", ".m", ".mm", ".S", ".f90", ".F90"},
      sys::path::extension(Path));
}

std::string asInJUnit(StringRef Path) {
  std::string Written = Path.str();
  std::ranges::replace(
      MutableArrayRef(Written.data(), sys::path::parent_path(Path).size()), '.',
      '_');
  return Written;
}

static std::string testFileIn(const Failure &Failed) {
  std::string Own = ("/" + StringRef(Failed.Name).rsplit(" :: ").second).str();
  std::string Guess;
  for (StringRef Text : concat<const std::string>(
           Failed.Lines, ArrayRef(Failed.Command), Failed.Ran.commands()))
    for (const std::string &Path : pathsIn(Text)) {
      if (Own.size() > 1 &&
          (Failed.HasJUnitName ? asInJUnit(Path) : Path).ends_with(Own))
        return Path;
      StringRef InSuite = StringRef(Path).rsplit("/test/").second;
      if (Own.size() == 1 && Guess.empty() &&
          sys::path::has_extension(InSuite) && !InSuite.contains("Output/") &&
          !InSuite.contains("Inputs/"))
        Guess = Path;
    }
  return Guess;
}

FailedFile failedFileOf(const Failure &Failed, const Tree &Project) {
  FailedFile Found;
  if (Failed.By == Runner::Lit ||
      (Failed.By == Runner::None && Failed.Is != Kind::Compile)) {
    Found = {testFileIn(Failed), Project.fileOfTest(Failed.Name)};
    if (StringRef Own = StringRef(Failed.Name).rsplit(" :: ").second;
        Failed.HasJUnitName && !Found.FromRoot.empty() && !Found.InLog.empty())
      Found.FromRoot.replace(Found.FromRoot.size() - Own.size(), Own.size(),
                             StringRef(Found.InLog).take_back(Own.size()));
    // Any path may have a folder named `test` in it.
    if (Failed.By == Runner::None && Failed.Is != Kind::Test &&
        Project.testOfFile(Found.InLog).empty())
      return {};
  } else if (!Failed.isTest()) {
    for (const std::string &Path : pathsIn(Failed.Command))
      if (isSource(Path))
        Found.InLog = Path;
    // CMake makes `dir/CMakeFiles/target.dir/x.cpp.o` of `dir/x.cpp`.
    auto [Folder, Rest] = StringRef(Failed.Name).split("CMakeFiles/");
    if (StringRef File = Rest.split(".dir/").second.rsplit('.').first;
        Found.InLog.empty() && isSource(File))
      return {(Folder.drop_front(Folder.starts_with("tools/") ? 6 : 0) + File)
                  .str(),
              ""};
  }
  if (Found.FromRoot.empty())
    Found.FromRoot = Project.fromRoot(Found.InLog);
  return Found;
}

Words passesOf(const Failure &Failed) {
  Words Passes = Failed.Passes;
  Words All = wordsOf(Failed.Command);
  for (auto [Index, Word] : enumerate(All)) {
    auto [Flag, List] = StringRef(Word).ltrim('-').split('=');
    if (List.empty() && Index + 1 != All.size())
      List = All[Index + 1];
    SmallVector<StringRef> Named;
    if (is_contained({"passes", "p", "run-pass"}, Flag))
      SplitString(List, Named, ",()");
    for (StringRef Each : Named)
      Passes.emplace_back(Each.split('<').first);
  }
  for (std::string &Each : Passes)
    llvm::erase(Each, '-');
  return Passes;
}

} // namespace irwhy::triage
