// Allocas and lifetime markers.

#include "exec/LoopAllocas.h"
#include "exec/fast/Fast.h"
#include "exec/semantics/Semantics.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

/// Imm is the size, and Imm2 the pool.
template <bool StartsDead> bool allocate(const Op &O, Frame &F, Machine &M) {
  Object *New = M.Objects.pushSpare(O.Imm2, O.Imm);
  if (!New)
    return false;
  if (!StartsDead)
    New->Bytes.forget();
  New->setLife(StartsDead ? Object::Life::OutsideLifetime : Object::Life::Live);
  return put(F, O.Result, New->Base, New->Id);
}

bool selectAlloca(Emitter &E, const AllocaInst &Alloca) {
  std::optional<TypeSize> Size = Alloca.getAllocationSize(E.M.Layout);
  if (!Size || Size->isScalable() || *Size > Machine::MaxFreeBytes ||
      E.M.StackGrowth.counts(Alloca))
    return false;
  E.add({.Run = startsDead(Alloca) ? handler<allocate<true>>
                                   : handler<allocate<false>>,
         .Result = E.result(),
         .Imm = *Size,
         .Imm2 = E.M.Objects.poolFor(Alloca)});
  return true;
}

template <bool Starts> bool markLifetime(const Op &O, Frame &F, Machine &M) {
  Object &Slot = M.Objects.entry(F[O.A].Tag);
  if (Slot.Id != F[O.A].Tag || Slot.State == Object::Life::Ended ||
      Slot.size() > Machine::MaxFreeBytes)
    return false;
  if (Starts)
    Slot.Bytes.forget();
  Slot.EndedAt = O.Source;
  Slot.setLife(Starts ? Object::Life::Live : Object::Life::OutsideLifetime);
  return true;
}

} // namespace

bool selectStack(Emitter &E, const Instruction &I) {
  if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
    return selectAlloca(E, *Alloca);
  const auto *Marker = dyn_cast<LifetimeIntrinsic>(&I);
  if (Marker)
    E.add({.Run = Marker->getIntrinsicID() == Intrinsic::lifetime_start
                      ? handler<markLifetime<true>>
                      : handler<markLifetime<false>>,
           .A = E.operand(0)});
  return Marker;
}

} // namespace irwhy::exec
