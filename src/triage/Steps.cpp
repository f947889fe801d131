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

void Steps::addFailure(Failure Failed) {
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

void Steps::addConsequence(StringRef Name, StringRef Line, Runner By) {
  if (Consequence || hasMachineJustFailed())
    return;
  Consequence = {Name.take_front(MaxNameBytes).str(),
                 IsCheckingOut ? Kind::Checkout : Kind::Unexplained, By,
                 Number};
  if (!Line.empty())
    Consequence->Lines.emplace_back(Line.take_front(MaxNameBytes));
}

void Steps::end() {
  // A step's header comes before its excerpt, which ends with the cause.
  if (Consequence && !IsExplained &&
      !(hasMachineJustFailed() && *MachineFailedAt >= Consequence->LogLine))
    Into.add(std::move(*Consequence));
  if (lacksTests())
    Into.add(
        {.Name = formatv("{0} more of the tests that failed", Counted - Seen),
         .LogLine = Number,
         .IsCut = true});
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
  Into.add(*Consequence);
  IsExplained = true;
}

} // namespace irwhy::triage
