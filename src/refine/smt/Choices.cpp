#include "refine/smt/Choices.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace irwhy::refine::smt {

Term Choices::sample(unsigned Index, unsigned Number) {
  Source &From = Sources[Index];
  while (From.Samples.size() <= Number) {
    unsigned Count = From.Samples.size() + 1;
    Term Next = Z.variable(Prefix + "undef " + From.Name + " " + Twine(Count),
                           From.Width);
    Usages[Next.id()] = {{Index, Count}};
    From.Samples.push_back(Next);
    PerUse.push_back(Next);
  }
  return From.Samples[Number];
}

Term Choices::undef(const Twine &Name, unsigned Width) {
  auto [Known, IsNew] = SourceByName.try_emplace(
      (Name + " i" + Twine(Width)).str(), Sources.size());
  if (IsNew)
    Sources.push_back({Known->first().str(), Width});
  return sample(Known->second, 0);
}

Term Choices::choose(StringRef What, const Term &Subject, const Term &Likely) {
  std::string Name =
      (What + " " + Twine(Subject.id()) + " " + Twine(Likely.width())).str();
  SmallVector<Term, 1> &Own = BySubject[Name];
  if (!Tgt)
    return Own.emplace_back(MadeOnce.emplace_back(
        Z.variable(Prefix + Name + " " + Twine(Own.size()), Likely.width())));
  auto Theirs = Tgt->BySubject.find(Name);
  if (Theirs == Tgt->BySubject.end())
    return Own.emplace_back(withUndefAsZero(Likely));
  return Own.emplace_back(
      Theirs->second[std::min(Own.size(), Theirs->second.size() - 1)]);
}

/// Takes the larger count of each source.
static void merge(SmallVectorImpl<std::pair<unsigned, unsigned>> &Into,
                  ArrayRef<std::pair<unsigned, unsigned>> Other) {
  for (auto [Index, Count] : Other) {
    auto *Place = lower_bound(Into, std::pair(Index, 0U));
    if (Place == Into.end() || Place->first != Index)
      Into.insert(Place, {Index, Count});
    else
      Place->second = std::max(Place->second, Count);
  }
}

Choices::Usage Choices::usageOf(const Term &Any) {
  if (Sources.empty())
    return {};
  if (auto Known = Usages.find(Any.id()); Known != Usages.end())
    return Known->second;
  Usage All;
  for (const Term &Operand : Any.operands())
    merge(All, usageOf(Operand));
  return Usages[Any.id()] = All;
}

Choices::Usage Choices::usageOf(const SymValue &Value) {
  Usage All;
  for (const SymScalar &Lane : Value)
    for (const Term &Part : {Lane.Bits, Lane.Poison, Lane.Object})
      merge(All, usageOf(Part));
  return All;
}

static void substitute(SymValue &Value, ArrayRef<Term> From,
                       ArrayRef<Term> To) {
  for (SymScalar &Lane : Value)
    for (Term *Part : {&Lane.Bits, &Lane.Poison, &Lane.Object})
      *Part = Part->substitute(From, To);
}

void Choices::moveAlong(SymValue &Value, Usage &Taken) {
  // Each move copies a term, and may double the samples that are needed.
  constexpr unsigned MaxSamples = 64, MaxMoves = 300;
  Usage Own = usageOf(Value);
  SmallVector<Term> From, To;
  for (auto &[Index, Count] : Own) {
    auto *Other = lower_bound(Taken, std::pair(Index, 0U));
    if (Other == Taken.end() || Other->first != Index)
      continue;
    Overflowed |= Other->second + Count > MaxSamples || Moves == MaxMoves;
    if (Overflowed)
      return;
    for (unsigned Number : seq(Count)) {
      From.push_back(sample(Index, Number));
      To.push_back(sample(Index, Other->second + Number));
    }
    Count += Other->second;
  }
  Moves += !From.empty();
  substitute(Value, From, To);
  merge(Taken, Own);
}

void Choices::separate(MutableArrayRef<SymValue> Operands) {
  Usage Taken;
  for (SymValue &Each : Operands)
    moveAlong(Each, Taken);
}

void Choices::separateFromStored(SymValue &Value) { moveAlong(Value, Stored); }

void Choices::freeze(SymValue &Value) {
  SmallVector<Term> From, To;
  for (auto [Index, Count] : usageOf(Value)) {
    for (unsigned Number : seq(Count)) {
      From.push_back(sample(Index, Number));
      To.push_back(choose("sample", From.back(), From.back().like(0)));
    }
  }
  substitute(Value, From, To);
}

Term Choices::withSamples(const Term &Any, const Term &Byte) {
  SmallVector<Term> From, To;
  for (auto [Index, Count] : usageOf(Any)) {
    for (unsigned Number : seq(Count)) {
      From.push_back(sample(Index, Number));
      Term Pattern = Byte;
      while (Pattern.width() < From.back().width())
        Pattern = Pattern.concat(Pattern);
      To.push_back(Pattern.resize(From.back().width()));
    }
  }
  return Any.substitute(From, To);
}

Term Choices::plainlyVaries(const Term &Any) {
  return withSamples(Any, Z.number(8, UINT8_MAX)).ne(withUndefAsZero(Any));
}

/// The first test is exact. The second often spares the source the search for
/// samples that differ.
Term Choices::varies(const Term &Any) {
  if (!mayVary(Any))
    return Z.truth(false);
  return Any.ne(withUndefAsZero(Any)) || plainlyVaries(Any);
}

Term Choices::mirrorTarget(const Term &Formula) const {
  if (!Tgt)
    return Formula;
  SmallVector<Term> From, To;
  for (const Source &Own : Sources) {
    auto Known = Tgt->SourceByName.find(Own.Name);
    if (Known == Tgt->SourceByName.end())
      continue;
    ArrayRef Theirs = Tgt->Sources[Known->second].Samples;
    for (size_t Number = Theirs.size(); Number < Own.Samples.size(); ++Number) {
      From.push_back(Own.Samples[Number]);
      To.push_back(Theirs.back());
    }
  }
  return Formula.substitute(From, To);
}

} // namespace irwhy::refine::smt
