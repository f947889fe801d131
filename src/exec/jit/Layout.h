// Where compiled code finds the interpreter's state.

#ifndef IRWHY_EXEC_JIT_LAYOUT_H
#define IRWHY_EXEC_JIT_LAYOUT_H

#include "exec/Machine.h"
#include "exec/jit/Assembler.h"
#include "exec/lower/Code.h"

namespace irwhy::exec::jit {

/// `preserve_none` passes a handler's arguments in these. The op matters only
/// on the way out, so its register is free until then.
constexpr Reg OpReg = R12, FrameReg = R13, MachineReg = R14, FuelReg = R15;

/// One half of a slot, as an offset in its frame.
constexpr uint32_t bitsOf(Register Where) {
  return Where + offsetof(Slot, Bits);
}
constexpr uint32_t tagOf(Register Where) { return Where + offsetof(Slot, Tag); }

/// A half has that offset as its key, unless its routine is inlined. It then
/// has this plus its offset in the machine.
constexpr uint32_t InlinedKey = 1 << 30;

inline Mem homeOf(uint32_t Key) {
  return Key < InlinedKey ? Mem{FrameReg, Key}
                          : Mem{MachineReg, Key - InlinedKey};
}

struct Layout {
  /// \p Member of \p Whole, in something like it that \p Base points to.
  template <typename T, typename U>
  static Mem in(Reg Base, const T &Whole, const U &Member) {
    return {Base, reinterpret_cast<const char *>(&Member) -
                      reinterpret_cast<const char *>(&Whole)};
  }

  template <typename T> static Mem of(const Machine &M, const T &Member) {
    return in(MachineReg, M, Member);
  }
  static Mem objectTable(const Machine &M) { return of(M, M.Objects.Table); }

  struct StackMembers {
    Mem Height, Capacity, Entries, Spares;
  };
  static StackMembers stackOf(const Machine &M) {
    const Memory::StackEntries &Stack = M.Objects.Stack;
    return {of(M, Stack.Height), of(M, Stack.Capacity), of(M, Stack.First),
            of(M, M.Objects.SpareTable)};
  }

  struct ObjectMembers {
    Mem Id, State, ReadKey, WriteKey, Base, Size, Planes, Pointers;
    Mem EndedAt, NewestBase, IsHidden, IsTraced, HasInvariants, Shared;
    Mem NextSpare, Pool, StackIndex;
  };
  static ObjectMembers objectAt(Reg Entry) {
    static const Object Any;
    static_assert(sizeof(Any.Bytes.Planes) == sizeof(void *));
    auto At = [&](const auto &Member) { return in(Entry, Any, Member); };
    return {At(Any.Id),
            At(Any.State),
            At(Any.ReadKey),
            At(Any.WriteKey),
            At(Any.Base),
            At(Any.Bytes.Size),
            At(Any.Bytes.Planes),
            At(Any.Bytes.Pointers),
            At(Any.EndedAt),
            At(Any.NewestBase),
            At(Any.IsHidden),
            At(Any.IsTraced),
            At(Any.HasInvariants),
            At(Any.Shared),
            At(Any.NextSpare),
            At(Any.Pool),
            At(Any.StackIndex)};
  }
};

} // namespace irwhy::exec::jit

#endif
