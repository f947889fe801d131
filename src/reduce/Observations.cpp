#include "reduce/Observations.h"
#include "refine/harness/Match.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ValueSymbolTable.h"

using namespace llvm;
using namespace irwhy::exec;
using irwhy::refine::ValueTrace;

namespace irwhy::reduce {

constexpr size_t MaxDivergences = 3;

Constant *zeroOf(Type *Ty) {
  const auto *Special = dyn_cast<TargetExtType>(Ty);
  return Ty->isX86_AMXTy() ||
                 (Special && !Special->hasProperty(TargetExtType::HasZeroInit))
             ? PoisonValue::get(Ty)
             : Constant::getNullValue(Ty);
}

bool Observations::hasConstantFor(const Value &V) const {
  return Entered.empty() || !V.getType()->isPointerTy() ||
         (Known.contains(&V) && Known.at(&V).front().Bits.isZero());
}

Constant *Observations::constantFor(const Value &V) const {
  Type *Ty = V.getType(), *Element = Ty->getScalarType();
  auto Found = Known.find(&V);
  if (Found == Known.end() ||
      !(Element->isIntegerTy() || Element->isFloatingPointTy()))
    return zeroOf(Ty);
  SmallVector<Constant *> Elements;
  for (const Scalar &Lane : Found->second)
    Elements.push_back(
        Element->isIntegerTy()
            ? ConstantInt::get(Element, Lane.Bits)
            : ConstantFP::get(Element,
                              APFloat(Element->getFltSemantics(), Lane.Bits)));
  return Ty->isVectorTy() ? ConstantVector::get(Elements) : Elements.front();
}

/// The latest value of each instruction and argument, up to node \p End.
static Values valuesUpTo(const ValueTrace &Run, ValueTrace::Id End) {
  DenseMap<const Value *, const Lanes *> Latest;
  for (const ValueTrace::Node &Each : Run.nodes().take_front(End + 1)) {
    if (!Each.I)
      continue;
    if (!Each.Value.empty())
      Latest[Each.I] = &Each.Value;
    for (auto [Operand, From] : zip(Each.I->operand_values(), Each.Operands))
      if (isa<Argument>(Operand) && !Run[From].Value.empty())
        Latest[Operand] = &Run[From].Value;
  }
  Values Known;
  for (auto [Holder, Held] : Latest)
    Known[Holder] = *Held;
  return Known;
}

static bool differ(const ValueTrace::Node &Was, const ValueTrace::Node &Is) {
  // Objects lie elsewhere once a pass has made or deleted one.
  return !Was.I->getType()->isPtrOrPtrVectorTy() &&
         Was.Value.size() == Is.Value.size() &&
         any_of(zip(Was.Value, Is.Value), [](const auto &Pair) {
           const auto &[Before, After] = Pair;
           return Before.width() == After.width() &&
                  refine::matchBits(Before, After, nullptr) !=
                      Refinement::Holds;
         });
}

/// The first nodes of \p Src that differ from those of the same name and
/// iteration in \p Tgt, one for each instruction.
static SmallVector<ValueTrace::Id> findDivergences(const ValueTrace &Src,
                                                   const ValueTrace &Tgt) {

  using Name = std::pair<StringRef, StringRef>;
  struct Executions {
    std::vector<const ValueTrace::Node *> Nodes;
    size_t Next = 0;
  };
  std::map<Name, Executions> ByName;
  DenseMap<const Instruction *, Executions *> ByInstruction;
  auto ExecutionsOf = [&](const Instruction &I) -> Executions & {
    Executions *&Known = ByInstruction[&I];
    if (!Known)
      Known = &ByName[{I.getFunction()->getName(), I.getName()}];
    return *Known;
  };
  for (const ValueTrace::Node &Each : Tgt.nodes())
    if (Each.I && Each.I->hasName())
      ExecutionsOf(*Each.I).Nodes.push_back(&Each);

  SmallVector<ValueTrace::Id> Found;
  for (auto [Which, Each] : enumerate(Src.nodes())) {
    if (!Each.I || !Each.I->hasName() || Found.size() == MaxDivergences)
      continue;
    auto &[Nodes, Next] = ExecutionsOf(*Each.I);
    if (size_t Iteration = Next++;
        Iteration < Nodes.size() && differ(Each, *Nodes[Iteration])) {
      Found.push_back(Which);
      Nodes.clear();
    }
  }
  return Found;
}

void Observations::learnFrom(const ValueTrace &Src, const ValueTrace *Tgt,
                             ValueTrace::Id Suspect) {
  SmallVector<ValueTrace::Id> Found;
  if (Tgt)
    Found = findDivergences(Src, *Tgt);
  if (Src[Suspect].I && !is_contained(Found, Suspect))
    Found.push_back(Suspect);
  for (ValueTrace::Id Each : Found)
    Divergences.push_back(
        {const_cast<Instruction *>(Src[Each].I), valuesUpTo(Src, Each)});
  Known = valuesUpTo(Src, Src.nodes().size() - 1);
  if (!Divergences.empty())
    for (const auto &[Holder, Held] : Divergences.front().Known)
      Known[Holder] = Held;
}

void Observations::suspectChanges(Module &Src, const Module &Tgt) {
  if (!Divergences.empty())
    return;
  for (Function &F : Src) {
    const Function *Other = Tgt.getFunction(F.getName());
    for (Instruction &I : instructions(F)) {
      if (!Other || !I.hasName() || wasSkipped(*I.getParent()) ||
          Divergences.size() == MaxDivergences)
        continue;
      const Value *Now = Other->getValueSymbolTable()->lookup(I.getName());
      if (!Now || Now->getValueID() != I.getValueID() ||
          !I.hasSameSubclassOptionalData(Now))
        Divergences.push_back({&I, Values()});
    }
  }
}

InterpreterOptions TracedRun::withObserver(InterpreterOptions Built) {
  Built.Observing = this;
  SeesAll = true;
  return Built;
}

TracedRun::TracedRun(const LoadedModule &IR, InterpreterOptions Built,
                     const RunOptions &Options)
    : Program(IR, withObserver(Built)), Steps(Program.machine()) {
  Ended = Program.run(Options);
}

void TracedRun::entered(const BasicBlock &Block) {
  Entered.insert(&Block);
  Steps.entered(Block);
}

void TracedRun::executing(const Instruction &I) {
  Steps.executing(I);
  SeesAll = !Steps.isFull();
}

} // namespace irwhy::reduce
