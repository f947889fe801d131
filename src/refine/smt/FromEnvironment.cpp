// Turns a concrete Environment into constraints on the symbolic one.

#include "exec/libc/Library.h"
#include "refine/smt/Problem.h"

using namespace llvm;

namespace irwhy::refine::smt {

DenseMap<Key, SymScalar> Problem::anchorsOf(const Environment &In) {
  DenseMap<Key, SymScalar> Anchors;
  for (auto [Index, Each, Live] :
       drop_begin(enumerate(In.Regions, Checker.Src.memory().all()))) {
    const GlobalVariable *Global =
        Checker.Root.getParent()->getNamedGlobal(Each.Symbol);
    Anchors[Each.Id] =
        Global ? Shared.global(*Global)
               : SymScalar{Shared.Z.number(Shared.PointerWidth, Live.Anchor),
                           Shared.Z.truth(false),
                           Shared.object(object::FirstOwnGlobal - Index)};
  }
  return Anchors;
}

void Problem::concretizePointers(const Environment &In) {
  const DenseMap<Key, SymScalar> &Anchors = ConcreteAnchors = anchorsOf(In);
  SymbolicEnvironment::Layout &Concrete = Shared.Concrete.emplace();
  auto PointerOf = [&](const InputValue &Chosen) {
    return Anchors.at(Chosen.Region).offsetBy(Chosen.Bits.getSExtValue());
  };
  for (ArrayRef<EnvValue> Lanes : In.Arguments)
    for (const EnvValue &Each : Lanes)
      if (Anchors.contains(Each.Value.Region))
        Concrete.Arguments[Each.Source] = PointerOf(Each.Value);
  unsigned Size = Shared.PointerWidth / 8;
  bool IsLittleEndian = Checker.Root.getDataLayout().isLittleEndian();
  for (const Region &Each : drop_begin(In.Regions)) {
    std::optional<APInt> Start = Anchors.at(Each.Id).Bits.constant();
    for (const auto &[Offset, Held] : Each.Cells) {
      if (!Start || !Anchors.contains(Held.Value.Region))
        continue;
      SymScalar Whole = PointerOf(Held.Value);
      for (unsigned At : seq(Size))
        Concrete.Bytes[(*Start + Offset + At).getZExtValue()] = {
            Whole.Bits.extract(8 * (IsLittleEndian ? At : Size - 1 - At), 8),
            Whole.Poison, Whole.Object};
    }
  }
}

Term Problem::isEnvironment(const Environment &In) {
  Context Z = Shared.Z;
  if (!In.ReadOnlyCalls.empty() || !In.Regions.front().Cells.empty() ||
      !In.PriorCalls.empty() || In.FailingAllocation || In.LacksWeakSymbols ||
      any_of(In.Calls, [](const CalleeStub &Each) {
        return !Each.Writes.empty() || Each.HandsBack || Each.CallsBack;
      }))
    return {};
  // Such a call has no stub, so the stubs are not numbered as the events are.
  if (!In.Calls.empty() && any_of(Src.Events, [](const Call &Each) {
        return exec::libc::standsAlone(Each.At->getCalledOperand()->getName());
      }))
    return {};
  Term Holds = Z.truth(true);
  DenseMap<Key, SymScalar> Anchors = anchorsOf(In);
  for (const Region &Each : drop_begin(In.Regions)) {
    const SymScalar &Anchor = Anchors.at(Each.Id);
    if (Extent Place = Shared.extentOf(Anchor.Object); Each.Symbol.empty())
      Holds &= Place.Base.eq(Anchor.Bits + Each.Begin) &&
               Place.Size.eq(Place.Size.like(Each.End - Each.Begin)) &&
               Place.IsWritable.eq(Z.truth(Each.IsWritable));
  }
  auto Constrain = [&](const SymInput &Value, const InputValue &Chosen) {
    Holds &= Value.Value.Poison.eq(
                 Z.truth(Chosen.What == InputValue::Kind::Poison)) &&
             Value.IsUndef.eq(Z.truth(Chosen.What == InputValue::Kind::Undef));
    Term Bits = Z.number(Chosen.Bits);
    if (Chosen.What == InputValue::Kind::Address ||
        (Chosen.isPointer() && !Anchors.contains(Chosen.Region)))
      Holds = Z.truth(false);
    else if (SymScalar Anchor = Anchors.lookup(Chosen.Region);
             Chosen.isPointer())
      Holds &= Value.Value.Bits.eq(Anchor.Bits + Bits) &&
               Value.Value.Object.eq(Anchor.Object);
    else if (Chosen.isNumber())
      Holds &= Value.Value.Bits.eq(Bits.resize(Value.Value.Bits.width()));
  };
  for (auto [Parameter, Lanes] : zip(Checker.Root.args(), In.Arguments))
    for (auto [Lane, Each] : enumerate(Lanes))
      Constrain(Shared.argument(Parameter, Lane, Each.Ty), Each.Value);
  for (const Region &Each : drop_begin(In.Regions))
    for (const auto &[Offset, Held] : Each.Cells)
      Constrain(Shared.bytes(Anchors[Each.Id].Bits + Offset,
                             divideCeil(Held.Value.width(), 8)),
                Held.Value);
  for (auto [Index, Stub] : enumerate(In.Calls)) {
    Term Ordinal = Z.number(SymbolicEnvironment::CountWidth, Index);
    CallBehaviour Does = Shared.behaviourOf(Ordinal);
    bool Returns =
        Stub.Does == CallEffect::Returns || Stub.Does == CallEffect::Writes;
    Holds &= Does.Returns.eq(Z.truth(Returns)) &&
             Does.Throws.eq(Z.truth(Stub.Does == CallEffect::Throws));
    for (auto [Lane, Each] : enumerate(Stub.Result))
      if (Returns)
        Constrain(Shared.result(SymbolicEnvironment::AnyCallee, Ordinal, Lane,
                                Each.Ty),
                  Each.Value);
  }
  return Holds;
}

} // namespace irwhy::refine::smt
