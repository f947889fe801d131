// Integer and pointer comparisons, and the branches that they feed.

#include "exec/fast/Fast.h"
#include "llvm/IR/Constants.h"

using namespace llvm;

namespace irwhy::exec {

IRWHY_HANDLER void jump(const Op *PC, Frame *F, Machine &M, int64_t Fuel) {
  IRWHY_TAKE(*PC);
}

namespace {

/// Aux is set for `samesign`.
template <typename Relation, bool Signed, bool OfPointers>
bool compare(const Op &O, Frame &F, Machine &M) {
  const Slot &A = F[O.A], &B = F[O.B];
  // Only the plain path knows whether the result depends on where two objects
  // lie.
  if (OfPointers ? (A.marks() | B.marks()) ||
                       (M.tracksNondet() && (!A.Tag || A.Tag != B.Tag) &&
                        (M.Harness || (A.Bits && B.Bits)))
                 : (A.Tag | B.Tag) != 0)
    return false;
  if (O.Aux && int64_t((A.Bits ^ B.Bits) << O.Shift) < 0)
    return false;
  return put(F, O.Result,
             Signed ? Relation()(int64_t(A.Bits << O.Shift),
                                 int64_t(B.Bits << O.Shift))
                    : Relation()(A.Bits, B.Bits));
}

// Each way out of a branch has its own indirect jump, for the host to predict.

IRWHY_HANDLER void branchOn(const Op *PC, Frame *F, Machine &M, int64_t Fuel) {
  const Slot &Condition = (*F)[PC->A];
  if (Condition.Tag) [[unlikely]]
    IRWHY_TAIL_CALL plainPath(PC, F, M, Fuel);
  if (Condition.Bits)
    IRWHY_TAKE(PC[1]);
  IRWHY_TAKE(PC[2]);
}

/// A comparison that also does the work of the branch op after it.
template <Body *Compare>
IRWHY_HANDLER void compareAndBranch(const Op *PC, Frame *F, Machine &M,
                                    int64_t Fuel) {
  if (!Compare(*PC, *F, M)) [[unlikely]]
    IRWHY_TAIL_CALL plainPath(PC, F, M, Fuel);
  if ((*F)[PC->Result].Bits)
    IRWHY_TAKE(PC[2]);
  IRWHY_TAKE(PC[3]);
}

/// Data is the case table.
IRWHY_HANDLER void switchOn(const Op *PC, Frame *F, Machine &M, int64_t Fuel) {
  const Slot &Key = (*F)[PC->A];
  if (Key.Tag) [[unlikely]]
    IRWHY_TAIL_CALL plainPath(PC, F, M, Fuel);
  const CaseTable &Cases = PC->data<CaseTable>();
  // Most switches have consecutive cases, and need no search.
  size_t Index = Key.Bits - Cases.front().first;
  bool AreConsecutive = Cases.back().first - Cases.front().first < Cases.size();
  if (AreConsecutive) {
    const Op &Jump = PC[1 + (Index < Cases.size() ? Cases[Index].second : 0)];
    IRWHY_TAKE(Jump);
  }
  Index = std::ranges::lower_bound(Cases, Key.Bits, {},
                                   &CaseTable::value_type::first) -
          Cases.begin();
  bool Found = Index != Cases.size() && Cases[Index].first == Key.Bits;
  const Op &Jump = PC[1 + (Found ? Cases[Index].second : 0)];
  IRWHY_TAKE(Jump);
}

/// For indirectbr. Data has the address of each successor.
IRWHY_HANDLER void jumpToLabel(const Op *PC, Frame *F, Machine &M,
                               int64_t Fuel) {
  const Slot &Address = (*F)[PC->A];
  const CaseTable &Labels = PC->data<CaseTable>();
  auto Found = std::ranges::lower_bound(Labels, Address.Bits, {},
                                        &CaseTable::value_type::first);
  if (Address.marks() || Found == Labels.end() || Found->first != Address.Bits)
      [[unlikely]]
    IRWHY_TAIL_CALL plainPath(PC, F, M, Fuel);
  const Op &Jump = PC[1 + Found->second];
  IRWHY_TAKE(Jump);
}

bool selectIndirect(Emitter &E, const IndirectBrInst &Jump) {
  CaseTable &Labels = E.Target.Switches.emplace_back();
  for (auto [Index, Block] : enumerate(Jump.successors()))
    if (const BlockAddress *Label = BlockAddress::lookup(Block))
      if (std::optional<Lanes> Address = E.M.Symbols.evaluate(*Label, Jump))
        Labels.emplace_back(Address->front().low(), Index);
  sort(Labels);
  E.add({.Run = jumpToLabel, .A = E.operand(0), .Data = &Labels});
  return true;
}

/// Makes the cases consecutive, if that takes few more. Successor 0 is the
/// default.
void fillGaps(CaseTable &Cases) {
  constexpr uint64_t MaxAdded = 512;
  uint64_t First = Cases.front().first, Span = Cases.back().first - First;
  if (Span >= Cases.size() + MaxAdded)
    return;
  CaseTable Filled;
  for (uint64_t Offset : seq_inclusive<uint64_t>(0, Span))
    Filled.emplace_back(First + Offset, 0);
  for (auto [Key, Successor] : Cases)
    Filled[Key - First].second = Successor;
  Cases = std::move(Filled);
}

struct Comparison {
  Handler Alone, Fused;
};

template <typename Relation, bool Signed, bool OfPointers>
constexpr Comparison Both = {
    handler<compare<Relation, Signed, OfPointers>>,
    compareAndBranch<compare<Relation, Signed, OfPointers>>};

/// In the order of LLVM's predicates.
template <bool OfPointers>
constexpr std::array Comparisons = {
    Both<std::equal_to<>, false, OfPointers>,
    Both<std::not_equal_to<>, false, OfPointers>,
    Both<std::greater<>, false, OfPointers>,
    Both<std::greater_equal<>, false, OfPointers>,
    Both<std::less<>, false, OfPointers>,
    Both<std::less_equal<>, false, OfPointers>,
    Both<std::greater<>, true, OfPointers>,
    Both<std::greater_equal<>, true, OfPointers>,
    Both<std::less<>, true, OfPointers>,
    Both<std::less_equal<>, true, OfPointers>};

Comparison choose(const ICmpInst &Compare) {
  size_t Index = Compare.getPredicate() - CmpInst::FIRST_ICMP_PREDICATE;
  return Compare.getOperand(0)->getType()->isPtrOrPtrVectorTy()
             ? Comparisons<true>[Index]
             : Comparisons<false>[Index];
}

} // namespace

void fuseWithBranch(Op &Compare, const Op &Branch) {
  const auto *Source = dyn_cast<ICmpInst>(Compare.Source);
  if (Source && Source == Branch.Source->getOperand(0) &&
      Branch.Run == branchOn && Compare.Run == choose(*Source).Alone)
    Compare.Run = choose(*Source).Fused;
}

bool selectBranch(Emitter &E, const Instruction &I) {
  if (const auto *Compare = dyn_cast<ICmpInst>(&I)) {
    unsigned Width =
        E.M.Types.of(I.getOperand(0)->getType()).Leaves.front().Width;
    return addForEachLane(E, I,
                          {.Run = choose(*Compare).Alone,
                           .Shift = shiftFor(Width),
                           .Aux = Compare->hasSameSign(),
                           .Kind = OpKind::Compare},
                          2);
  }
  if (isa<BranchInst>(I)) {
    E.add({.Run = branchOn, .A = E.operand(0), .Kind = OpKind::Branch});
    return true;
  }
  if (const auto *Jump = dyn_cast<IndirectBrInst>(&I))
    return selectIndirect(E, *Jump);
  const auto *Switch = dyn_cast<SwitchInst>(&I);
  if (!Switch || Switch->getNumCases() == 0)
    return false;
  CaseTable &Cases = E.Target.Switches.emplace_back();
  for (const auto &Case : Switch->cases())
    Cases.emplace_back(Case.getCaseValue()->getZExtValue(),
                       Case.getSuccessorIndex());
  sort(Cases);
  fillGaps(Cases);
  E.add({.Run = switchOn,
         .A = E.operand(0),
         .Kind = OpKind::Switch,
         .Data = &Cases});
  return true;
}

} // namespace irwhy::exec
