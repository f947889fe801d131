// load, store, and the intrinsics that act on memory.

#include "exec/monitor/TypeTags.h"
#include "refine/smt/encode/Encoder.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace irwhy::refine::smt {

static Term isFromInteger(Encoder &E, const SymScalar &Pointer) {
  return E.Shared.isSame(Pointer.Object, E.Shared.object(object::None));
}

static bool isPrivate(const Term &Object) {
  std::optional<APInt> Number = Object.constant();
  return Number && Number->uge(object::FirstPrivate);
}

/// As in the interpreter, the caller's memory has one type throughout. A local
/// or a new block may be given another, but whether it rightly is, is not
/// looked into.
static void checkTag(Encoder &E, const MemoryAccess &Access) {
  constexpr size_t MaxCompared = 32;
  if (!Access.Tag)
    return;
  const Term &Object = Access.Start.Object;
  Term Clashes = E.Z.truth(false),
       IsOwn = E.Shared.isLocal(Object) ||
               (Object - E.Shared.object(object::FirstFresh))
                   .less(E.Shared.object(object::MaxFresh));
  for (const MemoryAccess &Other :
       ArrayRef(E.Out.Accesses).take_back(E.isTgt() ? SIZE_MAX : MaxCompared))
    if (Other.Tag && (Other.Writes || Access.Writes) &&
        !exec::tagsMayAlias(*Other.Tag, *Access.Tag))
      Clashes |= Other.covers(E.Shared, Access.Start) ||
                 (Other.Happens && Access.covers(E.Shared, Other.Start));
  if (!E.UsedLocals.empty() || !E.Out.Events.empty())
    E.mayBreak(IsOwn && Clashes,
               "a local or a new block that is accessed as two types");
  if (!E.isTgt())
    E.undefined(!IsOwn && Clashes);
}

SymScalar reach(Encoder &E, const SymScalar &Given, const Term &Size,
                bool Writes, const Instruction *By) {
  Term Path = E.Now.Path, IsEmpty = Size.isZero();
  E.Now.Path &= !IsEmpty;
  SymScalar Start = E.requireWellDefined(Given);
  Term IsAllowed = E.Shared.isInside(Start, Size) &&
                   !E.Out.History.is(Life::Gone, E.Now.Mem, Start.Object);
  if (Writes)
    IsAllowed &= E.Shared.extentOf(Start.Object).IsWritable &&
                 !E.Out.History.is(Life::Dormant, E.Now.Mem, Start.Object);
  if (unsigned Zeros = By ? Log2(getLoadStoreAlignment(By)) : 0)
    IsAllowed &= Start.Bits.resize(Zeros).isZero();
  Term IsLost = isFromInteger(E, Start);
  E.cut(IsLost, "an access through a pointer that is made from an integer");
  E.undefined(!IsAllowed);
  MemoryAccess Access{E.Now.Path, Start, Size, Writes,
                      By ? By->getMetadata(LLVMContext::MD_tbaa) : nullptr};
  if (isa_and_present<LoadInst>(By) && !By->getType()->isAggregateType())
    Access.LoadsPointer = By->getType()->isPtrOrPtrVectorTy();
  if (Type *Ty = By ? getLoadStoreType(By) : nullptr;
      Ty && !E.Layout.typeSizeEqualsStoreSize(Ty))
    Access.OddWidth = E.Layout.getTypeSizeInBits(Ty);
  checkTag(E, Access);
  E.Out.Accesses.push_back(Access);
  E.Out.ChangesShared |= Writes && !isPrivate(Start.Object);
  E.Now.Path = Path && (IsEmpty || !IsLost);
  return Start;
}

SymScalar reachBytes(Encoder &E, const SymScalar &Given, const Term &Size) {
  SymScalar Start = reach(E, Given, Size, /*Writes=*/false);
  E.approximate(E.Out.History.is(Life::Dormant, E.Now.Mem, Start.Object),
                "a call that reads a local outside its lifetime");
  return Start;
}

static Span spanOf(const Encoder &E, const SymScalar &Start, Align Alignment,
                   const exec::Shape::Piece &Part) {
  unsigned Size = E.Layout.getTypeStoreSize(Part.Ty);
  return {Start.offsetBy(int64_t(Part.Offset)), Size,
          isPowerOf2_32(Size) &&
              commonAlignment(Alignment, Part.Offset) >= Size};
}

/// A vector is a piece only if its lanes do not fill whole bytes. Here a byte
/// is all poison or not at all, and so is a write, but such lanes are not.
static void checkPacked(Encoder &E, Type *Piece, const Term &HasPoison) {
  if (Piece->isVectorTy())
    E.approximate(HasPoison ||
                      E.Z.truth(E.Layout.isBigEndian() &&
                                !E.Layout.typeSizeEqualsStoreSize(Piece)),
                  "vectors in memory whose lanes do not fill whole bytes");
}

Memory::StateRef writeValue(Encoder &E, Memory::StateRef Before,
                            const SymScalar &To, Align Alignment, Type *Ty,
                            const SymValue &Value) {
  ArrayRef Rest = Value;
  for (const exec::Shape::Piece &Part : E.Types.of(Ty).Pieces) {
    size_t Count = E.Types.of(Part.Ty).Leaves.size();
    Span Place = spanOf(E, To, Alignment, Part);
    SymScalar Stored =
        Count == 1 ? Rest.front()
                   : regroupBits(E, Rest.take_front(Count),
                                 E.Layout.getTypeSizeInBits(Part.Ty))[0];
    checkPacked(E, Part.Ty, Stored.Poison);
    // What becomes of the spare bits is unspecified.
    if (unsigned Width = Stored.Bits.width(), Spare = (8 * Place.Size) - Width;
        Spare != 0) {
      Term Old = E.Out.History.read(Before, Place).Value.Bits;
      Stored.Bits =
          E.Out.Nondet
              .choose("spare", Place.Start.Bits, Old.extract(Width, Spare))
              .concat(Stored.Bits);
      E.mayDifferFromInterpreter(E.Z.truth(true));
    }
    Before = E.Out.History.write(Before, Place, Stored);
    Rest = Rest.drop_front(Count);
  }
  return Before;
}

static SymScalar readPointer(Encoder &E, const Chunk &Found) {
  SymScalar Pointer = Found.Value;
  E.approximate(Found.IsTorn && !Pointer.Poison &&
                    !E.Out.Nondet.varies(Pointer.Bits),
                "a pointer that is put together from parts");
  if (std::optional<APInt> Known = Pointer.Object.constant();
      !Known || *Known == object::None)
    Pointer.Object =
        (Pointer.Bits.isZero() || E.Out.Nondet.varies(Pointer.Bits))
            .select(E.Shared.object(object::Null), Pointer.Object);
  E.approximate(!Pointer.Poison && isFromInteger(E, Pointer), Punning);
  E.Shared.preferValidPointer(Pointer, E.Now.Path && Found.IsFromHarness);
  return Pointer;
}

static SymValue load(Encoder &E, const LoadInst &Load, const SymScalar &From) {
  Term IsDormant = E.Out.History.is(Life::Dormant, E.Now.Mem, From.Object);
  E.mayDifferFromInterpreter(IsDormant);
  SymValue Result;
  for (const exec::Shape::Piece &Part : E.Types.of(Load.getType()).Pieces) {
    // NewAccesses.cpp looks at such a type only if it is all that is loaded.
    if (!E.Layout.typeSizeEqualsStoreSize(Part.Ty))
      Part.Ty == Load.getType()
          ? E.mayDifferFromInterpreter(E.Z.truth(true))
          : E.mayBreak("values in memory that do not fill whole bytes");
    Chunk Found =
        E.Out.History.read(E.Now.Mem, spanOf(E, From, Load.getAlign(), Part));
    Found.Value.Poison |= IsDormant;
    if (Part.Ty->isPointerTy()) {
      Result.push_back(readPointer(E, Found));
      continue;
    }
    E.approximate(Found.HasPointer && !Found.Value.Bits.isZero(), Punning);
    checkPacked(E, Part.Ty, Found.Value.Poison);
    Found.Value.Bits =
        Found.Value.Bits.resize(E.Layout.getTypeSizeInBits(Part.Ty));
    Result.append(regroupBits(E, Found.Value, Part.Ty->getScalarSizeInBits()));
  }
  enforce(E, E.ValueAttrs.ofMetadata(Load), Result, Load.getType());
  return Result;
}

static void store(Encoder &E, const StoreInst &Store, const SymScalar &To,
                  SymValue Value) {
  Type *Ty = Store.getValueOperand()->getType();
  uint64_t Filled = 0;
  for (const exec::Shape::Piece &Part : E.Types.of(Ty).Pieces)
    Filled += E.Layout.getTypeStoreSize(Part.Ty);
  if (Filled != E.Layout.getTypeStoreSize(Ty))
    E.approximate("the padding of a stored aggregate");
  // Memory is compared byte by byte, which would lose what ties those together.
  if (!E.isTgt() && !E.Shared.AllowsUndef && !isPrivate(To.Object))
    for (const SymScalar &Lane : Value)
      if (Lane.Bits.width() > 8 && !Lane.Bits.isUnknown())
        E.approximate(E.Out.Nondet.varies(Lane.Bits),
                      "storing a value that is computed from undef");
  E.Out.Nondet.separateFromStored(Value);
  E.Now.Mem = writeValue(E, E.Now.Mem, To, Store.getAlign(), Ty, Value);
}

/// It needs no object, but the LangRef's rules for its address still hold.
static void checkEmptyAccess(Encoder &E, const SymScalar &Pointer,
                             Align Alignment) {
  Term Address = E.requireWellDefined(Pointer).Bits;
  E.undefined(
      !(Address & Address.like(int64_t(Alignment.value()) - 1)).isZero());
  E.mayDifferFromInterpreter(E.Z.truth(true));
}

SymValue accessMemory(Encoder &E, const Instruction &I, Operands In) {
  if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
    return allocateOnStack(E, *Alloca, In[0][0]);
  if (!isa<LoadInst, StoreInst>(I))
    return E.unsupported(Twine("`") + I.getOpcodeName() + "`");
  if (I.isVolatile() || I.isAtomic())
    E.approximate("volatile and atomic accesses");
  const auto *Store = dyn_cast<StoreInst>(&I);
  Term Size = E.Z.number(E.Shared.PointerWidth,
                         E.Layout.getTypeStoreSize(getLoadStoreType(&I)));
  if (Size.isZero().isTrue())
    checkEmptyAccess(E, In.back().front(), getLoadStoreAlignment(&I));
  SymScalar Start = reach(E, In.back().front(), Size, Store, &I);
  checkEffects(E, *getLoadStorePointerOperand(&I), Start, Size,
               Store ? ModRefInfo::Mod : ModRefInfo::Ref);
  if (!Store)
    return load(E, cast<LoadInst>(I), Start);
  store(E, *Store, Start, In[0]);
  return {};
}

void copyMemory(Encoder &E, SymScalar To, SymScalar From, const Term &Length,
                bool MayOverlap) {
  From = reachBytes(E, From, Length);
  To = reach(E, To, Length, /*Writes=*/true);
  if (!MayOverlap)
    E.undefined(E.Shared.isSame(To.Object, From.Object) &&
                To.Bits.ne(From.Bits) &&
                ((To.Bits - From.Bits).less(Length) ||
                 (From.Bits - To.Bits).less(Length)));
  E.Now.Mem = E.Out.History.copy(E.Now.Mem, To, From, Length);
}

void fillMemory(Encoder &E, SymScalar To, SymValue Byte, const Term &Length) {
  To = reach(E, To, Length, /*Writes=*/true);
  E.approximate(E.Out.Nondet.varies(Byte.front().Bits), "a memset with undef");
  E.Out.Nondet.separateFromStored(Byte);
  E.Now.Mem = E.Out.History.fill(E.Now.Mem, To, Length, Byte.front());
}

Term lengthOf(Encoder &E, const CallBase &Site, const SymScalar &Given) {
  // What the interpreter draws of the caller's memory in one access.
  constexpr int64_t MaxReplayableLength = 256;
  if (Site.isVolatile())
    E.approximate("volatile and atomic accesses");
  Term Whole = E.requireWellDefined(Given).Bits,
       Length = Whole.resize(E.Shared.PointerWidth);
  E.undefined(Length.resize(Whole.width()).ne(Whole));
  Term IsLong = Length.like(MaxReplayableLength).less(Length);
  E.mayDifferFromInterpreter(IsLong);
  if (!Length.constant())
    E.Shared.IsReplayable &= !(E.Now.Path && IsLong);
  return Length;
}

static void copyOrFill(Encoder &E, const MemIntrinsic &Site, Operands In) {
  Term Length = lengthOf(E, Site, In[2][0]);
  checkEffects(E, *Site.getRawDest(), In[0][0], Length, ModRefInfo::Mod);
  if (Site.isTailCall() && any_of(Site.args(), [](const Value *Each) {
        return Each->getType()->isPointerTy() &&
               isa<AllocaInst>(getUnderlyingObject(Each));
      }))
    E.undefined(!Length.isZero());
  if (isa<MemSetInst>(Site))
    fillMemory(E, In[0][0], In[1], Length);
  else
    copyMemory(E, In[0][0], In[1][0], Length, isa<MemMoveInst>(Site));
}

std::optional<SymValue> memoryIntrinsic(Encoder &E, const CallBase &Site,
                                        Intrinsic::ID Which, Operands In) {
  if (isa<MemTransferInst, MemSetInst>(Site)) {
    copyOrFill(E, cast<MemIntrinsic>(Site), In);
  } else if (isa<LifetimeIntrinsic>(Site)) {
    if (isa<AllocaInst>(Site.getArgOperand(0)))
      E.Now.Mem = E.Out.History.setLife(
          E.Now.Mem, In[0][0].Object,
          Which == Intrinsic::lifetime_start ? Life::Alive : Life::Dormant);
  } else if (Which == Intrinsic::ptrmask) {
    E.mayDifferFromInterpreter(E.Z.truth(true));
    return mapLanes(In, [](LaneOperands Lane) {
      return SymScalar{Lane[0].Bits & Lane[1].Bits,
                       Lane[0].Poison || Lane[1].Poison, Lane[0].Object};
    });
  } else {
    return std::nullopt;
  }
  return SymValue();
}

} // namespace irwhy::refine::smt
