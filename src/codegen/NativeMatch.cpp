#include "codegen/NativeMatch.h"
#include "exec/Machine.h"
#include "refine/harness/DifferenceText.h"

using namespace llvm;
using namespace irwhy::exec;
using namespace irwhy::refine;

namespace irwhy::codegen {
namespace {

class NativeMatcher {
public:
  NativeMatcher(const Snapshot &Expected, const TargetState &Now,
                NativeMemory &Memory, Runner &Process)
      : Expected(Expected), Now(Now), Memory(Memory), Process(Process),
        IsVisited(Expected.Views.size()) {}

  Difference run();

private:
  bool isSettled() const { return Worst.Is == Refinement::Fails; }
  void report(Refinement Is, const ObservedValue &Src, const Scalar &Tgt,
              const ValuePosition &At);
  /// The bytes from \p Address on, of which at least \p Size are there.
  StringRef bytesAt(uint64_t Address, uint64_t Size, uint64_t Wanted);
  void matchValue(const ObservedValue &Src, const Scalar &Tgt,
                  const ValuePosition &At);
  void matchByte(const ObjectView &View, size_t Index, uint8_t Found,
                 uint64_t Origin);
  bool matchView(const ObjectView &View, uint64_t Origin);
  void matchUnwritten();

  const Snapshot &Expected;
  const TargetState &Now;
  NativeMemory &Memory;
  Runner &Process;
  /// Views of contents, and where the machine code has each.
  struct Pending {
    const ObservedValue *Src;
    Scalar Tgt;
    ValuePosition At;
  };
  SmallVector<Pending> Queue;
  SmallVector<bool> IsVisited;
  uint64_t CachedAt = 0;
  std::string Cached;
  Difference Worst;
};

/// The \p Size bytes of \p View from \p Offset on, if it has them all. The one
/// at
/// \p Index is among them.
ArrayRef<ObjectView::Byte> bytesAround(const ObjectView &View, size_t Index,
                                       int64_t Offset, int64_t Size) {
  size_t First = Index - (View.Bytes[Index].Offset - Offset);
  if (First > Index || First + Size > View.Bytes.size() ||
      View.Bytes[First].Offset != Offset ||
      View.Bytes[First + Size - 1].Offset != Offset + Size - 1)
    return {};
  return ArrayRef(View.Bytes).slice(First, Size);
}

Scalar assembleBytes(ArrayRef<ObjectView::Byte> Part) {
  std::string Bytes;
  for (const ObjectView::Byte &Each : Part)
    Bytes += char(Each.Held.Bits);
  return {unpackBits(Bytes, 8 * Part.size())};
}

void NativeMatcher::report(Refinement Is, const ObservedValue &Src,
                           const Scalar &Tgt, const ValuePosition &At) {
  if (Is == Refinement::Holds || isSettled())
    return;
  using enum Difference::Kind;
  Worst = {.Is =
               Src.Value.has(mark::Nondet) ? Refinement::Nondeterministic : Is,
           .What = At.Within   ? Memory
                   : Now.Event ? Call
                               : Result,
           .Src = At.Src};
  if (!isSettled())
    return;
  Worst.Change =
      describeChange(Now, At,
                     Src.Site ? formatPointerTo(*Src.Site, Src.Offset)
                              : formatValue(Src.Value, Src.Ty, Now),
                     formatValue(Tgt, Src.Ty, Now));
  if (!Src.Site && !Src.Value.Marks && (At.Lane || At.Within->Region))
    Worst.Shown = {.Call = {},
                   .Lane = At.Lane,
                   .Region = At.Lane ? 0 : At.Within->Region,
                   .Offset = At.Offset,
                   .Size = Tgt.width() / 8};
}

StringRef NativeMatcher::bytesAt(uint64_t Address, uint64_t Size,
                                 uint64_t Wanted) {
  if (Address < CachedAt || Address + Size > CachedAt + Cached.size()) {
    CachedAt = Address;
    Cached = Process.read(Address, std::max(Size, Wanted)).value_or("");
  }
  return StringRef(Cached).substr(Address - CachedAt, Size);
}

void NativeMatcher::matchValue(const ObservedValue &Src, const Scalar &Tgt,
                               const ValuePosition &At) {
  using enum ObservedValue::Points;
  // A number may happen to be one of the interpreter's addresses.
  if (!Src.Value.Object && Src.Value.Bits == Tgt.Bits && Src.How != Nowhere)
    return;
  if (Src.How == Nowhere)
    return report(matchSigned(Src.Value, Tgt, Src.Ty, Src.HasFixedSign), Src,
                  Tgt, At);
  if (Src.How == ToContents) {
    if (!std::exchange(IsVisited[*Src.Contents], true))
      Queue.push_back({&Src, Tgt, At});
    return;
  }
  // The linker may merge constants and functions that have no address of their
  // own, but it then gives them one.
  const auto *Global = dyn_cast_or_null<GlobalValue>(Src.Site);
  if (uint64_t Address = Global ? Memory.addressOf(*Global) : 0;
      Address && Tgt.Bits != Address + Src.Offset &&
      (Src.How == ToSymbol || !Global->hasAtLeastLocalUnnamedAddr()))
    report(Refinement::Fails, Src, Tgt, At);
}

/// A difference is shown as one in the whole scalar that was stored.
void NativeMatcher::matchByte(const ObjectView &View, size_t Index,
                              uint8_t Found, uint64_t Origin) {
  const ObjectView::Byte &Own = View.Bytes[Index];
  if (Own.Held.Marks & mark::Poison)
    return;
  uint8_t Open = Own.Held.Marks & mark::Undef ? Own.Held.UndefBits : 0;
  Type *Ty = Own.Stored.Ty;
  int64_t Size = Ty ? int64_t(Now.M.Layout.getTypeStoreSize(Ty)) : 1;
  if (Ty && Own.Offset == Own.Stored.Offset + Size - 1)
    if (unsigned Used = Now.M.Layout.getTypeSizeInBits(Ty) % 8)
      Open |= 0xFF << Used;
  if (((Own.Held.Bits ^ Found) & ~Open) == 0)
    return;
  if (Own.Held.Marks & ~(mark::Undef | mark::Approximate))
    return report(Refinement::Nondeterministic,
                  {Scalar::integer(8, Own.Held.Bits)},
                  Scalar::integer(8, Found), {{}, &View, Own.Offset});

  ArrayRef Part = bytesAround(View, Index, Own.Stored.Offset, Size);
  if (Part.empty() || !Ty || Ty->isVectorTy()) {
    Part = Own;
    Ty = nullptr;
  }
  std::string After =
      bytesAt(Origin + Part.front().Offset, Part.size(), 0).str();
  After.resize(Part.size());
  report(Refinement::Fails, {assembleBytes(Part), Ty},
         {unpackBits(After, 8 * Part.size())},
         {{}, &View, Part.front().Offset, Own.Stored.By});
}

/// Returns whether the memory is there.
bool NativeMatcher::matchView(const ObjectView &View, uint64_t Origin) {
  constexpr int64_t MaxGap = 32, WordBytes = 8;
  ArrayRef Bytes = View.Bytes;
  for (size_t Index = 0, Last = 0; Index != Bytes.size() && !isSettled();
       ++Index) {
    for (Last = std::max(Last, Index);
         Last + 1 != Bytes.size() &&
         Bytes[Last + 1].Offset - Bytes[Last].Offset <= MaxGap;)
      ++Last;
    StringRef Found = bytesAt(Origin + Bytes[Index].Offset, 1,
                              Bytes[Last].Offset - Bytes[Index].Offset + 1);
    if (Found.empty())
      return false;
    matchByte(View, Index, Found.front(), Origin);
  }
  for (const auto &[Offset, Pointer] : View.Pointers) {
    StringRef Found = bytesAt(Origin + Offset, WordBytes, 0);
    if (Found.empty())
      return false;
    matchValue(Pointer, {unpackBits(Found, 64)}, {{}, &View, Offset});
  }
  return true;
}

void NativeMatcher::matchUnwritten() {
  for (const auto &[Index, Begin, Initial] : Memory.extents()) {
    const Regions::Live &Own = Now.Memory.all()[Index];
    if (isSettled() || Now.M.Objects.entry(Own.Id).State != Object::Life::Live)
      continue;
    StringRef Found =
        bytesAt(Memory.anchorOf(Own.Region) + Begin, Initial.size(), 0);
    for (auto [At, Before, After] : zip(seq(Found.size()), Initial, Found)) {
      int64_t Offset = Begin + int64_t(At);
      if (Before == After || Own.Bytes.lookup(Offset).IsWritten)
        continue;
      ObjectView View{Own.Region};
      report(Refinement::Fails, {Scalar::integer(8, uint8_t(Before))},
             Scalar::integer(8, uint8_t(After)), {{}, &View, Offset});
      // A test program does not know what the harness put there.
      Worst.Shown.reset();
      break;
    }
  }
}

Difference NativeMatcher::run() {
  for (auto [Lane, Tgt] : enumerate(Now.Values))
    matchValue(Expected.Values[Lane], Tgt, {Lane});
  for (const ObjectView &Each : Expected.Views)
    if (Each.Region && !Each.IsFreed)
      matchView(Each, Memory.anchorOf(Each.Region));
  for (const ObservedValue &Each : Expected.OwnGlobals)
    if (uint64_t Address = Memory.addressOf(*cast<GlobalValue>(Each.Site)))
      matchView(Expected.Views[*Each.Contents], Address);
  while (!Queue.empty() && !isSettled()) {
    auto [Src, Tgt, At] = Queue.pop_back_val();
    if (!matchView(Expected.Views[*Src->Contents], Tgt.low() - Src->Offset))
      report(Refinement::Fails, *Src, Tgt, At);
    // The pointer itself may be one that the IR leaves open.
    if (isSettled() && Src->Value.has(mark::Nondet))
      Worst = {Refinement::Nondeterministic};
  }
  if (!Now.Event)
    matchUnwritten();
  return std::move(Worst);
}

} // namespace

Difference matchNative(const Snapshot &Expected, const TargetState &Now,
                       NativeMemory &Memory, Runner &Process) {
  return NativeMatcher(Expected, Now, Memory, Process).run();
}

} // namespace irwhy::codegen
