// Provenance and origins are left out of the state: they decide only whether
// the program has undefined behaviour, which is no way to end either.

#include "exec/Repetition.h"
#include "exec/Machine.h"
#include "exec/libc/State.h"
#include "exec/lower/Code.h"
#include "exec/monitor/Progress.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace irwhy::exec {

template <typename T> static void append(std::string &State, const T &Field) {
  State.append(reinterpret_cast<const char *>(&Field), sizeof(T));
}

RepetitionFinder::RepetitionFinder(Machine &M, uint64_t Budget)
    : M(M), Budget(std::min(Budget, MaxEffort)), StartPC(M.PC),
      StartDepth(M.DepthLeft), StartFrames(captureFrames()) {}

std::string RepetitionFinder::captureFrames() {
  std::string State;
  auto Add = [&](const Slot &Each) {
    append(State, Each.Bits);
    append(State, Each.marks());
  };
  const Instruction *Next = M.PC->Source;
  for (Frame *F = M.Top; F && isWorthGoingOn(); F = F->Caller) {
    append(State, reinterpret_cast<uintptr_t>(F->Call));
    const Routine &Code = *F->Code;
    for (auto [Index, Use] : enumerate(Code.Uses))
      if (Use == SlotUse::Variable)
        Add((*F)[advance(FirstRegister, Index)]);
    Effort += Code.Uses.size() * sizeof(Slot);

    // Compiled code does not store a temporary that has no further use.
    for (const Instruction *I = Next; I && (I = I->getPrevNode());)
      if (Register Where = Code.Registers.lookup(I);
          Where && Code.useOf(Where) == SlotUse::Temporary &&
          any_of(I->users(), [&](const User *Each) {
            return !cast<Instruction>(Each)->comesBefore(Next);
          }))
        Add((*F)[Where]);
    Next = F->unwindsTo() ? F->unwindsTo()->Source->getNextNode() : nullptr;
  }
  return State;
}

std::string RepetitionFinder::captureMemory() {
  std::string State;
  append(State, M.HiddenChanges);
  append(State, M.Libc.RestOfTokens.low());
  for (const Object &Each : M.Objects.objects()) {
    // The harness counts a write to its objects in HiddenChanges.
    if (Each.State != Object::Life::Live || !Each.holdsData() ||
        Each.What == Object::Kind::Constant || Each.IsFromHarness ||
        Each.IsPristine)
      continue;
    if (!Each.Bytes.isDense() && Each.Bytes.footprint() != 0)
      Effort = MaxEffort;
    Effort += sizeof(Object) + Each.Bytes.footprint();
    if (!isWorthGoingOn())
      break;
    append(State, Each.Base);
    if (Each.Bytes.isDense()) {
      State += toStringRef(ArrayRef(Each.Bytes.bits(), Each.size()));
      State += toStringRef(ArrayRef(Each.Bytes.marks(), Each.size()));
    }
  }
  return State;
}

bool RepetitionFinder::isBackAtStart() {
  constexpr uint64_t EffortOfABlock = 256;
  Effort += EffortOfABlock;
  Entered.insert(M.PC);
  if (!Owner || M.DepthLeft > OwnerDepthLeft) {
    Owner = M.Top;
    OwnerDepthLeft = M.DepthLeft;
    OwnBlocks.clear();
  }
  if (M.DepthLeft == OwnerDepthLeft)
    OwnBlocks.insert(M.PC->Source->getParent());

  if (M.PC != StartPC || M.DepthLeft != StartDepth ||
      captureFrames() != StartFrames)
    return false;
  // A capture that ran out of effort is incomplete, and proves nothing.
  if (StartMemory)
    return captureMemory() == StartMemory && isWorthGoingOn();

  // Most programs never get this far, so only now is their memory copied. The
  // cycle starts here.
  StartMemory = captureMemory();
  StartInteractions = M.Interactions;
  Entered.clear();
  Owner = nullptr;
  return false;
}

static bool blockInteracts(const Op *Next) {
  for (; !Next->Source->isTerminator(); ++Next)
    if (Next->Source->isVolatile() || Next->Source->isAtomic() ||
        match(Next->Source, m_Intrinsic<Intrinsic::sideeffect>()))
      return true;
  return false;
}

bool RepetitionFinder::interacts() const {
  return M.Interactions != StartInteractions || any_of(Entered, blockInteracts);
}

void RepetitionFinder::checkProgress() const {
  checkEndlessLoop(M, *Owner, OwnBlocks.getArrayRef(), interacts());
}

} // namespace irwhy::exec
