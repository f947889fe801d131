// getelementptr, and casts between pointers and integers.
//
// The common address starts and ends inside its object, and every offset on the
// way leads the same direction. That keeps all the flags, so none is checked.

#include "exec/fast/Fast.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

/// Offsets, strides and indices of this many bits cannot overflow a sum.
constexpr unsigned SmallBits = 31;

/// With no flags, an address only wraps. Aux is the pointer's Shift.
template <bool Checked>
bool moveBy(const Op &O, Frame &F, Machine &M, uint64_t Offset) {
  const Slot &Base = F[O.A];
  uint64_t Tag = Base.Tag, Address = Base.Bits + Offset;
  if (Base.marks())
    return false;
  if constexpr (!Checked)
    return put(F, O.Result, truncate(Address, O.Aux), Tag);
  const Object &Within = M.Objects.entry(Tag);
  if (Base.Bits - Within.Base <= Within.size() &&
      Address - Within.Base <= Within.size()) [[likely]]
    return put(F, O.Result, Address, Tag);
  // A pointer from an integer has no bounds, but must not wrap or reach null.
  return !Tag && ((Base.Bits - 1) | (Address - 1)) >> (62 - O.Aux) == 0 &&
         put(F, O.Result, Address);
}

template <bool Checked> bool addConstant(const Op &O, Frame &F, Machine &M) {
  return moveBy<Checked>(O, F, M, O.Imm);
}

/// Adds B times Imm2, and Imm.
template <bool Checked, bool MayGoBack>
bool addIndex(const Op &O, Frame &F, Machine &M) {
  int64_t Index = signExtend(F[O.B].Bits, O.Shift);
  bool IsSmall =
      MayGoBack ? isInt<SmallBits + 1>(Index) : isUInt<SmallBits>(Index);
  return !F[O.B].Tag && (!Checked || IsSmall) &&
         moveBy<Checked>(O, F, M, (Index * O.Imm2) + O.Imm);
}

/// The harness must be told of an address in its memory, or one based on null,
/// and only the plain path does that.
bool hasOwnBase(const Op &O, Frame &F, Machine &M) {
  const Slot &Base = F[O.A];
  return Base.Tag && !(O.Aux && M.Objects.windowOf(Base.Tag));
}

bool pointerToInteger(const Op &O, Frame &F, Machine &M) {
  return !F[O.A].marks() && !M.tracksNondet() &&
         put(F, O.Result, truncate(F[O.A].Bits, O.Shift));
}

bool integerToPointer(const Op &O, Frame &F, Machine &) {
  return !F[O.A].Tag && put(F, O.Result, truncate(F[O.A].Bits, O.Shift));
}

struct Offsets {
  int64_t Constant = 0;
  /// How many constant indices are not zero.
  unsigned NonZeroIndices = 0;
  bool AnyNegative = false;
  /// Operand numbers and strides.
  SmallVector<std::pair<unsigned, uint64_t>, 2> Variable;
};

std::optional<Offsets> collectOffsets(const GetElementPtrInst &GEP,
                                      const DataLayout &Layout) {
  Offsets All;
  unsigned Operand = 1;
  for (auto Step = gep_type_begin(GEP); Step != gep_type_end(GEP);
       ++Step, ++Operand) {
    const auto *Fixed = dyn_cast<ConstantInt>(Step.getOperand());
    StructType *Struct = Step.getStructTypeOrNull();
    uint64_t Stride =
        Struct ? 1 : uint64_t(Step.getSequentialElementStride(Layout));
    if (!isUInt<SmallBits>(Stride) ||
        Step.getOperand()->getType()->getIntegerBitWidth() >
            Layout.getPointerSizeInBits())
      return std::nullopt;
    if (!Fixed) {
      All.Variable.emplace_back(Operand, Stride);
      continue;
    }
    int64_t Index =
        Struct ? int64_t(Layout.getStructLayout(Struct)->getElementOffset(
                     Fixed->getZExtValue()))
               : Fixed->getSExtValue();
    if (!isInt<SmallBits>(Index) || !isInt<SmallBits>(All.Constant))
      return std::nullopt;
    All.Constant += Index * int64_t(Stride);
    All.NonZeroIndices += Index != 0;
    All.AnyNegative |= Index < 0;
  }
  return All;
}

bool selectGEP(Emitter &E, const GetElementPtrInst &GEP) {
  if (GEP.getType()->isVectorTy() || GEP.getSourceElementType()->isScalableTy())
    return false;
  std::optional<Offsets> All = collectOffsets(GEP, E.M.Layout);
  if (!All)
    return false;
  bool Checked = GEP.getNoWrapFlags() != GEPNoWrapFlags::none();
  bool MayGoBack = All->NonZeroIndices + All->Variable.size() == 1 &&
                   !GEP.hasNoUnsignedWrap();
  if (Checked && All->AnyNegative && !MayGoBack)
    return false;

  if (E.M.Built.Alone)
    E.add({.Run = handler<hasOwnBase>, .A = E.operand(0), .Aux = Checked});
  Op Step{.Result = E.result(),
          .A = E.operand(0),
          .Aux = shiftFor(E.M.pointerWidth()),
          .Imm = uint64_t(All->Constant)};
  if (All->Variable.empty()) {
    Step.Run =
        Checked ? handler<addConstant<true>> : handler<addConstant<false>>;
    Step.Kind = Checked ? OpKind::AddConstantInBounds : OpKind::AddConstant;
    E.add(Step);
    return true;
  }
  Step.Run = !Checked    ? handler<addIndex<false, true>>
             : MayGoBack ? handler<addIndex<true, true>>
                         : handler<addIndex<true, false>>;
  Step.Kind = !Checked    ? OpKind::AddIndex
              : MayGoBack ? OpKind::AddSignedIndexInBounds
                          : OpKind::AddUnsignedIndexInBounds;
  for (auto [Operand, Stride] : All->Variable) {
    Step.Result =
        Operand == All->Variable.back().first ? E.result() : E.scratch();
    Step.B = E.operand(Operand);
    Step.Shift =
        shiftFor(GEP.getOperand(Operand)->getType()->getIntegerBitWidth());
    Step.Imm2 = Stride;
    E.add(Step);
    Step.A = E.scratch();
    Step.Imm = 0;
  }
  return true;
}

} // namespace

bool selectAddress(Emitter &E, const Instruction &I) {
  if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I))
    return selectGEP(E, *GEP);
  if (!isa<PtrToIntInst, PtrToAddrInst, IntToPtrInst>(I))
    return false;
  return addForEachLane(
      E, I,
      {.Run = isa<IntToPtrInst>(I) ? handler<integerToPointer>
                                   : handler<pointerToInteger>,
       .Shift = shiftFor(E.M.Types.of(I.getType()).Leaves.front().Width),
       .Kind = OpKind::CastAddress},
      1);
}

} // namespace irwhy::exec
