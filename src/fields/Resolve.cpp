#include "fields/Resolve.h"
#include "llvm/ADT/ScopeExit.h"

using namespace llvm;

namespace irwhy::fields {
namespace {

/// These keep the work for each access constant.
constexpr int MaxMergePoints = 32, MaxIndices = 8;

/// The members that one pointee type gives, and how far to trust that type.
struct Candidate {
  Coverage Found;
  bool IsValidHere = false, IsHint = false;
  unsigned Distance = UINT_MAX;
  /// If set, there is no result: every path leads back to a merge point that is
  /// being visited.
  bool IsLoop = false;

  bool isUsable() const { return Found.Quality >= Fit::NextElement; }
  bool hasVariableOffset() const {
    return IsValidHere && Found.Quality == Fit::NotConstant;
  }
  bool isRecord() const { return isUsable() && Found.Quality != Fit::Plain; }
  /// A struct says more than a pointer to a scalar, which may well point
  /// into one.
  auto rank() const {
    return std::tuple(isUsable() || hasVariableOffset(),
                      Found.MatchesStated && isUsable(), IsValidHere,
                      Found.Quality > Fit::Plain, hasVariableOffset(), !IsHint,
                      Found.Quality);
  }
};

class Resolver {
public:
  Resolver(TypeContext &Context, const AccessQuery &Query)
      : Context(Context), Query(Query) {}

  std::optional<Candidate> resolve(Address At, const Instruction *I);

private:
  void addPointeeTypes(const Address &At, const Instruction *I,
                       SmallVectorImpl<Candidate> &All);
  std::optional<Candidate> resolveMergePoint(const Address &At,
                                             const MergePoint &Paths);
  bool isBeingVisited(const Value &Pointer);

  TypeContext &Context;
  const AccessQuery &Query;
  SmallVector<const Value *> Visiting;
  int MergePoints = 0;
};

} // namespace

static const Touch *findTouch(const Coverage &In, const Touch &Like) {
  const auto *Same = find_if(
      In.Touches, [&](const Touch &Each) { return Each.isSameMember(Like); });
  return Same == In.Touches.end() ? nullptr : Same;
}

/// Whether \p Outer has every member of \p Inner, with no less certainty.
static bool includes(const Coverage &Outer, const Coverage &Inner) {
  return all_of(Inner.Touches, [&](const Touch &Each) {
    const Touch *Same = findTouch(Outer, Each);
    return Same && (Each.IsAmbiguous || !Same->IsAmbiguous);
  });
}

/// Merges \p Other into \p Either. A member that only one of them has becomes
/// ambiguous.
static void addAlternative(Coverage &Either, const Coverage &Other) {
  for (Touch &Each : Either.Touches) {
    const Touch *Same = findTouch(Other, Each);
    Each.IsAmbiguous |= !Same || Same->IsAmbiguous;
  }
  for (Touch Each : Other.Touches) {
    Each.IsAmbiguous = true;
    if (!findTouch(Either, Each))
      Either.Touches.push_back(Each);
  }
  for (const DIType *Each : Other.Pointees)
    if (!is_contained(Either.Pointees, Each))
      Either.Pointees.push_back(Each);
  Either.Quality = std::max(Either.Quality, Other.Quality);
  Either.MatchesStated &= Other.MatchesStated;
  Either.EndsInDeclared |= Other.EndsInDeclared;
}

static std::optional<Candidate> choose(ArrayRef<Candidate> All) {
  if (All.empty())
    return std::nullopt;
  auto Best = max_element(All, [](const Candidate &A, const Candidate &B) {
                return A.rank() < B.rank();
              })->rank();
  // A struct and the one that holds it do not disagree.
  auto Widest = [&](const Candidate &Start) {
    const Candidate *Wide = &Start;
    for (const Candidate &Each : All)
      if (Start.isRecord() && !Start.Found.Touches.empty() &&
          Each.IsValidHere && Each.isUsable() &&
          Each.Found.Touches.size() > Wide->Found.Touches.size() &&
          includes(Each.Found, Wide->Found))
        Wide = &Each;
    return Wide;
  };
  unsigned Nearest = UINT_MAX;
  for (const Candidate &Each : All)
    if (Each.rank() == Best)
      Nearest = std::min(Nearest, Each.Distance);
  std::optional<Candidate> Chosen;
  for (const Candidate &Each : All) {
    if (Each.rank() != Best || Each.Distance != Nearest)
      continue;
    if (Chosen) {
      addAlternative(Chosen->Found, Widest(Each)->Found);
    } else {
      Chosen = Each;
      Chosen->Found = Widest(Each)->Found;
    }
  }
  return Chosen;
}

void Resolver::addPointeeTypes(const Address &At, const Instruction *I,
                               SmallVectorImpl<Candidate> &All) {
  for (const PointeeType &Each : Context.Pointees.about(*At.Base)) {
    Offset Position = At.From + Offset{Each.At};
    Candidate Result{cover(*Each.Type, Position, Query), Each.IsAlways,
                     Each.IsHint};
    Fit &Quality = Result.Found.Quality;
    // That one part of an object is a scalar says nothing of the others.
    if (Each.At != 0 && Position.Bytes != 0 &&
        (Quality == Fit::Plain || Quality == Fit::Undefined))
      continue;
    if (Quality == Fit::NextElement &&
        !Context.Pointees.isUsedInArray(*Each.Type))
      Result.Found = {};
    if (I && (Result.isUsable() || Quality == Fit::NotConstant)) {
      Result.Distance = PointeeTypes::distance(Each, *I).value_or(UINT_MAX);
      Result.IsValidHere =
          Result.Distance != UINT_MAX || Context.Pointees.dominates(Each, *I);
    }
    if (Result.IsValidHere || !Result.isUsable() || Quality == Fit::Exact ||
        (Quality == Fit::Plain && !Each.IsHint))
      All.push_back(std::move(Result));
  }
}

/// Whether \p Pointer only leads round a loop, back to a merge point that is
/// being visited.
bool Resolver::isBeingVisited(const Value &Pointer) {
  const Value *Base = Context.Pointers.strip(Pointer).Base;
  for (int Step = 0; Step != MaxIndices; ++Step)
    if (std::optional<Address> Next = Context.Pointers.stripIndex(*Base))
      Base = Context.Pointers.strip(*Next->Base).Base;
  return is_contained(Visiting, Context.Pointers.mergePointOf(*Base).Identity);
}

std::optional<Candidate> Resolver::resolveMergePoint(const Address &At,
                                                     const MergePoint &Paths) {
  if (is_contained(Visiting, Paths.Identity) || ++MergePoints > MaxMergePoints)
    return std::nullopt;
  Visiting.push_back(Paths.Identity);
  scope_exit Close([&] { Visiting.pop_back(); });
  Offset From = At.From + Context.Pointers.stridesOf(*At.Base);
  std::optional<Candidate> Either, Failed;
  bool HasUnknown = false, AreStarts = true, AllAreLoops = true;
  for (const Origin &Each : Paths.Origins) {
    if (isBeingVisited(*Each.Is.Base))
      continue;
    std::optional<Candidate> One =
        resolve({Each.Is.Base, From + Each.Is.From}, Each.At);
    if (One && One->IsLoop)
      continue;
    AllAreLoops = false;
    if (!One || !One->isUsable()) {
      HasUnknown = true;
      Failed = Failed ? Failed : One;
      continue;
    }
    AreStarts &= Each.Is.From.Bytes == 0 &&
                 Context.Pointers.strip(*Each.Is.Base).From.Bytes == 0;
    if (!Either) {
      Either = std::move(One);
      continue;
    }
    addAlternative(Either->Found, One->Found);
    Either->IsValidHere &= One->IsValidHere;
  }
  if (AllAreLoops)
    return Candidate{.Found = {}, .IsLoop = true};
  if (!Either)
    return Failed;
  // What one instruction does with two pointers, it does to one member of each,
  // unless the optimizer has merged two and the pointers are to members.
  for (Touch &Each : Either->Found.Touches)
    Each.IsAmbiguous |= HasUnknown && (!Each.IsInnermost || !AreStarts);
  Either->IsHint = true;
  Either->Distance = UINT_MAX;
  return Either;
}

std::optional<Candidate> Resolver::resolve(Address At, const Instruction *I) {
  SmallVector<Candidate, 4> All;
  for (int Step = 0;; ++Step) {
    Address Stripped = Context.Pointers.strip(*At.Base);
    At = {Stripped.Base, At.From + Stripped.From};
    addPointeeTypes(At, I, All);
    std::optional<Address> Indexed = Context.Pointers.stripIndex(*At.Base);
    if (!Indexed || Step == MaxIndices ||
        !Context.Pointers.mergePointOf(*At.Base).Origins.empty())
      break;
    At = {Indexed->Base, At.From + Indexed->From};
  }
  const MergePoint &Paths = Context.Pointers.mergePointOf(*At.Base);
  std::optional<Candidate> Either =
      Paths.Origins.empty() ? std::nullopt : resolveMergePoint(At, Paths);
  if (Either && Either->IsLoop)
    return Either;
  if (Either && Paths.IsFlowInsensitive && !Either->hasVariableOffset() &&
      any_of(All, [](const Candidate &Each) {
        return Each.IsValidHere && Each.isUsable();
      })) {
    // A type that applies here is enough. Values that may never reach this use
    // would only add ambiguity.
    erase_if(Either->Found.Touches, std::mem_fn(&Touch::IsAmbiguous));
    if (Either->Found.Touches.empty())
      Either.reset();
  }
  if (Either)
    All.push_back(std::move(*Either));
  return choose(All);
}

/// Uses only the struct that the instruction names, in its TBAA tag or its GEP.
static Coverage coverStated(const AccessQuery &Query) {
  std::optional<Coverage> Either;
  for (const SourceType *Each : Query.Stated->Candidates) {
    Coverage One = cover(*Each, {Query.InStated}, Query);
    // Linking may have given it the name of another.
    for (Touch &Touched : One.Touches)
      Touched.IsAmbiguous |= Query.Stated->IsNameAmbiguous && Each->Debug &&
                             !Each->Debug->getName().empty();
    if (Either)
      addAlternative(*Either, One);
    else
      Either = std::move(One);
  }
  return Either.value_or(Coverage());
}

std::optional<Coverage> resolve(TypeContext &Context, const Value &Pointer,
                                const Instruction *I,
                                const AccessQuery &Query) {
  std::optional<Candidate> Best =
      Resolver(Context, Query).resolve({&Pointer}, I);
  if (Query.Stated && !(Best && Best->isRecord() && Best->Found.MatchesStated &&
                        !Best->Found.Touches.empty()))
    if (Coverage Own = coverStated(Query); Own.Quality >= Fit::NextElement) {
      // It takes over where debug info leaves off.
      if (Best && Best->Found.EndsInDeclared)
        for (const Touch &Each : reverse(Best->Found.Touches))
          if (!findTouch(Own, Each))
            Own.Touches.insert(Own.Touches.begin(), {Each.Record, Each.Member,
                                                     false, Each.IsAmbiguous});
      return Own;
    }
  if (!Best || Best->IsLoop)
    return std::nullopt;
  return std::move(Best->Found);
}

} // namespace irwhy::fields
