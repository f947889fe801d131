#include "refine/smt/Refinement.h"
#include "refine/harness/FunctionHarness.h"
#include "refine/smt/NewAccesses.h"
#include "refine/smt/encode/Encoder.h"

using namespace llvm;

namespace irwhy::refine::smt {

SymScalar probeOf(SymbolicEnvironment &Shared) {
  return {Shared.Z.variable("probe", Shared.PointerWidth),
          Shared.Z.truth(false),
          Shared.Z.variable("probed object", object::Width)};
}

namespace {

/// When the versions differ. The three terms become MayFail, Fails and
/// FailsPlainly of RefinementConditions.
struct Mismatch {
  Term Loose, Strict, Plain;

  static Mismatch all(const Term &When) { return {When, When, When}; }
  void operator|=(const Mismatch &Other) {
    Loose |= Other.Loose;
    Strict |= Other.Strict;
    Plain |= Other.Plain;
  }
  Mismatch operator&&(const Term &When) const {
    return {When && Loose, When && Strict, When && Plain};
  }
  /// Says that a run of the interpreter would show the difference only \p When.
  void showOnly(const Term &When) {
    Strict &= When;
    Plain &= When;
  }
};

/// \p Before is the callee as the source declares it.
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

  RefinementConditions run();

private:
  Mismatch ofValue(const SymScalar &Own, const SymScalar &Other, Type *Ty);
  Mismatch ofValues(const Call &Own, const Call &Other);
  Mismatch ofMemory(Memory::StateRef Own, Memory::StateRef Other);
  Mismatch ofEvent(const Call &Own, const Call &Other);
  Mismatch ofPromotedCall(Call Own, Call Other);
  Mismatch ofEvents();
  Mismatch ofPureCalls();
  Mismatch ofEnd();
  Term isThere(Memory::StateRef Own);
  Term hasNewUB() const;

  SymbolicEnvironment &Shared;
  Context Z;
  const Function &Original;
  Encoding &Src, &Tgt;
  SymScalar Probe;
  Term No;
  std::vector<Term> Shown;
};

Mismatch Comparer::ofValue(const SymScalar &Own, const SymScalar &Other,
                           Type *Ty) {
  Shown.push_back(Other.Bits);
  Mismatch Found = Mismatch::all(Own.Bits.ne(Other.Bits));
  if (Ty->isFloatingPointTy())
    Found.showOnly(
        !(isOfClass(Own.Bits, Ty, fcNan) && isOfClass(Other.Bits, Ty, fcNan)));
  if (Ty->isPointerTy()) {
    Found.Loose |= !Own.Object.isZero() && Own.Object.ne(Other.Object);
    // The interpreter knows the function's own objects by their contents.
    Found.showOnly(Shared.isCallers(Own.Object));
  }
  Found |= Mismatch::all(Other.Poison);
  return Found && !Own.Poison;
}

Mismatch Comparer::ofValues(const Call &Own, const Call &Other) {
  auto IsAlike = [](const SymScalar &A, const SymScalar &B) {
    return A.Bits.width() == B.Bits.width();
  };
  if (Own.Callee != Other.Callee || !equal(Own.Values, Other.Values, IsAlike) ||
      Own.Result.size() != Other.Result.size())
    return Mismatch::all(!No);
  Mismatch Found{
      Z.truth(!std::ranges::includes(Own.UncheckedAttrs, Other.UncheckedAttrs)),
      No, No};
  for (auto [A, B, Ty] : zip_equal(Own.Values, Other.Values, Own.Types))
    Found |= ofValue(A, B, Ty);
  return Found;
}

/// At the probe, whether it can be seen or not.
Mismatch Comparer::ofMemory(Memory::StateRef Own, Memory::StateRef Other) {
  if (!Src.ChangesShared && !Tgt.ChangesShared)
    return Mismatch::all(No);
  Chunk A = Src.History.read(Own, {Probe, 1}),
        B = Tgt.History.read(Other, {Probe, 1});
  Shown.push_back(B.Value.Bits);
  Mismatch Found =
      Mismatch::all(B.Value.Poison || A.Value.Bits.ne(B.Value.Bits));
  // A byte that is copied through an integer loses its object.
  Found.Loose |= A.Value.Object.ne(B.Value.Object) &&
                 !A.Value.Object.isZero() &&
                 (A.IsFromHarness || A.HasPointer || !B.IsFromHarness) &&
                 !Src.Nondet.varies(A.Value.Bits);
  Found.showOnly(!A.HasPointer || Shared.isCallers(A.Value.Object));
  return Found && (!A.Value.Poison && isThere(Own));
}

/// Whether the probe is at a byte that the environment could reach.
Term Comparer::isThere(Memory::StateRef Own) {
  if (!Src.ChangesShared && !Tgt.ChangesShared)
    return No;
  return Probe.Object.less(Shared.object(object::FirstPrivate)) &&
         Shared.isInside(Probe, Probe.Bits.like(1)) &&
         Src.History.is(Life::Alive, Own, Probe.Object);
}

Mismatch Comparer::ofEvent(const Call &Own, const Call &Other) {
  Mismatch Found = ofValues(Own, Other);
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
  Mismatch InMemory = ofMemory(Own.Before, Other.Before);
  Term IsKnown = !Shared.isAmong(Probe.Object, Own.Uncaptured);
  Found.Loose |=
      InMemory.Loose &&
      (IsPassed || (IsKnown && (Z.truth(SeesAll) || Own.Does.Throws)));
  Found.Strict |=
      InMemory.Strict && Z.truth(ReadsArguments) &&
      ((Z.truth(SeesAll) && Shared.isCallers(Probe.Object)) || IsPassedByBoth);
  if (Term IsThere = isThere(Own.Before); !IsThere.isFalse())
    Found.Loose |=
        IsThere && !Tgt.History.is(Life::Alive, Other.Before, Probe.Object);
  return Found;
}

/// The source calls through a pointer, and the target calls directly. That is
/// the same call if the pointer has the callee's address.
Mismatch Comparer::ofPromotedCall(Call Own, Call Other) {
  const Function *Callee = Original.getParent()->getFunction(Other.Callee);
  if (!Callee || Callee->isIntrinsic() || Callee->hasExternalWeakLinkage())
    return Mismatch::all(!No);
  Own.UncheckedAttrs.merge(uncheckedAttrsOf(*Callee));
  Other.Callee = Own.Callee;
  Other.Values.push_back(
      {Shared.global(*Callee).Bits, No, Own.Values.back().Object});
  return ofEvent(Own, Other);
}

Mismatch Comparer::ofEvents() {
  Mismatch Found = Mismatch::all(No);
  std::vector<Term> IsDue(Tgt.Events.size(), No);
  for (const Call &Own : Src.Events) {
    Term IsMade = No;
    for (auto [Other, IsMatched] : zip_equal(Tgt.Events, IsDue)) {
      if (Own.Most < Other.Least || Other.Most < Own.Least)
        continue;
      Term AreAtOnce = Own.Ordinal.eq(Other.Ordinal);
      IsMade |= Other.Happens && AreAtOnce;
      IsMatched |= Own.Happens && AreAtOnce;
      bool IsPromoted = Own.Callee == SymbolicEnvironment::AnyCallee &&
                        Other.Callee != Own.Callee;
      Found |=
          (IsPromoted ? ofPromotedCall(Own, Other) : ofEvent(Own, Other)) &&
          (Own.Happens && Other.Happens && AreAtOnce);
    }
    Found |= Mismatch::all(Own.Happens && !IsMade);
  }
  for (auto [Other, IsMatched] : zip_equal(Tgt.Events, IsDue))
    Found |= Mismatch::all(Other.Happens && !IsMatched);
  return Found;
}

/// On arguments that it was never given, a callee may do anything.
Mismatch Comparer::ofPureCalls() {
  Mismatch Found = Mismatch::all(No);
  for (const Call &Other : Tgt.PureCalls) {
    if (maySpeculate(*Other.At,
                     Original.getParent()->getFunction(Other.Callee)))
      continue;
    Mismatch IsNew{Other.Happens, Other.Happens, No};
    for (const Call &Own : Src.PureCalls) {
      Mismatch Differs = ofValues(Own, Other);
      IsNew.Loose &= !Own.Happens || Differs.Loose;
      IsNew.Strict &= !Own.Happens || Differs.Strict;
    }
    Found |= IsNew;
  }
  return Found;
}

Mismatch Comparer::ofEnd() {
  Mismatch Found = ofMemory(Src.AtEnd, Tgt.AtEnd);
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

/// When the target has undefined behaviour, leaving out each condition that the
/// source has too, as the very same term. That is most of them, and spares the
/// solver most of its work.
Term Comparer::hasNewUB() const {
  DenseSet<std::pair<unsigned, unsigned>> Known;
  for (const auto &[Path, When] : Src.UBConditions)
    for (const Term &Each : When.disjuncts())
      Known.insert({Path.id(), Each.id()});
  Term Found = No;
  for (const auto &[Path, When] : Tgt.UBConditions) {
    Term IsNew = No;
    for (const Term &Each : When.disjuncts())
      if (Known.insert({Path.id(), Each.id()}).second)
        IsNew |= Each;
    Found |= Path && IsNew;
  }
  return Found;
}

RefinementConditions Comparer::run() {
  Mismatch Found = ofEnd();
  Found |= ofEvents();
  Found |= ofPureCalls();
  if (Src.History.hasOverflowed() || Tgt.History.hasOverflowed())
    return {!No, !No, No,
            No,  No,  {{!No, "this many accesses that may overlap", true}},
            {}};
  Term HasNewUB = hasNewUB(), IsInexact = Src.IsInexact || Tgt.IsInexact;
  std::vector<Approximation> Approximations = Src.Approximations;
  append_range(Approximations, Tgt.Approximations);
  for (const Approximation &Each :
       findNewAccesses(Shared, Original, Src.Accesses, Tgt.Accesses, Probe)) {
    Approximations.push_back(Each);
    Found.Loose |= Each.When;
  }
  for (Approximation &Each : Approximations)
    Each.When = Src.Nondet.mirrorTarget(!Src.SurelyUndefined && Each.When);
  auto FailsBy = [&](const Term &Differs) {
    return Src.Nondet.mirrorTarget(!Src.Undefined && !Src.IsCut &&
                                   (HasNewUB || (!Tgt.IsCut && Differs)));
  };
  return {Src.Nondet.mirrorTarget(!Src.SurelyUndefined),
          Src.Nondet.mirrorTarget(!Src.SurelyUndefined &&
                                  (IsInexact || HasNewUB || Found.Loose)),
          FailsBy(Found.Strict),
          FailsBy(Found.Plain),
          Src.Nondet.mirrorTarget(!IsInexact && Src.MatchesInterpreter &&
                                  Tgt.MatchesInterpreter),
          std::move(Approximations),
          std::move(Shown)};
}

} // namespace

RefinementConditions encodeRefinement(SymbolicEnvironment &Shared,
                                      const Function &Original, Encoding &Src,
                                      Encoding &Tgt) {
  return Comparer(Shared, Original, Src, Tgt).run();
}

} // namespace irwhy::refine::smt
