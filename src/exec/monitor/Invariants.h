// Bytes that `!invariant.load` or llvm.invariant.start has said never change.
//
// That is checked from the load or the call on. So a load that is marked
// invariant may follow the stores that first fill its memory, as front ends
// have it do.

#ifndef IRWHY_EXEC_MONITOR_INVARIANTS_H
#define IRWHY_EXEC_MONITOR_INVARIANTS_H

#include "exec/monitor/MonitoredAccess.h"

namespace irwhy::exec {

class Invariants {
public:
  void reset() { ByEntry.clear(); }
  bool empty() const { return ByEntry.empty(); }

  void start(const MonitoredAccess &Access, uint64_t WatchedAddress) {
    Object &Target = Access.Target;
    if (Target.What == Object::Kind::Constant)
      return;
    InvariantBytes &Known = ByEntry[entryOf(Target.Id)];
    if (!std::exchange(Target.HasInvariants, true))
      Known = {};
    Target.updateKeys();
    Known.Bytes.insert(Access.Bytes);
    Known.Latest = Access.By;
    if (Access.Bytes.contains(WatchedAddress))
      Known.Annotated = Access.By;
  }

  /// Errs toward no violation, as it ends every invariant of \p Target.
  static void endAll(Object &Target) {
    Target.HasInvariants = false;
    Target.updateKeys();
  }

  /// The violation that it would be to change a byte of \p Range, if any.
  std::optional<Violation> find(const Object &Target, ByteRange Range) const {
    if (!Target.HasInvariants)
      return std::nullopt;
    const InvariantBytes &Known = ByEntry.at(entryOf(Target.Id));
    std::optional<uint64_t> Byte = Known.Bytes.firstPresent(Range);
    if (!Byte)
      return std::nullopt;
    return Violation{.Kind = Code::BrokenInvariant,
                     .Address = *Byte,
                     .FirstAccess = Known.Annotated,
                     .Holder = Known.Latest};
  }

private:
  struct InvariantBytes {
    ByteSet Bytes;
    /// Of the watched address.
    const Value *Annotated = nullptr;
    /// Of any of the bytes.
    const Value *Latest = nullptr;
  };

  llvm::DenseMap<Provenance, InvariantBytes> ByEntry;
};

} // namespace irwhy::exec

#endif
