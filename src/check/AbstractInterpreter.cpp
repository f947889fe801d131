// The walk along the edges of a function.

#include "check/AbstractInterpreter.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::check {

/// A loop that has not come to rest by then is walked once with nothing known.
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

const Route &AbstractInterpreter::routeOf(const Function &F) {
  std::unique_ptr<Route> &Known = Routes[&F];
  if (!Known)
    Known = std::make_unique<Route>(F);
  return *Known;
}

void AbstractInterpreter::examine(const Function &F) {
  constexpr int64_t PatiencePerFuel = 16;
  Now = Memory();
  Frames.clear();
  Objects.clear();
  PostDominators.reset();
  Frames.emplace_back(F, routeOf(F), nullptr);
  Fuel = SpareFuel + int64_t(routeOf(F).Cost);
  Patience = PatiencePerFuel * Fuel;
  for (const Argument &Each : F.args())
    if (Each.getType()->isPointerTy())
      learn(Each, AbstractValue::address(Objects.emplace_back(
                      Object{Object::Kind::Parameter, &Each})));

  walk();
}

void AbstractInterpreter::learn(const Value &V, const AbstractValue &Known) {
  Frame &Top = Frames.back();
  if (!Known.isUnknown())
    Top.Facts[&V] = Known;
  else if (Top.Repeats != 0)
    Top.Facts.erase(&V);
}

void AbstractInterpreter::walk() {
  deliver(0, {std::move(Now), {}});
  walkStops(0, Frames.back().Way.Stops.size());
}

void AbstractInterpreter::walkStops(unsigned Begin, unsigned End) {
  for (unsigned Place = Begin; Place != End;) {
    unsigned LoopEnd = Frames.back().Way.Stops[Place].LoopEnd;
    LoopEnd ? walkLoop(Place, LoopEnd) : walkBlock(Place);
    Place = std::max(Place + 1, LoopEnd);
  }
}

void AbstractInterpreter::walkLoop(unsigned Begin, unsigned End) {
  Frame &Top = Frames.back();
  Inbox &Start = Top.Inboxes[Begin];
  Loop Own{Begin, End};
  Loop *Outer = std::exchange(Top.Within, &Own);
  size_t Suspected = Found.size();
  unsigned Others = Top.Others - Start.IsWaiting, Repeats = Top.Repeats;
  for (int64_t FuelOfRound = Fuel;; ++Own.Round) {
    // Each round of the root's must see as much as the last.
    if (depth() == 0)
      Fuel = FuelOfRound;
    if (Patience < 0)
      Own.Round = LastRound;
    if (Own.Round == LastRound)
      Start.forget(*Top.Way.Stops[Begin].Block);
    Top.Repeats = Repeats + (Own.Round != 0);
    Own.Exits.clear();
    Own.GoesOn = false;
    walkBlock(Begin);
    walkStops(Begin + 1, End);
    if (!Own.GoesOn || Own.Round == LastRound)
      break;
    Found.retract(Suspected);
  }
  std::tie(Top.Within, Top.Others, Top.Repeats) =
      std::tuple(Outer, Others, Repeats);
  Start.IsWaiting = false;
  if (!Top.Way.Stops[Begin].IsSideEntry)
    Start = {};
  for (auto &[Place, Paths] : Own.Exits)
    deliver(Place, std::move(Paths));
}

/// Whether to go there is not to come here. Exceptions are taken to be rare.
static bool counts(const Route::Stop &Other) { return !Other.Block->isEHPad(); }

void AbstractInterpreter::walkBlock(unsigned Place) {
  Frame &Top = Frames.back();
  const Route::Stop &Here = Top.Way.Stops[Top.Place = Place];
  Inbox &Own = Top.Inboxes[Place];
  if (Here.Forgets)
    Own.forget(*Here.Block);
  if (!Own.Arrived)
    return;
  // A block that the others leave out is no way for them all.
  unsigned Aside = !counts(Here);
  Top.Others += Aside - std::exchange(Own.IsWaiting, false);
  Arrival Paths = Here.LoopEnd || Here.IsSideEntry
                      ? *Own.Arrived
                      : *std::exchange(Own, {}).Arrived;
  Now = std::move(Paths.Known);
  for (auto [Phi, Known] : zip_equal(Here.Block->phis(), Paths.Values))
    learn(Phi, Known);

  for (const Instruction &I :
       make_range(Here.Block->getFirstNonPHIIt(), Here.Block->end())) {
    Fuel -= depth() != 0;
    --Patience;
    const auto *Call = dyn_cast<CallBase>(&I);
    std::optional<AbstractValue> Result = Call               ? call(*Call)
                                          : I.isTerminator() ? AbstractValue()
                                                             : compute(I);
    if (Result)
      learn(I, *Result);
    if (I.isTerminator() && Result)
      branch(I);
    if (!Result)
      break;
  }
  Top.Others -= Aside;
}

void AbstractInterpreter::branch(const Instruction &End) {
  Frame &Top = Frames.back();
  if (End.getNumSuccessors() == 0)
    return finish(End);
  const BasicBlock *Only = nullptr;
  if (isa<SwitchInst, IndirectBrInst>(End) ||
      (isa<BranchInst>(End) && End.getNumSuccessors() == 2)) {
    need(End, *End.getOperand(0),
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
    if (Top.Within && Top.Within->Begin == Top.Place)
      Top.Within->RunsOnce = true;
    return follow(*Only);
  }
  if (const auto *Invoke = dyn_cast<InvokeInst>(&End)) {
    follow(*Invoke->getNormalDest());
    // The callee may have been anywhere when it threw.
    Now = Memory();
    return follow(*Invoke->getUnwindDest());
  }
  SmallPtrSet<const BasicBlock *, 4> Taken;
  for (const BasicBlock *Successor : successors(&End))
    if (Taken.insert(Successor).second)
      follow(*Successor);
}

void AbstractInterpreter::follow(const BasicBlock &To) {
  Frame &Top = Frames.back();
  const BasicBlock *From = Top.Way.Stops[Top.Place].Block;
  Arrival Paths{Now, {}};
  for (const PHINode &Phi : To.phis())
    Paths.Values.push_back(valueOf(*Phi.getIncomingValueForBlock(From)));
  deliver(Top.Way.Places.lookup(&To), std::move(Paths));
}

void AbstractInterpreter::Inbox::forget(const BasicBlock &Block) {
  Arrived = {Memory(), SmallVector<AbstractValue, 1>(range_size(Block.phis()))};
}

bool AbstractInterpreter::Inbox::add(Arrival New, Meeting &At) {
  Memory Before = std::exchange(Latest, New.Known);
  if (!Arrived) {
    Arrived = std::move(New);
    return true;
  }
  bool Changed = false;
  for (auto [Old, Other] : zip_equal(Arrived->Values, New.Values)) {
    AbstractValue Joined = At.join(Old, Other);
    Changed |= std::exchange(Old, Joined) != Joined;
  }
  return Arrived->Known.join(New.Known, Before, At) || Changed;
}

void AbstractInterpreter::deliver(unsigned Place, Arrival New) {
  Frame &Top = Frames.back();
  const Route::Stop &To = Top.Way.Stops[Place];
  Loop *Within = Top.Within;
  if (Within && (Place < Within->Begin || Place >= Within->End)) {
    Top.Others += counts(To);
    Within->Exits.emplace_back(Place, std::move(New));
    return;
  }
  Inbox &Own = Top.Inboxes[Place];
  bool GoesBack = Within && Place == Within->Begin;
  // What a callee sets on only some paths, its result is likely to tell.
  bool IsTelling = depth() == 0 && !(GoesBack && Within->RunsOnce);
  Meeting At{IsTelling ? To.Block : nullptr};
  if (Patience < 0 && Own.Arrived)
    Own.Arrived->Known = New.Known = Memory();
  if ((Own.add(std::move(New), At) || Patience < 0) && GoesBack)
    Within->GoesOn = true;
  Patience -= At.Effort;
  if (counts(To))
    Top.Others += !std::exchange(Own.IsWaiting, true);
}

void AbstractInterpreter::finish(const Instruction &End) {
  Frame &Top = Frames.back();
  tellRules(&Rule::leave, End);
  const auto *Return = dyn_cast<ReturnInst>(&End);
  if (!Return) {
    ++Top.Others;
    return;
  }
  AbstractValue Result;
  if (const Value *Given = Return->getReturnValue()) {
    Result = valueOf(*Given);
    tellRules(&Rule::pass, End.getOperandUse(0), nullptr, Result);
    if (Top.F.hasRetAttribute(Attribute::NoUndef))
      need(End, Result, "a result that is `noundef`");
    else if (depth() == 0 && Top.F.getName() == "main")
      need(End, Result, "the status that @main returns");
    else if (depth() == 0)
      need(End, Result, "the function's result", /*IsUndefined=*/false);
  }
  ++Top.Others;
  ++Top.Returns;
  if (depth() == 0)
    return;
  for (const Object *Local : Top.Locals)
    endLife(*Local, End);
  Meeting At{nullptr};
  Top.Returned.add({std::move(Now), {Result}}, At);
  Patience -= At.Effort;
}

bool AbstractInterpreter::isInevitable() const {
  return Frames.front().hasOnePath() && isInevitableInCallee();
}

bool AbstractInterpreter::isInevitableInCallee() const {
  return all_of(drop_begin(Frames), std::mem_fn(&Frame::hasOnePath));
}

void AbstractInterpreter::suspect(Code Kind, const Instruction &At, Weight How,
                                  std::function<void(Finding &)> Describe) {
  // A callee's own faults are found when it is examined. What only this call
  // shows must not hang on a test that the walk could not decide.
  if (!isInevitableInCallee())
    return;
  bool IsSure = isInevitable();
  if (!IsSure &&
      (How == Weight::Inevitable ||
       (IsOptimized && How != Weight::Written && How != Weight::Doubtful)))
    return;
  bool IsError = How != Weight::Doubtful &&
                 (IsSure || (How != Weight::Computed && depth() == 0));
  Suspicion Made{Kind,   &At, IsError ? Severity::Error : Severity::Warning,
                 IsSure, {},  std::move(Describe)};
  for (const Frame &Each : drop_begin(Frames))
    Made.Calls.push_back(Each.Caller);
  Found.add(std::move(Made));
}

} // namespace irwhy::check
