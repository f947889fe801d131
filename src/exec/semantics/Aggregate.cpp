// Instructions that pick and move lanes without computing on them.

#include "exec/Machine.h"
#include "exec/semantics/Semantics.h"

using namespace llvm;

namespace irwhy::exec {

static Scalar selectLane(Machine &M, LaneOperands In) {
  const Scalar &Condition = In[0];
  bool TakesFirst = M.concrete(Condition).isOne();
  Scalar Result = In[TakesFirst ? 1 : 2];
  const Scalar &Other = In[TakesFirst ? 2 : 1];
  if (Other.has(mark::Poison) && M.Built.Semantics.predatesFreeze())
    M.makeNondet(Result, "whether a select is poison when the operand that it "
                         "does not choose is");
  if (Condition.has(mark::Undef) && !Result.has(mark::Poison)) {
    APInt Mask =
        (Result.Bits ^ Other.Bits) | Result.undefMask() | Other.undefMask();
    if (!Result.has(mark::Undef))
      Result.Origin = Condition.Origin;
    Result.setUndefMask(Mask, /*Exact=*/false);
    // Which bits of two addresses differ depends on where the objects lie.
    if (Other.Marks || (!Mask.isZero() && (Result.Object || Other.Object)))
      M.makeNondet(Result, "which value an undef condition selects");
  }
  Result.absorb(Condition.Marks & (mark::Poison | mark::Nondet),
                Condition.Origin);
  if (Condition.Marks && Other.has(mark::Poison))
    M.noteRiskOfPoison();
  return Result;
}

Lanes selectValue(Machine &M, Operands In) {
  if (In[1].empty())
    return {};
  Lanes Result =
      mapLanes(In, [&](LaneOperands Lane) { return selectLane(M, Lane); });
  // An integer that may be either of two things is no object's address.
  if (any_of(In[0], [](const Scalar &Condition) { return Condition.Marks; }) &&
      !M.Current->getType()->isPtrOrPtrVectorTy())
    for (auto [Lane, Leaf] :
         zip(Result, M.Types.of(M.Current->getType()).Leaves))
      if (!Leaf.Ty->isPointerTy())
        Lane.Object = 0;
  return Result;
}

/// Returns the lane that \p Index picks, and gives \p IndexMarks the marks
/// that this index leaves on the result.
static size_t pickLane(Machine &M, const Scalar &Index, size_t Count,
                       Scalar &IndexMarks) {
  APInt Bits = M.concrete(Index);
  IndexMarks = M.derive(Bits, {&Index});
  if (Bits.uge(Count) && !Index.has(mark::Undef))
    breakRule(M, IndexMarks, {Code::LaneOutOfRange}, Bits, Bits);
  return Bits.urem(Count);
}

static void addMarks(Lanes &Result, const Scalar &IndexMarks) {
  for (Scalar &Lane : Result) {
    Lane.absorb(IndexMarks.Marks, IndexMarks.Origin);
    if (IndexMarks.has(mark::Undef))
      Lane.UndefBits = APInt::getAllOnes(Lane.width());
  }
}

static Lanes shuffle(Machine &M, const ShuffleVectorInst &Shuffle,
                     Operands In) {
  Lanes Result;
  for (int Picked : Shuffle.getShuffleMask()) {
    if (Picked != PoisonMaskElem) {
      Result.push_back(In[Picked / In[0].size()][Picked % In[0].size()]);
      continue;
    }
    Scalar &Unset = Result.emplace_back(Scalar::integer(In[0][0].width(), 0));
    if (M.Built.Semantics.unsetShuffleLaneIsUndef())
      M.makeUndef(Unset, {Code::UndefConstant});
    else
      M.makePoison(Unset, {Code::PoisonConstant});
  }
  return Result;
}

Lanes rearrangeLanes(Machine &M, const Instruction &I, Operands In) {
  if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I))
    return shuffle(M, *Shuffle, In);
  Type *Whole = I.getOperand(0)->getType();
  if (const auto *Extract = dyn_cast<ExtractValueInst>(&I))
    return Lanes(
        ArrayRef(In[0]).slice(M.Types.firstLeaf(Whole, Extract->getIndices()),
                              M.Types.of(I.getType()).Leaves.size()));
  Lanes Result = In[0];
  if (const auto *Insert = dyn_cast<InsertValueInst>(&I)) {
    copy(In[1],
         Result.begin() + M.Types.firstLeaf(Whole, Insert->getIndices()));
    return Result;
  }

  Scalar IndexMarks;
  size_t Lane = pickLane(M, In.back()[0], Result.size(), IndexMarks);
  if (isa<InsertElementInst>(I))
    Result[Lane] = In[1][0];
  else
    Result = {In[0][Lane]};
  addMarks(Result, IndexMarks);
  return Result;
}

} // namespace irwhy::exec
