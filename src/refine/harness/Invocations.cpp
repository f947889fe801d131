// Calls into the module from other code.
//
// Only the module can change its internal globals, so their other states are
// reached by calling it: before the call that is being compared, or from within
// an unknown function.

#include "exec/Machine.h"
#include "exec/monitor/Progress.h"
#include "exec/semantics/Semantics.h"
#include "ir/Print.h"
#include "refine/harness/FunctionHarness.h"
#include "refine/search/ValueTrace.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

using Phase = Record::Phase;

static const ValueAttributes &attributesOf(Machine &M,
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
      ValueSpec Spec = Memory.specFor(Leaf.Ty, &attributesOf(M, Parameter));
      Spec.MayBeUndef = Spec.MayBePoison;
      Spec.IsUnique = Parameter.hasNoAliasAttr();
      Spec.Where = {Index, int64_t(Lane)};
      Key Own = key::argument(Index, Lane);
      Drawn.back().push_back(Memory.draw(Name ? mix(Name, Own) : Own, Spec));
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
      M.unsupported("a call that the original did not make on this input");
    if (M.stopped())
      break;
    Lanes &Value = Values.emplace_back();
    for (const EnvValue &Each : Given[Index])
      Value.push_back(Memory.valueOf(Each));
    if (Listener.Tracer)
      Listener.Tracer->passed(Given[Index], Value);
    enforce(M, attributesOf(M, Parameter), Value, Parameter.getType(),
            "argument " + Twine(Index + 1), &Callee);
  }
  return M.callFromHost(Callee, Values);
}

Invocation FunctionHarness::drawInvocation(Key Name) {
  assert(!Info.SharingState.empty() && "there is nothing to call");
  EnvValue Which =
      Memory.draw(Name, {.For = ValueSpec::Role::Word, .Width = 8});
  const Function &Callee =
      *Info.SharingState[Which.Value.Bits.urem(Info.SharingState.size())];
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
  M.unsupported("a call from another module to @" + Call.Callee);
  return nullptr;
}

void FunctionHarness::makePriorCalls() {
  if (M.stopped())
    return;
  size_t Count = Env->PriorCalls.size();
  if (Memory.isDiscovering() && !Info.SharingState.empty() &&
      Root->getName() != "main")
    Count = drawRareEvent(key::PriorCalls, /*Width=*/3);
  for (size_t Index : seq(Count)) {
    ThisRun.EndedIn = Phase::Prior;
    M.Current = Root;
    if (Memory.isDiscovering())
      Env->PriorCalls.push_back(drawInvocation(key::priorCall(Index)));
    if (const Function *Callee = calleeOf(Env->PriorCalls[Index]))
      invoke(*Callee, Env->PriorCalls[Index].Arguments);
    if (M.stopped())
      return;
  }
  ThisRun.EndedIn = Phase::Root;
}

/// Only a callee with no restricting attributes calls back, so that nothing the
/// module's function does can violate one.
void FunctionHarness::drawCallback(const UnknownCall &Req, Key Name,
                                   CalleeStub &Stub) {
  using A = Attribute;
  if (Info.SharingState.empty() || ThisRun.EndedIn != Phase::Root ||
      !Stub.ChangesAll || Req.Call.isInlineAsm() ||
      Req.Call.getMemoryEffects() != MemoryEffects::unknown())
    return;
  for (A::AttrKind Kind :
       {A::NoCallback, A::NoRecurse, A::NoFree, A::NoSync, A::WillReturn}) {
    if (Req.Call.hasFnAttr(Kind))
      return;
    // C++ makes `main` norecurse, and it is never called back.
    for (const Frame *F = M.Top; F; F = F->Caller)
      if (findHolder(*F, Kind) && F->function()->getName() != "main")
        return;
  }
  if (drawRareEvent(mix(Name, key::PriorCalls), /*Width=*/1))
    Stub.CallsBack = drawInvocation(mix(Name, key::priorCall(0)));
}

void FunctionHarness::callBack(const Invocation &Call) {
  const Function *Callee = calleeOf(Call);
  ThisRun.EndedIn = Phase::Callback;
  Lanes Result = Callee ? invoke(*Callee, Call.Arguments) : Lanes();
  if (M.stopped())
    return;
  if (!Result.empty()) {
    auto Last = find_if(*Callee, [](const BasicBlock &Each) {
      return isa<ReturnInst>(Each.getTerminator());
    });
    handleEvent(
        {Last->getTerminator(), "return from a callback"}, Result,
        [&](Snapshot &Shown) {
          SnapshotBuilder Caller(M, Memory, Shown, /*SeesShared=*/false);
          for (auto [Lane, Leaf] :
               zip_equal(Result, M.Types.of(Callee->getReturnType()).Leaves))
            Shown.Values.push_back(
                Caller.observe(Lane, Leaf.Ty, /*ObservesPointee=*/false));
          Caller.finish();
        });
  }
  if (!M.stopped())
    ThisRun.EndedIn = Phase::Root;
}

} // namespace irwhy::refine
