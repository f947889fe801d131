// Holds what a library has written against the attributes of the call.
//
//   declare void @push(ptr readonly captures(none), i64)
//
// The object that the argument points to is compared before and after the call.
// A change is then made as a write through that argument, which the monitor
// checks like any other. But `readonly` does not forbid a write through a
// pointer that the library has kept from before, so that is done only where the
// IR says that it has kept none.
//
// To compare takes time, so only some of the calls to a function are audited.

#include "exec/Machine.h"
#include "exec/native/NativeCalls.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::exec {

MemoryEffects NativeCalls::effects() const {
  return Site->getMemoryEffects() &
         (Callee ? Callee->getMemoryEffects() : MemoryEffects::unknown());
}

bool NativeCalls::mayWriteVariables(ArrayRef<Lanes> Arguments) const {
  // A pointer that names no object may be to one of those variables.
  bool MayPointThere = any_of(zip(Site->args(), Arguments), [](auto Each) {
    const auto &[Operand, Value] = Each;
    return Operand->getType()->isPointerTy() && !Value.front().Object;
  });
  return isModSet(effects().getModRef(IRMemLocation::Other) |
                  effects().getModRef(IRMemLocation::InaccessibleMem)) ||
         (MayPointThere &&
          isModSet(effects().getModRef(IRMemLocation::ArgMem)));
}

/// The objects of the arguments, and all others if the call may not write them.
SmallVector<Provenance> NativeCalls::listAudited(ArrayRef<Lanes> Arguments) {
  SmallVector<Provenance> All;
  auto Add = [&](const Object &Each) {
    if (Each.Shared != Object::Sharing::None && Each.holdsData()) {
      All.push_back(Each.Id);
      AuditedBytes += Each.size();
    }
  };
  for (const Lanes &Each : Arguments)
    if (Each.size() == 1 && Each.front().Object)
      Add(M.Objects.entry(Each.front().Object));
  if (!isModSet(effects().getModRef(IRMemLocation::Other))) {
    AuditedBytes += M.Objects.objects().size();
    for (const Object &Each : M.Objects.objects())
      if (Each.Shared == Object::Sharing::InLibrary)
        Add(Each);
  }
  return All;
}

/// Returns whether this call is audited.
bool NativeCalls::startAudit(ArrayRef<Lanes> Arguments) {
  constexpr uint64_t FirstCalls = 64, MaxAuditedBytes = 256 << 20;
  uint64_t Count = ++CallCounts[Site];
  if ((Count > FirstCalls && !isPowerOf2_64(Count)) ||
      (Count > 1 && AuditedBytes > MaxAuditedBytes))
    return false;
  // What earlier calls have written is not this one's doing.
  for (Provenance Id : listAudited(Arguments))
    Shared->takeChanges(M.Objects.entry(Id));
  return true;
}

void NativeCalls::finishAudit(ArrayRef<Lanes> Arguments) {
  for (Provenance Id : listAudited(Arguments)) {
    Object &Target = M.Objects.entry(Id);
    Scalar Through = M.pointerTo(Target);
    Through.Object = withBase(Id, UnknownBase);
    auto Into = make_filter_range(Arguments, [&](const Lanes &Each) {
      return Each.size() == 1 && Target.isNamedBy(Each.front().Object);
    });
    if (hasSingleElement(Into) && Shared->isOnlyLent(Target))
      Through = Into.begin()->front();
    Shared->takeChanges(Target, &Through);
  }
}

} // namespace irwhy::exec
