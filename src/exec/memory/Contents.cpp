#include "exec/memory/Contents.h"
#include "llvm/Support/MemAlloc.h"
#include <map>
#include <numeric>

using namespace llvm;

namespace irwhy::exec {

static constexpr uint64_t PageSize = 1024;
static constexpr uint64_t MaxSmallSize = 128;

struct Contents::LazyPlanes {
  Plane<Provenance> Pointers;
  Plane<uint8_t> UndefBits;
  Plane<OriginId> Origins;
  std::map<uint64_t, Contents> Pages;
};

template <typename Plane> static void allocate(Plane &Storage, uint64_t Count) {
  using Element = Plane::element_type;
  if (!Storage)
    Storage.reset(static_cast<Element *>(safe_calloc(Count, sizeof(Element))));
}

Contents::Contents() = default;
Contents::Contents(Contents &&) noexcept = default;
Contents &Contents::operator=(Contents &&) noexcept = default;
Contents::~Contents() = default;

Contents::Contents(uint64_t Size, MarkSet Initial, Density Kind,
                   unsigned PointerSize, bool KeepsTypes)
    : Size(Size), PointerSize(PointerSize), Initial(Initial),
      KeepsTypes(KeepsTypes) {
  if (Kind == Density::Sparse)
    return;
  uint64_t PerByte = KeepsTypes ? 2 + sizeof(TypeTag) : 2;
  if (Size > MaxSmallSize) {
    allocate(Planes, PerByte * Size);
  } else {
    uint64_t Start = alignTo(PerByte * Size, sizeof(Provenance));
    allocate(Planes, Start + (Size / PointerSize * sizeof(Provenance)));
    Pointers = reinterpret_cast<Provenance *>(&Planes[Start]);
  }
  if (Initial)
    std::fill_n(marks(), Size, Initial);
}

uint64_t Contents::footprint() const {
  if (isDense())
    return Size;
  return Lazy ? Lazy->Pages.size() * PageSize : 0;
}

void Contents::makePointers() {
  if (Pointers)
    return;
  allocate(lazyPlanes().Pointers, Size / PointerSize);
  Pointers = Lazy->Pointers.get();
}

Contents::LazyPlanes &Contents::lazyPlanes() {
  if (!Lazy)
    Lazy = std::make_unique<LazyPlanes>();
  return *Lazy;
}

Contents &Contents::pageFor(uint64_t Offset) {
  return lazyPlanes()
      .Pages
      .try_emplace(Offset / PageSize, PageSize, Initial, Density::Dense,
                   PointerSize, KeepsTypes)
      .first->second;
}

const Contents *Contents::findPage(uint64_t Offset) const {
  if (!Lazy)
    return nullptr;
  auto Found = Lazy->Pages.find(Offset / PageSize);
  return Found == Lazy->Pages.end() ? nullptr : &Found->second;
}

Cell Contents::get(uint64_t Offset) const {
  if (!isDense()) {
    if (const Contents *Page = findPage(Offset))
      return Page->get(Offset % PageSize);
    return {.Marks = Initial, .UndefBits = uint8_t(Initial ? 0xFF : 0)};
  }
  Cell Byte{.Bits = bits()[Offset], .Marks = marks()[Offset]};
  if (Byte.Marks & mark::Undef) {
    Byte.UndefBits = 0xFF;
    if (Byte.Marks & mark::Partial)
      Byte.UndefBits = Lazy->UndefBits[Offset];
    // Fresh bytes hold whatever an earlier object left, which must not show.
    else if (!(Byte.Marks & mark::Approximate))
      Byte.Bits = 0;
  }
  if (Lazy && Lazy->Origins && (Byte.Marks & mark::OfValues))
    Byte.Origin = Lazy->Origins[Offset];
  return Byte;
}

void Contents::set(uint64_t Offset, Cell Byte) {
  if (!isDense())
    return pageFor(Offset).set(Offset % PageSize, Byte);
  Byte.Marks &= ~mark::Partial;
  if ((Byte.Marks & mark::Undef) && Byte.UndefBits != 0xFF) {
    Byte.Marks |= mark::Partial;
    allocate(lazyPlanes().UndefBits, Size);
    Lazy->UndefBits[Offset] = Byte.UndefBits;
  }
  if (Byte.Origin)
    allocate(lazyPlanes().Origins, Size);
  if (Lazy && Lazy->Origins)
    Lazy->Origins[Offset] = Byte.Origin;
  bits()[Offset] = Byte.Bits;
  marks()[Offset] = Byte.Marks;
  setType(Offset, 1, 0);
}

void Contents::write(uint64_t Offset, StringRef Plain) {
  if (!isDense()) {
    for (auto [Index, Byte] : enumerate(Plain.bytes()))
      set(Offset + Index, {.Bits = Byte});
    return;
  }
  llvm::copy(Plain.bytes(), bits() + Offset);
  std::fill_n(marks() + Offset, Plain.size(), 0);
  setType(Offset, Plain.size(), 0);
}

void Contents::fill(uint64_t Offset, uint64_t Count, Cell Byte) {
  if (isDense() && (!Byte.Marks || Byte.Marks == mark::Uninitialized)) {
    std::fill_n(bits() + Offset, Count, Byte.Bits);
    std::fill_n(marks() + Offset, Count, Byte.Marks);
    setType(Offset, Count, 0);
    return;
  }
  for (uint64_t End = Offset + Count; Offset != End;) {
    uint64_t Run =
        isDense() ? 1 : std::min(End - Offset, PageSize - (Offset % PageSize));
    if (isDense())
      set(Offset, Byte);
    else
      pageFor(Offset).fill(Offset % PageSize, Run, Byte);
    Offset += Run;
  }
}

void Contents::reset(uint64_t Offset, uint64_t Count) {
  if (isDense())
    return fill(Offset, Count, {});
  auto &Pages = lazyPlanes().Pages;
  Pages.erase(Pages.lower_bound(Offset / PageSize),
              Pages.lower_bound((Offset + Count) / PageSize));
}

TypeTag Contents::typeAt(uint64_t Offset) const {
  if (!isDense()) {
    const Contents *Page = findPage(Offset);
    return Page ? Page->typeAt(Offset % PageSize) : 0;
  }
  // forget() leaves the types as they were.
  return KeepsTypes && !(marks()[Offset] & mark::Fresh) ? types()[Offset] : 0;
}

void Contents::setType(uint64_t Offset, uint64_t Count, TypeTag Tag) {
  if (!KeepsTypes)
    return;
  if (!isDense()) {
    for (uint64_t End = Offset + Count; Offset != End; ++Offset)
      pageFor(Offset).setType(Offset % PageSize, 1, Tag);
    return;
  }
  // A buffer of bytes never has a tag, and this plane then takes no memory.
  TypeTag *First = types() + Offset;
  if (Tag || Count <= MaxSmallSize ||
      std::reduce(First, First + Count, TypeTag(), std::bit_or()))
    std::fill_n(First, Count, Tag);
}

Provenance Contents::pointerAt(uint64_t Offset) const {
  if (Offset % PointerSize != 0 || Size - Offset < PointerSize)
    return 0;
  if (!isDense()) {
    const Contents *Page = findPage(Offset);
    return Page ? Page->pointerAt(Offset % PageSize) : 0;
  }
  bool Whole = std::all_of(marks() + Offset, marks() + Offset + PointerSize,
                           [](MarkSet Marks) { return Marks & mark::Pointer; });
  return Whole ? Pointers[Offset / PointerSize] : 0;
}

void Contents::setPointer(uint64_t Offset, Provenance Object) {
  if (!Object || Offset % PointerSize != 0)
    return;
  if (!isDense())
    return pageFor(Offset).setPointer(Offset % PageSize, Object);
  makePointers();
  Pointers[Offset / PointerSize] = Object;
  for (MarkSet &Marks : MutableArrayRef(marks() + Offset, PointerSize))
    Marks |= mark::Pointer;
}

/// The masks and origins of bytes whose marks were just copied.
void Contents::copyDetails(uint64_t Offset, const Contents &From,
                           uint64_t FromOffset, uint64_t Count,
                           OriginId FreshOrigin) {
  MutableArrayRef Marks(marks() + Offset, Count);
  MarkSet Any = std::reduce(Marks.begin(), Marks.end(), 0, std::bit_or());
  if (!(Any & mark::OfValues))
    return;
  if (Any & mark::Partial) {
    allocate(lazyPlanes().UndefBits, Size);
    std::memmove(&Lazy->UndefBits[Offset], &From.Lazy->UndefBits[FromOffset],
                 Count);
  }
  bool HasOrigins = From.Lazy && From.Lazy->Origins;
  if (HasOrigins || FreshOrigin)
    allocate(lazyPlanes().Origins, Size);
  if (HasOrigins)
    std::memmove(&Lazy->Origins[Offset], &From.Lazy->Origins[FromOffset],
                 Count * sizeof(OriginId));
  else if (Lazy && Lazy->Origins)
    std::fill_n(&Lazy->Origins[Offset], Count, 0);
  if (!(Any & mark::Fresh))
    return;
  for (auto [Index, Each] : enumerate(Marks)) {
    if ((Each & mark::Fresh) && Lazy && Lazy->Origins)
      Lazy->Origins[Offset + Index] = FreshOrigin;
    Each &= ~mark::Fresh;
  }
}

/// The quick case of copyPlanes(), for a small struct. Returns false, having
/// done nothing, for any other.
bool Contents::copyWords(uint64_t Offset, const Contents &From,
                         uint64_t FromOffset, uint64_t Count,
                         OriginId FreshOrigin) {
  constexpr uint64_t EachByte = UINT64_MAX / 0xFF, Word = sizeof(uint64_t);
  if (PointerSize != Word || (Offset | FromOffset | Count) % Word != 0 ||
      Count > MaxSmallSize || (this == &From && Offset - FromOffset < Count))
    return false;
  bool HasDetails = Lazy || From.Lazy || FreshOrigin;
  uint64_t AllMarks = 0;
  for (uint64_t Done = 0; Done != Count; Done += Word) {
    uint64_t To = Offset + Done, Source = FromOffset + Done, Marks = 0;
    std::memcpy(&Marks, From.marks() + Source, Word);
    AllMarks |= Marks;
    if (Marks & (EachByte * mark::Pointer)) {
      makePointers();
      Pointers[To / Word] = From.Pointers[Source / Word];
    }
    if (!HasDetails)
      Marks &= ~(EachByte * mark::Fresh);
    std::memcpy(marks() + To, &Marks, Word);
    std::memmove(bits() + To, From.bits() + Source, Word);
    if (KeepsTypes)
      std::fill_n(types() + To, Word, 0);
  }
  if (HasDetails && (AllMarks & (EachByte * mark::OfValues)))
    copyDetails(Offset, From, FromOffset, Count, FreshOrigin);
  return true;
}

void Contents::copyPlanes(uint64_t Offset, const Contents &From,
                          uint64_t FromOffset, uint64_t Count,
                          OriginId FreshOrigin) {
  std::memmove(bits() + Offset, From.bits() + FromOffset, Count);
  MutableArrayRef Marks(marks() + Offset, Count);
  std::memmove(Marks.data(), From.marks() + FromOffset, Count);
  setType(Offset, Count, 0);

  // Only pointers that are copied whole, and land aligned, keep provenance.
  uint64_t Head = Count, Whole = 0;
  if (From.Pointers && (Offset - FromOffset) % PointerSize == 0) {
    Head = std::min(Count, -Offset % PointerSize);
    Whole = (Count - Head) / PointerSize;
  }
  if (Whole) {
    makePointers();
    std::memmove(&Pointers[(Offset + Head) / PointerSize],
                 &From.Pointers[(FromOffset + Head) / PointerSize],
                 Whole * sizeof(Provenance));
  }
  copyDetails(Offset, From, FromOffset, Count, FreshOrigin);
  if (From.Pointers)
    for (auto Part : {Marks.take_front(Head),
                      Marks.drop_front(Head + (Whole * PointerSize))})
      for (MarkSet &Each : Part)
        if (Each & mark::Pointer)
          Each ^=
              mark::Pointer | (FreshOrigin ? ~Each & mark::StoredAddress : 0);
}

void Contents::copy(uint64_t Offset, const Contents &From, uint64_t FromOffset,
                    uint64_t Count, OriginId FreshOrigin) {
  if (isDense() && From.isDense()) {
    if (!copyWords(Offset, From, FromOffset, Count, FreshOrigin))
      copyPlanes(Offset, From, FromOffset, Count, FreshOrigin);
    return;
  }

  // A pointer's worth at a time, in the direction that is safe for an overlap.
  bool Backward = this == &From && Offset > FromOffset;
  SmallVector<Cell, 8> Bytes;
  for (uint64_t Left = Count; Left != 0; Left -= Bytes.size()) {
    uint64_t Edge = FromOffset + (Backward ? Left - 1 : Count - Left);
    uint64_t Begin =
        Backward ? std::max(FromOffset, alignDown(Edge, PointerSize)) : Edge;
    uint64_t End =
        Backward ? Edge + 1
                 : std::min(FromOffset + Count, alignTo(Edge + 1, PointerSize));
    Provenance Object = End - Begin == PointerSize ? From.pointerAt(Begin) : 0;
    Bytes.clear();
    for (uint64_t I = Begin; I != End; ++I)
      Bytes.push_back(From.get(I));

    uint64_t To = Begin - FromOffset + Offset;
    for (auto [I, Byte] : enumerate(Bytes)) {
      if (Byte.Marks & mark::Fresh)
        Byte.Origin = FreshOrigin;
      if (FreshOrigin && (Byte.Marks & mark::Pointer) &&
          (!Object || To % PointerSize != 0))
        Byte.Marks |= mark::StoredAddress;
      Byte.Marks &= ~(mark::Fresh | mark::Pointer);
      set(To + I, Byte);
    }
    setPointer(To, Object);
  }
}

} // namespace irwhy::exec
