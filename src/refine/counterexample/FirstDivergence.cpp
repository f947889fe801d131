// Finds the first value in which two runs diverge.
//
// It takes the backward slice of the target's wrong value, and compares each
// instruction in it, oldest first, with the same execution of its counterpart
// in the source.

#include "exec/Machine.h"
#include "ir/Print.h"
#include "refine/counterexample/Present.h"
#include "refine/search/ValueTrace.h"
#include "support/Text.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {
namespace {

using Id = ValueTrace::Id;

class DivergenceFinder {
public:
  DivergenceFinder(RefinementChecker &Checker, Experiment &Wrong,
                   const LoadedModule &UsersFile)
      : Checker(Checker), Wrong(Wrong), UsersFile(UsersFile),
        Found(Wrong.Checked->Found), Src(Checker.Src.machine()),
        Tgt(Checker.Tgt.machine()) {
    Checker.replay(Wrong, Src, Tgt);
    for (auto [Which, Each] : enumerate(Src.nodes()))
      if (Each.I && !Each.Value.empty())
        Executions[Each.I].push_back(Which);
  }

  void run(Finding &Problem);

private:
  const Instruction *counterpart(const Instruction &I);
  std::string show(const ValueTrace::Node &Each, size_t Lane, bool IsTgt);
  Note divergenceAt(const Instruction &I, const Twine &How) const;
  bool noteNamed(ArrayRef<Id> Candidates, Finding &Problem);
  void noteOrigin(Id From, Finding &Problem);

  RefinementChecker &Checker;
  Experiment &Wrong;
  const LoadedModule &UsersFile;
  const Difference &Found;
  ValueTrace Src, Tgt;
  DenseMap<const Instruction *, SmallVector<Id, 1>> Executions;
  DenseMap<const Instruction *, const Instruction *> ByPosition;
  SmallPtrSet<const Function *, 4> Aligned;
};

/// By its name, or by its place if the function has kept its shape.
const Instruction *DivergenceFinder::counterpart(const Instruction &I) {
  const Function &Own = *I.getFunction();
  const Function *Other =
      &Own == &Checker.TgtRoot
          ? &Checker.Root
          : Checker.Root.getParent()->getFunction(Own.getName());
  if (!Other)
    return nullptr;
  if (const Value *Named = Other->getValueSymbolTable()->lookup(I.getName()))
    return dyn_cast<Instruction>(Named);
  if (Aligned.insert(&Own).second &&
      Own.getInstructionCount() == Other->getInstructionCount())
    for (auto [Mine, Theirs] : zip(instructions(Own), instructions(*Other)))
      ByPosition[&Mine] = &Theirs;
  const Instruction *InPlace = ByPosition.lookup(&I);
  if (!InPlace || !I.hasName())
    return InPlace;
  // Across a single pass, a new name where an old one has gone replaces it.
  bool IsAcrossPass = &Checker.Pair.Src != &UsersFile;
  return IsAcrossPass && !Own.getValueSymbolTable()->lookup(InPlace->getName())
             ? InPlace
             : nullptr;
}

std::string DivergenceFinder::show(const ValueTrace::Node &Each, size_t Lane,
                                   bool IsTgt) {
  FunctionHarness &On = IsTgt ? Checker.Tgt : Checker.Src;
  return formatValue(
      Each.Value[Lane],
      On.machine().Types.of(Each.I->getType()).Leaves[Lane].Ty,
      {On.machine(), On.memory(), Wrong.In, Checker.Root, {}, {}, nullptr});
}

/// The instruction of \p Original that passes have turned into \p I, if it is
/// still printed with the same name or number.
const Instruction *findUnrenamed(const Instruction &I, const Module &Original) {
  const Function &Own = *I.getFunction();
  if (Own.getParent() == &Original)
    return &I;
  const Function *Other = Original.getFunction(Own.getName());
  if (!Other)
    return nullptr;

  // Passes such as reassociate reuse a name for another value.
  auto IsSame = [](const Instruction &A, const Instruction &B) {
    auto PositionOf = [](const DebugLoc &At) {
      return At ? std::pair(At.getLine(), At.getCol()) : std::pair(0U, 0U);
    };
    return A.getOpcode() == B.getOpcode() &&
           PositionOf(A.getDebugLoc()) == PositionOf(B.getDebugLoc());
  };
  if (const auto *Named = dyn_cast_or_null<Instruction>(
          Other->getValueSymbolTable()->lookup(I.getName())))
    return IsSame(I, *Named) ? Named : nullptr;
  // A number means the same only if the function has kept its shape.
  if (Own.getInstructionCount() != Other->getInstructionCount())
    return nullptr;
  for (auto [Mine, Theirs] : zip(instructions(Own), instructions(*Other))) {
    if (!IsSame(Mine, Theirs) ||
        (Theirs.hasName() && Theirs.getName() != Mine.getName()))
      break;
    if (&Mine == &I)
      return &Theirs;
  }
  return nullptr;
}

Note DivergenceFinder::divergenceAt(const Instruction &I,
                                    const Twine &How) const {
  if (const Instruction *Written = findUnrenamed(I, UsersFile.module()))
    return {("the runs diverge here: " + How).str(), UsersFile.locate(*Written),
            Note::Style::Label};
  return {
      ("the runs diverge at `" + withoutDebugLocation(oneLine(I)) + "`: " + How)
          .str()};
}

bool DivergenceFinder::noteNamed(ArrayRef<Id> Candidates, Finding &Problem) {
  // Which execution of its instruction each node is.
  DenseMap<const Instruction *, unsigned> Counts;
  std::vector<unsigned> Iterations;
  for (const ValueTrace::Node &Each : Tgt.nodes())
    Iterations.push_back(Counts[Each.I]++);

  for (Id Which : Candidates) {
    const ValueTrace::Node &Now = Tgt[Which];
    const Instruction *Own =
        Now.I && !Now.Value.empty() ? counterpart(*Now.I) : nullptr;
    ArrayRef<Id> Before = Own ? ArrayRef<Id>(Executions[Own]) : ArrayRef<Id>();
    // In a loop that was unrolled or rotated, the iterations no longer
    // correspond.
    if (Iterations[Which] >= Before.size() ||
        (Iterations[Which] != 0 &&
         Own->getParent()->size() != Now.I->getParent()->size()) ||
        typeName(*Own->getType()) != typeName(*Now.I->getType()))
      continue;
    const ValueTrace::Node &Then = Src[Before[Iterations[Which]]];
    for (auto [Lane, Was, Is] : enumerate(Then.Value, Now.Value)) {
      if (matchBits(Was, Is, nullptr) == Refinement::Holds ||
          (Was.width() == Checker.Src.machine().pointerWidth() &&
           Checker.Src.machine().Objects.wasHandedOut(Was.low())))
        continue;
      std::string Name = operandName(*Own), NewName = operandName(*Now.I);
      Problem.Notes.push_back(divergenceAt(
          *Own,
          formatv(
              "{0}{1} is {2} before, and {3}{4} after{5}",
              Now.Value.size() > 1 ? formatv("element {0} of ", Lane).str()
                                   : "",
              Name, show(Then, Lane, false),
              NewName == Name ? "" : NewName + " is ", show(Now, Lane, true),
              Iterations[Which]
                  ? ", on its " + ordinal(Iterations[Which] + 1) + " execution"
                  : "")));
      return true;
    }
  }
  return false;
}

bool isIllDefined(const ValueTrace::Node &Each) {
  return any_of(Each.Value,
                [](const Scalar &Lane) { return Lane.has(mark::IllDefined); });
}

/// Follows an undef or poison value back to the instruction that made it.
void DivergenceFinder::noteOrigin(Id From, Finding &Problem) {
  const Instruction *Producer = nullptr;
  while (From && isIllDefined(Tgt[From])) {
    const ValueTrace::Node &Each = Tgt[From];
    if (Each.Source)
      return;
    Producer = Each.I ? Each.I : Producer;
    From = 0;
    for (Id Next : concat<const Id>(Each.Origins, Each.Operands))
      if (!From && isIllDefined(Tgt[Next]))
        From = Next;
  }
  if (Producer) {
    Location Where = Checker.Tgt.machine().Program.locate(*Producer);
    Problem.Notes.push_back(
        {"in the transformed function, that value is produced " +
             Where.inWords() + (Where.Line ? " of " + Where.File : ""),
         Where});
  }
}

void DivergenceFinder::run(Finding &Problem) {
  Id Now = Tgt.lastOperand(Found.Tgt, Found.Operand),
     Then = Src.lastOperand(Found.Src, Found.Operand);
  if (Found.What == Difference::Kind::Poison)
    noteOrigin(Now, Problem);
  if (noteNamed(Tgt.slice(Now ? Now : Tgt.findLast(Found.Tgt)), Problem))
    return;
  // They may have gone different ways.
  SmallVector<Id> Conditions;
  for (const ValueTrace::Node &Each : Tgt.nodes())
    if (isa_and_present<BranchInst, SwitchInst>(Each.I))
      Conditions.push_back(Each.Operands[0]);
  if (noteNamed(Conditions, Problem))
    return;
  // Who wrote a local is not recorded, so any store may be the one.
  if (Found.What == Difference::Kind::Memory &&
      isa_and_present<CallBase>(Found.Src)) {
    SmallVector<Id> Stored;
    for (const ValueTrace::Node &Each : Tgt.nodes())
      if (isa_and_present<StoreInst>(Each.I))
        Stored.push_back(Each.Operands[0]);
    noteNamed(Stored, Problem);
    return;
  }
  if (const ValueTrace::Node &Lost = Src[Then];
      Lost.I && Lost.Value.size() == 1)
    Problem.Notes.push_back(divergenceAt(
        *Lost.I, formatv("{0} is {1}, but the transformed "
                         "function uses a different value",
                         operandName(*Lost.I), show(Lost, 0, false))));
}

} // namespace

void noteFirstDivergence(RefinementChecker &Checker, Experiment &Wrong,
                         const LoadedModule &UsersFile, Finding &Problem) {
  DivergenceFinder(Checker, Wrong, UsersFile).run(Problem);
}

} // namespace irwhy::refine
