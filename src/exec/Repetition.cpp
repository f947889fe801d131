// Provenance and origins are left out of the state: they decide only whether
// the program has undefined behaviour, which is no way to end either.

#include "exec/Repetition.h"
#include "exec/Machine.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::exec {

template <typename T> static void append(std::string &State, const T &Field) {
  State.append(reinterpret_cast<const char *>(&Field), sizeof(T));
}

RepetitionFinder::RepetitionFinder(Machine &M)
    : M(M), StartPC(M.PC), StartDepth(M.DepthLeft),
      StartFrames(captureFrames()), StartMemory(captureMemory()) {}

std::string RepetitionFinder::captureFrames() {
  std::string State;
  for (Frame *F = M.Top; F && isWorthGoingOn(); F = F->Caller) {
    append(State, reinterpret_cast<uintptr_t>(F->Call));
    ArrayRef Slots(&(*F)[FirstRegister], F->Code->InitialSlots.size());
    for (const Slot &Each : Slots) {
      append(State, Each.Bits);
      append(State, Each.marks());
    }
    Effort += Slots.size() * sizeof(Slot);
  }
  return State;
}

std::string RepetitionFinder::captureMemory() {
  std::string State;
  append(State, M.Libc.InputPosition);
  append(State, M.Libc.RestOfTokens.low());
  for (const Object &Each : M.Objects.objects()) {
    if (Each.State != Object::Life::Live || Each.What == Object::Kind::Constant)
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
  // A capture that ran out of effort is incomplete, and proves nothing.
  return M.PC == StartPC && M.DepthLeft == StartDepth &&
         captureFrames() == StartFrames && captureMemory() == StartMemory &&
         isWorthGoingOn();
}

} // namespace irwhy::exec
