#include "triage/Log.h"
#include "support/Stop.h"
#include "triage/Line.h"
#include "triage/Stack.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::triage {

static constexpr size_t SignatureFrames = 5;

std::optional<Kind> kindOfResult(StringRef Code) {
  return StringSwitch<std::optional<Kind>>(Code)
      .Cases({"FAIL", "UNRESOLVED", "ERROR", "NOEXE", "NOCHANGE"}, Kind::Test)
      .Case("XPASS", Kind::UnexpectedPass)
      .Case("TIMEOUT", Kind::Timeout)
      .Default(std::nullopt);
}

std::string litNameOf(StringRef JUnitName) {
  auto [Suite, Path] = JUnitName.split('.');
  // A test at the top of its suite has that for its folder.
  Path.consume_front((Suite + "/").str());
  return (Suite + " :: " + Path).str();
}

std::string comparableName(StringRef Name) {
  std::string Plain = Name.str();
  std::ranges::replace(Plain, '\\', '/');
  std::ranges::replace(Plain, '.', '_');
  return Plain;
}

std::string signatureOf(const Failure &Failed) {
  if (Failed.isMachineFailure())
    return Failed.kindName().str();
  std::string Signature;
  bool HasCrashed = Failed.Is >= Kind::Crash && Failed.Is <= Kind::Sanitizer;
  bool IsPattern = false;
  for (StringRef Line : Failed.Lines) {
    Symptom Shown = symptomOf(Line);
    // FileCheck's pattern is the test's own text, and so are its numbers.
    if (std::exchange(IsPattern, Shown == Symptom::Mismatch &&
                                     Line.contains(": error: "))) {
      Signature += HasCrashed ? "" : Line.str() + '\n';
      continue;
    }
    // What else a crash says is about its input, or follows from it.
    if (HasCrashed ? Shown < Symptom::Crash : Line.starts_with(">>> "))
      continue;
    if (HasCrashed && Line.contains(": Assertion "))
      Line = Line.split(": ").second;
    Signature += masked(Line) + '\n';
  }
  if (!Failed.Passes.empty())
    Signature += Failed.Passes.back() + '\n';
  for (const Frame &Each : ArrayRef(Failed.Stack).take_front(SignatureFrames))
    if (!isSystemFrame(Each))
      Signature +=
          (Each.Function.empty() ? Each.Offset : bareName(Each.Function)) +
          '\n';
  return Signature;
}

bool hasDistinctiveStack(const Failure &Failed) {
  size_t Known = 0;
  for (const Frame &Each : ArrayRef(Failed.Stack).take_front(SignatureFrames)) {
    if (Each.Function.empty() && Each.Offset.empty() && !isSystemFrame(Each))
      break;
    Known += !isSystemFrame(Each);
  }
  return Known >= 3;
}

bool Log::isOfSameChange(const Log &Other) const {
  return Hash == Other.Hash || any_of(Links, [&](StringRef Each) {
           return is_contained(Other.Links, Each);
         });
}

/// A failure without a header is named after the first file that it mentions.
static std::string nameFor(const Failure &Failed) {
  if (!Failed.Filter.empty())
    return Failed.Filter;
  if (Failed.isMachineFailure() || Failed.Is == Kind::Timeout)
    return Failed.kindName().str();
  if (Failed.Is != Kind::Link && Failed.Is != Kind::Sanitizer)
    for (StringRef Line : Failed.Lines)
      for (const std::string &Path : pathsIn(Line))
        if (StringRef After = Line.split(sys::path::filename(Path)).second;
            (After.consume_front(":") || After.consume_front("(")) &&
            consumeDigits(After))
          return Path;
  std::string Name = Failed.kindName().str();
  if (Failed.IsReport && !Failed.Lines.empty())
    if (StringRef Fault =
            StringRef(Failed.Lines.front()).split("Sanitizer: ").second;
        !Fault.empty())
      Name = Fault.split(" on ").first.split(" (").first;
  for (const Frame &Each : Failed.Stack)
    if (!Each.Function.empty() && !isSystemFrame(Each))
      return Name + " in " + bareName(Each.Function);
  return Name;
}

/// Whether \p Part is \p Whole again, perhaps with less of it shown.
static bool repeats(const Failure &Part, const Failure &Whole) {
  std::string Less = signatureOf(Part), More = signatureOf(Whole);
  if (Less == More ||
      ((Part.IsCut || Less.empty()) && StringRef(More).starts_with(Less)))
    return true;
  // What is left of a stack that is cut may be only its handlers.
  return Part.IsCut && Part.isTest() &&
         Part.Lines.size() < Whole.Lines.size() &&
         all_of(
             Part.Lines,
             [&](StringRef Each) { return is_contained(Whole.Lines, Each); });
}

void Log::add(Failure Failed) {
  stop::Deferred UntilAdded;
  IsRecognized = true;
  if (isFull()) {
    Uncounted += !has(Failed.Name);
    return;
  }
  // In lit, the name of a GoogleTest is that of its shard.
  if (StringRef Shard = Failed.Name;
      Failed.By == Runner::Lit && !Failed.Filter.empty()) {
    for (int Part = 0; Part != 2 && Shard.rtrim("0123456789").ends_with("/");
         ++Part)
      Shard = Shard.rsplit('/').first;
    auto [Suite, Test] = StringRef(Failed.Filter).split('.');
    if (Shard.size() != Failed.Name.size()) {
      addAlias(Failed.Name);
      Failed.Shard = Failed.Name;
      Failed.Name = (Shard + "/" + Suite + "/" + Test).str();
    }
  }
  if (Failed.Name.empty())
    Failed.Name = nameFor(Failed);
  SmallVector<size_t, 1> &Named = ByName[Failed.Name];
  // Only the last few, so that the time stays linear.
  for (size_t Index : ArrayRef(Named).take_back(4)) {
    Failure &Known = Failures[Index];
    if (repeats(Failed, Known)) {
      Known.IsCut &= Failed.IsCut || signatureOf(Failed) != signatureOf(Known);
      return;
    }
    if (repeats(Known, Failed)) {
      Known = std::move(Failed);
      return;
    }
  }
  Named.push_back(Failures.size());
  Failures.push_back(std::move(Failed));
}

void Log::addOutcome(StringRef Name, bool HasPassed) {
  if (Outcomes.empty())
    return;
  if (auto Wanted = Outcomes.find(comparableName(Name));
      Wanted != Outcomes.end() && Wanted->second != Outcome::Passed)
    Wanted->second = HasPassed ? Outcome::Passed : Outcome::Skipped;
}

void Log::addAlias(StringRef Name) {
  if (ByName.size() < 4 * MaxFailures)
    ByName.try_emplace(Name);
}

} // namespace irwhy::triage
