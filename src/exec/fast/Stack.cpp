// Allocas and lifetime markers.

#include "exec/LoopAllocas.h"
#include "exec/fast/Fast.h"
#include "exec/semantics/Semantics.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

/// Starts the lifetime of \p Local. Its size is at least \p Least, and at most
/// twice that. Zero stands for a large one.
template <size_t Least> void startLifetime(Object &Local) {
  if constexpr (Least == 0) {
    Local.Bytes.forget();
    Local.setLife(Object::Life::Live);
  } else {
    // Two stores that may overlap take less time than a call to memset.
    MarkSet *Marks = Local.Bytes.marks();
    uint64_t Size = Local.size();
    Local.startLocal();
    std::fill_n(Marks, Least, mark::Uninitialized);
    std::fill_n(Marks + Size - Least, Least, mark::Uninitialized);
  }
}

// For an alloca, Imm is the size, and Imm2 the pool.

bool allocateDead(const Op &O, Frame &F, Machine &M) {
  Object *New = M.Objects.pushSpare(O.Imm2, O.Imm);
  if (!New)
    return false;
  // Its keys are locked still.
  New->State = Object::Life::OutsideLifetime;
  return put(F, O.Result, New->Base, New->Id);
}

template <size_t Least> bool allocateLive(const Op &O, Frame &F, Machine &M) {
  Object *New = M.Objects.pushSpare(O.Imm2, O.Imm);
  if (!New)
    return false;
  put(F, O.Result, New->Base, New->Id);
  startLifetime<Least>(*New);
  return true;
}

Object *findMarked(const Op &O, Frame &F, Machine &M) {
  Object &Local = M.Objects.entry(F[O.A].Tag);
  if (Local.Id != F[O.A].Tag || Local.State == Object::Life::Ended)
    return nullptr;
  Local.EndedAt = O.Source;
  return &Local;
}

template <size_t Least> bool markStart(const Op &O, Frame &F, Machine &M) {
  Object *Local = findMarked(O, F, M);
  if (Local)
    startLifetime<Least>(*Local);
  return Local;
}

bool markEnd(const Op &O, Frame &F, Machine &M) {
  Object *Local = findMarked(O, F, M);
  if (Local)
    Local->setLife(Object::Life::OutsideLifetime);
  return Local;
}

struct Starters {
  Handler Alloca, Marker;
};

template <size_t Least = 32> Starters chooseStarters(uint64_t Size) {
  if constexpr (Least != 0)
    if (Size < Least || Size > 2 * Least)
      return chooseStarters<Least / 2>(Size);
  return {handler<allocateLive<Least>>, handler<markStart<Least>>};
}

} // namespace

bool selectStack(Emitter &E, const Instruction &I) {
  const auto *Marker = dyn_cast<LifetimeIntrinsic>(&I);
  const auto *Alloca =
      dyn_cast<AllocaInst>(Marker ? Marker->getArgOperand(0) : &I);
  std::optional<TypeSize> Size =
      Alloca ? Alloca->getAllocationSize(E.M.Layout) : std::nullopt;
  if (!Size || Size->isScalable() || *Size > Machine::MaxFreeBytes)
    return false;
  Starters Chosen = chooseStarters(*Size);
  if (Marker) {
    bool Starts = Marker->getIntrinsicID() == Intrinsic::lifetime_start;
    E.add({.Run = Starts ? Chosen.Marker : handler<markEnd>,
           .A = E.operand(0),
           .Kind = Starts ? OpKind::StartLifetime : OpKind::EndLifetime,
           .Imm = *Size});
    return true;
  }
  E.add({.Run = startsDead(*Alloca) ? handler<allocateDead> : Chosen.Alloca,
         .Result = E.result(),
         .Kind =
             startsDead(*Alloca) ? OpKind::AllocateDead : OpKind::AllocateLive,
         .Imm = *Size,
         .Imm2 = E.M.Objects.poolFor(*Alloca)});
  return !E.M.StackGrowth.counts(*Alloca);
}

} // namespace irwhy::exec
