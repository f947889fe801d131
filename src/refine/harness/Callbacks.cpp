// The interpreter's callbacks into the harness, other than for memory and
// calls.

#include "exec/Machine.h"
#include "exec/memory/Reach.h"
#include "refine/harness/FunctionHarness.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

void FunctionHarness::setUpEnvironment(ValueProvider From) {
  auto Happens = [&](Key Name) {
    return !From(Name, {.For = ValueSpec::Role::RareEvent, .Width = 1})
                .Bits.isZero();
  };
  if (From) {
    Env->FlushesDenormals =
        Info.HasDynamicDenormals && Happens(key::FlushesDenormals);
    Env->LacksWeakSymbols =
        Info.UsesWeakSymbols && Happens(key::LacksWeakSymbols);
  }
  if (std::exchange(LacksWeakSymbols, Env->LacksWeakSymbols) ==
      Env->LacksWeakSymbols)
    return;
  // Addresses are built into lowered code and into initializers, so it takes a
  // new machine. That must lie where the old one did, since others refer to it.
  const LoadedModule &Program = M.Program;
  InterpreterOptions Built = M.Built;
  Memory.release();
  // The inputs that were drawn so far point into this.
  ValueAttributeCache Kept(M.Layout, Built.Semantics);
  Kept.swapEntries(M.ValueAttrs);
  std::destroy_at(&M);
  std::construct_at(&M, Program, Built);
  M.ValueAttrs.swapEntries(Kept);
  Steps += Program.module().getInstructionCount();
}

unsigned FunctionHarness::drawRareEvent(Key Name, unsigned Width) {
  return Memory.draw(Name, {.For = ValueSpec::Role::RareEvent, .Width = Width})
      .Value.Bits.getZExtValue();
}

bool FunctionHarness::isUndefinedWeak(const GlobalValue &Global) {
  if (!LacksWeakSymbols || !Global.hasExternalWeakLinkage())
    return false;
  const GlobalValue *Original =
      Pair.Src.module().getNamedValue(Global.getName());
  return Original && Original->hasExternalWeakLinkage();
}

/// Such a pointer reaches no object. Front ends do write it for an inttoptr, so
/// the target is held to that only if the source has made none.
Provenance FunctionHarness::offsetFromNull(const Scalar &Pointer) {
  ThisRun.LeftNull = true;
  if (Pointer.Object || !SrcRecord || SrcRecord->LeftNull || isNullValid(M))
    return Pointer.Object;
  const Object *There = M.Objects.at(Pointer.low());
  Provenance None = M.Objects.window(Windows::Absolute).Id;
  return There && There->Id != None ? None : 0;
}

bool FunctionHarness::isStdout(const Scalar &Stream) {
  std::optional<unsigned> Index = Memory.find(key::stream(keyOf("stdout")));
  return Index && Stream.low() == Memory.all()[*Index].Anchor;
}

/// They lie in a region, and so are drawn as they are read.
Scalar FunctionHarness::variableArguments() {
  if (!Memory.find(key::VariableArguments) &&
      !(Memory.isDiscovering() && Memory.createPrivate(key::VariableArguments)))
    M.unsupported("reading variable arguments that the original does not read");
  return Memory.valueOf(
      {InputValue::pointer(M.pointerWidth(), key::VariableArguments)});
}

bool FunctionHarness::choosesNegativeNaN() {
  ThisRun.MadeNaN = true;
  return SrcRecord && Env->HasNegativeNaNs;
}

} // namespace irwhy::refine
