#include "codegen/NativeMemory.h"
#include "codegen/Wrappers.h"

using namespace llvm;
using namespace irwhy::refine;

namespace irwhy::codegen {

/// Fills what nothing should depend on.
static constexpr uint8_t Garbage = 0xA5;

static std::string bytesOf(const APInt &Bits) {
  std::string Bytes(divideCeil(Bits.getBitWidth(), 8), 0);
  StoreIntToMemory(Bits, reinterpret_cast<uint8_t *>(Bytes.data()),
                   Bytes.size());
  return Bytes;
}

APInt unpackBits(StringRef Bytes, unsigned Width) {
  APInt Bits(8 * Bytes.size(), 0);
  LoadIntFromMemory(Bits, Bytes.bytes_begin(), Bytes.size());
  return Bits.trunc(Width);
}

std::string packLanes(ArrayRef<APInt> Lanes) {
  std::string Bytes;
  for (const APInt &Each : Lanes) {
    APInt Words = APInt::getSplat(64 * Each.getNumWords(), APInt(8, Garbage));
    Words.insertBits(Each, 0);
    Bytes += bytesOf(Words);
  }
  return Bytes;
}

uint64_t NativeMemory::addressOf(const GlobalValue &Global) const {
  return Image.Addresses.lookup((isFromLibc(Global) ? "" : TestedPrefix.str()) +
                                symbolOf(Global));
}

uint64_t NativeMemory::anchorOf(Key Region) const {
  return Anchors[*Interpreted.find(Region)];
}

APInt NativeMemory::bitsOf(const EnvValue &Given) const {
  const InputValue &Drawn = Given.Value;
  return Drawn.isPointer() && Interpreted.find(Drawn.Region)
             ? Drawn.Bits + anchorOf(Drawn.Region)
             : Drawn.Bits;
}

void NativeMemory::write(uint64_t Address, const EnvValue &Given) {
  Process.write(Address, bytesOf(bitsOf(Given)));
}

std::string NativeMemory::place(unsigned Index) {
  const Region &Known = In.Regions[Index];
  if (Known.Id == key::VariableArguments)
    return "it reads its own variable arguments";
  if (Known.Symbol.empty()) {
    Anchors.push_back(Interpreted.all()[Index].Anchor);
    // It may load from all that is `dereferenceable`.
    constexpr int64_t MaxMapped = 1 << 18;
    int64_t Begin = std::max(Known.Begin, -MaxMapped),
            End = std::min(Known.End, MaxMapped);
    // The harness's realloc does not know how large the block is.
    if (Known.IsBlock)
      End = std::max(End, Begin + (2 * int64_t(IrwhyChunkBytes)));
    return Index == 0 ||
                   Process.map(Anchors.back() + Begin, Anchors.back() + End)
               ? ""
               : "the caller's memory cannot be mapped";
  }
  const GlobalVariable &Global = *Src.getNamedGlobal(Known.Symbol);
  Anchors.push_back(addressOf(Global));
  if (Anchors.back() >= Image.DataBegin && Anchors.back() < Image.DataEnd)
    return "";
  return "irwhy cannot set @" + Known.Symbol +
         (Global.isThreadLocal() ? ", which is thread-local" : "");
}

std::string NativeMemory::fill(unsigned Index) {
  constexpr int64_t Margin = 32;
  const Region &Known = In.Regions[Index];
  const ByteMap<Regions::Byte> &Bytes = Interpreted.all()[Index].Bytes;
  size_t First = Extents.size();
  for (auto [Begin, End] : Bytes.ranges(Margin)) {
    if (!Known.Symbol.empty()) {
      Begin = std::max<int64_t>(Begin, 0);
      End = std::min(End, Known.End);
    } else if (!Process.map(Anchors[Index] + Begin, Anchors[Index] + End)) {
      return "it accesses a fixed address that cannot be mapped";
    }
    std::string Initial(End - Begin, char(Garbage));
    for (int64_t Offset : seq(Begin, End))
      if (const Regions::Byte *Touched = Bytes.find(Offset))
        Initial[Offset - Begin] = char(Touched->Initial.Bits);
    Extents.push_back({Index, Begin, std::move(Initial)});
  }

  MutableArrayRef Own = MutableArrayRef(Extents).drop_front(First);
  for (const auto &[Offset, Held] : Known.Cells) {
    if (!Held.Value.isPointer())
      continue;
    Extent &Within =
        std::ranges::upper_bound(Own, Offset, {}, &Extent::Begin)[-1];
    copy(bytesOf(bitsOf(Held)),
         Within.Initial.begin() + (Offset - Within.Begin));
  }
  for (const Extent &Each : Own) {
    Process.write(Anchors[Index] + Each.Begin, Each.Initial);
    Process.prefetch(Anchors[Index] + Each.Begin, Each.Initial.size());
  }
  return "";
}

std::string NativeMemory::setUp() {
  constexpr uint64_t UsualValueBytes = 256;
  Process.restore();
  Process.prefetch(Image.Addresses.lookup(ValuesSymbol), UsualValueBytes);
  // A cell may point to any region, so all have their places first.
  for (auto Step : {&NativeMemory::place, &NativeMemory::fill})
    for (unsigned Index : seq<unsigned>(In.Regions.size()))
      if (std::string Obstacle = (this->*Step)(Index); !Obstacle.empty())
        return Obstacle;
  return "";
}

} // namespace irwhy::codegen
