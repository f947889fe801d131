// From a model to an input for the interpreter, and from a world to a formula.

#include "refine/smt/Problem.h"

using namespace llvm;

namespace irwhy::refine::smt {
namespace {

/// Gives the picks that a model stands for, as the earlier version asks for
/// them.
class Oracle {
public:
  Oracle(Setting &Shared, const Function &Root, const Model &Values,
         const Encoding &Run);

  std::optional<Pick> advise(Key Name, const Need &Wanted);

private:
  struct Anchor {
    Key Region;
    APInt Object, Address;
  };

  Pick pointer(Key Name, const Symbol &Value);
  Pick pickOf(Key Name, const Need &Wanted, const Given &Value);
  std::optional<Pick> cell(Key Name, const Need &Wanted, const Anchor &Within);
  std::optional<Pick> ofCall(Key Name, const Need &Wanted);

  Setting &Shared;
  const Function &Root;
  const Model &Values;
  std::vector<Anchor> Anchors;
  /// The addresses and sizes of the reads that happen.
  std::vector<std::pair<APInt, APInt>> Reads;
  DenseMap<Key, SmallVector<const Call *>> Calls;
  DenseMap<std::pair<Key, int64_t>, unsigned> Served;
};

Oracle::Oracle(Setting &Shared, const Function &Root, const Model &Values,
               const Encoding &Run)
    : Shared(Shared), Root(Root), Values(Values) {
  for (const auto &[Name, Start] : Shared.givenGlobals())
    Anchors.push_back(
        {keyOf(Name), Values.bitsOf(Start.Object), Values.bitsOf(Start.Bits)});
  for (const Touch &Each : Run.Touches)
    if (!Each.Writes && Values.holds(Each.Happens))
      Reads.emplace_back(Values.bitsOf(Each.Start.Bits),
                         Values.bitsOf(Each.Size));
  for (const Call &Each : concat<const Call>(Run.Events, Run.Questions))
    if (Values.holds(Each.Happens))
      Calls[keyOf(Each.Callee)].push_back(&Each);
}

Pick Oracle::pointer(Key Name, const Symbol &Value) {
  APInt Address = Values.bitsOf(Value.Bits),
        Object = Values.bitsOf(Value.Object);
  if (Address.isZero())
    return {Address};
  auto Known = std::ranges::find(Anchors, Object, &Anchor::Object);
  const Anchor &Within =
      Known != Anchors.end()
          ? *Known
          : Anchors.emplace_back(Anchor{Name, Object, Address});
  return {Address - Within.Address, Pick::Kind::Pointer, Within.Region};
}

Pick Oracle::pickOf(Key Name, const Need &Wanted, const Given &Value) {
  APInt Zero = APInt::getZero(Wanted.Width);
  if (Wanted.MayBePoison && Values.holds(Value.Value.Poison))
    return {Zero, Pick::Kind::Poison};
  if (Wanted.MayBeUndef && Values.holds(Value.IsUndef))
    return {Zero, Pick::Kind::Undef};
  return Wanted.Ty->isPointerTy()
             ? pointer(Name, Value.Value)
             : Pick{Values.bitsOf(Value.Value.Bits).zextOrTrunc(Wanted.Width)};
}

std::optional<Pick> Oracle::cell(Key Name, const Need &Wanted,
                                 const Anchor &Within) {
  APInt Address = Within.Address + Wanted.Where.Index;
  if (none_of(Reads, [&](const auto &Each) {
        return (Address - Each.first).ult(Each.second);
      }))
    return std::nullopt;
  Term Start = Shared.Z.number(Address);
  Symbol Held = Shared.bytes(Start, divideCeil(Wanted.Width, 8)).Value;
  bool IsPointer = Wanted.Ty
                       ? Wanted.Ty->isPointerTy()
                       : Wanted.Width == Shared.PointerWidth &&
                             Values.holds(Shared.isInside(Held, Start.like(1)));
  return IsPointer ? pointer(Name, Held)
                   : Pick{Values.bitsOf(Held.Bits).trunc(Wanted.Width)};
}

std::optional<Pick> Oracle::ofCall(Key Name, const Need &Wanted) {
  auto [Callee, Lane] = Wanted.Where;
  bool IsFate = Wanted.For == Need::Role::Fate;
  unsigned Nth = Served[{Callee, IsFate ? -1 : Lane}]++;
  if (Nth >= Calls[Callee].size())
    return std::nullopt;
  const Call &Made = *Calls[Callee][Nth];
  if (IsFate)
    return Pick{APInt(
        Wanted.Width,
        to_underlying(Values.holds(Made.Does.Returns)  ? Fate::Returns
                      : Values.holds(Made.Does.Throws) ? Fate::Throws
                                                       : Fate::NeverReturns))};
  if (size_t(Lane) >= Made.Result.size())
    return std::nullopt;
  return pickOf(Name, Wanted, Made.Result[Lane]);
}

std::optional<Pick> Oracle::advise(Key Name, const Need &Wanted) {
  auto [Of, Index] = Wanted.Where;
  if (Name == key::argument(Of, Index))
    return pickOf(Name, Wanted,
                  Shared.argument(*Root.getArg(Of), Index, Wanted.Ty));
  auto Within = std::ranges::find(Anchors, Of, &Anchor::Region);
  if (Within == Anchors.end())
    return Calls.contains(Of) ? ofCall(Name, Wanted) : std::nullopt;
  if (Wanted.For != Need::Role::Skew)
    return cell(Name, Wanted, Anchor(*Within));
  // The low bits of its address are kept.
  uint64_t Room = exec::Windows(Shared.PointerWidth).size(1) / 4;
  return Pick{APInt(Wanted.Width, Within->Address.urem(bit_floor(Room)))};
}

} // namespace

Input Problem::inputOf(const Model &Values, const Encoding &Run) {
  Oracle Adviser(Shared, Hearing.Root, Values, Run);
  return Hearing.takeAdvice(std::bind_front(&Oracle::advise, &Adviser));
}

Term Problem::isWorld(const World &In) {
  Context Z = Shared.Z;
  auto Number = [&](uint64_t Bits) {
    return Z.number(Shared.PointerWidth, Bits);
  };
  if (!In.Answers.empty() ||
      any_of(In.Calls,
             [](const Script &Each) {
               return !Each.Writes.empty() || Each.HandsBack;
             }) ||
      !In.Regions.front().Cells.empty())
    return {};
  Term Holds = Z.truth(true);
  DenseMap<Key, Symbol> Anchors;
  for (auto [Index, Each, Live] :
       drop_begin(enumerate(In.Regions, Hearing.Earlier.memory().all()))) {
    Symbol &Anchor =
        Anchors[Each.Id] = {Number(Live.Anchor), Z.truth(false),
                            Shared.object(object::FirstOwnGlobal - Index)};
    for (const auto &[Name, Start] : Shared.givenGlobals())
      if (Name == Each.Symbol)
        Anchor.Object = Start.Object;
    if (Extent Place = Shared.extentOf(Anchor.Object); Each.Symbol.empty())
      Holds &= Place.Base.eq(Anchor.Bits + Each.Begin) &&
               Place.Size.eq(Number(Each.End - Each.Begin)) &&
               Place.IsWritable.eq(Z.truth(Each.IsWritable));
  }
  auto Pin = [&](const Given &Value, const Pick &Picked) {
    Holds &=
        Value.Value.Poison.eq(Z.truth(Picked.What == Pick::Kind::Poison)) &&
        Value.IsUndef.eq(Z.truth(Picked.What == Pick::Kind::Undef));
    Term Bits = Z.number(Picked.Bits);
    if (Picked.isPointer() && !Anchors.contains(Picked.Region))
      Holds = Z.truth(false);
    else if (Symbol Anchor = Anchors.lookup(Picked.Region); Picked.isPointer())
      Holds &= Value.Value.Bits.eq(Anchor.Bits + Bits) &&
               Value.Value.Object.eq(Anchor.Object);
    else if (Picked.isNumber())
      Holds &= Value.Value.Bits.eq(Bits.resize(Value.Value.Bits.width()));
  };
  for (auto [Parameter, Lanes] : zip(Hearing.Root.args(), In.Arguments))
    for (auto [Lane, Each] : enumerate(Lanes))
      Pin(Shared.argument(Parameter, Lane, Each.Ty), Each.Value);
  for (const Region &Each : drop_begin(In.Regions))
    for (const auto &[Offset, Held] : Each.Cells)
      Pin(Shared.bytes(Anchors[Each.Id].Bits + Offset,
                       divideCeil(Held.Value.width(), 8)),
          Held.Value);
  for (auto [Index, Told] : enumerate(In.Calls)) {
    Term Ordinal = Z.number(Setting::CountWidth, Index);
    Conduct Does = Shared.conductOf(Ordinal);
    bool Returns = Told.Does == Fate::Returns || Told.Does == Fate::Writes;
    Holds &= Does.Returns.eq(Z.truth(Returns)) &&
             Does.Throws.eq(Z.truth(Told.Does == Fate::Throws));
    for (auto [Lane, Each] : enumerate(Told.Result))
      if (Returns)
        Pin(Shared.result(Told.Callee, Ordinal, Lane, Each.Ty), Each.Value);
  }
  return Holds;
}

} // namespace irwhy::refine::smt
