// Blocks are run in reverse post-order, and a loop's again for each trip, so
// that all the paths into a block are known before it is run.

#include "refine/smt/encode/Encoder.h"
#include "support/Text.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace irwhy::refine::smt {
namespace {

/// Some paths, with the values that they bring for phis or for the result.
struct Arrival {
  State At;
  SmallVector<SymValue, 1> Values;
};

SymValue selectEach(const Term &Condition, SymValue IfTrue,
                    const SymValue &IfFalse) {
  for (auto [Lane, Other] : zip_equal(IfTrue, IfFalse))
    Lane = select(Condition, Lane, Other);
  return IfTrue;
}

class BodyEncoder {
public:
  explicit BodyEncoder(Encoder &E) : E(E), F(E.Top->F) {}

  SymValue run(Operands Arguments);

private:
  bool isGuided() const { return !E.Request.Path.empty(); }
  void plan();
  void runRegion(const Loop *Within);
  void runLoop(const Loop &Cycle);
  void followPath();
  void runBlock(const BasicBlock &Block);
  SmallVector<SymValue, 1> merge(ArrayRef<Arrival> All);

  SymValue read(const Value &Operand, const BasicBlock &From);
  void define(const Instruction &I, SymValue Value);
  void execute(const Instruction &I);
  void leave(const Instruction &Terminator, Operands In);
  void go(const BasicBlock &From, const BasicBlock &To, const Term &When);

  Encoder &E;
  const Function &F;
  LoopInfo Loops;
  DenseMap<const BasicBlock *, unsigned> Order;
  /// For each loop, or null: its own blocks, and the headers of its subloops.
  DenseMap<const Loop *, SmallVector<const BasicBlock *>> Regions;
  DenseMap<const BasicBlock *, SmallVector<Arrival, 2>> Pending;
  SmallVector<Arrival, 2> Returning;
  /// From the current trip, and from the last that each path has made.
  DenseMap<const Value *, SymValue> Values, Latest;
};

void BodyEncoder::plan() {
  Loops.analyze(DominatorTree(const_cast<Function &>(F)));
  for (const BasicBlock *Block : ReversePostOrderTraversal(&F)) {
    Order.try_emplace(Block, Order.size());
    const Loop *Own = Loops.getLoopFor(Block);
    Regions[Own].push_back(Block);
    if (Loops.isLoopHeader(Block))
      Regions[Own->getParentLoop()].push_back(Block);
  }
}

SymValue BodyEncoder::read(const Value &Operand, const BasicBlock &From) {
  if (const auto *Known = dyn_cast<Constant>(&Operand))
    return E.evaluate(*Known);
  const auto *I = dyn_cast<Instruction>(&Operand);
  const Loop *Home = I ? Loops.getLoopFor(I->getParent()) : nullptr;
  return (Home && !Home->contains(&From) ? Latest : Values).at(&Operand);
}

void BodyEncoder::define(const Instruction &I, SymValue Value) {
  const Loop *Home = Loops.getLoopFor(I.getParent());
  if (Home && any_of(I.users(), [&](const User *Each) {
        return isa<PHINode>(Each) || !Home->contains(cast<Instruction>(Each));
      })) {
    auto [Last, IsFirst] = Latest.try_emplace(&I, Value);
    Last->second = selectEach(E.Now.Path, Value, Last->second);
  }
  Values[&I] = std::move(Value);
}

SmallVector<SymValue, 1> BodyEncoder::merge(ArrayRef<Arrival> All) {
  auto [Both, Brought] = All.back();
  for (const auto &[At, Own] : reverse(All.drop_back())) {
    Both = join(E, At, Both);
    for (auto [Value, Other] : zip_equal(Own, Brought))
      Other = selectEach(At.Path, Value, Other);
  }
  E.Now = Both;
  return Brought;
}

void BodyEncoder::go(const BasicBlock &From, const BasicBlock &To,
                     const Term &When) {
  State Before = E.Now;
  E.Now.Path &= When;
  if (!isGuided()) {
    if (Order[&To] <= Order[&From] &&
        !(Loops.isLoopHeader(&To) && Loops.getLoopFor(&To)->contains(&From)))
      E.unsupported("irreducible control flow");
  } else if (E.Ahead.empty() || E.Ahead.front() != &To) {
    if (!E.stopped())
      E.Out.SideExits.push_back({E.Now.Path && !E.Out.Undefined, &To});
    E.unsupported("the paths that testing did not take");
  }
  SmallVector<SymValue, 1> Brought;
  for (const PHINode &Phi : To.phis())
    if (E.spend(1) && E.supports(Phi.getType()))
      Brought.push_back(read(*Phi.getIncomingValueForBlock(&From), From));
  if (!E.stopped())
    Pending[&To].push_back({E.Now, std::move(Brought)});
  E.Now = Before;
}

void BodyEncoder::leave(const Instruction &Terminator, Operands In) {
  const BasicBlock &From = *Terminator.getParent();
  Term Always = E.Z.truth(true);
  if (isa<ReturnInst>(Terminator)) {
    Returning.push_back({E.Now, {In.empty() ? SymValue() : In[0]}});
  } else if (isa<UnreachableInst>(Terminator)) {
    E.undefined(Always);
  } else if (const auto *Switch = dyn_cast<SwitchInst>(&Terminator)) {
    Term Tested = E.requireWellDefined(In[0][0]).Bits, IsOther = Always;
    MapVector<const BasicBlock *, Term> Ways;
    auto Add = [&](const BasicBlock *To, const Term &When) {
      Ways.try_emplace(To, When).first->second |= When;
    };
    for (const auto &Case : Switch->cases()) {
      Term IsThis = Tested.eq(E.Z.number(Case.getCaseValue()->getValue()));
      Add(Case.getCaseSuccessor(), IsThis);
      IsOther &= !IsThis;
    }
    Add(Switch->getDefaultDest(), IsOther);
    for (const auto &[To, When] : Ways)
      go(From, *To, When);
  } else if (isa<BranchInst>(Terminator) && !In.empty()) {
    Term Holds = E.requireWellDefined(In[0][0]).Bits.bit(0);
    go(From, *Terminator.getSuccessor(0), Holds);
    go(From, *Terminator.getSuccessor(1), !Holds);
  } else if (isa<BranchInst, InvokeInst>(Terminator)) {
    go(From, *Terminator.getSuccessor(0), Always);
  } else {
    E.unsupported(Twine("`") + Terminator.getOpcodeName() + "`");
  }
}

void BodyEncoder::execute(const Instruction &I) {
  const auto *Site = dyn_cast<CallBase>(&I);
  if (isa<NoAliasScopeDeclInst>(I) || !E.supports(I.getType()) ||
      !E.spend(std::max<size_t>(E.Types.of(I.getType()).Leaves.size(), 1)))
    return;
  checkMetadata(E, I);
  SmallVector<SymValue, 3> In;
  for (const Use &Operand : I.operands()) {
    if (isa<BasicBlock>(Operand) ||
        (Site && Site->isCallee(&Operand) && isa<Function, InlineAsm>(Operand)))
      continue;
    if (isa<MetadataAsValue>(Operand))
      E.unsupported("a call with metadata in it");
    else
      In.push_back(read(*Operand, *I.getParent()));
  }
  if (E.stopped())
    return;
  E.Out.Nondet.separate(In);
  if (Site || !I.isTerminator()) {
    SymValue Result = Site ? call(E, *Site, In)
                      : I.mayReadOrWriteMemory() || isa<AllocaInst>(I)
                          ? accessMemory(E, I, In)
                          : evaluateOperator(E, cast<Operator>(I), In);
    if (E.stopped())
      return;
    define(I, std::move(Result));
  }
  if (I.isTerminator())
    leave(I, In);
}

void BodyEncoder::runBlock(const BasicBlock &Block) {
  SmallVector<Arrival, 2> All = std::exchange(Pending[&Block], {});
  if (All.empty())
    return;
  for (auto [Phi, Value] : zip_equal(Block.phis(), merge(All))) {
    checkMetadata(E, Phi);
    applyFastMathFlags(E, Phi, Value);
    define(Phi, std::move(Value));
  }
  for (const Instruction &I : make_range(Block.getFirstNonPHIIt(), Block.end()))
    if (!E.stopped())
      execute(I);
}

void BodyEncoder::runLoop(const Loop &Cycle) {
  const BasicBlock *Header = Cycle.getHeader();
  Term Last;
  for (unsigned Trips = 0; !Pending[Header].empty(); runRegion(&Cycle)) {
    Arrival All{{}, merge(Pending[Header])};
    // A trip that is made whenever the last one was does not count.
    if (!std::exchange(Last, E.Now.Path).is(E.Now.Path) && ++Trips > MaxTrips)
      E.cut(E.Now.Path,
            "more than " + countOf(MaxTrips, "iteration") + " of a loop");
    All.At = E.Now;
    Pending[Header].assign(!E.stopped(), All);
  }
}

void BodyEncoder::runRegion(const Loop *Within) {
  for (const BasicBlock *Block : Regions.at(Within))
    if (const Loop *Own = Loops.getLoopFor(Block); Own == Within)
      runBlock(*Block);
    else
      runLoop(*Own);
}

void BodyEncoder::followPath() {
  while (!E.Ahead.empty() && !Pending[E.Ahead.front()].empty())
    runBlock(*E.Ahead.consume_front());
  // The path goes where the encoding does not, as into a callback of libc.
  if (!Pending[&F.getEntryBlock()].empty())
    E.unsupported("the paths that testing did not take");
}

SymValue BodyEncoder::run(Operands Arguments) {
  for (auto [Parameter, Value] : zip(F.args(), Arguments))
    Values[&Parameter] = Value;
  Pending[&F.getEntryBlock()].push_back({E.Now, {}});
  if (isGuided()) {
    followPath();
  } else {
    plan();
    runRegion(nullptr);
  }
  if (!Returning.empty())
    return merge(Returning).front();
  E.Now.Path = E.Z.truth(false);
  return E.poison(F.getReturnType());
}

} // namespace

State join(Encoder &E, const State &First, const State &Second) {
  return {First.Path || Second.Path,
          E.Out.History.merge(First.Path, First.Mem, Second.Mem),
          First.Path.select(First.Count, Second.Count),
          std::min(First.Least, Second.Least),
          std::max(First.Most, Second.Most)};
}

void runIf(Encoder &E, const Term &When, function_ref<void()> Part) {
  State Skipped = E.Now;
  Skipped.Path &= !When;
  E.Now.Path &= When;
  if (!E.stopped())
    Part();
  if (!Skipped.Path.isFalse())
    E.Now = E.stopped() ? Skipped : join(E, E.Now, Skipped);
}

SymValue runBody(Encoder &E, Operands Arguments) {
  return BodyEncoder(E).run(Arguments);
}

} // namespace irwhy::refine::smt
