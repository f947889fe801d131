// Finds where two runs part, by going back from what differs in the end.

#include "ir/Print.h"
#include "refine/search/Trail.h"
#include "refine/witness/Witness.h"
#include "support/Text.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {
namespace {

using Id = Trail::Id;

class PartingFinder {
public:
  PartingFinder(Judge &Hearing, Experiment &Wrong)
      : Hearing(Hearing), Wrong(Wrong), Found(Wrong.Ruled->Found),
        Earlier(Hearing.Earlier.machine()), Later(Hearing.Later.machine()) {
    Hearing.replay(Wrong, Earlier, Later);
    for (auto [Which, Each] : enumerate(Earlier.nodes()))
      if (Each.I && !Each.Value.empty())
        Executions[Each.I].push_back(Which);
  }

  void run(Finding &Problem);

private:
  const Instruction *counterpart(const Instruction &I);
  std::string show(const Trail::Node &Each, size_t Lane, bool IsLater);
  bool noteNamed(ArrayRef<Id> Candidates, Finding &Problem);
  void noteBirth(Id From, Finding &Problem);

  Judge &Hearing;
  Experiment &Wrong;
  const Difference &Found;
  Trail Earlier, Later;
  DenseMap<const Instruction *, SmallVector<Id, 1>> Executions;
  DenseMap<const Instruction *, const Instruction *> ByPosition;
  SmallPtrSet<const Function *, 4> Aligned;
};

/// By its name, or by its place if the function has kept its shape.
const Instruction *PartingFinder::counterpart(const Instruction &I) {
  const Function &Own = *I.getFunction();
  const Function *Other =
      &Own == &Hearing.LaterRoot
          ? &Hearing.Root
          : Hearing.Root.getParent()->getFunction(Own.getName());
  if (!Other)
    return nullptr;
  if (I.hasName())
    return dyn_cast_or_null<Instruction>(
        Other->getValueSymbolTable()->lookup(I.getName()));
  if (Aligned.insert(&Own).second &&
      Own.getInstructionCount() == Other->getInstructionCount())
    for (auto [Mine, Theirs] : zip(instructions(Own), instructions(*Other)))
      ByPosition[&Mine] = &Theirs;
  return ByPosition.lookup(&I);
}

std::string PartingFinder::show(const Trail::Node &Each, size_t Lane,
                                bool IsLater) {
  Stage &On = IsLater ? Hearing.Later : Hearing.Earlier;
  return spellValue(
      Each.Value[Lane],
      On.machine().Types.of(Each.I->getType()).Leaves[Lane].Ty,
      {On.machine(), On.memory(), Wrong.In, Hearing.Root, {}, {}, nullptr});
}

bool PartingFinder::noteNamed(ArrayRef<Id> Candidates, Finding &Problem) {
  // Which execution of its instruction each node is.
  DenseMap<const Instruction *, unsigned> Counts;
  std::vector<unsigned> Turns;
  for (const Trail::Node &Each : Later.nodes())
    Turns.push_back(Counts[Each.I]++);

  for (Id Which : Candidates) {
    const Trail::Node &Now = Later[Which];
    const Instruction *Own =
        Now.I && !Now.Value.empty() ? counterpart(*Now.I) : nullptr;
    ArrayRef<Id> Before = Own ? ArrayRef<Id>(Executions[Own]) : ArrayRef<Id>();
    // In a loop that was unrolled or rotated, the turns no longer correspond.
    if (Turns[Which] >= Before.size() ||
        (Turns[Which] != 0 &&
         Own->getParent()->size() != Now.I->getParent()->size()) ||
        typeName(*Own->getType()) != typeName(*Now.I->getType()))
      continue;
    const Trail::Node &Then = Earlier[Before[Turns[Which]]];
    for (auto [Lane, Was, Is] : enumerate(Then.Value, Now.Value)) {
      if (matchBits(Was, Is, nullptr) == Refinement::Holds ||
          (Was.width() == Hearing.Earlier.machine().pointerWidth() &&
           Hearing.Earlier.machine().Objects.wasHandedOut(Was.low())))
        continue;
      Problem.Notes.push_back(
          {formatv("the runs part here: {0}{1} is {2} before, and {3} after{4}",
                   Now.Value.size() > 1 ? formatv("element {0} of ", Lane).str()
                                        : "",
                   operandName(*Own), show(Then, Lane, false),
                   show(Now, Lane, true),
                   Turns[Which] ? ", the " + ordinal(Turns[Which] + 1) + " time"
                                : ""),
           Hearing.Earlier.machine().Program.locate(*Own), Note::Style::Label});
      return true;
    }
  }
  return false;
}

bool isIllDefined(const Trail::Node &Each) {
  return any_of(Each.Value,
                [](const Scalar &Lane) { return Lane.has(mark::IllDefined); });
}

void PartingFinder::noteBirth(Id From, Finding &Problem) {
  const Instruction *Born = nullptr;
  while (From && isIllDefined(Later[From])) {
    const Trail::Node &Each = Later[From];
    if (Each.Source)
      return;
    Born = Each.I ? Each.I : Born;
    From = 0;
    for (Id Next : concat<const Id>(Each.Origins, Each.Operands))
      if (!From && isIllDefined(Later[Next]))
        From = Next;
  }
  if (Born) {
    Location Where = Hearing.Later.machine().Program.locate(*Born);
    Problem.Notes.push_back({"in the later version, that value is born " +
                                 Where.inWords() +
                                 (Where.Line ? " of " + Where.File : ""),
                             Where});
  }
}

void PartingFinder::run(Finding &Problem) {
  Id Now = Later.lastOperand(Found.Later, Found.Operand),
     Then = Earlier.lastOperand(Found.Earlier, Found.Operand);
  if (Found.What == Difference::Kind::Poison)
    noteBirth(Now, Problem);
  if (noteNamed(Later.slice(Now ? Now : Later.findLast(Found.Later)), Problem))
    return;
  // They may have gone different ways.
  SmallVector<Id> Conditions;
  for (const Trail::Node &Each : Later.nodes())
    if (isa_and_present<BranchInst, SwitchInst>(Each.I))
      Conditions.push_back(Each.Operands[0]);
  if (noteNamed(Conditions, Problem))
    return;
  if (const Trail::Node &Lost = Earlier[Then]; Lost.I && Lost.Value.size() == 1)
    Problem.Notes.push_back(
        {formatv("the runs part here: {0} is {1}, but the later version uses "
                 "something else",
                 operandName(*Lost.I), show(Lost, 0, false)),
         Hearing.Earlier.machine().Program.locate(*Lost.I),
         Note::Style::Label});
}

} // namespace

void notePartingOfRuns(Judge &Hearing, Experiment &Wrong, Finding &Problem) {
  PartingFinder(Hearing, Wrong).run(Problem);
}

} // namespace irwhy::refine
