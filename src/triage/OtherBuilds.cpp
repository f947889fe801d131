#include "triage/OtherBuilds.h"
#include "finding/Finding.h"
#include "support/Text.h"
#include "triage/Line.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace irwhy::triage {

/// A signature says little by itself: `cast<>` asserts in many places.
static std::string keyOf(const Failure &Failed) {
  std::string Signature = signatureOf(Failed);
  if (Failed.isMachineFailure() || Failed.Is == Kind::Unexplained ||
      Failed.IsAbridged ||
      (!Failed.isTest() && (Signature.empty() || Failed.Is == Kind::Timeout)) ||
      (Signature.empty() && Failed.Is != Kind::Timeout &&
       Failed.Is != Kind::UnexpectedPass))
    return "";
  // A generated test has the same pattern many times.
  static const Regex Place(":[0-9]+:[0-9]+: error: ");
  for (StringRef Line : Failed.Lines)
    if (SmallVector<StringRef> Found;
        symptomOf(Line) == Symptom::Mismatch && Place.match(Line, &Found))
      Signature += Found.front();
  // Many bugs end at one assertion, and a test that hits it does so every time.
  bool MayMove = hasDistinctiveStack(Failed) &&
                 !(Failed.isTest() && Failed.Is == Kind::Assertion);
  return Failed.kindName().str() + '\n' + Signature +
         (MayMove                     ? ""
          : Failed.By == Runner::None ? masked(Failed.Name)
                                      : Failed.Name);
}

void OtherBuilds::addEarlier(const Log &Other, StringRef Path) {
  for (const Failure &Each : Other.Failures)
    if (std::string Key = keyOf(Each); !Key.empty())
      Earlier.try_emplace(Key, Path);
}

llvm::Error OtherBuilds::addLater(StringRef Path) {
  Log Read;
  for (const Failure &Each : Own.Failures)
    for (StringRef Name : {StringRef(Each.Name), StringRef(Each.Shard)})
      if (!Name.empty())
        Read.Outcomes[comparableName(Name)] = Outcome::NotShown;
  if (llvm::Error Failure = readLog(Path, Read))
    return Failure;
  if (!Own.Builder.empty() && !Read.Builder.empty() &&
      Own.Builder != Read.Builder)
    return badUsage(formatv("{0} is of the builder {1}, and the failure is of "
                            "{2}",
                            Path, Read.Builder, Own.Builder),
                    "a change may break just one builder, so give `--passed` "
                    "a log of the same one");
  Later.emplace_back(Path, std::move(Read));
  return llvm::Error::success();
}

llvm::Error OtherBuilds::addFlaky(StringRef Text, StringRef Path) {
  for (auto [Index, Line] : enumerate(linesOf(Text))) {
    StringRef Name = Line.split(" #").first.trim();
    if (Name.empty() || Name.starts_with("#"))
      continue;
    auto Kept = std::make_unique<std::string>(comparableName(Name));
    Expected<GlobPattern> Pattern = GlobPattern::create(*Kept);
    if (!Pattern)
      return inputError(Code::UnreadableInput,
                        formatv("{0}:{1}: {2}", Path, Index + 1,
                                toString(Pattern.takeError())));
    Flaky.push_back({std::move(Kept), std::move(*Pattern), Path.str()});
  }
  return llvm::Error::success();
}

bool OtherBuilds::hasPassedIn(const Log &Later, const Failure &Failed) const {
  std::string Name = comparableName(Failed.Name);
  if (any_of(Later.Failures, [&](const Failure &Each) {
        return comparableName(Each.Name) == Name;
      }))
    return false;
  // ninja names a target when it starts on it, so that log must also end.
  if (Outcome Shown = Later.Outcomes.lookup(Name);
      Shown != Outcome::NotShown && (Failed.isTest() || Later.HasEnded))
    return Shown == Outcome::Passed;
  if (!Later.Failures.empty() || !Later.HasEnded || Later.IsCut)
    return false;
  // The test may have moved to another shard, but then that has passed too.
  if (Later.Outcomes.lookup(comparableName(Failed.Shard)) == Outcome::Passed)
    return true;
  // A buildbot does the same each time, but premerge picks the projects by the
  // change.
  if (!Own.Builder.empty() && Own.Builder == Later.Builder &&
      !StringRef(Own.Builder).starts_with("premerge") && Own.Tests == 0)
    return !Failed.isTest() || Later.Tests != 0;
  // lit often names only the tests that fail. A run with far more or fewer
  // tests is of other suites.
  return Failed.isTest() && Own.Tests != 0 &&
         AbsoluteDifference(Later.Tests, Own.Tests) <= Own.Tests / 100;
}

/// Whether it failed in a way that does not come and go.
static bool isDeterministic(const Failure &Failed) {
  static const Regex OfCompiler(
      R"(\.(c|cc|cpp|h|m|mm):[0-9:]+ (fatal )?error: )");
  return Failed.Is == Kind::Assertion || Failed.Is == Kind::UnexpectedPass ||
         any_of(Failed.Lines, [](StringRef Line) {
           Symptom Shown = symptomOf(Line);
           return Shown == Symptom::Link ||
                  (Shown == Symptom::Error && OfCompiler.match(Line));
         });
}

std::vector<std::string>
OtherBuilds::findEvidence(const Failure &Failed, const FailedFile &File) const {
  std::vector<std::string> Evidence;
  if (auto Same = Earlier.find(keyOf(Failed)); Same != Earlier.end())
    Evidence.push_back("it fails in the same way without the change, in " +
                       Same->second);
  auto Passed = find_if(Later, [&](const auto &Each) {
    return hasPassedIn(Each.second, Failed);
  });
  if (Passed != Later.end())
    Evidence.push_back("it passes in " + Passed->first +
                       ", a later build that has the change");

  // A sanitizer's report may come and go, but is of a bug all the same.
  if (!Failed.isTest() || isDeterministic(Failed) || Failed.IsReport)
    return Evidence;
  StringRef Name = Failed.Name;
  for (StringRef Each : {Name, Name.rsplit(" :: ").second,
                         StringRef(File.FromRoot), StringRef(Failed.Filter)}) {
    std::string Comparable = comparableName(Each);
    auto Listed = find_if(Flaky, [&](const FlakyTest &Test) {
      return !Each.empty() && Test.Pattern.match(Comparable);
    });
    if (Listed != Flaky.end()) {
      Evidence.push_back(Listed->List + " lists it as flaky");
      break;
    }
  }
  return Evidence;
}

} // namespace irwhy::triage
