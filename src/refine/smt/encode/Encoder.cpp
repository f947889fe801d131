// What every family needs: approximations, undefined behaviour and constants.

#include "refine/smt/encode/Encoder.h"
#include "ir/Print.h"
#include "support/Text.h"

using namespace llvm;

namespace irwhy::refine::smt {

Encoding::Encoding(SymbolicEnvironment &Shared, Choices Initial)
    : Nondet(std::move(Initial)),
      History(Shared, Nondet,
              Shared.Pair.Src.module().getDataLayout().isLittleEndian()),
      Undefined(Shared.Z.truth(false)), SurelyUndefined(Undefined),
      IsInexact(Undefined), IsCut(Undefined), MatchesInterpreter(!Undefined),
      Returns(Undefined) {}

Encoder::Encoder(SymbolicEnvironment &Shared, const EncodingRequest &Request,
                 Encoding &Out)
    : Shared(Shared), Z(Shared.Z), Request(Request), Out(Out),
      Layout(Request.F.getDataLayout()), Types(Layout),
      ValueAttrs(Layout, Request.Semantics), Monitored(CodeSet()),
      Hints(*Request.F.getParent(), Request.Semantics),
      Libc(Request.F.getParent()->getTargetTriple()),
      Now{Z.truth(true), nullptr, Z.number(SymbolicEnvironment::CountWidth, 0)},
      Ahead(Request.Path) {}

void Encoder::undefined(const Term &When) {
  Term Here = Now.Path && When;
  if (Here.isFalse())
    return;
  Out.UBConditions.emplace_back(Now.Path, When);
  Out.Undefined |= Here;
  Out.SurelyUndefined |= Here && !Out.IsInexact;
}

void Encoder::approximate(const Term &When, const Twine &What) {
  Term Here = Now.Path && When;
  if (Here.isFalse())
    return;
  Out.Approximations.push_back({Here, What.str(), When.isTrue()});
  Out.IsInexact |= Here;
}

void Encoder::cut(const Term &When, const Twine &What) {
  approximate(When, What);
  Out.IsCut |= Now.Path && When;
  Now.Path &= !When;
}

SymValue Encoder::unsupported(const Twine &What, Type *Ty) {
  cut(Z.truth(true), What);
  return Ty ? poison(Ty) : SymValue();
}

void Encoder::mayBreak(const Term &When, const Twine &What) {
  isTgt() ? approximate(When, What) : mayDifferFromInterpreter(When);
}

void Encoder::mayDifferFromInterpreter(const Term &When) {
  Out.MatchesInterpreter &= !(Now.Path && When);
}

SymScalar Encoder::requireWellDefined(const SymScalar &Value) {
  Choices &Nondet = Out.Nondet;
  undefined(Value.Poison || Nondet.varies(Value.Poison) ||
            Nondet.varies(Value.Bits));
  return {Nondet.withUndefAsZero(Value.Bits), Z.truth(false),
          Nondet.withUndefAsZero(Value.Object)};
}

bool Encoder::spend(uint64_t Operations) {
  Spent += Operations;
  Out.IsTooLarge = Spent > Request.MaxOperations;
  if (Out.IsTooLarge)
    unsupported("more than " + countOf(Request.MaxOperations, "operation"));
  else if (Out.History.hasOverflowed())
    unsupported("this many accesses that may overlap");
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

SymValue Encoder::poison(Type *Ty) {
  SymValue Value;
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

SymScalar Encoder::addressOf(const GlobalValue &Global) {
  const auto *Own = dyn_cast<GlobalObject>(&Global);
  // Two modules may number their unnamed globals differently.
  if (!Own || isa<GlobalIFunc>(Own) ||
      (!Own->hasName() && &Shared.Pair.Src != &Shared.Pair.Tgt) ||
      Own->hasExternalWeakLinkage() || !spend(1))
    return unsupported("the address of " + operandName(Global),
                       Global.getType())
        .front();
  SymScalar Start = Shared.global(*Own);
  const auto *Variable = dyn_cast<GlobalVariable>(Own);
  if (!Variable || Shared.Pair.isFromHarness(*Variable) ||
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
    Out.MatchesInterpreter = Z.truth(false);
    return Start;
  }
  Memory::StateRef Contents = Out.History.zeroed(Start.Object);
  for (auto [Offset, Part] : Parts)
    Contents =
        writeValue(*this, Contents, Start.offsetBy(int64_t(Offset)),
                   commonAlignment(Own->getPointerAlignment(Layout), Offset),
                   Part->getType(), evaluate(*Part));
  Out.History.initialize(Start.Object.constant()->getZExtValue(), Contents,
                         Variable->isConstant());
  return Start;
}

SymValue Encoder::evaluate(const Constant &C) {
  Type *Ty = C.getType();
  if (!supports(Ty))
    return {};
  if (isa<UndefValue>(C) || C.isNullValue()) {
    SymValue Value = poison(Ty);
    for (SymScalar &Lane : Value) {
      Lane.Poison = Z.truth(isa<PoisonValue>(C));
      if (!isa<PoisonValue>(C) && isa<UndefValue>(C))
        Lane.Bits =
            Out.Nondet.undef("constant " + Twine(Undefs++), Lane.Bits.width());
    }
    return Value;
  }
  if (const auto *Global = dyn_cast<GlobalValue>(&C))
    return {addressOf(*Global)};
  if (const auto *Number = dyn_cast<ConstantInt>(&C))
    return SymValue(Types.of(Ty).Leaves.size(),
                    SymScalar::of(Z.number(Number->getValue())));
  if (const auto *Number = dyn_cast<ConstantFP>(&C))
    return SymValue(
        Types.of(Ty).Leaves.size(),
        SymScalar::of(Z.number(Number->getValue().bitcastToAPInt())));
  if (isa<ConstantExpr>(C)) {
    SmallVector<SymValue> In;
    for (const Value *Operand : C.operand_values())
      In.push_back(evaluate(*cast<Constant>(Operand)));
    return stopped() ? poison(Ty)
                     : evaluateOperator(*this, cast<Operator>(C), In);
  }
  if (!isa<ConstantAggregate, ConstantDataSequential>(C))
    return unsupported("the constant " + operandName(C), Ty);
  SymValue Value;
  for (unsigned Index = 0; const Constant *Part = C.getAggregateElement(Index);
       ++Index)
    Value.append(evaluate(*Part));
  return Value;
}

SymScalar derive(const Term &Bits, LaneOperands In) {
  SymScalar Result = SymScalar::of(Bits);
  for (const SymScalar &Each : In)
    Result.Poison |= Each.Poison;
  return Result;
}

SymValue mapLanes(Operands In, function_ref<SymScalar(LaneOperands)> Compute) {
  size_t Count = 0;
  for (const SymValue &Each : In)
    Count = std::max(Count, Each.size());
  SymValue Result;
  for (size_t Lane : seq(Count))
    Result.push_back(Compute(to_vector(map_range(In, [&](const SymValue &Each) {
      return Each[Each.size() == 1 ? 0 : Lane];
    }))));
  return Result;
}

std::optional<SymValue>
tryMapLanes(Operands In,
            function_ref<std::optional<SymScalar>(LaneOperands)> Compute) {
  bool IsKnown = !In.empty() && all_of(In, [&](const SymValue &Each) {
    return Each.size() == 1 || (!Each.empty() && Each.size() == In[0].size());
  });
  SymValue Result = mapLanes(IsKnown ? In : Operands(), [&](LaneOperands Lane) {
    std::optional<SymScalar> Computed = Compute(Lane);
    IsKnown &= Computed.has_value();
    return Computed.value_or(SymScalar());
  });
  return IsKnown && !Result.empty() ? std::optional(Result) : std::nullopt;
}

void encode(SymbolicEnvironment &Shared, const EncodingRequest &Request,
            Encoding &Result) {
  constexpr uint64_t ReadsPerOperation = 8;
  Result.History.MaxReads = ReadsPerOperation * Request.MaxOperations;
  Encoder E(Shared, Request, Result);
  if (Request.Semantics.predatesFreeze())
    E.approximate("the rules for poison before LLVM 10");
  SmallVector<SymValue> Arguments;
  for (auto [Own, Original] :
       zip_equal(Request.F.args(), Request.Original.args())) {
    SymValue &Value = Arguments.emplace_back();
    if (E.supports(Own.getType()))
      for (auto [Lane, Leaf] : enumerate(E.Types.of(Own.getType()).Leaves))
        Value.push_back(
            Shared.argument(Original, Lane, Leaf.Ty).sampled(Result.Nondet));
    for (const SymScalar &Lane : Value)
      Result.Arguments.push_back(Lane.Bits);
  }
  if (!E.supports(Request.F.getReturnType()) || E.stopped())
    return;
  Result.Result = enter(E, Request.F, nullptr, Arguments);
  Result.Nondet.separateFromStored(Result.Result);
  Result.Returns = E.Now.Path;
  Result.AtEnd = E.Now.Mem;
  if (Result.Nondet.hasOverflowed()) {
    E.Now.Path = E.Z.truth(true);
    E.mayBreak("this many uses of undef");
  }
}

} // namespace irwhy::refine::smt
