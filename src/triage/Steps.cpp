#include "triage/Steps.h"
#include "triage/Line.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::triage {

static constexpr uint64_t MaxLinesBetween = 20;

bool Steps::hasMachineJustFailed() const {
  return MachineFailedAt && Number - *MachineFailedAt <= MaxLinesBetween;
}

void Steps::addProgress() {
  HasBuilt = true;
  IsCheckingOut = false;
  MachineFailedAt.reset();
}

void Steps::checkTestsEnded() {
  uint64_t All = std::exchange(Announced, 0);
  if (All <= Finished)
    return;
  Into.IsCut = true;
  addConsequence(
      Finished
          ? formatv("lit, which ends after {0} of its {1} tests", Finished, All)
                .str()
          : "lit, which ends without its summary",
      "");
}

void Steps::startTests(StringRef Count) {
  addProgress();
  checkTestsEnded();
  Finished = 0;
  if (to_integer(Count, Announced, 10))
    Into.Tests = std::max(Into.Tests, Announced);
}

void Steps::endTests(StringRef Count) {
  addProgress();
  Announced = 0;
  Into.HasEnded = true;
  if (uint64_t All = 0; to_integer(Count, All, 10))
    Into.Tests = std::max(Into.Tests, All);
}

void Steps::addResult(StringRef Count) {
  auto [Done, All] = Count.split(" of ");
  uint64_t Total = 0;
  if (!to_integer(All, Total, 10) || !to_integer(Done, Finished, 10))
    return;
  Announced = Total;
  Into.Tests = std::max(Into.Tests, Total);
}

void Steps::addFailure(Failure Failed) {
  Failed.Step = Name;
  bool IsUnowned = Failed.By == Runner::None;
  if (IsUnowned && (Failed.Is == EndedBy ||
                    (Failed.Is == Kind::Checkout && hasMachineJustFailed())))
    return;
  if (IsUnowned && Failed.isMachineFailure())
    MachineFailedAt = Number;
  else
    IsExplained = true;
  Seen += Failed.isTest();
  Into.add(std::move(Failed));
}

void Steps::addListed(Failure Test) {
  IsExplained = Test.IsCut = true;
  if (!Into.has(Test.Name))
    addFailure(std::move(Test));
  else
    Seen = std::max(Seen, ++Listed);
}

void Steps::addChecksIn(StringRef Text) {
  constexpr size_t MaxChecks = 64;
  while (!(Text = Text.substr(Text.find("check-"))).empty()) {
    StringRef Target = Text.take_while(
        [](char Each) { return isAlnum(Each) || Each == '-' || Each == '_'; });
    Text = Text.drop_front(Target.size());
    if (Checks.size() == MaxChecks)
      Checks.back() = "check-all";
    else if (!is_contained(Checks, Target))
      Checks.emplace_back(Target.take_front(MaxNameBytes));
  }
}

void Steps::addConsequence(StringRef What, StringRef Line, Runner By) {
  if (By != Runner::None || Line.starts_with("Step "))
    addChecksIn(By == Runner::None ? Line : What);
  if (Consequence || hasMachineJustFailed())
    return;
  Consequence = {What.take_front(MaxNameBytes).str(),
                 IsCheckingOut ? Kind::Checkout : Kind::Unexplained, By,
                 Number};
  if (!Line.empty())
    Consequence->Lines.emplace_back(Line.take_front(MaxNameBytes));
}

void Steps::end() {
  checkTestsEnded();
  if (Consequence)
    Consequence->Checks = Checks;
  // A step's header comes before its excerpt, which ends with the cause.
  if (Consequence && !IsExplained &&
      !(hasMachineJustFailed() && *MachineFailedAt >= Consequence->LogLine))
    Into.add(std::move(*Consequence));
  if (lacksTests())
    Into.add(
        {.Name = formatv("{0} more of the tests that failed", Counted - Seen),
         .LogLine = Number,
         .Checks = Checks,
         .IsCut = true});
  Checks.clear();
  Consequence.reset();
  MachineFailedAt.reset();
  EndedBy.reset();
  IsExplained = false;
  Counted = Seen = Listed = 0;
}

void Steps::start(const Marker &Found, StringRef Line) {
  bool HasFailed = Found.Is == Marker::Type::FailedStep;
  StringRef Pending = Consequence ? StringRef(Consequence->Name) : "";
  // The comment's first line, and this step, speak for the steps after them.
  if (HasFailed && is_contained({"the build", "step annotate"}, Pending))
    Consequence.reset();
  // Within an excerpt, the steps of a script are parts of the one that failed.
  if (HasFailed || !Pending.starts_with("step "))
    end();
  Name = Found.Name.take_front(MaxNameBytes);
  IsCheckingOut = checksOut(Found.Name) && !HasBuilt;
  HasStarted = true;
  if (!HasFailed)
    return;
  addConsequence("step " + Found.Name.str(), Line);
  Symptom State = symptomOf(Found.Detail);
  if (State == Symptom::Timeout || Found.Detail.contains("timed out"))
    EndedBy = Kind::Timeout;
  else if (State == Symptom::LostWorker || Found.Detail.ends_with("(retry)"))
    EndedBy = Kind::LostWorker;
  else
    return;
  Consequence->Is = *EndedBy;
  Consequence->Checks = Checks;
  Into.add(*Consequence);
  IsExplained = true;
}

} // namespace irwhy::triage
