// Lays out a function's blocks and the edges between them, and asks fast/ for
// the ops of each instruction.

#include "exec/lower/Lower.h"
#include "exec/Coroutines.h"
#include "exec/fast/Fast.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

/// Past this many, an op for each lane is no better than the plain path.
constexpr unsigned MaxLanes = 64;

bool hasFastMathFlags(const Instruction &I) {
  return isa<FPMathOperator>(I) && I.getFastMathFlags().any();
}

bool callsIntrinsic(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const auto *Callee =
      Call ? dyn_cast<Function>(Call->getCalledOperand()) : nullptr;
  return Callee && Callee->isIntrinsic();
}

class Lowerer {
public:
  Lowerer(Machine &M, Routine &Target)
      : M(M), Target(Target), Ops(Target.Ops),
        // An observer must see every value, and the plain path every access.
        Optimizes(M.Built.Speed != Tier::Plain && !M.Built.Observing),
        Registers(M, Target, Optimizes), Emit(M, Target, Registers) {}

  void run();

private:
  /// A jump whose target is not yet known.
  struct Edge {
    size_t Jump;
    const BasicBlock *From, *To;
  };

  void lowerInstruction(const Instruction &I);
  void refreshIfThreadLocal(const Use &Operand);
  bool lowerLocalAccess(const Instruction &I);
  bool selectFast(const Instruction &I);
  void lowerTerminator(const Instruction &I);
  void addMoves(const Edge &Taken);
  void addMove(Register To, Register From, const Instruction &Source);
  bool fallsThrough(const BasicBlock &Block) const;
  void linkJumps();

  Machine &M;
  Routine &Target;
  std::vector<Op> &Ops;
  bool Optimizes;
  RegisterFile Registers;
  Emitter Emit;
  DenseMap<const BasicBlock *, size_t> Starts;
  DenseMap<const BasicBlock *, uint64_t> Steps;
  DenseMap<const PHINode *, Register> PhiBuffers;
  std::vector<Edge> Edges;
};

bool Lowerer::fallsThrough(const BasicBlock &Block) const {
  const auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  return Branch && Branch->isUnconditional() &&
         Branch->getSuccessor(0) == Block.getNextNode();
}

void Lowerer::addMove(Register To, Register From, const Instruction &Source) {
  if (To != From)
    Ops.push_back({.Run = moveSlot,
                   .Result = To,
                   .A = From,
                   .Kind = OpKind::Move,
                   .Source = &Source});
}

/// A frame is used again by any thread, so its constants are the same for all.
void Lowerer::refreshIfThreadLocal(const Use &Operand) {
  if (const auto *Fixed = dyn_cast<Constant>(Operand);
      Fixed && !isa<ConstantData>(Fixed) && Fixed->isThreadDependent())
    if (std::optional<Register> Place = Registers.of(Operand))
      Ops.push_back({.Run = refreshConstant,
                     .Result = *Place,
                     .Data = &Operand,
                     .Source = cast<Instruction>(Operand.getUser())});
}

bool Lowerer::lowerLocalAccess(const Instruction &I) {
  // A promise is part of its coroutine's frame, and lives as long.
  if (const auto *Marker = dyn_cast<LifetimeIntrinsic>(&I))
    return Registers.isPromoted(Marker->getArgOperand(0)) ||
           (I.getFunction()->isPresplitCoroutine() &&
            isPromise(*Marker->getArgOperand(0)));
  const Value *Local = getLoadStorePointerOperand(&I);
  if (!Registers.isPromoted(Local))
    return Registers.isPromoted(&I);
  if (isa<LoadInst>(I)) {
    if (const ValueAttributes &Attrs = M.ValueAttrs.ofMetadata(I); Attrs.any())
      Ops.push_back({.Run = loadLocal,
                     .Result = Registers.of(I),
                     .A = Registers.of(*Local),
                     .Kind = OpKind::MoveIfValid,
                     .Data = &Attrs,
                     .Source = &I});
    else
      addMove(Registers.of(I), Registers.of(*Local), I);
    return true;
  }
  // The plain path refuses a constant that has no register before it stores.
  std::optional<Register> Stored = Registers.of(I.getOperandUse(0));
  if (Stored)
    addMove(Registers.of(*Local), *Stored, I);
  return Stored.has_value();
}

bool Lowerer::selectFast(const Instruction &I) {
  bool SlotForLeaf = true;
  SmallVector<const Value *> Involved(I.operand_values());
  Involved.push_back(&I);
  for (const Value *Each : Involved) {
    const Shape &Form = M.Types.of(Each->getType());
    if (!Form.Supported || Form.Slots > MaxLanes)
      return false;
    SlotForLeaf &= Form.Slots == Form.Leaves.size();
  }
  if (isa<CallInst, InvokeInst, ReturnInst>(I) && !callsIntrinsic(I))
    return selectCall(Emit, I);

  auto Families = {selectInteger, selectFloat, selectAddress, selectMemory,
                   selectStack,   selectMove,  selectBranch};
  auto OfWideValues = {selectWide, selectMemory};
  return withResultGuard(Emit, I, [&] {
    return any_of(SlotForLeaf ? Families : OfWideValues,
                  [&](Selector *Family) { return Family(Emit, I); });
  });
}

void Lowerer::lowerInstruction(const Instruction &I) {
  if (!isa<PHINode>(I))
    for (const Use &Operand : I.operands())
      refreshIfThreadLocal(Operand);
  if (lowerLocalAccess(I))
    return;
  if (M.Built.Observing && !isa<PHINode>(I))
    Ops.push_back({.Run = observeInstruction, .Source = &I});
  bool IsDone = isa<PHINode>(I)
                    ? !hasFastMathFlags(I) && M.Types.of(I.getType()).Supported
                    : M.Built.Speed != Tier::Plain &&
                          Emit.attempt(I, [&] { return selectFast(I); });
  if (!IsDone)
    Ops.push_back({.Run = plainPath, .Result = Registers.of(I), .Source = &I});
  if (M.Built.Observing && isa<CmpInst>(I) && M.Types.of(I.getType()).Supported)
    Ops.push_back(
        {.Run = observeComparison, .A = Registers.of(I), .Source = &I});
}

void Lowerer::lowerTerminator(const Instruction &I) {
  const BasicBlock &Block = *I.getParent();
  if (fallsThrough(Block))
    return addMoves({0, &Block, Block.getNextNode()});
  size_t First = Ops.size();
  const auto *Branch = dyn_cast<BranchInst>(&I);
  if (!Branch || Branch->isConditional())
    lowerInstruction(I);
  if (Optimizes && Branch && Branch->isConditional() && First != 0 &&
      Ops[First - 1].Source == I.getPrevNode())
    fuseWithBranch(Ops[First - 1], Ops[First]);
  for (const BasicBlock *Successor : successors(&I)) {
    Edges.push_back({Ops.size(), &Block, Successor});
    Ops.push_back({.Run = jump, .Kind = OpKind::Jump, .Source = &I});
  }
}

void Lowerer::addMoves(const Edge &Taken) {
  SmallVector<std::tuple<const PHINode *, Register, Register>> Moves;
  for (const PHINode &Phi : Taken.To->phis()) {
    unsigned Slots = M.Types.of(Phi.getType()).Slots;
    const Use &Incoming = Phi.getOperandUse(Phi.getBasicBlockIndex(Taken.From));
    std::optional<Register> From = Registers.of(Incoming);
    if (!From) {
      Ops.push_back({.Run = refuseConstant, .Data = &Incoming, .Source = &Phi});
      continue;
    }
    refreshIfThreadLocal(Incoming);
    // Phis take their values all at once, so one that reads another goes
    // through a buffer.
    const auto *Other = dyn_cast<PHINode>(Incoming);
    bool IsBuffered = Other && Other != &Phi && Other->getParent() == Taken.To;
    if (IsBuffered && !PhiBuffers.contains(&Phi))
      PhiBuffers[&Phi] = Registers.reserve(Slots);
    for (unsigned Slot = 0; Slot != Slots; ++Slot) {
      Register Source = advance(*From, Slot);
      if (IsBuffered) {
        Register Buffer = advance(PhiBuffers[&Phi], Slot);
        addMove(Buffer, std::exchange(Source, Buffer), Phi);
      }
      Moves.emplace_back(&Phi, advance(Registers.of(Phi), Slot), Source);
    }
  }
  for (auto [Phi, To, From] : Moves)
    addMove(To, From, *Phi);
}

void Lowerer::linkJumps() {
  SmallVector<std::pair<size_t, size_t>> Targets;
  for (const Edge &Each : Edges) {
    size_t Jump = Each.Jump;
    if (!Each.To->phis().empty()) {
      Targets.emplace_back(Jump, Ops.size());
      addMoves(Each);
      Jump = Ops.size();
      Ops.push_back({.Run = jump,
                     .Kind = OpKind::Jump,
                     .Source = Each.From->getTerminator()});
    }
    Targets.emplace_back(Jump, Starts[Each.To]);
    Ops[Jump].Imm2 = Steps[Each.To];
  }
  for (auto [Jump, Destination] : Targets)
    Ops[Jump].Data = &Ops[Destination];
}

void Lowerer::run() {
  const Function &F = *Target.Source;
  for (const BasicBlock &Block : reverse(F)) {
    uint64_t Following = fallsThrough(Block) ? Steps[Block.getNextNode()] : 0;
    Steps[&Block] = Block.size() + Following;
  }
  for (const BasicBlock &Block : F) {
    Starts[&Block] = Ops.size();
    if (M.Built.Observing)
      Ops.push_back({.Run = observeBlock, .Source = &Block.front()});
    for (const Instruction &I : drop_end(Block))
      lowerInstruction(I);
    lowerTerminator(Block.back());
  }
  linkJumps();
  Target.EntrySteps = int64_t(Steps[&F.getEntryBlock()]);
  prepareEntry(M, Target);
}

} // namespace

void lower(Machine &M, Routine &Target) { Lowerer(M, Target).run(); }

} // namespace irwhy::exec
