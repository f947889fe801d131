// From a model to an input for the interpreter.

#include "refine/smt/Problem.h"

using namespace llvm;

namespace irwhy::refine::smt {
namespace {

/// Gives the picks that a model stands for, as the earlier version asks for
/// them.
class Oracle {
public:
  Oracle(SymbolicEnvironment &Shared, const Function &Root, const Model &Values,
         const Encoding &Run);

  void addAnchor(Key Region, const Symbol &Start) {
    Anchors.push_back(
        {Region, Values.bitsOf(Start.Object), Values.bitsOf(Start.Bits)});
  }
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

  SymbolicEnvironment &Shared;
  const Function &Root;
  const Model &Values;
  std::vector<Anchor> Anchors;
  /// The addresses and sizes of the reads that happen.
  std::vector<std::pair<APInt, APInt>> Reads;
  DenseMap<Key, SmallVector<const Call *>> Calls;
  DenseMap<std::pair<Key, int64_t>, unsigned> Served;
};

Oracle::Oracle(SymbolicEnvironment &Shared, const Function &Root,
               const Model &Values, const Encoding &Run)
    : Shared(Shared), Root(Root), Values(Values) {
  for (const auto &[Name, Start] : Shared.givenGlobals())
    addAnchor(keyOf(Name), Start);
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
  bool IsCallEffect = Wanted.For == Need::Role::CallEffect;
  unsigned Nth = Served[{Callee, IsCallEffect ? -1 : Lane}]++;
  if (Nth >= Calls[Callee].size())
    return std::nullopt;
  const Call &Made = *Calls[Callee][Nth];
  if (IsCallEffect)
    return Pick{
        APInt(Wanted.Width, to_underlying(Values.holds(Made.Does.Returns)
                                              ? CallEffect::Returns
                                          : Values.holds(Made.Does.Throws)
                                              ? CallEffect::Throws
                                              : CallEffect::NeverReturns))};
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
  Oracle Adviser(Shared, Checker.Root, Values, Run);
  for (const auto &[Region, Start] : PinnedAnchors)
    Adviser.addAnchor(Region, Start);
  return Checker.takeAdvice(std::bind_front(&Oracle::advise, &Adviser));
}

} // namespace irwhy::refine::smt
