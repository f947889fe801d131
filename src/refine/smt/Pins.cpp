// From a world of the interpreter's to the solver's terms.

#include "refine/smt/Problem.h"

using namespace llvm;

namespace irwhy::refine::smt {

DenseMap<Key, Symbol> Problem::anchorsOf(const Environment &In) {
  DenseMap<Key, Symbol> Anchors;
  for (auto [Index, Each, Live] :
       drop_begin(enumerate(In.Regions, Checker.Src.memory().all()))) {
    const GlobalVariable *Global =
        Checker.Root.getParent()->getNamedGlobal(Each.Symbol);
    Anchors[Each.Id] =
        Global ? Shared.global(*Global)
               : Symbol{Shared.Z.number(Shared.PointerWidth, Live.Anchor),
                        Shared.Z.truth(false),
                        Shared.object(object::FirstOwnGlobal - Index)};
  }
  return Anchors;
}

void Problem::pinPointers(const Environment &In) {
  const DenseMap<Key, Symbol> &Anchors = PinnedAnchors = anchorsOf(In);
  SymbolicEnvironment::Layout &Pinned = Shared.Pinned.emplace();
  auto PointerOf = [&](const Pick &Picked) {
    return Anchors.at(Picked.Region).offsetBy(Picked.Bits.getSExtValue());
  };
  for (ArrayRef<Datum> Lanes : In.Arguments)
    for (const Datum &Each : Lanes)
      if (Anchors.contains(Each.Value.Region))
        Pinned.Arguments[Each.Source] = PointerOf(Each.Value);
  unsigned Size = Shared.PointerWidth / 8;
  bool IsLittleEndian = Checker.Root.getDataLayout().isLittleEndian();
  for (const Region &Each : drop_begin(In.Regions)) {
    std::optional<APInt> Start = Anchors.at(Each.Id).Bits.constant();
    for (const auto &[Offset, Held] : Each.Cells) {
      if (!Start || !Anchors.contains(Held.Value.Region))
        continue;
      Symbol Whole = PointerOf(Held.Value);
      for (unsigned At : seq(Size))
        Pinned.Bytes[(*Start + Offset + At).getZExtValue()] = {
            Whole.Bits.extract(8 * (IsLittleEndian ? At : Size - 1 - At), 8),
            Whole.Poison, Whole.Object};
    }
  }
}

Term Problem::isEnvironment(const Environment &In) {
  Context Z = Shared.Z;
  if (!In.Answers.empty() || !In.Regions.front().Cells.empty() ||
      !In.PriorCalls.empty() || In.FailingAllocation || In.LacksWeakSymbols ||
      any_of(In.Calls, [](const Script &Each) {
        return !Each.Writes.empty() || Each.HandsBack || Each.CallsBack;
      }))
    return {};
  Term Holds = Z.truth(true);
  DenseMap<Key, Symbol> Anchors = anchorsOf(In);
  for (const Region &Each : drop_begin(In.Regions)) {
    const Symbol &Anchor = Anchors.at(Each.Id);
    if (Extent Place = Shared.extentOf(Anchor.Object); Each.Symbol.empty())
      Holds &= Place.Base.eq(Anchor.Bits + Each.Begin) &&
               Place.Size.eq(Place.Size.like(Each.End - Each.Begin)) &&
               Place.IsWritable.eq(Z.truth(Each.IsWritable));
  }
  auto Pin = [&](const Given &Value, const Pick &Picked) {
    Holds &=
        Value.Value.Poison.eq(Z.truth(Picked.What == Pick::Kind::Poison)) &&
        Value.IsUndef.eq(Z.truth(Picked.What == Pick::Kind::Undef));
    Term Bits = Z.number(Picked.Bits);
    if (Picked.What == Pick::Kind::Address ||
        (Picked.isPointer() && !Anchors.contains(Picked.Region)))
      Holds = Z.truth(false);
    else if (Symbol Anchor = Anchors.lookup(Picked.Region); Picked.isPointer())
      Holds &= Value.Value.Bits.eq(Anchor.Bits + Bits) &&
               Value.Value.Object.eq(Anchor.Object);
    else if (Picked.isNumber())
      Holds &= Value.Value.Bits.eq(Bits.resize(Value.Value.Bits.width()));
  };
  for (auto [Parameter, Lanes] : zip(Checker.Root.args(), In.Arguments))
    for (auto [Lane, Each] : enumerate(Lanes))
      Pin(Shared.argument(Parameter, Lane, Each.Ty), Each.Value);
  for (const Region &Each : drop_begin(In.Regions))
    for (const auto &[Offset, Held] : Each.Cells)
      Pin(Shared.bytes(Anchors[Each.Id].Bits + Offset,
                       divideCeil(Held.Value.width(), 8)),
          Held.Value);
  for (auto [Index, Told] : enumerate(In.Calls)) {
    Term Ordinal = Z.number(SymbolicEnvironment::CountWidth, Index);
    CallBehaviour Does = Shared.behaviourOf(Ordinal);
    bool Returns =
        Told.Does == CallEffect::Returns || Told.Does == CallEffect::Writes;
    Holds &= Does.Returns.eq(Z.truth(Returns)) &&
             Does.Throws.eq(Z.truth(Told.Does == CallEffect::Throws));
    for (auto [Lane, Each] : enumerate(Told.Result))
      if (Returns)
        Pin(Shared.result(Told.Callee, Ordinal, Lane, Each.Ty), Each.Value);
  }
  return Holds;
}

} // namespace irwhy::refine::smt
