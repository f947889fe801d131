// Turns a model from the solver into an input for the interpreter.

#include "refine/smt/Problem.h"

using namespace llvm;

namespace irwhy::refine::smt {
namespace {

/// Gives the values that a model stands for, as the source asks for them.
class ModelReader {
public:
  ModelReader(SymbolicEnvironment &Shared, const Function &Root,
              const Model &Values, const Encoding &Run);

  void addAnchor(Key Region, const SymScalar &Start) {
    Anchors.push_back(
        {Region, Values.bitsOf(Start.Object), Values.bitsOf(Start.Bits)});
  }
  std::optional<InputValue> valueFor(Key Name, const ValueSpec &Spec);

private:
  struct Anchor {
    Key Region;
    APInt Object, Address;
  };

  InputValue pointer(Key Name, const SymScalar &Value);
  InputValue readInput(Key Name, const ValueSpec &Spec, const SymInput &Value);
  std::optional<InputValue> cell(Key Name, const ValueSpec &Spec,
                                 const Anchor &Within);
  std::optional<InputValue> ofCall(Key Name, const ValueSpec &Spec);

  SymbolicEnvironment &Shared;
  const Function &Root;
  const Model &Values;
  std::vector<Anchor> Anchors;
  /// The addresses and sizes of the reads that happen.
  std::vector<std::pair<APInt, APInt>> Reads;
  DenseMap<Key, SmallVector<const Call *>> Calls;
  DenseMap<std::pair<Key, int64_t>, unsigned> Served;
};

ModelReader::ModelReader(SymbolicEnvironment &Shared, const Function &Root,
                         const Model &Values, const Encoding &Run)
    : Shared(Shared), Root(Root), Values(Values) {
  for (const auto &[Name, Start] : Shared.givenGlobals())
    addAnchor(keyOf(Name), Start);
  for (const MemoryAccess &Each : Run.Accesses)
    if (!Each.Writes && Values.holds(Each.Happens))
      Reads.emplace_back(Values.bitsOf(Each.Start.Bits),
                         Values.bitsOf(Each.Size));
  for (const Call &Each : concat<const Call>(Run.Events, Run.PureCalls))
    if (Values.holds(Each.Happens))
      Calls[keyOf(Each.Callee)].push_back(&Each);
}

InputValue ModelReader::pointer(Key Name, const SymScalar &Value) {
  APInt Address = Values.bitsOf(Value.Bits),
        Object = Values.bitsOf(Value.Object);
  if (Address.isZero())
    return {Address};
  auto Known = std::ranges::find(Anchors, Object, &Anchor::Object);
  const Anchor &Within =
      Known != Anchors.end()
          ? *Known
          : Anchors.emplace_back(Anchor{Name, Object, Address});
  return {Address - Within.Address, InputValue::Kind::Pointer, Within.Region};
}

InputValue ModelReader::readInput(Key Name, const ValueSpec &Spec,
                                  const SymInput &Value) {
  APInt Zero = APInt::getZero(Spec.Width);
  if (Spec.MayBePoison && Values.holds(Value.Value.Poison))
    return {Zero, InputValue::Kind::Poison};
  if (Spec.MayBeUndef && Values.holds(Value.IsUndef))
    return {Zero, InputValue::Kind::Undef};
  return Spec.Ty->isPointerTy()
             ? pointer(Name, Value.Value)
             : InputValue{
                   Values.bitsOf(Value.Value.Bits).zextOrTrunc(Spec.Width)};
}

std::optional<InputValue> ModelReader::cell(Key Name, const ValueSpec &Spec,
                                            const Anchor &Within) {
  APInt Address = Within.Address + Spec.Where.Index;
  if (none_of(Reads, [&](const auto &Each) {
        return (Address - Each.first).ult(Each.second);
      }))
    return std::nullopt;
  Term Start = Shared.Z.number(Address);
  SymScalar Held = Shared.bytes(Start, divideCeil(Spec.Width, 8)).Value;
  bool IsPointer = Spec.Ty
                       ? Spec.Ty->isPointerTy()
                       : Spec.Width == Shared.PointerWidth &&
                             Values.holds(Shared.isInside(Held, Start.like(1)));
  return IsPointer ? pointer(Name, Held)
                   : InputValue{Values.bitsOf(Held.Bits).trunc(Spec.Width)};
}

std::optional<InputValue> ModelReader::ofCall(Key Name, const ValueSpec &Spec) {
  auto [Callee, Lane] = Spec.Where;
  bool IsCallEffect = Spec.For == ValueSpec::Role::CallEffect;
  unsigned Nth = Served[{Callee, IsCallEffect ? -1 : Lane}]++;
  if (Nth >= Calls[Callee].size())
    return std::nullopt;
  const Call &TheCall = *Calls[Callee][Nth];
  if (IsCallEffect)
    return InputValue{
        APInt(Spec.Width, to_underlying(Values.holds(TheCall.Does.Returns)
                                            ? CallEffect::Returns
                                        : Values.holds(TheCall.Does.Throws)
                                            ? CallEffect::Throws
                                            : CallEffect::NeverReturns))};
  if (size_t(Lane) >= TheCall.Result.size())
    return std::nullopt;
  return readInput(Name, Spec, TheCall.Result[Lane]);
}

std::optional<InputValue> ModelReader::valueFor(Key Name,
                                                const ValueSpec &Spec) {
  auto [Of, Index] = Spec.Where;
  if (Name == key::argument(Of, Index))
    return readInput(Name, Spec,
                     Shared.argument(*Root.getArg(Of), Index, Spec.Ty));
  auto Within = std::ranges::find(Anchors, Of, &Anchor::Region);
  if (Within == Anchors.end())
    return Calls.contains(Of) ? ofCall(Name, Spec) : std::nullopt;
  if (Spec.For != ValueSpec::Role::Skew)
    return cell(Name, Spec, Anchor(*Within));
  // The low bits of its address are kept.
  uint64_t Room = exec::Windows(Shared.PointerWidth).size(1) / 4;
  return InputValue{APInt(Spec.Width, Within->Address.urem(bit_floor(Room)))};
}

} // namespace

Input Problem::inputOf(const Model &Values, const Encoding &Run) {
  ModelReader Reader(Shared, Checker.Root, Values, Run);
  for (const auto &[Region, Start] : ConcreteAnchors)
    Reader.addAnchor(Region, Start);
  return Checker.buildInput(std::bind_front(&ModelReader::valueFor, &Reader));
}

} // namespace irwhy::refine::smt
