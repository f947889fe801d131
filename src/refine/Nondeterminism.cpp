// The part of RefinementChecker that deals with nondeterminism: undef,
// `freeze`, the bits of a NaN, and which allocation fails.

#include "exec/Examine.h"
#include "exec/Machine.h"
#include "refine/RefinementChecker.h"
#include "refine/smt/Prover.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

/// Counts \p List on to the next combination of choices, like an odometer.
/// Returns false after the last.
static bool advance(ChoiceList &List) {
  while (!List.Entries.empty()) {
    ChoiceList::Entry &Last = List.Entries.back();
    if (Last.Width < 63 && (++Last.Picked >> Last.Width) == 0)
      return true;
    if (Last.Width >= 63)
      return false;
    List.Entries.pop_back();
  }
  return false;
}

/// Looks for choices under which the source does what the target did. With few
/// bits of choice, all are tried. With many, only the values that a pass is
/// likely to have chosen.
RefinementResult RefinementChecker::tryOtherChoices(Environment &In,
                                                    const Record &Natural,
                                                    RefinementResult First) {
  constexpr unsigned MaxBits = 12, MaxRuns = 1 << MaxBits;
  bool IsSure = true, IsWide = false;
  std::optional<RefinementResult> Explanation;
  auto Try = [&](ChoiceList &List) {
    RunOptions Options = optionsForSrc(true);
    Options.ForFreeze = Choices::listed(List);
    Options.ForUndef = Choices::fixed(List.Otherwise);
    Record Other = Src.record(Root, In, nullptr, Options);
    unsigned Bits = 0;
    for (const ChoiceList::Entry &Each : List.Entries)
      Bits += Each.Width;
    IsWide |= Bits > MaxBits;
    Refinement Is = Refinement::Unknown;
    if (Other.isUsable())
      Is = Tgt.check(TgtRoot, In, Other, optionsForTgt(Natural, First.Variant))
               .Mismatch.Is;
    if (Is == Refinement::Holds ||
        Other.Ended.How == Outcome::Ending::Undefined)
      Explanation = {.Found = {}, .IsDiscarded = Is != Refinement::Holds};
    IsSure &= Is == Refinement::Fails && !Other.Ended.Decided;
  };

  ChoiceList All;
  bool IsComplete = false;
  for (unsigned Runs = 0;
       Runs != MaxRuns && !Explanation && !IsWide && !IsComplete; ++Runs) {
    Try(All);
    IsComplete = !IsWide && !advance(All);
  }
  SmallVector<int64_t> Likely = {0, -1, 1, First.Found.TgtBits};
  for (const APInt &Each : Values.constants().take_front(16))
    Likely.push_back(Each.sextOrTrunc(64).getSExtValue());
  for (int64_t Pattern : Likely) {
    if (ChoiceList List{{}, Pattern};
        !Explanation && (!IsComplete || Natural.Ended.ReadUndef))
      Try(List);
  }
  if (Explanation)
    return *Explanation;
  bool IsIndependent =
      !Natural.Ended.Decided &&
      (First.Found.Is == Refinement::Fails ||
       (First.Found.IsPoison && !Natural.Ended.ChoiceMayPoison));
  First.Found.Is = IsIndependent || (IsComplete && IsSure)
                       ? Refinement::Fails
                       : Refinement::Nondeterministic;
  return First;
}

/// Compares recorded runs in \p In, and lets a difference stand only if no
/// nondeterminism in the source can explain it.
RefinementResult RefinementChecker::checkWithChoices(Environment &In,
                                                     unsigned Variant) {
  RunOptions Options = optionsForSrc(true);
  Record Expected = Src.record(Root, In, nullptr, Options);
  if (!Expected.isUsable())
    return {.Found = {}, .IsDiscarded = true};
  RefinementResult Checked = checkRecorded(In, Expected, Variant);
  if (Checked.Found.Is == Refinement::Holds ||
      Checked.Found.Is == Refinement::Unknown)
    return Checked;
  if (Expected.HadUntrackedPointers) {
    Checked.Found.Is = Refinement::Unknown;
    Checked.Cause = {
        .Kind = Code::UncheckedAnnotation,
        .Message =
            "the original makes a pointer from an integer or from null, so "
            "irwhy cannot check that attributes such as `noalias` hold",
        .Level = Severity::Warning,
        .Where = Src.machine().Program.locate(Root)};
    return Checked;
  }
  const Origin *MadeBy = Src.machine().findOrigin(Checked.Found.Origin);
  std::optional<Finding> Choice;
  if (Checked.Found.Is == Refinement::Nondeterministic && MadeBy &&
      MadeBy->Kind == Code::Nondeterminism)
    Choice = describeOrigin(*MadeBy, Src.machine().Program);
  else if (Expected.Ended.Decided)
    Choice = Expected.Ended.Decided->Choice;

  if (Expected.Ended.Froze || Expected.Ended.ReadUndef)
    Checked = tryOtherChoices(In, Expected, std::move(Checked));
  else if (Expected.Ended.Decided)
    Checked.Found.Is = Refinement::Nondeterministic;
  if (Checked.Found.Is == Refinement::Nondeterministic && NondetBudget)
    Checked.Found.Is =
        smt::decideNondeterminism(*this, In, Checked.Found, *NondetBudget);
  if (Checked.Found.Is == Refinement::Nondeterministic)
    Checked.Cause = Choice;
  return Checked;
}

/// A pass may delete an allocation, so the one that fails in the target may be
/// any of the source's, or none of them.
bool RefinementChecker::otherFailureExplains(const Experiment &Tried,
                                             unsigned Variant) {
  constexpr unsigned MaxAllocations = 16;
  unsigned Count = Tried.Src.Allocations;
  for (unsigned Failing = 0; Failing <= Count; ++Failing) {
    if (Failing == Tried.In.FailingAllocation)
      continue;
    Experiment Other = discover(Tried.Used, {}, /*Describes=*/false, Failing);
    Count = std::max(Count, Other.Src.Allocations);
    if (Count > MaxAllocations ||
        checkWithChoices(Other.In, Variant).Found.Is != Refinement::Fails)
      return true;
  }
  return false;
}

/// Runs the target again with the sign bit set in each NaN that it makes. The
/// source could do the same, which is not tried, so only a result of Fails is
/// kept.
RefinementResult RefinementChecker::checkNegativeNaNs(Experiment &Tried) {
  Tried.In.HasNegativeNaNs = true;
  RefinementResult Checked = checkRun(
      Tried,
      Tgt.check(TgtRoot, Tried.In, Tried.Src, optionsForTgt(Tried.Src, 0)), 0);
  Tried.In.HasNegativeNaNs = Checked.Found.Is == Refinement::Fails;
  return Tried.In.HasNegativeNaNs ? Checked : RefinementResult();
}

} // namespace irwhy::refine
