// alloca, load, store and the atomics. An ordering matters only to the race
// detector, since every load sees the latest store.

#include "exec/LoopAllocas.h"
#include "exec/Machine.h"
#include "exec/memory/Access.h"
#include "exec/semantics/Semantics.h"
#include "exec/threads/RaceDetector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace irwhy::exec {

bool startsDead(const AllocaInst &Alloca) {
  return any_of(Alloca.users(), [](const User *Each) {
    const auto *Marker = dyn_cast<IntrinsicInst>(Each);
    return Marker && Marker->getIntrinsicID() == Intrinsic::lifetime_start;
  });
}

static Scalar allocateOnStack(Machine &M, const AllocaInst &Alloca,
                              const Scalar &Count) {
  M.settle(Count, "the size of the alloca");
  TypeSize Each = M.Layout.getTypeAllocSize(Alloca.getAllocatedType());
  if (Each.isScalable())
    M.unsupported("scalable vectors");
  uint64_t Size =
      SaturatingMultiply(Each.getKnownMinValue(), Count.Bits.getLimitedValue());
  Scalar Pointer = M.allocate({Object::Kind::Stack, &Alloca, Size,
                               Alloca.getAlign(), mark::Uninitialized});
  if (!M.stopped() && startsDead(Alloca))
    M.Objects.entry(Pointer.Object).setLife(Object::Life::OutsideLifetime);
  if (!M.stopped() && M.StackGrowth.counts(Alloca))
    M.StackGrowth.add(M.Objects.entry(Pointer.Object));
  return Pointer;
}

static Scalar combineFloats(Machine &M, const AtomicRMWInst &Atomic,
                            LaneOperands In) {
  FloatOperation X(M, Atomic, Atomic.getType()->getScalarType(), In);
  switch (Atomic.getOperation()) {
  case AtomicRMWInst::FAdd:
    return X.yield(X[0] + X[1]);
  case AtomicRMWInst::FSub:
    return X.yield(X[0] - X[1]);
  case AtomicRMWInst::FMax:
    return X.yield(maxnum(X[0], X[1]));
  case AtomicRMWInst::FMin:
    return X.yield(minnum(X[0], X[1]));
  case AtomicRMWInst::FMaximum:
    return X.yield(maximum(X[0], X[1]));
  default:
    return X.yield(minimum(X[0], X[1]));
  }
}

static APInt combineIntegers(AtomicRMWInst::BinOp Operation, const APInt &Old,
                             const APInt &Given) {
  APInt Zero = APInt::getZero(Old.getBitWidth());
  switch (Operation) {
  case AtomicRMWInst::Nand:
    return ~(Old & Given);
  case AtomicRMWInst::Max:
    return APIntOps::smax(Old, Given);
  case AtomicRMWInst::Min:
    return APIntOps::smin(Old, Given);
  case AtomicRMWInst::UMax:
    return APIntOps::umax(Old, Given);
  case AtomicRMWInst::UMin:
    return APIntOps::umin(Old, Given);
  case AtomicRMWInst::UIncWrap:
    return Old.uge(Given) ? Zero : Old + 1;
  case AtomicRMWInst::UDecWrap:
    return Old.isZero() || Old.ugt(Given) ? Given : Old - 1;
  case AtomicRMWInst::USubCond:
    return Old.uge(Given) ? Old - Given : Old;
  default:
    return Old.usub_sat(Given);
  }
}

static Scalar combine(Machine &M, const AtomicRMWInst &Atomic,
                      LaneOperands In) {
  static constexpr std::pair<AtomicRMWInst::BinOp, unsigned> Plain[] = {
      {AtomicRMWInst::Add, Instruction::Add},
      {AtomicRMWInst::Sub, Instruction::Sub},
      {AtomicRMWInst::And, Instruction::And},
      {AtomicRMWInst::Or, Instruction::Or},
      {AtomicRMWInst::Xor, Instruction::Xor}};
  if (Atomic.getOperation() == AtomicRMWInst::Xchg)
    return In[1];
  if (Atomic.isFloatingPointOperation())
    return combineFloats(M, Atomic, In);
  for (auto [Operation, Opcode] : Plain)
    if (Operation == Atomic.getOperation())
      return integerBinary(M, Opcode, In[0], In[1]);
  return M.derive(combineIntegers(Atomic.getOperation(), M.concrete(In[0]),
                                  M.concrete(In[1])),
                  {&In[0], &In[1]});
}

/// One that is only for signal handlers does not synchronize with a thread.
static AtomicOrdering betweenThreads(const Instruction &I,
                                     AtomicOrdering Stated) {
  return getAtomicSyncScopeID(&I) == SyncScope::SingleThread
             ? AtomicOrdering::Unordered
             : Stated;
}

static ByteRange bytesAt(Machine &M, const Scalar &Pointer, Type *Ty) {
  return {Pointer.low(), M.Layout.getTypeStoreSize(Ty)};
}

static Lanes compareAndExchange(Machine &M, const AtomicCmpXchgInst &Exchange,
                                Operands In) {
  const Scalar &Pointer = In[0][0], &Expected = In[1][0];
  Type *Ty = Exchange.getNewValOperand()->getType();
  AtomicOrdering OnSuccess =
      betweenThreads(Exchange, Exchange.getSuccessOrdering());
  M.Races.loadAtomic(bytesAt(M, Pointer, Ty),
                     betweenThreads(Exchange, Exchange.getFailureOrdering()));
  Scalar Old = load(M, Pointer, Ty, Exchange.getAlign()).front();
  Scalar Equal = M.derive(APInt(1, M.concrete(Old) == M.concrete(Expected)),
                          {&Old, &Expected});
  // A struct's padding is compared too, which at worst costs its loop a round.
  if (auto HasValue =
          [](const Scalar &Each) { return !Each.undefMask().isAllOnes(); };
      !M.Harness && Equal.has(mark::Undef) && HasValue(Old) &&
      HasValue(Expected)) {
    Equal = {Equal.Bits};
    M.makeNondet(Equal, "the padding that a cmpxchg compares");
  }
  if (M.Harness && Exchange.isWeak() && Equal.Bits.isOne())
    M.makeNondet(Equal, "whether a weak cmpxchg fails");
  M.dependOn(Equal, "the comparison in the cmpxchg");
  if (Equal.Bits.isOne()) {
    M.Races.loadAtomic(bytesAt(M, Pointer, Ty), OnSuccess);
    store(M, Pointer, Ty, In[2], Exchange.getAlign());
    M.Races.storeAtomic(bytesAt(M, Pointer, Ty), OnSuccess, /*IsUpdate=*/true);
  }
  return {Old, Equal};
}

Lanes accessMemory(Machine &M, const Instruction &I, Operands In) {
  SaveAndRestore Atomically(M.Races.IsAtomic, I.isAtomic());
  if (const auto *Load = dyn_cast<LoadInst>(&I)) {
    if (I.isAtomic())
      M.Races.loadAtomic(bytesAt(M, In[0][0], I.getType()),
                         betweenThreads(I, Load->getOrdering()));
    Lanes Value = load(M, In[0][0], I.getType(), Load->getAlign());
    enforce(M, M.ValueAttrs.ofMetadata(I), Value, I.getType(),
            "the loaded value");
    return Value;
  }
  if (const auto *Store = dyn_cast<StoreInst>(&I)) {
    store(M, In[1][0], I.getOperand(0)->getType(), In[0], Store->getAlign());
    if (I.isAtomic())
      M.Races.storeAtomic(bytesAt(M, In[1][0], getLoadStoreType(&I)),
                          betweenThreads(I, Store->getOrdering()),
                          /*IsUpdate=*/false);
    return {};
  }
  if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
    return {allocateOnStack(M, *Alloca, In[0][0])};
  if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I))
    return compareAndExchange(M, *Exchange, In);
  if (const auto *Atomic = dyn_cast<AtomicRMWInst>(&I)) {
    AtomicOrdering Order = betweenThreads(I, Atomic->getOrdering());
    M.Races.loadAtomic(bytesAt(M, In[0][0], I.getType()), Order);
    Lanes Old = load(M, In[0][0], I.getType(), Atomic->getAlign());
    Lanes New = mapLanes({Old, In[1]}, [&](LaneOperands Lane) {
      return combine(M, *Atomic, Lane);
    });
    store(M, In[0][0], I.getType(), New, Atomic->getAlign());
    M.Races.storeAtomic(bytesAt(M, In[0][0], I.getType()), Order,
                        /*IsUpdate=*/true);
    return Old;
  }
  M.Races.fence(betweenThreads(I, cast<FenceInst>(I).getOrdering()));
  return {};
}

} // namespace irwhy::exec
