#include "refine/smt/Refinement.h"
#include "refine/harness/FunctionHarness.h"
#include "refine/smt/Vouching.h"
#include "refine/smt/encode/Encoder.h"

using namespace llvm;

namespace irwhy::refine::smt {

Symbol probeOf(SymbolicEnvironment &Shared) {
  return {Shared.Z.variable("probe", Shared.PointerWidth),
          Shared.Z.truth(false),
          Shared.Z.variable("probed object", object::Width)};
}

namespace {

/// Conditions under which the versions differ, as in Contrast.
struct Gap {
  Term Loose, Strict, Plain;

  static Gap all(const Term &When) { return {When, When, When}; }
  void operator|=(const Gap &Other) {
    Loose |= Other.Loose;
    Strict |= Other.Strict;
    Plain |= Other.Plain;
  }
  Gap operator&&(const Term &When) const {
    return {When && Loose, When && Strict, When && Plain};
  }
  void showOnly(const Term &When) {
    Strict &= When;
    Plain &= When;
  }
};

/// \p Before is the callee as the earlier version declares it.
bool maySpeculate(const CallBase &Site, const Function *Before) {
  AttributeList Declared = Site.getCalledFunction()->getAttributes();
  return Before && Before->isSpeculatable() &&
         none_of(seq(Site.arg_size()),
                 [&](unsigned Index) {
                   return Site.getAttributes().hasParamAttrs(Index);
                 }) &&
         all_of(seq(Declared.getNumAttrSets()), [&](unsigned Place) {
           unsigned Index = Place - 1;
           return Declared.getAsString(Index) ==
                  Before->getAttributes().getAsString(Index);
         });
}

class Comparer {
public:
  Comparer(SymbolicEnvironment &Shared, const Function &Original, Encoding &Src,
           Encoding &Tgt)
      : Shared(Shared), Z(Shared.Z), Original(Original), Src(Src), Tgt(Tgt),
        Probe(probeOf(Shared)), No(Z.truth(false)) {}

  Contrast run();

private:
  Gap ofValue(const Symbol &Own, const Symbol &Other, Type *Ty);
  Gap ofValues(const Call &Own, const Call &Other);
  Gap ofMemory(Memory::Moment Own, Memory::Moment Other);
  Gap ofEvent(const Call &Own, const Call &Other);
  Gap ofEvents();
  Gap ofQuestions();
  Gap ofEnd();
  Term isThere(Memory::Moment Own);
  Term hasNewHazard() const;

  SymbolicEnvironment &Shared;
  Context Z;
  const Function &Original;
  Encoding &Src, &Tgt;
  Symbol Probe;
  Term No;
  std::vector<Term> Shown;
};

Gap Comparer::ofValue(const Symbol &Own, const Symbol &Other, Type *Ty) {
  Shown.push_back(Other.Bits);
  Gap Found = Gap::all(Own.Bits.ne(Other.Bits));
  if (Ty->isFloatingPointTy())
    Found.showOnly(
        !(isOfClass(Own.Bits, Ty, fcNan) && isOfClass(Other.Bits, Ty, fcNan)));
  if (Ty->isPointerTy()) {
    Found.Loose |= !Own.Object.isZero() && Own.Object.ne(Other.Object);
    // The interpreter knows the function's own objects by their contents.
    Found.showOnly(Shared.isCallers(Own.Object));
  }
  Found |= Gap::all(Other.Poison);
  return Found && !Own.Poison;
}

Gap Comparer::ofValues(const Call &Own, const Call &Other) {
  auto IsAlike = [](const Symbol &A, const Symbol &B) {
    return A.Bits.width() == B.Bits.width();
  };
  if (Own.Callee != Other.Callee || !equal(Own.Values, Other.Values, IsAlike) ||
      Own.Result.size() != Other.Result.size())
    return Gap::all(!No);
  Gap Found{Z.truth(!std::ranges::includes(Own.Claims, Other.Claims)), No, No};
  for (auto [A, B, Ty] : zip_equal(Own.Values, Other.Values, Own.Types))
    Found |= ofValue(A, B, Ty);
  return Found;
}

/// At the probe, whether it can be seen or not.
Gap Comparer::ofMemory(Memory::Moment Own, Memory::Moment Other) {
  if (!Src.ChangesShared && !Tgt.ChangesShared)
    return Gap::all(No);
  Chunk A = Src.History.read(Own, {Probe, 1}),
        B = Tgt.History.read(Other, {Probe, 1});
  Shown.push_back(B.Value.Bits);
  Gap Found = Gap::all(B.Value.Poison || A.Value.Bits.ne(B.Value.Bits));
  // A byte that is copied through an integer loses its object.
  Found.Loose |= A.Value.Object.ne(B.Value.Object) &&
                 !A.Value.Object.isZero() &&
                 (A.IsGiven || A.HasPointer || !B.IsGiven) &&
                 !Src.Open.varies(A.Value.Bits);
  Found.showOnly(!A.HasPointer || Shared.isCallers(A.Value.Object));
  return Found && (!A.Value.Poison && isThere(Own));
}

/// Whether the probe is at a byte that the outside could reach.
Term Comparer::isThere(Memory::Moment Own) {
  if (!Src.ChangesShared && !Tgt.ChangesShared)
    return No;
  return Probe.Object.less(Shared.object(object::FirstPrivate)) &&
         Shared.isInside(Probe, Probe.Bits.like(1)) &&
         Src.History.is(Life::Alive, Own, Probe.Object);
}

Gap Comparer::ofEvent(const Call &Own, const Call &Other) {
  Gap Found = ofValues(Own, Other);
  if (Found.Strict.isTrue())
    return Found;
  const CallBase &Site = *Own.At;
  bool SeesAll = isRefSet(Site.getMemoryEffects()
                              .getWithoutLoc(IRMemLocation::ArgMem)
                              .getWithoutLoc(IRMemLocation::InaccessibleMem)
                              .getModRef());
  Term IsPassed = No, IsPassedByBoth = No;
  if (Site.hasByValArgument() ||
      isRefSet(Site.getMemoryEffects().getModRef(IRMemLocation::ArgMem))) {
    for (auto [A, B] : zip_equal(Own.Values, Other.Values)) {
      IsPassed |= Shared.isSame(A.Object, Probe.Object);
      IsPassedByBoth |= Shared.isSame(A.Object, Probe.Object) &&
                        Shared.isSame(B.Object, Probe.Object);
    }
  }
  bool ReadsArguments = all_of(Site.args(), [&](const Use &Each) {
    return !Each->getType()->isPointerTy() ||
           mayAccessThrough(Site, Each.getOperandNo(), ModRefInfo::Ref);
  });
  Gap InMemory = ofMemory(Own.Before, Other.Before);
  Found.Loose |=
      InMemory.Loose && (Z.truth(SeesAll) || IsPassed || Own.Does.Throws);
  Found.Strict |=
      InMemory.Strict && Z.truth(ReadsArguments) &&
      ((Z.truth(SeesAll) && Shared.isCallers(Probe.Object)) || IsPassedByBoth);
  if (Term IsThere = isThere(Own.Before); !IsThere.isFalse())
    Found.Loose |=
        IsThere && !Tgt.History.is(Life::Alive, Other.Before, Probe.Object);
  return Found;
}

Gap Comparer::ofEvents() {
  Gap Found = Gap::all(No);
  std::vector<Term> IsDue(Tgt.Events.size(), No);
  for (const Call &Own : Src.Events) {
    Term IsMade = No;
    for (auto [Other, IsMatched] : zip_equal(Tgt.Events, IsDue)) {
      if (Own.Most < Other.Least || Other.Most < Own.Least)
        continue;
      Term AreAtOnce = Own.Ordinal.eq(Other.Ordinal);
      IsMade |= Other.Happens && AreAtOnce;
      IsMatched |= Own.Happens && AreAtOnce;
      Found |=
          ofEvent(Own, Other) && (Own.Happens && Other.Happens && AreAtOnce);
    }
    Found |= Gap::all(Own.Happens && !IsMade);
  }
  for (auto [Other, IsMatched] : zip_equal(Tgt.Events, IsDue))
    Found |= Gap::all(Other.Happens && !IsMatched);
  return Found;
}

/// On arguments that it was never given, a callee may do anything.
Gap Comparer::ofQuestions() {
  Gap Found = Gap::all(No);
  for (const Call &Other : Tgt.Questions) {
    if (maySpeculate(*Other.At,
                     Original.getParent()->getFunction(Other.Callee)))
      continue;
    Gap IsNew{Other.Happens, Other.Happens, No};
    for (const Call &Own : Src.Questions) {
      Gap Differs = ofValues(Own, Other);
      IsNew.Loose &= !Own.Happens || Differs.Loose;
      IsNew.Strict &= !Own.Happens || Differs.Strict;
    }
    Found |= IsNew;
  }
  return Found;
}

Gap Comparer::ofEnd() {
  Gap Found = ofMemory(Src.AtEnd, Tgt.AtEnd);
  Found.showOnly(Shared.isCallers(Probe.Object));
  Found = Found && !Shared.isLocal(Probe.Object);
  exec::Shapes Types(Original.getDataLayout());
  for (auto [Own, Other, Leaf] :
       zip(Src.Result, Tgt.Result, Types.of(Original.getReturnType()).Leaves))
    Found |= ofValue(Own, Other, Leaf.Ty);
  Found = Found && (Src.Returns && Tgt.Returns);
  Found.Loose |= Src.Returns.ne(Tgt.Returns);
  return Found;
}

/// Most of what the later version may trip over is just what the earlier one
/// may. Leaving that out spares the solver most of its work.
Term Comparer::hasNewHazard() const {
  DenseSet<std::pair<unsigned, unsigned>> Known;
  for (const auto &[Path, When] : Src.Hazards)
    for (const Term &Each : When.disjuncts())
      Known.insert({Path.id(), Each.id()});
  Term Found = No;
  for (const auto &[Path, When] : Tgt.Hazards) {
    Term IsNew = No;
    for (const Term &Each : When.disjuncts())
      if (Known.insert({Path.id(), Each.id()}).second)
        IsNew |= Each;
    Found |= Path && IsNew;
  }
  return Found;
}

Contrast Comparer::run() {
  Gap Found = ofEnd();
  Found |= ofEvents();
  Found |= ofQuestions();
  if (Src.History.hasOverflowed() || Tgt.History.hasOverflowed())
    return {!No, No, No, No, {{!No, "so many accesses that may overlap", true}},
            {}};
  Term Trips = hasNewHazard(), IsInexact = Src.IsInexact || Tgt.IsInexact;
  std::vector<Limit> Limits = Src.Limits;
  append_range(Limits, Tgt.Limits);
  for (const Limit &Each :
       findUnvouched(Shared, Original, Src.Touches, Tgt.Touches, Probe)) {
    Limits.push_back(Each);
    Found.Loose |= Each.When;
  }
  for (Limit &Each : Limits)
    Each.When = Src.Open.imitate(!Src.SurelyUndefined && Each.When);
  auto FailsBy = [&](const Term &Differs) {
    return Src.Open.imitate(!Src.Undefined && !Src.IsCut &&
                            (Trips || (!Tgt.IsCut && Differs)));
  };
  return {Src.Open.imitate(!Src.SurelyUndefined &&
                           (IsInexact || Trips || Found.Loose)),
          FailsBy(Found.Strict),
          FailsBy(Found.Plain),
          Src.Open.imitate(!IsInexact && Src.IsFaithful && Tgt.IsFaithful),
          std::move(Limits),
          std::move(Shown)};
}

} // namespace

Contrast contrast(SymbolicEnvironment &Shared, const Function &Original,
                  Encoding &Src, Encoding &Tgt) {
  return Comparer(Shared, Original, Src, Tgt).run();
}

} // namespace irwhy::refine::smt
