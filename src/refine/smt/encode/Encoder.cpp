// What every family needs: limits, undefined behaviour and constants.

#include "refine/smt/encode/Encoder.h"
#include "ir/Print.h"
#include "support/Text.h"

using namespace llvm;

namespace irwhy::refine::smt {

Encoding::Encoding(SymbolicEnvironment &Shared, Choices Made)
    : Open(std::move(Made)),
      History(Shared, Open,
              Shared.Pair.Src.module().getDataLayout().isLittleEndian()),
      Undefined(Shared.Z.truth(false)), SurelyUndefined(Undefined),
      IsInexact(Undefined), IsCut(Undefined), IsFaithful(!Undefined),
      Returns(Undefined) {}

Encoder::Encoder(SymbolicEnvironment &Shared, const Subject &Asked,
                 Encoding &Out)
    : Shared(Shared), Z(Shared.Z), Asked(Asked), Out(Out),
      Layout(Asked.F.getDataLayout()), Types(Layout),
      ValueAttrs(Layout, Asked.Follows), Watched(CodeSet()),
      Hints(*Asked.F.getParent(), Asked.Follows),
      Now{Z.truth(true), nullptr, Z.number(SymbolicEnvironment::CountWidth, 0)},
      Ahead(Asked.Path) {}

void Encoder::undefined(const Term &When) {
  Term Here = Now.Path && When;
  if (Here.isFalse())
    return;
  Out.Hazards.emplace_back(Now.Path, When);
  Out.Undefined |= Here;
  Out.SurelyUndefined |= Here && !Out.IsInexact;
}

void Encoder::approximate(const Term &When, const Twine &What) {
  Term Here = Now.Path && When;
  if (Here.isFalse())
    return;
  Out.Limits.push_back({Here, What.str(), When.isTrue()});
  Out.IsInexact |= Here;
}

void Encoder::cut(const Term &When, const Twine &What) {
  approximate(When, What);
  Out.IsCut |= Now.Path && When;
  Now.Path &= !When;
}

Symbols Encoder::unsupported(const Twine &What, Type *Ty) {
  cut(Z.truth(true), What);
  return Ty ? poison(Ty) : Symbols();
}

void Encoder::mayBreak(const Term &When, const Twine &What) {
  isTgt() ? approximate(When, What) : unfaithful(When);
}

void Encoder::unfaithful(const Term &When) {
  Out.IsFaithful &= !(Now.Path && When);
}

Symbol Encoder::settle(const Symbol &Value) {
  Choices &Open = Out.Open;
  undefined(Value.Poison || Open.varies(Value.Poison) ||
            Open.varies(Value.Bits));
  return {Open.settled(Value.Bits), Z.truth(false), Open.settled(Value.Object)};
}

bool Encoder::spend(uint64_t Operations) {
  Spent += Operations;
  Out.IsTooLarge = Spent > Asked.MaxOperations;
  if (Out.IsTooLarge)
    unsupported("more than " + countOf(Asked.MaxOperations, "operation"));
  else if (Out.History.hasOverflowed())
    unsupported("so many accesses that may overlap");
  return !stopped();
}

bool Encoder::supports(Type *Ty) {
  constexpr unsigned MaxLanes = 256, MaxWidth = 1024;
  const exec::Shape &Form = Types.of(Ty);
  if (Form.Supported && Form.Leaves.size() <= MaxLanes &&
      all_of(Form.Leaves, [&](const exec::Shape::Leaf &Each) {
        if (Each.Ty->isPointerTy())
          return Each.Ty->getPointerAddressSpace() == 0 &&
                 Layout.getIndexSizeInBits(0) == Shared.PointerWidth;
        return Each.Ty->isIEEELikeFPTy() ||
               (Each.Ty->isIntegerTy() && Each.Width <= MaxWidth);
      }))
    return true;
  unsupported("the type " + typeName(*Ty));
  return false;
}

Symbols Encoder::poison(Type *Ty) {
  Symbols Value;
  for (auto [Leaf, Width] : Types.of(Ty).Leaves)
    Value.push_back(
        {Z.number(Width, 0), Z.truth(true),
         Shared.object(Leaf->isPointerTy() ? object::Null : object::None)});
  return Value;
}

/// Adds the parts of \p Contents that are not zero, with their offsets.
static bool
listParts(const DataLayout &Layout, const Constant &Contents, uint64_t Offset,
          std::vector<std::pair<uint64_t, const Constant *>> &Parts) {
  constexpr size_t MaxParts = 300;
  Type *Ty = Contents.getType();
  if (Contents.isNullValue())
    return true;
  if (!Ty->isAggregateType()) {
    Parts.emplace_back(Offset, &Contents);
    return Parts.size() <= MaxParts;
  }
  auto *Struct = dyn_cast<StructType>(Ty);
  for (unsigned Index = 0;
       const Constant *Part = Contents.getAggregateElement(Index); ++Index)
    if (!listParts(
            Layout, *Part,
            Offset +
                (Struct
                     ? Layout.getStructLayout(Struct)->getElementOffset(Index)
                     : Index * Layout.getTypeAllocSize(Part->getType())),
            Parts))
      return false;
  return true;
}

Symbol Encoder::addressOf(const GlobalValue &Global) {
  const auto *Own = dyn_cast<GlobalObject>(&Global);
  if (!Own || isa<GlobalIFunc>(Own) || !Own->hasName() ||
      Own->hasExternalWeakLinkage() || !spend(1))
    return unsupported("the address of " + operandName(Global),
                       Global.getType())
        .front();
  Symbol Start = Shared.global(*Own);
  const auto *Variable = dyn_cast<GlobalVariable>(Own);
  if (!Variable || Shared.Pair.isGiven(*Variable) ||
      !Initialized.insert(Own).second)
    return Start;
  // Contents that are left unknown may be anything, which harms no proof.
  std::vector<std::pair<uint64_t, const Constant *>> Parts;
  if (!Variable->hasDefinitiveInitializer() ||
      !listParts(Layout, *Variable->getInitializer(), 0, Parts) ||
      any_of(make_second_range(Parts), [](const Constant *Each) {
        return !isa<ConstantInt, ConstantFP, ConstantDataVector>(Each) ||
               Each->getType()->isX86_FP80Ty();
      })) {
    Out.IsFaithful = Z.truth(false);
    return Start;
  }
  Memory::Moment Contents = Out.History.zeroed(Start.Object);
  for (auto [Offset, Part] : Parts)
    Contents =
        writeValue(*this, Contents, Start.offsetBy(int64_t(Offset)),
                   commonAlignment(Own->getPointerAlignment(Layout), Offset),
                   Part->getType(), evaluate(*Part));
  Out.History.initialize(Start.Object.constant()->getZExtValue(), Contents,
                         Variable->isConstant());
  return Start;
}

Symbols Encoder::evaluate(const Constant &C) {
  Type *Ty = C.getType();
  if (!supports(Ty))
    return {};
  if (isa<UndefValue>(C) || C.isNullValue()) {
    Symbols Value = poison(Ty);
    for (Symbol &Lane : Value) {
      Lane.Poison = Z.truth(isa<PoisonValue>(C));
      if (!isa<PoisonValue>(C) && isa<UndefValue>(C))
        Lane.Bits =
            Out.Open.undef("constant " + Twine(Undefs++), Lane.Bits.width());
    }
    return Value;
  }
  if (const auto *Global = dyn_cast<GlobalValue>(&C))
    return {addressOf(*Global)};
  if (const auto *Number = dyn_cast<ConstantInt>(&C))
    return Symbols(Types.of(Ty).Leaves.size(),
                   Symbol::of(Z.number(Number->getValue())));
  if (const auto *Number = dyn_cast<ConstantFP>(&C))
    return Symbols(Types.of(Ty).Leaves.size(),
                   Symbol::of(Z.number(Number->getValue().bitcastToAPInt())));
  if (isa<ConstantExpr>(C)) {
    SmallVector<Symbols> In;
    for (const Value *Operand : C.operand_values())
      In.push_back(evaluate(*cast<Constant>(Operand)));
    return stopped() ? poison(Ty)
                     : evaluateOperator(*this, cast<Operator>(C), In);
  }
  if (!isa<ConstantAggregate, ConstantDataSequential>(C))
    return unsupported("the constant " + operandName(C), Ty);
  Symbols Value;
  for (unsigned Index = 0; const Constant *Part = C.getAggregateElement(Index);
       ++Index)
    Value.append(evaluate(*Part));
  return Value;
}

Symbol derive(const Term &Bits, LaneOperands In) {
  Symbol Result = Symbol::of(Bits);
  for (const Symbol &Each : In)
    Result.Poison |= Each.Poison;
  return Result;
}

Symbols mapLanes(Operands In, function_ref<Symbol(LaneOperands)> Compute) {
  size_t Count = 0;
  for (const Symbols &Each : In)
    Count = std::max(Count, Each.size());
  Symbols Result;
  for (size_t Lane : seq(Count))
    Result.push_back(Compute(to_vector(map_range(In, [&](const Symbols &Each) {
      return Each[Each.size() == 1 ? 0 : Lane];
    }))));
  return Result;
}

std::optional<Symbols>
tryMapLanes(Operands In,
            function_ref<std::optional<Symbol>(LaneOperands)> Compute) {
  bool IsKnown = !In.empty() && all_of(In, [&](const Symbols &Each) {
    return Each.size() == 1 || (!Each.empty() && Each.size() == In[0].size());
  });
  Symbols Result = mapLanes(IsKnown ? In : Operands(), [&](LaneOperands Lane) {
    std::optional<Symbol> Computed = Compute(Lane);
    IsKnown &= Computed.has_value();
    return Computed.value_or(Symbol());
  });
  return IsKnown && !Result.empty() ? std::optional(Result) : std::nullopt;
}

void encode(SymbolicEnvironment &Shared, const Subject &Asked,
            Encoding &Result) {
  constexpr uint64_t ReadsPerOperation = 8;
  Result.History.MaxReads = ReadsPerOperation * Asked.MaxOperations;
  Encoder E(Shared, Asked, Result);
  if (Asked.Follows.predatesFreeze())
    E.approximate("the rules for poison before LLVM 10");
  SmallVector<Symbols> Arguments;
  for (auto [Own, Original] :
       zip_equal(Asked.F.args(), Asked.Original.args())) {
    Symbols &Value = Arguments.emplace_back();
    if (E.supports(Own.getType()))
      for (auto [Lane, Leaf] : enumerate(E.Types.of(Own.getType()).Leaves))
        Value.push_back(
            Shared.argument(Original, Lane, Leaf.Ty).sampled(Result.Open));
    for (const Symbol &Lane : Value)
      Result.Arguments.push_back(Lane.Bits);
  }
  if (!E.supports(Asked.F.getReturnType()) || E.stopped())
    return;
  Result.Result = enter(E, Asked.F, nullptr, Arguments);
  Result.Open.separateFromStored(Result.Result);
  Result.Returns = E.Now.Path;
  Result.AtEnd = E.Now.Moment;
  if (Result.Open.hasOverflowed()) {
    E.Now.Path = E.Z.truth(true);
    E.mayBreak("so many uses of undef");
  }
}

} // namespace irwhy::refine::smt
