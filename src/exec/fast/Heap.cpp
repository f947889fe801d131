// malloc and free, which some programs call as often as they branch.

#include "exec/Linker.h"
#include "exec/fast/Fast.h"
#include "exec/libc/Library.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

bool allocate(const Op &O, Frame &F, Machine &M) {
  const Slot &Size = F[O.A];
  if (Size.Tag || Size.Bits > Machine::MaxFreeBytes)
    return false;
  const Object *Block =
      M.Objects.allocate({Object::Kind::Heap, O.Source, Size.Bits,
                          libc::HeapAlignment, mark::Uninitialized});
  return Block && put(F, O.Result, Block->Base, Block->Id);
}

bool release(const Op &O, Frame &F, Machine &M) {
  Object &Block = M.Objects.entry(F[O.A].Tag);
  if (Block.WriteKey != (F[O.A].Tag | M.MonitorAllMask) ||
      Block.Base != F[O.A].Bits || Block.What != Object::Kind::Heap)
    return false;
  M.Objects.free(Block, O.Source);
  return true;
}

bool hasNoValueAttributes(Machine &M, const Function &Callee) {
  AttributeList All = Callee.getAttributes();
  return !M.ValueAttrs.of(All.getRetAttrs()).constrainPlainValues() &&
         !M.ValueAttrs.of(All.getParamAttrs(0)).constrainPlainValues();
}

} // namespace

bool selectHeap(Emitter &E, const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call && Call->getCalledFunction()
                               ? E.M.Linked.directCallee(*Call)
                               : nullptr;
  if (!Callee || !Callee->isDeclaration() || Callee->arg_size() != 1 ||
      Call->doesNotReturn() ||
      Callee->getCallingConv() != Call->getCallingConv() ||
      !hasNoValueAttributes(E.M, *Callee))
    return false;
  bool TakesPointer = Callee->getArg(0)->getType()->isPointerTy();
  bool Allocates =
      Callee->getName() == "malloc" && !E.M.Built.Alone &&
      isModSet(
          Call->getMemoryEffects().getModRef(IRMemLocation::InaccessibleMem)) &&
      I.getType()->isPointerTy() && Callee->getArg(0)->getType()->isIntegerTy();
  if (!Allocates &&
      !(Callee->getName() == "free" && I.getType()->isVoidTy() && TakesPointer))
    return false;
  E.add({Allocates ? handler<allocate> : handler<release>, E.result(),
         E.operand(0)});
  return true;
}

} // namespace irwhy::exec
