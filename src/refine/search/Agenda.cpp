#include "refine/search/Agenda.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::refine {

static constexpr unsigned EagerAims = 3;

Key fingerprint(const Input &Given) {
  Key Print = 0;
  for (const auto &[Name, Drawn] : Given.Draws) {
    const InputValue &Value = Drawn.Value;
    Print = mix(Print ^ Name, Value.Region + to_underlying(Value.What));
    for (uint64_t Word :
         ArrayRef(Value.Bits.getRawData(), Value.Bits.getNumWords()))
      Print = mix(Print, Word);
  }
  return Print;
}

/// What has often been missed is seldom tried again.
bool Agenda::isDue(const Value *Goal) {
  unsigned &Before = Aims[Goal];
  bool Tries = Before < EagerAims || Rng.oneIn(uint64_t(Before) * Before);
  Before += Tries;
  return Tries;
}

bool Agenda::isDueBlock(const BasicBlock *Block) {
  return !Reached.contains(reinterpret_cast<uintptr_t>(Block)) && isDue(Block);
}

void Agenda::aim(FunctionHarness &On, const ValueTrace &Run,
                 const Input &Used) {
  constexpr unsigned Repairs = 4;
  constexpr size_t MaxUrgent = 2000;
  Steering Steerer(On, Run, Used, Rng);
  for (ValueTrace::Id Which : seq<ValueTrace::Id>(Run.nodes().size())) {
    const ValueTrace::Node &Each = Run[Which];
    if (!Each.IsDriven ||
        !isa_and_present<CmpInst, BranchInst, SwitchInst>(Each.I))
      continue;
    bool IsUrgent = Explores(*Each.I->getFunction());
    std::deque<Candidate> &Queue = IsUrgent ? Urgent : Spare;
    if (Queue.size() >= (IsUrgent ? MaxUrgent : MaxSpare))
      continue;
    auto Add = [&](std::optional<Input> Derived, unsigned Repairs) {
      if (Derived &&
          Queued.insert(mix(fingerprint(*Derived), Derived->Seed)).second)
        Queue.push_back({std::move(*Derived), Repairs});
    };
    if (isa<CmpInst>(Each.I) && Each.Value.size() == 1) {
      const APInt &Holds = Each.Value.front().Bits;
      if (!Reached.contains(reinterpret_cast<uintptr_t>(Each.I) |
                            Holds.isZero())) {
        if (isDue(Each.I))
          Add(Steerer.toward(Which, ~Holds), Repairs);
      } else if (!cast<CmpInst>(Each.I)->isEquality() &&
                 Aims[Each.I] < EagerAims) {
        Aims[Each.I] = EagerAims;
        Add(Steerer.towardEquality(Which), 0);
      }
    } else if (const auto *Branch = dyn_cast<BranchInst>(Each.I)) {
      for (unsigned Side : {0, 1})
        if (isDueBlock(Branch->getSuccessor(Side)))
          Add(Steerer.toward(Each.Operands[0], APInt(1, Side == 0)), Repairs);
    } else if (const auto *Switch = dyn_cast<SwitchInst>(Each.I)) {
      for (const auto &Case : Switch->cases())
        if (isDueBlock(Case.getCaseSuccessor()))
          Add(Steerer.toward(Each.Operands[0], Case.getCaseValue()->getValue()),
              Repairs);
    }
  }
}

std::optional<Candidate> Agenda::take() {
  std::deque<Candidate> &Queue = hasUrgent() ? Urgent : Spare;
  if (Queue.empty() || Rng.oneIn(hasUrgent() ? 8 : 2))
    return std::nullopt;
  Candidate Next = std::move(Queue.front());
  Queue.pop_front();
  return Next;
}

} // namespace irwhy::refine
