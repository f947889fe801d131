// Unknown calls that write nothing. Each is a question, which has one answer
// however often and whenever it is put.

#include "exec/memory/Access.h"
#include "refine/harness/FunctionHarness.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

/// The answer depends on the arguments, on the first byte behind each pointer
/// that is read, and on the calls so far that may have changed anything.
std::optional<Key> FunctionHarness::questionOf(const Request &Pending) {
  const CallBase &Call = Pending.Call;
  bool MayRead = !Pending.IsHalfKnown && !isFencedOff(M, Call);
  Key Question = mix(
      keyOf(Pending.Name),
      MayRead && Call.getMemoryEffects() == MemoryEffects::readOnly() ? Epoch
                                                                      : 0);
  auto Add = [&](const Scalar &Value) {
    const Object *Target = objectOf(M, Value);
    Made.AskedVaguely |= Value.Marks != 0;
    M.dependOn(Value, "an argument of a function with no body");
    // The function's own objects lie elsewhere in each version.
    if (Target && !M.Objects.windowOf(Target->Id))
      Question =
          mix(Question, Target->IsGiven ? keyOf(Target->Site->getName()) +
                                              Value.low() - Target->Base
                                        : 0);
    else
      for (uint64_t Word :
           ArrayRef(Value.Bits.getRawData(), Value.Bits.getNumWords()))
        Question = mix(Question, Word);
    return !Value.has(mark::IllDefined);
  };
  bool IsDefined = !Pending.Target || Add(*Pending.Target);
  for (auto [Index, Given] : enumerate(Pending.Arguments)) {
    for (const Scalar &Lane : Given)
      IsDefined &= Add(Lane);
    if (IsDefined && MayRead && mayAccessThrough(Call, Index, ModRefInfo::Ref))
      if (const Object *Target = objectOf(M, Given.front());
          Target && Target->holdsData() &&
          Target->State == Object::Life::Live &&
          (Target->IsGiven ? Memory.encloses(*Target, Given.front().low(), 1)
                           : Target->holds(Given.front().low(), 1)))
        IsDefined &= Add(loadByte(M, Given.front(), 0));
  }
  return IsDefined ? std::optional(Question) : std::nullopt;
}

Lanes FunctionHarness::callWithoutEffects(const Request &Pending) {
  const CallBase &Call = Pending.Call;
  std::optional<Key> Question = questionOf(Pending);
  if (!Wanted && !Question)
    M.unsupported("undef or poison in a call to " + calleeName(Call) +
                  ", which has no effects");
  if (M.stopped())
    return {};
  if (Question && Memory.isDiscovering() && !W->Answers.contains(*Question)) {
    Script Told = drawScript(Pending, *Question, /*HasEffects=*/false);
    W->Answers.insert({*Question, std::move(Told)});
  }
  if (Question && W->Answers.contains(*Question)) {
    Made.Asked.insert(*Question);
    return play(W->Answers[*Question], Pending);
  }
  if (!Wanted) {
    M.unsupported("a call that this world has nothing ready for");
    return {};
  }
  bool IsDoubtful =
      Pending.IsHalfKnown || isNew(Pending) || Wanted->AskedVaguely;
  if (Call.hasFnAttr(Attribute::Speculatable) && !isNew(Pending)) {
    Made.AskedVaguely |= IsDoubtful;
    return play({}, Pending);
  }
  // On arguments that it was never given, it may do anything.
  depart({IsDoubtful ? Refinement::Unknown : Refinement::Fails,
          Difference::Kind::Call,
          "calls " + calleeName(Call) +
              " on arguments or memory that it was not called on before",
          nullptr, &Call});
  return {};
}

} // namespace irwhy::refine
