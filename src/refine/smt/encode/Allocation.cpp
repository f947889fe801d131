// alloca, malloc and free, and the attributes that describe an allocator.
//
// A call to an allocator is an event, so both versions get the same block or
// the same failure. What is known of that block is stated as undefined
// behaviour if it is not so, which rules those environments out.
//
// A pass may also remove an allocation. If the target asks for no block that
// could have the same size, the source's is *elided*: it succeeds, as LLVM
// assumes, and is a private local with no event. The target cannot name that
// object, so the versions differ if a pointer to it gets out.

#include "exec/libc/Library.h"
#include "exec/semantics/Semantics.h"
#include "refine/smt/encode/Encoder.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace irwhy::refine::smt {

namespace {

/// How far the copies of a pointer get.
enum class Spread : uint8_t {
  /// None is stored, passed on or made an integer.
  Private,
  /// Some are passed to unknown functions, which do not capture them.
  Lent,
  Captured
};

struct BlockSize {
  /// Zero if it is too large.
  Term Bytes;
  /// No object may take half of the address space.
  Term IsTooLarge;
};

} // namespace

static bool onlyBorrows(Encoder &E, const Use &Pointer) {
  const auto *Site = dyn_cast<CallBase>(Pointer.getUser());
  const Function *Callee = Site ? Site->getCalledFunction() : nullptr;
  if (!Callee || !Callee->isDeclaration() || Callee->isIntrinsic() ||
      !Site->isArgOperand(&Pointer))
    return false;
  identifyCallee(E, *Site);
  unsigned Index = Pointer.getOperandNo();
  return !Site->isByValArgument(Index) && Site->doesNotCapture(Index) &&
         !Site->paramHasAttr(Index, Attribute::Returned);
}

static Spread spreadOf(Encoder &E, const Value &Pointer) {
  Spread Found = Spread::Private;
  SmallSetVector<const Value *, 8> Copies;
  Copies.insert(&Pointer);
  for (size_t Next = 0; Next != Copies.size(); ++Next)
    for (const Use &Each : Copies[Next]->uses())
      if (const User *I = Each.getUser();
          isa<GetElementPtrInst, PHINode, SelectInst>(I))
        Copies.insert(I);
      else if (onlyBorrows(E, Each))
        Found = Spread::Lent;
      else if (!isa<LoadInst, ICmpInst, MemIntrinsic, LifetimeIntrinsic>(I) &&
               !(isa<StoreInst>(I) && Each.getOperandNo() == 1))
        return Spread::Captured;
  return Found;
}

SymScalar allocateLocal(Encoder &E, const Value &Pointer, const Term &Size,
                        Align Alignment, Life State) {
  Spread Known = spreadOf(E, Pointer);
  // An axiom states the size of one that is not private, and must hold for each
  // way that the source chooses.
  if (Known != Spread::Private && !Size.constant() &&
      !E.Out.Nondet.madeOnce().empty())
    return E.unsupported("an alloca of this size", Pointer.getType()).front();
  bool HasLifetime =
      State != Life::Alive || E.Top->Site || isa<Argument>(Pointer);
  SymScalar Start = E.Shared.local(
      {Size, Alignment, Known == Spread::Private, HasLifetime}, E.UsedLocals);
  E.Now.Mem = E.Out.History.setLife(E.Now.Mem, Start.Object, State);
  if (Known == Spread::Private)
    return Start;
  if (Known == Spread::Lent)
    E.Uncaptured.push_back(Start.Object);
  E.Top->Locals.push_back(Start.Object);
  E.Out.ChangesShared = true;
  return Start;
}

static BlockSize productOf(Encoder &E, ArrayRef<Term> Factors) {
  Term Bytes = E.Z.number(E.Shared.PointerWidth, 1), Wraps = E.Z.truth(false);
  for (const Term &Each : Factors) {
    Term Factor = Each.resize(Bytes.width());
    Wraps |= Factor.resize(Each.width()).ne(Each);
    if (!Bytes.is(Bytes.like(1)) && !Factor.is(Bytes.like(1)))
      Wraps |= overflows(Instruction::Mul, Bytes, Factor, /*Signed=*/false);
    Bytes = Bytes * Factor;
  }
  Wraps |= Bytes.isNegative();
  return {Wraps.select(Bytes.like(0), Bytes), Wraps};
}

SymValue allocateOnStack(Encoder &E, const AllocaInst &Alloca,
                         const SymScalar &Count) {
  TypeSize Each = E.Layout.getTypeAllocSize(Alloca.getAllocatedType());
  if (Each.isScalable() || Alloca.isSwiftError() || Alloca.isUsedWithInAlloca())
    return E.unsupported("an alloca of this kind");
  BlockSize Size =
      productOf(E, {E.Z.number(64, Each), E.requireWellDefined(Count).Bits});
  if (Size.IsTooLarge.isTrue())
    return E.unsupported("an alloca of this size");
  // A proof assumes that the stack does not overflow.
  E.undefined(Size.IsTooLarge);
  E.mayDifferFromInterpreter(E.Z.truth(!Size.Bytes.constant()));
  return {
      allocateLocal(E, Alloca, Size.Bytes, Alloca.getAlign(),
                    exec::startsDead(Alloca) ? Life::Dormant : Life::Alive)};
}

Term freshObjectOf(Encoder &E, const CallBase &Site) {
  if (!Site.getType()->isPointerTy() || !Site.hasRetAttr(Attribute::NoAlias) ||
      E.Now.Most >= object::MaxFresh)
    return {};
  return E.Now.Count.resize(object::Width) + object::FirstFresh;
}

/// What `allocsize` says, if the arguments that it names are well defined.
static std::optional<BlockSize> sizeAskedOf(Encoder &E, const CallBase &Site,
                                            Operands In) {
  Attribute Named = Site.getFnAttr(Attribute::AllocSize);
  if (!Named.isValid())
    return std::nullopt;
  SmallVector<Term, 2> Factors;
  auto [Each, Count] = Named.getAllocSizeArgs();
  for (std::optional<unsigned> Index : {std::optional(Each), Count}) {
    if (!Index)
      continue;
    // Poison may stand for any size. Zero promises the least of the block.
    const SymScalar &Factor = In[*Index].front();
    Factors.push_back(Factor.Poison.select(Factor.Bits.like(0), Factor.Bits));
    if (E.Out.Nondet.mayVary(Factors.back()))
      return std::nullopt;
  }
  return productOf(E, Factors);
}

static bool hasAllocKind(const CallBase &Site, AllocFnKind Kind) {
  Attribute Own = Site.getFnAttr(Attribute::AllocKind);
  return Own.isValid() && (Own.getAllocKind() & Kind) == Kind;
}

/// Whether the block is known to be uninitialized or zeroed.
static bool makesNewContents(const CallBase &Site) {
  if (hasAllocKind(Site, AllocFnKind::Alloc))
    return hasAllocKind(Site, AllocFnKind::Uninitialized) ||
           hasAllocKind(Site, AllocFnKind::Zeroed);
  return Site.getCalledOperand()->getName() == "realloc" &&
         isa_and_present<ConstantPointerNull>(
             Site.getArgOperandWithAttribute(Attribute::AllocatedPointer));
}

static void zeroIfAsked(Encoder &E, const CallBase &Site,
                        const SymScalar &Block, const Term &Size) {
  if (hasAllocKind(Site, AllocFnKind::Zeroed))
    E.Now.Mem = E.Out.History.fill(E.Now.Mem, Block, Size,
                                   SymScalar::of(E.Z.number(8, 0)));
}

void noteAllocation(Encoder &E, const CallBase &Site, Operands In,
                    const Term &Fresh, SymScalar &Result) {
  Term Null = E.Shared.object(object::Null);
  if (!Fresh.isNull()) {
    E.undefined(Result.Object.ne(Null) && Result.Object.ne(Fresh));
    Result.Object = Result.Object.eq(Null).select(Null, Fresh);
    // On another path, another call may have the same number.
    if (spreadOf(E, Site) != Spread::Captured)
      E.Uncaptured.push_back(E.Now.Path.select(Fresh, Null));
  }
  std::optional<BlockSize> Size = sizeAskedOf(E, Site, In);
  if (!Size)
    return;
  Result = E.requireWellDefined(Result);
  Term IsWrong = Size->IsTooLarge || !E.Shared.isInside(Result, Size->Bytes) ||
                 E.Out.History.is(Life::Gone, E.Now.Mem, Result.Object);
  if (!Fresh.isNull() && makesNewContents(Site)) {
    Extent Place = E.Shared.extentOf(Fresh);
    IsWrong |= !Place.IsWritable || Place.Base.ne(Result.Bits);
    E.Now.Mem = E.Out.History.setLife(E.Now.Mem, Fresh, Life::Alive);
    zeroIfAsked(E, Site, Result, Size->Bytes);
    E.Out.ChangesShared = true;
  }
  E.undefined(IsWrong && !Result.Bits.isZero());
}

static SymValue allocateOnHeap(Encoder &E, const CallBase &Site, Operands In,
                               const BlockSize &Size) {
  // All sizes that are too large come to the same.
  Term Asked = Size.IsTooLarge.select(Size.Bytes.like(-1), Size.Bytes);
  if (E.isTgt())
    E.Shared.TgtAllocations.push_back(Asked);
  if (any_of(E.Shared.TgtAllocations,
             [&](const Term &Each) { return !Each.eq(Asked).isFalse(); })) {
    Meaning Known{"an allocation",
                  {SymScalar::of(Asked)},
                  {E.Layout.getIndexType(Site.getType())}};
    return callUnknown(E, Site, In, &Known);
  }
  SymScalar Block = E.Shared.local({Size.Bytes, exec::libc::HeapAlignment,
                                    /*IsPrivate=*/true, /*HasLifetime=*/false},
                                   E.UsedLocals);
  E.Now.Mem = E.Out.History.setLife(E.Now.Mem, Block.Object, Life::Alive);
  E.Elided.push_back(Block.Object);
  zeroIfAsked(E, Site, Block, Size.Bytes);
  return {
      select(Size.IsTooLarge,
             {Block.Bits.like(0), Block.Poison, E.Shared.object(object::Null)},
             Block)};
}

static void freeBlock(Encoder &E, const CallBase &Site, Operands In) {
  SymScalar Block = E.requireWellDefined(In[0][0]);
  runIf(E, !Block.Bits.isZero(), [&] {
    E.approximate(E.Shared.isSame(Block.Object, E.Shared.object(object::None)),
                  "a call with a pointer that is made from an integer");
    E.undefined(E.Shared.extentOf(Block.Object).Base.ne(Block.Bits) ||
                E.Out.History.is(Life::Gone, E.Now.Mem, Block.Object));
    // It dies first, since nothing can see what was last stored in it.
    E.Now.Mem = E.Out.History.setLife(E.Now.Mem, Block.Object, Life::Gone);
    Meaning Known{"a release", {Block}, {Site.getArgOperand(0)->getType()}};
    runIf(E, !E.Shared.isAmong(Block.Object, E.Elided),
          [&] { callUnknown(E, Site, In, &Known); });
  });
}

std::optional<SymValue> callHeap(Encoder &E, const CallBase &Site,
                                 LibFunc Which, Operands In) {
  if (Which == LibFunc_free) {
    freeBlock(E, Site, In);
    return SymValue();
  }
  if (is_contained({LibFunc_malloc, LibFunc_calloc, LibFunc_realloc}, Which) &&
      makesNewContents(Site))
    if (std::optional<BlockSize> Size = sizeAskedOf(E, Site, In))
      return allocateOnHeap(E, Site, In, *Size);
  return std::nullopt;
}

} // namespace irwhy::refine::smt
