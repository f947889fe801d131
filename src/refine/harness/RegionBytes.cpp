// The bytes of regions, which are created when they are first accessed.

#include "exec/Machine.h"
#include "exec/memory/Encoding.h"
#include "exec/monitor/TypeTags.h"
#include "refine/harness/Regions.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

Regions::Byte &Regions::make(unsigned Index, int64_t Offset) {
  Live &Within = Lives[Index];
  auto [Found, IsNew] = Within.Bytes.insert(Offset);
  if (IsNew) {
    Object &Holder = M.Objects.entry(Within.Id);
    if (Env->Filler)
      Found.Initial.Bits = mix(Env->Filler ^ Env->Regions[Index].Id, Offset);
    Holder.Bytes.set(Within.Anchor + Offset - Holder.Base, Found.Initial);
  }
  return Found;
}

Cell Regions::peek(unsigned Index, int64_t Offset) {
  make(Index, Offset);
  const Object &Holder = M.Objects.entry(Lives[Index].Id);
  return Holder.Bytes.get(Lives[Index].Anchor + Offset - Holder.Base);
}

void Regions::put(unsigned Index, int64_t Offset, const EnvValue &Given) {
  Live &Within = Lives[Index];
  Object &Holder = M.Objects.entry(Within.Id);
  Scalar Value = valueOf(Given);
  uint64_t Start = Within.Anchor + Offset - Holder.Base;
  unsigned Size = divideCeil(Value.width(), 8);
  for (unsigned At : seq(Size)) {
    Cell Part = byteOf(Value, bitOfByte(M.Layout, At, Size));
    Holder.Bytes.set(Start + At, Part);
    if (auto [Found, IsNew] = Within.Bytes.insert(Offset + At); IsNew)
      Found.Initial = Part;
  }
  Holder.Bytes.setPointer(Start, Value.Object);
  notePlaced(Within.Anchor + Offset, Given);
}

static void noteWritten(Regions::Live &Within, int64_t Offset,
                        Regions::Piece By) {
  Regions::Byte &Changed = Within.Bytes[Offset];
  if (!std::exchange(Changed.IsWritten, true))
    Within.Written.push_back(Offset);
  Changed.Stored = By;
}

/// Whether the current load has led to this region, as `p = p->next` does.
bool Regions::isFollowingLinks(unsigned Index) const {
  for (; Lives[Index].LoadedBy; Index = Lives[Index].LoadedFrom)
    if (Lives[Index].LoadedBy == M.Current)
      return true;
  return false;
}

EnvValue Regions::drawLoaded(unsigned Index, Key Name, const ValueSpec &Spec) {
  size_t Before = Lives.size();
  EnvValue Drawn = draw(Name, Spec);
  if (Lives.size() != Before) {
    Lives[Before].LoadedBy = M.Current;
    Lives[Before].LoadedFrom = Index;
  }
  return Drawn;
}

/// Draws the value that the source is about to read, unless it is known. If a
/// call may have written the region since these bytes were last accessed, a
/// second value is drawn and added to that call's stub.
void Regions::drawCell(unsigned Index, int64_t Offset, ValueSpec Spec) {
  auto Span = seq<int64_t>(Offset, Offset + divideCeil(Spec.Width, 8));
  bool IsNew = true, IsStale = Lives[Index].Epoch != 0;
  for (int64_t At : Span) {
    if (const Byte *Found = Lives[Index].Bytes.find(At)) {
      IsNew = false;
      IsStale &= Found->Epoch < Lives[Index].Epoch && !Found->IsInvariant;
    }
  }
  if (!IsNew && !IsStale)
    return;
  Key Id = Env->Regions[Index].Id, Name = mix(mix(Id, Offset), Spec.Width);
  Spec.Where = {Id, Offset};
  Spec.IsLink = Spec.Ty && Spec.Ty->isPointerTy() && isFollowingLinks(Index);
  if (IsNew) {
    EnvValue Drawn = drawLoaded(Index, Name, Spec);
    put(Index, Offset, Drawn);
    Env->Regions[Index].Cells.push_back({Offset, std::move(Drawn)});
  }
  if (!IsStale || isInvariantLoad(*M.Current) || Env->Regions[Index].IsStream ||
      M.Objects.entry(Lives[Index].Id).What == Object::Kind::Constant)
    return;
  unsigned Call = Lives[Index].Epoch - 1;
  Env->Regions[Index].IsWritable = true;
  EnvValue Drawn = drawLoaded(Index, mix(key::call(Call), Name), Spec);
  for (int64_t At : Span) {
    make(Index, At);
    noteWritten(Lives[Index], At, {At});
  }
  put(Index, Offset, Drawn);
  Env->Calls[Call].Writes.push_back(
      {{}, Lives[Index].Through, Id, Offset, std::move(Drawn)});
}

void Regions::drawCells(unsigned Index, int64_t Offset, const Access &Attempt) {
  constexpr uint64_t MaxDrawnBytes = 512;
  const auto *Load = dyn_cast<LoadInst>(M.Current);
  if (Attempt.Ty) {
    for (auto [Ty, Within] : M.Types.of(Attempt.Ty).Pieces) {
      ValueSpec Spec =
          specFor(Ty, Load ? &M.ValueAttrs.ofMetadata(*Load) : nullptr);
      Spec.MayBePoison &= Load && Pair.allowsPoisonInMemory();
      if (Within < MaxDrawnBytes)
        drawCell(Index, Offset + int64_t(Within), Spec);
    }
    return;
  }
  uint64_t Word = M.Layout.getPointerSize();
  for (uint64_t Done = 0, Size = 0;
       Done < std::min(Attempt.Size, MaxDrawnBytes); Done += Size) {
    Size = bit_floor(std::min(Word, Attempt.Size - Done));
    drawCell(Index, Offset + int64_t(Done),
             {ValueSpec::Role::Word, unsigned(8 * Size)});
  }
}

void Regions::touch(Object &Given, const Access &Attempt) {
  // Each byte costs about as much as an instruction.
  M.Fuel -= int64_t(std::min<uint64_t>(Attempt.Size, INT32_MAX));
  M.spendStep();
  std::optional<unsigned> Index = M.stopped() ? std::nullopt : indexOf(Given);
  if (!Index)
    return;
  auto Offset = int64_t(Attempt.Pointer.low() - Lives[*Index].Anchor);
  bool Writes = Attempt.What == Access::Kind::Write;
  if (Writes && Env->Regions[*Index].IsStream)
    return M.unsupported("a change to @" + Env->Regions[*Index].Symbol);
  // A cmpxchg that fails still counts as a write.
  bool &IsWritable = Env->Regions[*Index].IsWritable;
  IsWritable |=
      From && (Writes || Given.NewestBase || isa<AtomicCmpXchgInst>(M.Current));
  if (Writes && !IsWritable && *Index != 0 && !Env->Regions[*Index].IsBlock)
    return M.fatal({Code::WriteToConstant}, [&](Finding &Problem) {
      Problem.Message = describeOperation(*M.Current) +
                        " writes to an object that the original never writes, "
                        "and that may be constant";
    });
  if (From && !Writes)
    drawCells(*Index, Offset, Attempt);
  for (int64_t At : seq<int64_t>(Offset, Offset + int64_t(Attempt.Size))) {
    make(*Index, At);
    if (Writes)
      noteWritten(Lives[*Index], At,
                  {At, nullptr, dyn_cast<Instruction>(M.Current)});
  }
  if (Writes && Attempt.Ty)
    for (auto [Ty, Within] : M.Types.of(Attempt.Ty).Pieces)
      for (uint64_t At :
           seq<uint64_t>(Within, Within + M.Layout.getTypeStoreSize(Ty)))
        Lives[*Index].Bytes[Offset + int64_t(At)].Stored = {
            Offset + int64_t(Within), Ty, dyn_cast<Instruction>(M.Current)};
  M.HiddenChanges += Writes;
  IsSrc ? checkSource(*Index, Offset, Attempt)
        : checkTarget(*Index, Offset, Attempt);
}

} // namespace irwhy::refine
