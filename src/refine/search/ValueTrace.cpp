#include "refine/search/ValueTrace.h"
#include "exec/Machine.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

bool ValueTrace::isFull() const {
  constexpr size_t MaxNodes = 100'000;
  return Nodes.size() >= MaxNodes;
}

ValueTrace::Id ValueTrace::add(Node New) {
  New.IsDriven =
      New.Source || any_of(concat<Id>(New.Operands, New.Origins),
                           [&](Id Each) { return Nodes[Each].IsDriven; });
  Nodes.push_back(std::move(New));
  return Nodes.size() - 1;
}

ValueTrace::Id ValueTrace::findLast(const Instruction *I) const {
  Id Found = Nodes.size() - 1;
  while (Found != 0 && (!I || Nodes[Found].I != I))
    --Found;
  return Found;
}

ValueTrace::Id ValueTrace::lastOperand(const Instruction *I,
                                       std::optional<unsigned> Index) const {
  const Node &Last = Nodes[findLast(I)];
  return Index && *Index < Last.Operands.size() ? Last.Operands[*Index] : 0;
}

std::vector<ValueTrace::Id> ValueTrace::slice(Id Start) const {
  BitVector Seen(Nodes.size());
  for (SmallVector<Id> Pending = {Start}; !Pending.empty();) {
    Id Next = Pending.pop_back_val();
    if (Next == 0 || Seen[Next])
      continue;
    Seen.set(Next);
    append_range(Pending,
                 concat<const Id>(Nodes[Next].Operands, Nodes[Next].Origins));
  }
  return {Seen.set_bits_begin(), Seen.set_bits_end()};
}

ValueTrace::Id ValueTrace::nodeFor(const Activation &In, const Use &Operand) {
  const auto *Fixed = dyn_cast<Constant>(Operand);
  if (!Fixed)
    return In.Latest.lookup(Operand);
  // Any other may have a new value at each use, as undef does.
  bool IsShared = isa<ConstantInt, ConstantPointerNull, Function>(Fixed);
  Id &Known = Constants[Fixed];
  if (!Known || !IsShared)
    Known = add(
        {.Value =
             M.Symbols.evaluate(*Fixed, *Operand.getUser()).value_or(Lanes())});
  return Known;
}

void ValueTrace::followLoad(Node &Load) {
  const Lanes &Pointer = Nodes[Load.Operands[0]].Value;
  if (Pointer.empty())
    return;
  for (const Shape::Piece &Each : M.Types.of(Load.I->getType()).Pieces) {
    for (unsigned Back : seq(8)) {
      if (auto Found = Stored.find(Pointer[0].low() + Each.Offset - Back);
          Found != Stored.end() && Found->second) {
        Load.Origins.push_back(Found->second);
        Load.Skipped = Back;
        break;
      }
    }
  }
}

void ValueTrace::followCopy(const Node &Copy) {
  constexpr uint64_t MaxBytes = 512;
  if (any_of(ArrayRef(Copy.Operands).take_front(3),
             [&](Id Each) { return Nodes[Each].Value.empty(); }))
    return;
  auto Operand = [&](unsigned Index) {
    return Nodes[Copy.Operands[Index]].Value[0].low();
  };
  for (uint64_t At : seq(std::min(Operand(2), MaxBytes)))
    Stored[Operand(0) + At] = Stored[Operand(1) + At];
}

void ValueTrace::finish(Activation &In) {
  if (!In.Pending)
    return;
  Node &Done = Nodes[std::exchange(In.Pending, 0)];
  if (M.Types.of(Done.I->getType()).Supported)
    Done.Value = M.read(*Done.I);
  if (isa<LoadInst>(Done.I))
    followLoad(Done);
  else if (isa<MemTransferInst>(Done.I))
    followCopy(Done);
  else if (isa<StoreInst>(Done.I) && !Nodes[Done.Operands[1]].Value.empty())
    Stored[Nodes[Done.Operands[1]].Value[0].low()] = Done.Operands[0];
  Done.IsDriven |=
      any_of(Done.Origins, [&](Id Each) { return Nodes[Each].IsDriven; });
}

void ValueTrace::entered(const BasicBlock &Block) {
  if (isFull())
    return;
  Activation &In = Frames[M.DepthLeft];
  if (Block.isEntryBlock()) {
    In = Activation();
    ArrayRef<Id> Given =
        M.Top->Call ? ArrayRef(Nodes[LastExecuted].Operands) : Arguments;
    for (auto [Parameter, From] : zip(Block.getParent()->args(), Given))
      In.Latest[&Parameter] = From;
    Arguments.clear();
  }
  finish(In);
  SmallVector<Id> Phis;
  for (const PHINode &Phi : Block.phis()) {
    int Edge = Phi.getBasicBlockIndex(In.Block);
    if (Edge >= 0 && M.Types.of(Phi.getType()).Supported)
      Phis.push_back(add({.I = &Phi,
                          .Value = M.read(Phi),
                          .Origins = {nodeFor(In, Phi.getOperandUse(Edge))}}));
  }
  for (Id Each : Phis)
    In.Latest[Nodes[Each].I] = Each;
  In.Block = &Block;
}

void ValueTrace::executing(const Instruction &I) {
  if (isFull())
    return;
  Activation &In = Frames[M.DepthLeft];
  finish(In);
  Node New{&I};
  for (const Use &Operand :
       ArrayRef(I.op_begin(), isa<SwitchInst>(I) ? 1 : I.getNumOperands()))
    New.Operands.push_back(nodeFor(In, Operand));
  if (isa<ReturnInst>(I) && M.Top->Call)
    if (Id Call = Frames[M.DepthLeft + 1].Pending)
      Nodes[Call].Origins.assign(New.Operands);
  In.Latest[&I] = In.Pending = LastExecuted = add(std::move(New));
}

void ValueTrace::passed(ArrayRef<EnvValue> Given, const Lanes &Argument) {
  Node Whole{.Value = Argument};
  for (auto [Each, Lane] : zip(Given, Argument))
    Whole.Origins.push_back(add({.Source = Each.Source, .Value = {Lane}}));
  Arguments.push_back(add(std::move(Whole)));
}

void ValueTrace::returned(ArrayRef<EnvValue> Given, const Lanes &Result) {
  for (auto [Each, Lane] : zip(Given, Result)) {
    if (isFull())
      return;
    Id Drawn = add({.Source = Each.Source, .Value = {Lane}});
    Nodes[LastExecuted].Origins.push_back(Drawn);
  }
}

void ValueTrace::placed(uint64_t Address, Key Source, const Scalar &Value) {
  if (!isFull())
    Stored[Address] = add({.Source = Source, .Value = {Value}});
}

} // namespace irwhy::refine
