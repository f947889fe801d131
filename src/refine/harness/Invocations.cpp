// The calls that the outside makes to the module.
//
// Only the module can change its internal globals, so their other states are
// reached by calling it: before the call that is being compared, or from within
// an unknown function.

#include "exec/monitor/Progress.h"
#include "exec/semantics/Semantics.h"
#include "ir/Print.h"
#include "refine/harness/FunctionHarness.h"
#include "refine/search/Trail.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

using Phase = Record::Phase;

static const ValueAttributes &promisesOf(Machine &M,
                                         const Argument &Parameter) {
  return M.ValueAttrs.of(Parameter.getAttributes());
}

FunctionHarness::Arguments
FunctionHarness::drawArguments(const Function &Callee, Key Name) {
  Arguments Drawn;
  for (const Argument &Parameter : Callee.args()) {
    unsigned Index = Parameter.getArgNo();
    const Shape &Form = M.Types.of(Parameter.getType());
    if (!Form.Supported || M.stopped())
      break;
    Drawn.emplace_back();
    for (auto [Lane, Leaf] : enumerate(Form.Leaves)) {
      Need Wanted = Memory.needFor(Leaf.Ty, &promisesOf(M, Parameter));
      Wanted.MayBeUndef = Wanted.MayBePoison;
      Wanted.IsUnique = Parameter.hasNoAliasAttr();
      Wanted.Where = {Index, int64_t(Lane)};
      Key Own = key::argument(Index, Lane);
      Drawn.back().push_back(Memory.draw(Name ? mix(Name, Own) : Own, Wanted));
    }
    if (!Name && Parameter.getType()->isPointerTy())
      Memory.nameAfter(Drawn.back().front(), Index);
  }
  return Drawn;
}

Lanes FunctionHarness::invoke(const Function &Callee, const Arguments &Given) {
  SmallVector<Lanes> Values;
  for (const Argument &Parameter : Callee.args()) {
    unsigned Index = Parameter.getArgNo();
    if (!M.Types.of(Parameter.getType()).Supported ||
        Parameter.hasInAllocaAttr() || Parameter.hasPreallocatedAttr())
      M.unsupported("arguments of type " + typeName(*Parameter.getType()));
    if (!M.stopped() && Index >= Given.size())
      M.unsupported("a call that this world has nothing ready for");
    if (M.stopped())
      break;
    Lanes &Value = Values.emplace_back();
    for (const Datum &Each : Given[Index])
      Value.push_back(Memory.valueOf(Each));
    if (Listener.Follower)
      Listener.Follower->passed(Given[Index], Value);
    enforce(M, promisesOf(M, Parameter), Value, Parameter.getType(),
            "argument " + Twine(Index + 1), &Callee);
  }
  return M.callFromHost(Callee, Values);
}

Invocation FunctionHarness::drawInvocation(Key Name) {
  assert(!Facts.SharingState.empty() && "there is nothing to call");
  Datum Which = Memory.draw(Name, {.For = Need::Role::Word, .Width = 8});
  const Function &Callee =
      *Facts.SharingState[Which.Value.Bits.urem(Facts.SharingState.size())];
  std::string Spelt = &Callee == Root ? "" : Callee.getName().str();
  return {Spelt, drawArguments(Callee, mix(Name, keyOf(Spelt)))};
}

/// Null if this version has made it a function that passes may change at will.
const Function *FunctionHarness::calleeOf(const Invocation &Call) {
  if (Call.Callee.empty())
    return Root;
  const Function *Own = M.Program.module().getFunction(Call.Callee),
                 *Original = Pair.Src.module().getFunction(Call.Callee);
  if (Own && Pairing::isRoot(*Own) &&
      isSameType(Own->getFunctionType(), Original->getFunctionType()))
    return Own;
  M.unsupported("a call from outside to @" + Call.Callee);
  return nullptr;
}

void FunctionHarness::makePriorCalls() {
  if (M.stopped())
    return;
  size_t Count = W->PriorCalls.size();
  if (Memory.isDiscovering() && !Facts.SharingState.empty() &&
      Root->getName() != "main")
    Count = drawRarity(key::PriorCalls, /*Width=*/3);
  for (size_t Index : seq(Count)) {
    Made.EndedIn = Phase::Prior;
    M.Current = Root;
    if (Memory.isDiscovering())
      W->PriorCalls.push_back(drawInvocation(key::priorCall(Index)));
    if (const Function *Callee = calleeOf(W->PriorCalls[Index]))
      invoke(*Callee, W->PriorCalls[Index].Arguments);
    if (M.stopped())
      return;
  }
  Made.EndedIn = Phase::Root;
}

/// Only a callee of which nothing is promised calls back, so that whatever the
/// module's function does is within its rights.
void FunctionHarness::drawCallback(const Request &Pending, Key Name,
                                   Script &Told) {
  using A = Attribute;
  if (Facts.SharingState.empty() || Made.EndedIn != Phase::Root ||
      !Told.ChangesAll || Pending.Call.isInlineAsm() ||
      Pending.Call.getMemoryEffects() != MemoryEffects::unknown())
    return;
  for (A::AttrKind Kind :
       {A::NoCallback, A::NoRecurse, A::NoFree, A::NoSync, A::WillReturn}) {
    if (Pending.Call.hasFnAttr(Kind))
      return;
    // C++ makes `main` norecurse, and it is never called back.
    for (const Frame *F = M.Top; F; F = F->Caller)
      if (findHolder(*F, Kind) && F->Code->Source->getName() != "main")
        return;
  }
  if (drawRarity(mix(Name, key::PriorCalls), /*Width=*/1))
    Told.CallsBack = drawInvocation(mix(Name, key::priorCall(0)));
}

void FunctionHarness::callBack(const Invocation &Call) {
  const Function *Callee = calleeOf(Call);
  Made.EndedIn = Phase::Callback;
  Lanes Result = Callee ? invoke(*Callee, Call.Arguments) : Lanes();
  if (M.stopped())
    return;
  if (!Result.empty()) {
    auto Last = find_if(*Callee, [](const BasicBlock &Each) {
      return isa<ReturnInst>(Each.getTerminator());
    });
    announce({Last->getTerminator(), "return from a callback"}, Result,
             [&](Snapshot &Shown) {
               SnapshotBuilder Caller(M, Memory, Shown, /*SeesShared=*/false);
               for (auto [Lane, Leaf] : zip_equal(
                        Result, M.Types.of(Callee->getReturnType()).Leaves))
                 Shown.Values.push_back(
                     Caller.look(Lane, Leaf.Ty, /*LooksBehind=*/false));
               Caller.finish();
             });
  }
  if (!M.stopped())
    Made.EndedIn = Phase::Root;
}

} // namespace irwhy::refine
