// Unknown calls that write no memory.
//
// Passes may delete, merge and move these, so they are not events. Each is
// treated as a pure function of what it can read: calls with the same key share
// one stub, whenever and however often they are made.

#include "exec/Machine.h"
#include "exec/memory/Access.h"
#include "refine/harness/FunctionHarness.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

/// The result depends on the arguments, on the first byte behind each pointer
/// that is read, and on the calls so far that may have changed anything.
std::optional<Key> FunctionHarness::keyOfCall(const UnknownCall &Req,
                                              bool MayRead) {
  const CallBase &Call = Req.Call;
  Key CallKey = mix(keyOf(Req.Name), MayRead && Call.getMemoryEffects() ==
                                                    MemoryEffects::readOnly()
                                         ? Epoch
                                         : 0);
  auto Add = [&](const Scalar &Value) {
    const Object *Target = objectOf(M, Value);
    ThisRun.HasInexactCallKey |= Value.Marks != 0;
    M.dependOn(Value, "an argument of a function with no body");
    // The function's own objects lie elsewhere in each version.
    if (Target && !M.Objects.windowOf(Target->Id))
      CallKey =
          mix(CallKey, Target->IsFromHarness ? keyOf(Target->Site->getName()) +
                                                   Value.low() - Target->Base
                                             : 0);
    else
      for (uint64_t Word :
           ArrayRef(Value.Bits.getRawData(), Value.Bits.getNumWords()))
        CallKey = mix(CallKey, Word);
    return !Value.has(mark::IllDefined);
  };
  bool IsDefined = !Req.Target || Add(*Req.Target);
  for (auto [Index, Given] : enumerate(Req.Arguments)) {
    for (const Scalar &Lane : Given)
      IsDefined &= Add(Lane);
    if (IsDefined && MayRead && mayAccessThrough(Call, Index, ModRefInfo::Ref))
      if (const Object *Target = objectOf(M, Given.front());
          Target && Target->holdsData() &&
          Target->State == Object::Life::Live &&
          (Target->IsFromHarness
               ? Memory.encloses(*Target, Given.front().low(), 1)
               : Target->holds(Given.front().low(), 1)))
        IsDefined &= Add(loadByte(M, Given.front(), 0));
  }
  return IsDefined ? std::optional(CallKey) : std::nullopt;
}

Lanes FunctionHarness::callWithoutEffects(const UnknownCall &Req) {
  const CallBase &Call = Req.Call;
  bool MayRead = !Req.IsKnownToLLVM && !hasAliasMetadata(M, Call);
  std::optional<Key> CallKey = keyOfCall(Req, MayRead);
  // The inliner adds alias scopes to a call, and other passes drop them.
  if (SrcRecord && !Req.IsKnownToLLVM &&
      !(CallKey && Env->ReadOnlyCalls.contains(*CallKey)))
    if (std::optional<Key> Other = keyOfCall(Req, !MayRead);
        Other && Env->ReadOnlyCalls.contains(*Other))
      CallKey = Other;
  if (!SrcRecord && !CallKey)
    M.unsupported("undef or poison in a call to " + calleeName(Call) +
                  ", which has no effects");
  if (M.stopped())
    return {};
  if (CallKey && Memory.isDiscovering() &&
      !Env->ReadOnlyCalls.contains(*CallKey)) {
    CalleeStub Stub = drawStub(Req, *CallKey, /*HasEffects=*/false);
    Env->ReadOnlyCalls.insert({*CallKey, std::move(Stub)});
  }
  if (CallKey && Env->ReadOnlyCalls.contains(*CallKey)) {
    ThisRun.UsedStubs.insert(*CallKey);
    listCall(Req, std::nullopt, *CallKey);
    return runStub(Env->ReadOnlyCalls[*CallKey], Req);
  }
  if (!SrcRecord) {
    M.unsupported("a call that the original did not make on this input");
    return {};
  }
  bool IsUncertain =
      Req.IsKnownToLLVM || isNew(Req) || SrcRecord->HasInexactCallKey;
  if (Call.hasFnAttr(Attribute::Speculatable) && !isNew(Req)) {
    ThisRun.HasInexactCallKey |= IsUncertain;
    return runStub({}, Req);
  }
  // The key counts the calls before this one, and a pass may have deleted one.
  IsUncertain |= !Call.doesNotAccessMemory() &&
                 any_of(SrcRecord->Events, [](const auto &Each) {
                   return Each.MayChange && !Each.IsLibc;
                 });
  // On arguments that it was never given, it may do anything.
  stopAtMismatch(
      {IsUncertain ? Refinement::Unknown : Refinement::Fails,
       Difference::Kind::Call,
       "calls " + calleeName(Call) +
           " with arguments or memory that the original never passes to it",
       nullptr, &Call});
  return {};
}

} // namespace irwhy::refine
