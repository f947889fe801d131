// getelementptr, and what can be known of addresses wherever objects lie.

#include "exec/HarnessCallbacks.h"
#include "exec/Machine.h"
#include "exec/memory/Access.h"
#include "exec/semantics/Semantics.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

/// Adds one offset after another, and sees which flags that breaks.
class AddressWalk {
public:
  AddressWalk(Machine &M, const Scalar &Base, bool HasInBoundsFlag)
      : M(M), Address(M.concrete(Base)), Total(APInt::getZero(Base.width())),
        StartsAtNull(Address.isZero() && !Base.Object),
        HasInBoundsFlag(HasInBoundsFlag) {
    if (!Base.Object) {
      // The pointer has lost its provenance here, but the other of source and
      // target may keep it, so the harness must still learn of these addresses.
      if (const Object *Found =
              M.Objects.hasPersistent() ? M.Objects.at(Base.low()) : nullptr;
          Found && M.Objects.windowOf(Found->Id))
        Lost = Found;
      return;
    }
    // An entry that was used again no longer has this object's bounds.
    const Object &Entry = M.Objects.entry(Base.Object);
    if (Entry.holdsData() &&
        (Entry.isNamedBy(Base.Object) || Entry.holds(Base.low(), 0)))
      Bounds = &Entry;
  }

  void add(const APInt &Index, uint64_t Stride) {
    unsigned Width = Address.getBitWidth();
    AnyIndexNonZero |= !Index.isZero();
    WrapsSigned |= !Index.isSignedIntN(Width);
    WrapsUnsigned |= !Index.isIntN(Width);
    APInt Fitted = Index.sextOrTrunc(Width);
    APInt Size = APInt(64, Stride).zextOrTrunc(Width);
    APInt Offset = Fitted * Size;

    check(&APInt::smul_ov, Fitted, Size, WrapsSigned);
    check(&APInt::umul_ov, Fitted, Size, WrapsUnsigned);
    check(&APInt::sadd_ov, Total, Offset, WrapsSigned);
    check(&APInt::uadd_ov, Address, Offset, WrapsUnsigned);
    APInt Next = Address + Offset;
    WrapsSigned |= Offset.isNegative() ? Next.ugt(Address) : Next.ult(Address);
    if (HasInBoundsFlag)
      LeavesObject |= !isInBounds(Address) || !isInBounds(Next);
    Total += Offset;
    Address = Next;
  }

  StringRef findBroken(GEPNoWrapFlags Flags) const {
    if (Flags.isInBounds() &&
        ((LeavesObject && AnyIndexNonZero) || WrapsSigned))
      return "inbounds";
    if (Flags.hasNoUnsignedSignedWrap() && WrapsSigned)
      return "nusw";
    return Flags.hasNoUnsignedWrap() && WrapsUnsigned ? "nuw" : "";
  }

  bool staysOutsideObject() const { return LeavesObject && !AnyIndexNonZero; }
  const APInt &address() const { return Address; }
  const Value *site() const { return Bounds ? Bounds->Site : nullptr; }
  void allowNull() { NullIsNowhere = false; }

private:
  static void check(APInt (APInt::*Operation)(const APInt &, bool &) const,
                    const APInt &A, const APInt &B, bool &Wraps) {
    bool Overflow = false;
    std::ignore = (A.*Operation)(B, Overflow);
    Wraps |= Overflow;
  }

  /// Of a pointer with no known object, all that is sure is that no object
  /// includes null.
  bool isInBounds(const APInt &At) const {
    if (Lost)
      M.Harness->encloses(*Lost, At.getZExtValue(), 0);
    if (Bounds && M.Objects.windowOf(Bounds->Id))
      return M.Harness->encloses(*Bounds, At.getZExtValue(), 0);
    if (Bounds)
      return Bounds->holds(At.getZExtValue(), 0);
    return !NullIsNowhere || At.isZero() == StartsAtNull;
  }

  Machine &M;
  APInt Address, Total;
  const Object *Bounds = nullptr, *Lost = nullptr;
  bool StartsAtNull, HasInBoundsFlag;
  bool NullIsNowhere = true;
  bool AnyIndexNonZero = false;
  bool WrapsSigned = false, WrapsUnsigned = false, LeavesObject = false;
};

/// Whether \p Index is the difference of two pointers, or a variable that is
/// given one.
bool isPointerDistance(const Value *Index) {
  using namespace PatternMatch;
  auto Bytes = m_Sub(m_PtrToInt(m_Value()), m_PtrToInt(m_Value()));
  auto Distance = m_CombineOr(Bytes, m_Exact(m_BinOp(Bytes, m_Constant())));
  if (const auto *Load = dyn_cast<LoadInst>(Index);
      Load && isa<AllocaInst>(Load->getPointerOperand()))
    return any_of(Load->getPointerOperand()->users(), [&](const User *Each) {
      return match(Each, m_Store(Distance, m_Value()));
    });
  return match(Index, Distance);
}

} // namespace

Scalar computeAddress(Machine &M, const GEPOperator &GEP, LaneOperands In) {
  AddressWalk Walk(M, In[0], GEP.isInBounds());
  const auto *I = dyn_cast<Instruction>(M.Current);
  if (NullPointerIsDefined(I ? I->getFunction() : nullptr,
                           GEP.getPointerAddressSpace()))
    Walk.allowNull();

  gep_type_iterator Step = gep_type_begin(GEP);
  for (const Scalar &Index : In.drop_front()) {
    if (StructType *Struct = Step.getStructTypeOrNull())
      Walk.add(APInt(64, M.Layout.getStructLayout(Struct)->getElementOffset(
                             Index.low())),
               1);
    else
      Walk.add(M.concrete(Index), Step.getSequentialElementStride(M.Layout));
    ++Step;
  }

  Scalar Result = M.derive(Walk.address(), to_vector(make_pointer_range(In)));
  Result.Object = In[0].Object;
  if (M.Harness && In[0].Bits.isZero() && !Result.Bits.isZero())
    Result.Object = M.Harness->offsetFromNull(Result);
  if (const Object *Other = findAdoptedObject(M, Result)) {
    Result.Object = Other->Id;
    // That it leaves its own object is the same mistake.
    if (M.options().RunPastUndefined)
      return Result;
  }
  if (StringRef Flag = Walk.findBroken(GEP.getNoWrapFlags());
      !Flag.empty() && !Result.has(mark::Undef)) {
    M.makePoison(
        Result,
        {.Kind = Code::BrokenFlag, .Reason = Flag, .Subject = Walk.site()});
    // Unlike an overrun, a move by the distance between two live objects
    // reaches the other wherever they lie.
    if (M.options().RunPastUndefined &&
        M.Objects.entry(Result.Object).isAliveFor(Result.Object) &&
        any_of(GEP.indices(), isPointerDistance))
      if (const Object *Other = findStrayedInto(M, Result))
        Result.Object = Other->Id;
  }
  // Front ends such as rustc took this to be defined even then, and a few
  // analyses took it to be poison. Treating it as nondeterministic blames
  // neither.
  if (M.Built.Semantics.zeroOffsetNeedsBounds() && Walk.staysOutsideObject())
    M.makeNondet(
        Result,
        "whether `inbounds` with no offset is poison outside its object");
  return Result;
}

bool mayBeAddress(const Machine &M, const Scalar &Pointer) {
  // Where the caller's memory lies is part of the input.
  if (M.Harness)
    return Pointer.Object ? !M.Objects.windowOf(Pointer.Object)
                          : M.Objects.wasHandedOut(Pointer.low());
  // A large number may be an address with a tag in it.
  return Pointer.Object || M.Objects.wasHandedOut(Pointer.low()) ||
         !Pointer.Bits.isSignedIntN(Pointer.width() / 2);
}

bool isGuessedAddress(const Machine &M, const Scalar &Number) {
  return M.Harness && !Number.Marks && M.Objects.wasHandedOut(Number.low());
}

/// The object that \p Pointer is surely inside, sharing its address with none.
static const Object *distinctObject(Machine &M, const Scalar &Pointer) {
  const Object *Entry = Pointer.Object ? &M.Objects.entry(Pointer.Object)
                                       : M.Objects.at(Pointer.low());
  if (!Entry || (Pointer.Object && !Entry->isNamedBy(Pointer.Object)) ||
      Entry->State != Object::Life::Live)
    return nullptr;
  bool IsInside =
      Entry->holds(Pointer.low(), 1) ||
      (Entry->What == Object::Kind::Code && Entry->Base == Pointer.low());
  return IsInside ? Entry : nullptr;
}

/// A variable counts too: one that is never written may be made a constant.
/// It is enough that one of the two has no significant address.
static bool mayBeMerged(const Object &A, const Object &B) {
  const auto *First = dyn_cast<GlobalValue>(A.Site),
             *Second = dyn_cast<GlobalValue>(B.Site);
  return First && Second && isa<Function>(First) == isa<Function>(Second) &&
         (First->hasAtLeastLocalUnnamedAddr() ||
          Second->hasAtLeastLocalUnnamedAddr());
}

bool comparisonIgnoresPlacement(Machine &M, const Scalar &Left,
                                const Scalar &Right, bool IsEquality) {
  if (Left.Object && withoutBase(Left.Object) == withoutBase(Right.Object))
    return true;
  auto IsPlaced = [&](const Scalar &Side) {
    return (Side.Object && !M.Objects.windowOf(Side.Object)) ||
           M.Objects.wasHandedOut(Side.low());
  };
  if (!IsPlaced(Left) && !IsPlaced(Right))
    return true;
  // Only an offset as large as an address can lead from an object to null.
  auto IsFarOff = [&](const Scalar &Side) {
    return Side.Object && !M.Objects.windowOf(Side.Object) &&
           AbsoluteDifference(Side.low(), M.Objects.entry(Side.Object).Base) >
               UINT32_MAX;
  };
  if (Left.Bits.isZero() || Right.Bits.isZero())
    return !M.Harness || (!IsFarOff(Left) && !IsFarOff(Right));
  const Object *A = distinctObject(M, Left), *B = distinctObject(M, Right);
  // No object has the last address, which is mmap's MAP_FAILED.
  if (IsEquality &&
      ((A && Right.Bits.isAllOnes()) || (B && Left.Bits.isAllOnes())))
    return true;
  if (!A || !B)
    return false;
  return A == B || (IsEquality && !mayBeMerged(*A, *B));
}

void followAddress(Machine &M, unsigned Opcode, const Scalar &Left,
                   const Scalar &Right, Scalar &Result) {
  if (Result.Marks != mark::Nondet)
    return;
  if (Opcode == Instruction::Sub && Left.Object == Right.Object) {
    Result.Marks = 0;
    return;
  }
  const Scalar &Address = Left.Object ? Left : Right;
  const Scalar &Other = Left.Object ? Right : Left;
  if (Other.Marks)
    return;
  uint64_t Alignment = M.Objects.entry(Address.Object).Alignment.value();
  if (Opcode == Instruction::And && Other.Bits.ult(Alignment))
    Result.Marks = 0;
  else if (Opcode == Instruction::Add ||
           (Opcode == Instruction::Sub && Left.Object))
    Result.Object = Address.Object;
}

} // namespace irwhy::exec
