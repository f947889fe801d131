// Calls into libc.
//
// Any call that agrees with its model goes straight to it, since all that
// semantics/ would look up is known when the call is lowered. The functions
// that some programs call as often as they branch also have handlers of their
// own, which count the steps that their models would.

#include "exec/Linker.h"
#include "exec/fast/Call.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/native/NativeCalls.h"
#include "exec/semantics/Semantics.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

bool acceptsArguments(const CallSite &Site, Frame &F, Machine &M) {
  MarkSet Marks = 0;
  for (Register Each : Site.Arguments)
    Marks |= F[Each].marks();
  return !Marks && passesGuards(Site.Guards, Site, F, M);
}

void runModel(const Op &O, Frame &F, Machine &M) {
  const auto &Site = O.data<CallSite>();
  const auto &Call = cast<CallBase>(*O.Source);
  SmallVector<Lanes, 4> Arguments(Site.Arguments.size());
  for (auto [Argument, Given, Where] :
       zip_equal(Arguments, Call.args(), Site.Arguments))
    Argument.push_back(
        readSlot(F[Where], Given->getType()->isPointerTy()
                               ? M.pointerWidth()
                               : Given->getType()->getScalarSizeInBits()));
  M.Current = &Call;
  callDeclaration(M, Call, *Site.Callee->Source, Site.Attrs, Arguments,
                  {Site.Model, Site.OfResult ? nullptr : &F[O.Result]});
}

IRWHY_HANDLER void callModel(const Op *PC, Frame *F, Machine &M, int64_t Fuel) {
  if (!acceptsArguments(PC->data<CallSite>(), *F, M)) [[unlikely]]
    IRWHY_TAIL_CALL plainPath(PC, F, M, Fuel);
  suspend(PC + 1, M, Fuel);
  ++M.SlowOps;
  runModel(*PC, *F, M);
}

/// One call, for a function that does its model's common case. That changes
/// nothing unless it returns true.
struct QuickCall {
  const Op &O;
  Frame &F;
  Machine &M;
  const CallSite &Site = O.data<CallSite>();
  int64_t Steps = 0;

  const Slot &operator[](size_t Index) const {
    return F[Site.Arguments[Index]];
  }

  bool yield(uint64_t Bits, Provenance Tag = 0) const {
    return (!Site.OfResult ||
            Site.OfResult->surelyHold(Bits, Tag, M.Objects)) &&
           put(F, O.Result, Bits, Tag);
  }

  /// The bytes from an argument to the end of its object. None, if that has
  /// more checks than its bounds.
  struct Bytes {
    const uint8_t *Bits = nullptr;
    const MarkSet *Marks = nullptr;
    uint64_t Size = 0;

    bool has(uint64_t Index) const { return Index < Size && !Marks[Index]; }
  };
  Bytes bytesAt(size_t Index) const {
    const Slot &Pointer = (*this)[Index];
    const Object &Within = M.Objects.entry(Pointer.Tag);
    if (Within.ReadKey != (Pointer.Tag | M.MonitorAllMask) ||
        !Within.holds(Pointer.Bits, 0))
      return {};
    uint64_t Offset = Pointer.Bits - Within.Base;
    return {Within.Bytes.bits() + Offset, Within.Bytes.marks() + Offset,
            Within.size() - Offset};
  }
};

template <bool Work(QuickCall &)>
IRWHY_HANDLER void callQuickly(const Op *PC, Frame *F, Machine &M,
                               int64_t Fuel) {
  QuickCall C{*PC, *F, M};
  if (!acceptsArguments(C.Site, *F, M) || !Work(C)) [[unlikely]]
    IRWHY_TAIL_CALL callModel(PC, F, M, Fuel);
  IRWHY_ENTER(PC + 1, C.Steps);
}

bool allocateBlock(QuickCall &C) {
  uint64_t Size = C[0].Bits;
  const ValueAttributes *Attrs = C.Site.OfResult;
  if (Size > Machine::MaxFreeBytes ||
      (Attrs && (Attrs->Alignment > libc::HeapAlignment.value() ||
                 Attrs->Dereferenceable > Size || Attrs->NoFPClass)))
    return false;
  const Object *Block =
      C.M.Objects.allocate({Object::Kind::Heap, C.O.Source, Size,
                            libc::HeapAlignment, mark::Uninitialized});
  return Block && put(C.F, C.O.Result, Block->Base, Block->Id);
}

bool releaseBlock(QuickCall &C) {
  Object &Block = C.M.Objects.entry(C[0].Tag);
  if (Block.WriteKey != (C[0].Tag | C.M.MonitorAllMask) ||
      Block.Base != C[0].Bits || Block.What != Object::Kind::Heap)
    return C[0].Bits == 0 && !C.M.MonitorAllMask;
  C.M.Objects.free(Block, C.O.Source);
  return true;
}

/// memcmp, or with \p AreStrings, strcmp and strncmp.
template <bool AreStrings> bool compareBytes(QuickCall &C) {
  QuickCall::Bytes A = C.bytesAt(0), B = C.bytesAt(1);
  uint64_t Size = C.Site.Arguments.size() > 2 ? C[2].Bits : UINT64_MAX;
  // memcmp may read all of both, and its model shows that on the last bytes.
  if (!AreStrings && Size != 0) {
    if (Size > A.Size || Size > B.Size)
      return false;
    C.Steps = 2;
  }
  int Difference = 0;
  for (uint64_t Index = 0; Index != Size && !Difference; ++Index) {
    if (!A.has(Index) || !B.has(Index))
      return false;
    C.Steps += 2;
    Difference = A.Bits[Index] - B.Bits[Index];
    if (AreStrings && A.Bits[Index] == 0)
      break;
  }
  return !(Difference && C.M.tracksNondet()) && C.yield(uint32_t(Difference));
}

/// Reads until \p IsLast, or \p Size bytes. Returns how many came before.
std::optional<uint64_t> scanBytes(QuickCall &C, uint64_t Size, auto IsLast) {
  QuickCall::Bytes Text = C.bytesAt(0);
  for (uint64_t Index = 0; Index != Size; ++Index) {
    if (!Text.has(Index))
      return std::nullopt;
    ++C.Steps;
    if (IsLast(Text.Bits[Index]))
      return Index;
  }
  return Size;
}

bool measureString(QuickCall &C) {
  std::optional<uint64_t> Length = scanBytes(C, UINT64_MAX, std::logical_not());
  return Length && C.yield(*Length);
}

bool findByte(QuickCall &C) {
  std::optional<uint64_t> Index = scanBytes(
      C, C[2].Bits, [&](uint8_t Byte) { return Byte == uint8_t(C[1].Bits); });
  return Index && (Index == C[2].Bits ? C.yield(0)
                                      : C.yield(C[0].Bits + *Index, C[0].Tag));
}

bool findCharacter(QuickCall &C) {
  bool IsFound = false;
  std::optional<uint64_t> Index = scanBytes(C, UINT64_MAX, [&](uint8_t Byte) {
    IsFound = Byte == uint8_t(C[1].Bits);
    return IsFound || Byte == 0;
  });
  // The model reads that byte again.
  ++C.Steps;
  return Index &&
         (IsFound ? C.yield(C[0].Bits + *Index, C[0].Tag) : C.yield(0));
}

/// Whether a function that only reads through its arguments, and may return a
/// pointer that is based on one, keeps to \p Attrs.
bool allowsReading(const Contract *Attrs) {
  auto Allows = [&](const Contract::Parameter &Each) {
    return !Each.IsWriteOnly && !Each.IsReadNone && !Each.IsDeadOnReturn &&
           !Each.Writable && Each.Initializes.empty() &&
           (!Attrs->Site->getType()->isPointerTy() ||
            capturesFullProvenance(Each.Captures.getRetComponents()));
  };
  return !Attrs || (!Attrs->IsTail && !Attrs->Returned &&
                    isRefSet(Attrs->Effects.getModRef(IRMemLocation::ArgMem)) &&
                    all_of(Attrs->Tracked, Allows));
}

bool replacesAllocator(const Module &IR) {
  return any_of(
      ArrayRef<StringRef>{"malloc", "_Znwm", "_Znam", "_ZdlPv", "_ZdaPv"},
      [&](StringRef Name) {
        const Function *Own = IR.getFunction(Name);
        return Own && !Own->isDeclaration();
      });
}

Handler chooseQuickCall(Machine &M, const CallBase &Call, StringRef Name,
                        const Contract *Attrs) {
  // The model converts other types than C's. A letter is as for Model.
  std::string Types;
  for (Type *Ty : Call.getFunctionType()->subtypes())
    Types += Ty->isPointerTy()     ? 'p'
             : Ty->isIntegerTy(32) ? 'i'
             : Ty->isIntegerTy(64) ? 'z'
             : Ty->isVoidTy()      ? 'v'
                                   : '?';
  if (M.pointerWidth() != 64)
    return nullptr;
  std::string Key = (Name + " " + Types).str();
  if (Handler Reads = StringSwitch<Handler>(Key)
                          .Cases({"memcmp ippz", "bcmp ippz"},
                                 callQuickly<compareBytes<false>>)
                          .Cases({"strcmp ipp", "strncmp ippz"},
                                 callQuickly<compareBytes<true>>)
                          .Case("strlen zp", callQuickly<measureString>)
                          .Case("memchr ppiz", callQuickly<findByte>)
                          .Case("strchr ppi", callQuickly<findCharacter>)
                          .Default(nullptr))
    return allowsReading(Attrs) ? Reads : nullptr;

  MemoryEffects Effects = Call.getMemoryEffects();
  if (!isModSet(Effects.getModRef(IRMemLocation::InaccessibleMem)) ||
      (Attrs && Attrs->Returned) || replacesAllocator(M.Program.module()))
    return nullptr;
  return StringSwitch<Handler>(Key)
      .Cases({"malloc pz", "_Znwm pz", "_Znam pz"}, callQuickly<allocateBlock>)
      .Cases(
          {"free vp", "_ZdlPv vp", "_ZdaPv vp", "_ZdlPvm vpz", "_ZdaPvm vpz"},
          isModSet(Effects.getModRef(IRMemLocation::ArgMem))
              ? callQuickly<releaseBlock>
              : nullptr)
      .Default(nullptr);
}

} // namespace

bool selectLibraryCall(Emitter &E, const CallBase &Call,
                       const Function &Callee) {
  libc::Match Model = libc::findModelFor(Call, Callee);
  if (!Model.Row || E.M.Built.Alone ||
      (E.M.Native && E.M.Native->addressOf(Callee)) || !agrees(Call, Callee) ||
      any_of(Call.args(), [&](const Use &Each) {
        return Each->getType()->isAggregateType() ||
               Each->getType()->isVectorTy() ||
               E.M.Types.of(Each->getType()).Slots != 1;
      }))
    return false;
  CallSite *Site = prepareCall(E, Call, &Callee);
  // There is no routine to check the declaration's own attributes.
  if (!Site || !addGuards(E.M, Callee.getAttributes(),
                          Callee.getFunctionType()->params(), Site->Guards))
    return false;
  Site->Model = Model;

  const ValueAttributes *OfCallee = toCheckOnReturn(E.M, Callee);
  bool IsCovered = !OfCallee || !Site->OfResult ||
                   (OfCallee->isOnlyNonNull() && Site->OfResult->NonNull);
  if (!Site->OfResult)
    Site->OfResult = OfCallee;
  Handler Quick =
      IsCovered && !Call.doesNotReturn()
          ? chooseQuickCall(E.M, Call, Callee.getName(), Site->Attrs)
          : nullptr;
  E.add({.Run = Quick ? Quick : callModel, .Result = E.result(), .Data = Site});
  return true;
}

} // namespace irwhy::exec
