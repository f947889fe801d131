#include "exec/Globals.h"
#include "exec/HarnessCallbacks.h"
#include "exec/Linker.h"
#include "exec/Machine.h"
#include "exec/Missing.h"
#include "exec/libc/Library.h"
#include "exec/memory/Encoding.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/native/NativeCalls.h"
#include "exec/semantics/Semantics.h"
#include "ir/Print.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace irwhy::exec {

uint64_t SymbolPlan::sizeOf(const GlobalVariable &Global) {
  Type *Ty = Global.getValueType();
  uint64_t Size =
      Ty->isSized()
          ? Global.getDataLayout().getTypeAllocSize(Ty).getKnownMinValue()
          : 0;
  return Size ? Size : UnknownSize;
}

static bool hasKnownContents(const GlobalVariable &Global) {
  return Global.hasInitializer() && !Global.isExternallyInitialized() &&
         !Global.getName().starts_with("llvm.");
}

void Globals::place(const GlobalValue &Global, Memory::Request Req) {
  if (uint64_t Address = M.Native ? M.Native->addressOf(Global) : 0) {
    auto [Entry, IsNew] =
        Addresses.try_emplace(&Global, Scalar::integer(64, Address));
    // Lowered code keeps it from one run to the next.
    if (const auto *F = dyn_cast<Function>(&Global);
        Entry->second.low() != Address && (!F || F->hasAddressTaken()))
      M.unsupported("a library whose addresses differ from run to run");
    return;
  }
  if (M.Harness ? M.Harness->isUndefinedWeak(Global)
                : isUndefinedWeak(Global)) {
    Addresses[&Global] = Scalar::integer(M.pointerWidth(), 0);
    return;
  }
  if (M.Built.Alone)
    Req.Address = M.Built.Alone->addressOf(Global);
  if (M.Native) {
    Req.Address = M.Native->placeOf(Global);
    if (Req.What == Object::Kind::Code)
      Req.Size = native::ClosureBytes;
  }
  Addresses[&Global] = M.allocate(Req);
}

void Globals::allocate(const GlobalVariable &Global) {
  Memory::Request Req{Object::Kind::External, &Global};
  // As in LLVM, a global with no `align` has its type's preferred one.
  Req.Alignment = Global.getPointerAlignment(M.Layout);
  if (M.Harness && M.Built.Alone->isFromHarness(Global)) {
    Req.What =
        Global.isConstant() ? Object::Kind::Constant : Object::Kind::Variable;
    Req.Size = SymbolPlan::sizeOf(Global);
    Req.IsFromHarness = true;
  } else if (hasKnownContents(Global)) {
    Req.What =
        Global.isConstant() ? Object::Kind::Constant : Object::Kind::Variable;
    Req.Size = M.Layout.getTypeAllocSize(Global.getValueType());
    Req.Alignment =
        Global.getAlign().value_or(M.Layout.getPreferredAlign(&Global));
    if (isa<UndefValue>(Global.getInitializer()))
      Req.Initial = mark::Uninitialized;
  } else if (std::optional<Scalar> Defined = libc::defineVariable(M, Global)) {
    Addresses[&Global] = *Defined;
    return;
  }
  place(Global, Req);
}

void Globals::create() {
  auto IsOwn = [&](const GlobalValue &Each) {
    return &M.Linked.resolve(Each) == &Each;
  };
  for (const Module *IR : M.Linked.modules()) {
    for (const Function &F : make_filter_range(*IR, IsOwn)) {
      Align Alignment = std::max(F.getAlign().valueOrOne(), Align(16));
      place(F, {Object::Kind::Code, &F, 0, Alignment});
      for (const BasicBlock &Block : F)
        if (Block.hasAddressTaken())
          Addresses[&Block] = M.allocate({Object::Kind::Code, &Block});
    }
    for (const GlobalVariable &Global :
         make_filter_range(IR->globals(), IsOwn)) {
      M.Current = &Global;
      allocate(Global);
    }
  }
  for (const Module *IR : M.Linked.modules()) {
    for (const GlobalVariable &Global :
         make_filter_range(IR->globals(), IsOwn)) {
      M.Current = &Global;
      if (!M.stopped() && hasKnownContents(Global) &&
          !isa<UndefValue>(Global.getInitializer()) &&
          !M.Objects.entry(Addresses[&Global].Object).IsFromHarness)
        initialize(Addresses[&Global], 0, *Global.getInitializer());
    }
  }
}

bool Globals::isMissing(const GlobalVariable &Global) const {
  Provenance Id = Addresses.lookup(&Global).Object;
  return Id && M.Objects.entry(Id).What == Object::Kind::External;
}

void Globals::restore() {
  for (Provenance Id : std::exchange(Written, {})) {
    Object &Target = M.Objects.entry(Id);
    const auto &Global = *cast<GlobalVariable>(Target.Site);
    M.Current = &Global;
    Target.Bytes.clear();
    if (!isa<UndefValue>(Global.getInitializer()))
      initialize(Addresses[&Global], 0, *Global.getInitializer());
    Target.IsPristine = true;
    Target.updateKeys();
  }
}

Scalar Globals::copyForThread(const GlobalVariable &Global) {
  if (const auto *Made = OfThread.Copies.find(&Global);
      Made != OfThread.Copies.end())
    return Made->second;
  Scalar Copy = M.allocate(
      {Global.isConstant() ? Object::Kind::Constant : Object::Kind::Variable,
       &Global, M.Layout.getTypeAllocSize(Global.getValueType()),
       Global.getAlign().value_or(M.Layout.getPreferredAlign(&Global))});
  OfThread.Copies[&Global] = Copy;
  initialize(Copy, 0, *Global.getInitializer());
  return Copy;
}

void Globals::freeThreadLocals() {
  for (const auto &[Global, Copy] : OfThread.Copies)
    M.Objects.free(M.Objects.entry(Copy.Object), /*At=*/nullptr);
}

/// Memory cannot hold that.
static bool hasPoisonInPartOfByte(const Constant &C) {
  return C.getType()->getScalarSizeInBits() % 8 != 0 &&
         C.containsPoisonElement();
}

/// Walks the initializer rather than evaluate it, as it may be very large.
void Globals::initialize(const Scalar &Start, uint64_t Offset,
                         const Constant &C) {
  Type *Ty = C.getType();
  Contents &Bytes = M.Objects.entry(Start.Object).Bytes;
  if (C.isNullValue() || M.stopped())
    return;
  bool IsWrittenWhole = !isa<ConstantAggregate>(C);
  if (!Bytes.isDense() && IsWrittenWhole &&
      !M.Objects.charge(M.Layout.getTypeStoreSize(Ty)))
    return M.reachLimit(Code::MemoryLimit);
  if (isa<UndefValue>(C))
    return Bytes.fill(Offset, M.Layout.getTypeStoreSize(Ty),
                      {.Marks = mark::Uninitialized, .UndefBits = 0xFF});
  if (const auto *Data = dyn_cast<ConstantDataArray>(&C);
      Data && Bytes.isDense() &&
      M.Layout.isLittleEndian() == sys::IsLittleEndianHost &&
      Data->getRawDataValues().size() == M.Layout.getTypeAllocSize(Ty)) {
    copy(Data->getRawDataValues(), Bytes.bits() + Offset);
    return;
  }

  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    for (auto [Index, Member] :
         enumerate(M.Layout.getStructLayout(Struct)->getMemberOffsets()))
      initialize(Start, Offset + Member, *C.getAggregateElement(Index));
  } else if (Ty->isArrayTy()) {
    uint64_t Stride = M.Layout.getTypeAllocSize(Ty->getArrayElementType());
    for (uint64_t Index = 0; Index != Ty->getArrayNumElements(); ++Index)
      initialize(Start, Offset + (Index * Stride),
                 *C.getAggregateElement(Index));
  } else if (std::optional<Lanes> Value = evaluate(C, *M.Current);
             Value && !hasPoisonInPartOfByte(C)) {
    encode(M, {&M.Objects.entry(Start.Object), Offset}, Ty, *Value);
  } else {
    M.unsupported("the constant " + operandName(C));
  }
}

std::optional<Lanes> Globals::evaluate(const Constant &C, const Value &UsedBy) {
  if (const auto *Number = dyn_cast<ConstantInt>(&C);
      Number && C.getType()->isIntegerTy())
    return Lanes{{Number->getValue()}};
  for (const auto *Cache : {&Known, &OfThread.Known})
    if (auto Found = Cache->find(&C); Found != Cache->end())
      return Found->second;

  SaveAndRestore Blamed(M.Current, &UsedBy);
  SaveAndRestore Recording(M.Recording, true);
  std::optional<Lanes> Value = compute(C);
  if (Value && !M.stopped() &&
      none_of(*Value, [](const Scalar &Lane) { return Lane.Marks; }))
    (C.isThreadDependent() ? OfThread.Known : Known)[&C] = *Value;
  return Value;
}

std::optional<Lanes> Globals::computeParts(const Constant &C) {
  Lanes Value;
  for (unsigned Index = 0; const Constant *Part = C.getAggregateElement(Index);
       ++Index) {
    std::optional<Lanes> Computed = evaluate(*Part, *M.Current);
    if (!Computed)
      return std::nullopt;
    Value.append(*Computed);
  }
  return Value;
}

std::optional<Lanes> Globals::compute(const Constant &C) {
  const Shape &Form = M.Types.of(C.getType());
  if (!Form.Supported)
    return std::nullopt;
  if (isa<UndefValue>(C) || C.isNullValue()) {
    Lanes Value;
    for (const Shape::Leaf &Leaf : Form.Leaves) {
      Scalar &Lane = Value.emplace_back(Scalar::integer(Leaf.Width, 0));
      if (isa<PoisonValue>(C)) {
        M.makePoison(Lane, {Code::PoisonConstant});
      } else if (isa<UndefValue>(C)) {
        Lane.setUndefMask(APInt::getAllOnes(Leaf.Width), /*Exact=*/true);
        Lane.Origin = M.record({Code::UndefConstant});
      }
    }
    return Value;
  }

  if (const auto *Expression = dyn_cast<ConstantExpr>(&C)) {
    SmallVector<Lanes, 3> Operands;
    for (const Value *Operand : Expression->operand_values()) {
      std::optional<Lanes> Computed =
          evaluate(*cast<Constant>(Operand), *M.Current);
      if (!Computed)
        return std::nullopt;
      Operands.push_back(std::move(*Computed));
    }
    std::optional<Lanes> Value =
        evaluateOperator(M, *cast<Operator>(Expression), Operands);
    if (const auto *GEP = dyn_cast<GEPOperator>(Expression); GEP && Value)
      if (std::optional<ConstantRange> Offsets = GEP->getInRange())
        for (Scalar &Lane : *Value)
          M.Monitor.BasedOn.confine(Lane, *Offsets);
    return Value;
  }
  if (C.getType()->isAggregateType() || C.getType()->isVectorTy())
    return computeParts(C);
  if (const auto *Number = dyn_cast<ConstantFP>(&C))
    return Lanes{{Number->getValue().bitcastToAPInt()}};
  const auto *Global = dyn_cast<GlobalValue>(&C);
  if (Global && &M.Linked.resolve(*Global) != Global)
    return compute(M.Linked.resolve(*Global));
  if (isa<GlobalAlias, DSOLocalEquivalent, NoCFIValue>(C))
    return evaluate(*cast<Constant>(C.getOperand(0)), *M.Current);

  if (const auto *Variable = dyn_cast<GlobalVariable>(&C);
      Variable && Variable->isThreadLocal() && !OfThread.IsMain &&
      hasKnownContents(*Variable))
    return Lanes{copyForThread(*Variable)};

  const auto *Label = dyn_cast<BlockAddress>(&C);
  auto Found = Addresses.find(Label ? cast<Value>(Label->getBasicBlock()) : &C);
  // Which weak symbols another system's libraries define is not known.
  if (Found == Addresses.end() ||
      (Global && Global->hasExternalWeakLinkage() && !M.Harness &&
       !libc::hasModel(Global->getName()) &&
       !libc::mayUseGlibc(M.Program.module())))
    return std::nullopt;
  return Lanes{Found->second};
}

} // namespace irwhy::exec
