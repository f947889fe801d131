// The walk along the edges of a function, and the joining of its paths.

#include "check/AbstractInterpreter.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::check {

/// A loop that has not reached a fixed point by then is walked once with
/// nothing known.
static constexpr unsigned LastRound = 4;

AbstractInterpreter::AbstractInterpreter(const LoadedModule &Program)
    : Program(Program), Layout(Program.module().getDataLayout()),
      IsOptimized(Program.looksOptimized()) {
  constexpr int64_t FuelOfModule = 100'000;
  SpareFuel = FuelOfModule / int64_t(Program.module().size() + 1);
#define RULE(Name) Rules.push_back(make##Name##Rule(*this));
#include "check/Rules.def"
}

AbstractInterpreter::~AbstractInterpreter() = default;

const BlockOrder &AbstractInterpreter::orderOf(const Function &F) {
  std::unique_ptr<BlockOrder> &Known = Orders[&F];
  if (!Known)
    Known = std::make_unique<BlockOrder>(F);
  return *Known;
}

void AbstractInterpreter::analyze(const Function &F) {
  constexpr int64_t BudgetPerFuel = 16;
  Mem = Memory();
  Frames.clear();
  Objects.clear();
  PostDominators.reset();
  Frames.emplace_back(F, orderOf(F), nullptr);
  Fuel = SpareFuel + int64_t(orderOf(F).Cost);
  Budget = BudgetPerFuel * Fuel;
  for (const Argument &Each : F.args())
    if (Each.getType()->isPointerTy())
      setValue(Each, AbstractValue::address(Objects.emplace_back(
                         Object{Object::Kind::Parameter, &Each})));

  notifyRules(&Rule::onFunction, F);
  walk();
}

void AbstractInterpreter::setValue(const Value &V, const AbstractValue &Known) {
  Frame &Top = Frames.back();
  if (!Known.isUnknown())
    Top.Values[&V] = Known;
  else if (Top.Repeats != 0)
    Top.Values.erase(&V);
}

void AbstractInterpreter::walk() {
  propagate(0, {std::move(Mem), {}});
  walkRange(0, Frames.back().Schedule.Nodes.size());
}

void AbstractInterpreter::walkRange(unsigned Begin, unsigned End) {
  for (unsigned Index = Begin; Index != End;) {
    unsigned LoopEnd = Frames.back().Schedule.Nodes[Index].LoopEnd;
    LoopEnd ? walkLoop(Index, LoopEnd) : walkBlock(Index);
    Index = std::max(Index + 1, LoopEnd);
  }
}

void AbstractInterpreter::walkLoop(unsigned Begin, unsigned End) {
  Frame &Top = Frames.back();
  BlockInput &Start = Top.Inputs[Begin];
  Loop Own{Begin, End};
  Loop *Outer = std::exchange(Top.Within, &Own);
  size_t FoundBefore = Found.size();
  unsigned OtherPaths = Top.OtherPaths - Start.IsWaiting, Repeats = Top.Repeats;
  for (int64_t FuelOfRound = Fuel;; ++Own.Round) {
    // Each round of a loop in the root must enter the same callees as the last.
    if (depth() == 0)
      Fuel = FuelOfRound;
    if (Budget < 0)
      Own.Round = LastRound;
    if (Own.Round == LastRound)
      Start.forget(*Top.Schedule.Nodes[Begin].Block);
    Top.Repeats = Repeats + (Own.Round != 0);
    Own.Exits.clear();
    Own.NeedsAnotherRound = false;
    walkBlock(Begin);
    walkRange(Begin + 1, End);
    if (!Own.NeedsAnotherRound || Own.Round == LastRound)
      break;
    Found.retract(FoundBefore);
  }
  std::tie(Top.Within, Top.OtherPaths, Top.Repeats) =
      std::tuple(Outer, OtherPaths, Repeats);
  Start.IsWaiting = false;
  if (!Top.Schedule.Nodes[Begin].IsSideEntry)
    Start = {};
  for (auto &[Index, Paths] : Own.Exits)
    propagate(Index, std::move(Paths));
}

/// Whether an edge to \p Other makes the rest of the function less than
/// inevitable. Exceptions are taken to be rare, so an edge to a handler does
/// not.
static bool countsAsOtherPath(const BlockOrder::Node &Other) {
  return !Other.Block->isEHPad();
}

void AbstractInterpreter::walkBlock(unsigned Index) {
  Frame &Top = Frames.back();
  const BlockOrder::Node &Here = Top.Schedule.Nodes[Top.Index = Index];
  BlockInput &Own = Top.Inputs[Index];
  if (Here.StartsUnknown)
    Own.forget(*Here.Block);
  if (!Own.Incoming)
    return;
  // The edge to a handler was not counted, but the handler is not inevitable.
  unsigned Aside = !countsAsOtherPath(Here);
  Top.OtherPaths += Aside - std::exchange(Own.IsWaiting, false);
  PathState Paths = Here.LoopEnd || Here.IsSideEntry
                        ? *Own.Incoming
                        : *std::exchange(Own, {}).Incoming;
  Mem = std::move(Paths.Known);
  for (auto [Phi, Known] : zip_equal(Here.Block->phis(), Paths.Values))
    setValue(Phi, Known);

  for (const Instruction &I :
       make_range(Here.Block->getFirstNonPHIIt(), Here.Block->end())) {
    Fuel -= depth() != 0;
    --Budget;
    const auto *Call = dyn_cast<CallBase>(&I);
    std::optional<AbstractValue> Result = Call               ? call(*Call)
                                          : I.isTerminator() ? AbstractValue()
                                                             : compute(I);
    if (Result)
      setValue(I, *Result);
    if (I.isTerminator() && Result)
      branch(I);
    if (!Result)
      break;
  }
  Top.OtherPaths -= Aside;
}

void AbstractInterpreter::branch(const Instruction &End) {
  Frame &Top = Frames.back();
  if (End.getNumSuccessors() == 0)
    return finish(End);
  const BasicBlock *Only = nullptr;
  if (isa<SwitchInst, IndirectBrInst>(End) ||
      (isa<BranchInst>(End) && End.getNumSuccessors() == 2)) {
    requireDefined(End, *End.getOperand(0),
                   isa<SwitchInst>(End) ? "the condition of the switch"
                                        : "the condition of the branch");
    auto *Known =
        dyn_cast_or_null<ConstantInt>(valueOf(*End.getOperand(0)).Number);
    const auto *Switch = dyn_cast<SwitchInst>(&End);
    if (Known)
      Only = Switch ? Switch->findCaseValue(Known)->getCaseSuccessor()
                    : End.getSuccessor(Known->isZero());
  }
  if (Only) {
    if (Top.Within && Top.Within->Begin == Top.Index)
      Top.Within->RunsOnce = true;
    return followEdge(*Only);
  }
  if (const auto *Invoke = dyn_cast<InvokeInst>(&End)) {
    followEdge(*Invoke->getNormalDest());
    // The callee may have been anywhere when it threw.
    Mem = Memory();
    return followEdge(*Invoke->getUnwindDest());
  }
  SmallPtrSet<const BasicBlock *, 4> Taken;
  for (const BasicBlock *Successor : successors(&End))
    if (Taken.insert(Successor).second)
      followEdge(*Successor);
}

void AbstractInterpreter::followEdge(const BasicBlock &To) {
  Frame &Top = Frames.back();
  const BasicBlock *From = Top.Schedule.Nodes[Top.Index].Block;
  PathState Paths{Mem, {}};
  for (const PHINode &Phi : To.phis())
    Paths.Values.push_back(valueOf(*Phi.getIncomingValueForBlock(From)));
  propagate(Top.Schedule.IndexOf.lookup(&To), std::move(Paths));
}

void AbstractInterpreter::BlockInput::forget(const BasicBlock &Block) {
  Incoming = {Memory(),
              SmallVector<AbstractValue, 1>(range_size(Block.phis()))};
}

bool AbstractInterpreter::BlockInput::add(PathState New, JoinPoint &At) {
  Memory Before = std::exchange(Latest, New.Known);
  if (!Incoming) {
    Incoming = std::move(New);
    return true;
  }
  bool Changed = false;
  for (auto [Old, Other] : zip_equal(Incoming->Values, New.Values)) {
    AbstractValue Joined = At.join(Old, Other);
    Changed |= std::exchange(Old, Joined) != Joined;
  }
  return Incoming->Known.join(New.Known, Before, At) || Changed;
}

void AbstractInterpreter::propagate(unsigned Index, PathState New) {
  Frame &Top = Frames.back();
  const BlockOrder::Node &To = Top.Schedule.Nodes[Index];
  Loop *Within = Top.Within;
  if (Within && (Index < Within->Begin || Index >= Within->End)) {
    Top.OtherPaths += countsAsOtherPath(To);
    Within->Exits.emplace_back(Index, std::move(New));
    return;
  }
  BlockInput &Own = Top.Inputs[Index];
  bool GoesBack = Within && Index == Within->Begin;
  // If a callee sets a value on only some paths, its result probably tells the
  // caller which. So only the root tracks values that are partly uninitialized.
  bool KeepsPartialUndef = depth() == 0 && !(GoesBack && Within->RunsOnce);
  JoinPoint At{KeepsPartialUndef ? To.Block : nullptr};
  if (Budget < 0 && Own.Incoming)
    Own.Incoming->Known = New.Known = Memory();
  if ((Own.add(std::move(New), At) || Budget < 0) && GoesBack)
    Within->NeedsAnotherRound = true;
  Budget -= At.Effort;
  if (countsAsOtherPath(To))
    Top.OtherPaths += !std::exchange(Own.IsWaiting, true);
}

void AbstractInterpreter::finish(const Instruction &End) {
  Frame &Top = Frames.back();
  notifyRules(&Rule::onExit, End);
  const auto *Return = dyn_cast<ReturnInst>(&End);
  if (!Return) {
    ++Top.OtherPaths;
    return;
  }
  AbstractValue Result;
  if (const Value *Given = Return->getReturnValue()) {
    Result = valueOf(*Given);
    notifyRules(&Rule::onPass, End.getOperandUse(0), nullptr, Result);
    if (Top.F.hasRetAttribute(Attribute::NoUndef))
      requireDefined(End, Result, "a result that is `noundef`");
    else if (depth() == 0 && Top.F.getName() == "main")
      requireDefined(End, Result, "the status that @main returns");
    else if (depth() == 0)
      requireDefined(End, Result, "the function's result",
                     /*IsUndefined=*/false);
  }
  ++Top.OtherPaths;
  ++Top.Returns;
  if (depth() == 0)
    return;
  for (const Object *Local : Top.Locals)
    endLife(*Local, End);
  JoinPoint At{nullptr};
  Top.Returned.add({std::move(Mem), {Result}}, At);
  Budget -= At.Effort;
}

bool AbstractInterpreter::isInevitable() const {
  return Frames.front().hasOnePath() && isInevitableInCallee();
}

bool AbstractInterpreter::isInevitableInCallee() const {
  return all_of(drop_begin(Frames), std::mem_fn(&Frame::hasOnePath));
}

void AbstractInterpreter::report(Code Kind, const Instruction &At,
                                 Certainty How,
                                 std::function<void(Finding &)> Describe) {
  // A callee's own mistakes are found when it is the root. One that shows only
  // for this call must not depend on a condition that the walk could not
  // decide.
  if (!isInevitableInCallee())
    return;
  bool IsSure = isInevitable();
  if (!IsSure && (How == Certainty::OnlyIfInevitable ||
                  (IsOptimized && How != Certainty::AsWritten &&
                   How != Certainty::WarningOnly)))
    return;
  bool IsError = How != Certainty::WarningOnly &&
                 (IsSure || (How != Certainty::ValueDependent && depth() == 0));
  PendingFinding Pending{
      Kind,   &At, IsError ? Severity::Error : Severity::Warning,
      IsSure, {},  std::move(Describe)};
  for (const Frame &Each : drop_begin(Frames))
    Pending.Calls.push_back(Each.Caller);
  Found.add(std::move(Pending));
}

} // namespace irwhy::check
