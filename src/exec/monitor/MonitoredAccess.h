// An access to memory as the monitor sees it, and how it can violate an
// attribute or metadata.

#ifndef IRWHY_EXEC_MONITOR_MONITOREDACCESS_H
#define IRWHY_EXEC_MONITOR_MONITOREDACCESS_H

#include "exec/memory/Memory.h"
#include "exec/monitor/ByteSet.h"
#include "finding/Finding.h"
#include "llvm/IR/Attributes.h"

namespace irwhy::exec {

class Machine;
struct Contract;

/// It is in bounds, and its object is alive.
struct MonitoredAccess {
  Object &Target;
  /// The provenance of the pointer.
  Provenance Through;
  ByteRange Bytes;
  bool Writes;
  /// The instruction, which for libc and the intrinsics is the call.
  const Value *By;
  /// It frees the object, which counts as a write. For `noalias`, it is one of
  /// the whole block.
  bool Frees = false;
};

/// An access that an attribute or metadata forbids.
struct Violation {
  Code Kind;
  /// For an attribute or `tail`: the call that has it.
  const Contract *Attrs = nullptr;
  llvm::Attribute::AttrKind Attribute = llvm::Attribute::None;
  std::optional<unsigned> Parameter = {};
  /// The LangRef has this read yield poison, and does not forbid it.
  bool GivesPoison = false;

  /// Where two accesses conflict: a byte that both accessed, and the first of
  /// them. That instruction is known only in a replay that watches the byte.
  uint64_t Address = 0;
  const Value *FirstAccess = nullptr;
  bool FirstWrote = false;
  /// With `noalias`: the second access is the one through the parameter.
  bool IsOwn = false;

  /// For metadata: the instruction that has it, and its spelling.
  const Value *Holder = nullptr;
  std::string_view Word = {};
  /// With `allocsize`: what Holder returned.
  ByteRange Block = {};
  /// For a variadic argument, which is Parameter: the type that is read, if
  /// that is known.
  Type *Wanted = nullptr;
};

/// The bytes that some accesses have read, and those that they have written.
class Footprint {
public:
  const ByteSet &written() const { return Written; }
  size_t weight() const { return Read.weight() + Written.weight(); }
  bool includes(const MonitoredAccess &Access) const {
    return (Access.Writes ? Written : Read).containsAll(Access.Bytes);
  }

  void add(const MonitoredAccess &Access, uint64_t WatchedAddress) {
    (Access.Writes ? Written : Read).insert(Access.Bytes);
    if (Access.Bytes.contains(WatchedAddress))
      (Access.Writes ? Writer : Reader) = Access.By;
  }

  /// Finds a byte that \p Access shares with these, where one side writes it.
  /// If it frees, these must all be in the block.
  std::optional<Violation> findClash(const MonitoredAccess &Access, Code Kind,
                                     bool CountReads = true) const {
    auto SharedWith = [&](const ByteSet &Set) {
      return Access.Frees ? Set.first() : Set.firstPresent(Access.Bytes);
    };
    if (std::optional<uint64_t> Byte = SharedWith(Written))
      return Violation{.Kind = Kind,
                       .Address = *Byte,
                       .FirstAccess = Writer,
                       .FirstWrote = true};
    if (Access.Writes && CountReads)
      if (std::optional<uint64_t> Byte = SharedWith(Read))
        return Violation{.Kind = Kind, .Address = *Byte, .FirstAccess = Reader};
    return std::nullopt;
  }

private:
  ByteSet Read, Written;
  /// Of the watched address.
  const Value *Reader = nullptr, *Writer = nullptr;
};

} // namespace irwhy::exec

#endif
