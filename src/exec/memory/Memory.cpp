#include "exec/memory/Memory.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace irwhy::exec {

uint64_t Memory::firstAddress() const {
  if (Shares)
    return Shares->end();
  // Above 4 GiB where there is room, so that a truncated pointer shows.
  return PointerWidth == 64 ? 0x550010000000
                            : uint64_t(1) << (PointerWidth - 4);
}

void Memory::reset(uint64_t NewLimit, uint64_t Watched) {
  Objects.clear();
  Objects.emplace_back();
  Stack.clear();
  ByAddress.clear();
  LastReached = 0;
  std::ranges::fill(Spares, 0);
  NextAddress = firstAddress();
  WatchedAddress = Watched;
  Used = 0;
  Limit = NewLimit;
}

void Memory::openWindows(const Value &Site, uint64_t Reserved) {
  Shares.emplace(PointerWidth);
  for (unsigned Index : seq(Shares->count())) {
    Object &Made = Objects.emplace_back();
    Made.Id = uint64_t(Index + 1) << EntryShift;
    Made.Base = Shares->base(Index);
    Made.Bytes = {Shares->size(Index), 0, Contents::Density::Sparse,
                  PointerWidth / 8};
    Made.Site = &Site;
    Made.What = Object::Kind::Variable;
    Made.IsGiven = true;
    Made.setLife(Object::Life::Live);
    ByAddress.emplace_back(Made.Base, Index + 1);
  }
  NextAddress = Reserved;
}

void Memory::keep() {
  sort(ByAddress);
  Kept = {Objects.size(), NextAddress, Used};
  for (Object &Each : Objects) {
    Each.IsPristine = Each.What == Object::Kind::Variable && !Each.IsGiven;
    Each.updateKeys();
  }
}

void Memory::rewind(uint64_t Watched) {
  Objects.resize(Kept.Count);
  ByAddress.resize(Kept.Count - 1);
  for (Object &Each : drop_begin(Objects)) {
    if (Each.What == Object::Kind::Code)
      continue;
    Each.NewestBase = 0;
    Each.IsTraced = Each.holds(Watched, 1);
    Each.setLife(Object::Life::Live);
  }
  Stack.clear();
  LastReached = 0;
  std::ranges::fill(Spares, 0);
  NextAddress = Kept.NextAddress;
  WatchedAddress = Watched;
  Used = Kept.Used;
}

bool Memory::charge(uint64_t Bytes) {
  if (Bytes > Limit - Used)
    return false;
  Used += Bytes;
  return true;
}

std::optional<uint64_t> Memory::takeAddress(uint64_t Size, Align Alignment) {
  constexpr Align CacheLine = Align::Constant<64>();
  uint64_t Base = Where == Placement::Skewed
                      ? skewedAddress(NextAddress, Alignment)
                      : alignTo(NextAddress, std::max(Alignment, CacheLine));
  uint64_t End = SaturatingAdd(Base, Size, Gap);
  if (End > (Shares ? Shares->top() : uint64_t(maxIntN(PointerWidth))))
    return std::nullopt;
  NextAddress = End;
  return Base;
}

Object *Memory::takeEntry(uint32_t Pool) {
  if (uint32_t Index = Spares[Pool]) {
    Object &Spare = Objects[Index];
    Spares[Pool] = Spare.NextSpare;
    Spare.Id = nextGeneration(Spare.Id);
    if (Pool != HeapPool)
      refund(Spare.Bytes.footprint());
    return &Spare;
  }
  if (Objects.size() >> (64 - EntryShift) || !charge(sizeof(Object)))
    return nullptr;
  Provenance Id = uint64_t(Objects.size()) << EntryShift;
  Objects.emplace_back().Id = Id;
  return &Objects.back();
}

Object *Memory::create(const Request &Wanted, uint32_t Pool) {
  using enum Object::Kind;
  // A function on generated inputs asks for large blocks, and uses little.
  constexpr uint64_t MaxDenseAlone = 16384;
  bool IsDense = Wanted.Size <= (keepsAny() ? MaxDenseAlone : Limit / 4) &&
                 !Wanted.IsGiven && Wanted.What != Code &&
                 Wanted.What != External;
  std::optional<uint64_t> Base =
      Wanted.Address ? Wanted.Address
                     : takeAddress(Wanted.Size, Wanted.Alignment);
  Object *Made = Base ? takeEntry(Pool) : nullptr;
  if (!Made || (IsDense && !charge(Wanted.Size)))
    return nullptr;

  Made->Base = *Base;
  Made->Bytes = {Wanted.Size, Wanted.Initial,
                 IsDense ? Contents::Density::Dense : Contents::Density::Sparse,
                 PointerWidth / 8, KeepsTypes};
  Made->Site = Wanted.Site;
  Made->EndedAt = nullptr;
  Made->Pool = Pool;
  Made->Alignment = Wanted.Alignment;
  Made->What = Wanted.What;
  Made->IsGiven = Wanted.IsGiven;
  Made->NewestBase = 0;
  Made->IsTraced = Made->holds(WatchedAddress, 1);
  Made->setLife(Object::Life::Live);

  if (ByAddress.size() > 2 * Objects.size())
    std::erase_if(ByAddress, [&](const auto &Known) {
      return Objects[Known.second].Base != Known.first;
    });
  ByAddress.emplace_back(*Base, Made->Id >> EntryShift);
  return Made;
}

Object *Memory::allocate(const Request &Wanted) {
  return create(Wanted, HeapPool);
}

void Memory::free(Object &Block, const Value *At) {
  if (Block.IsGiven) {
    Block.EndedAt = At;
    return Block.setLife(Object::Life::Ended);
  }
  // With its generations used up, a dangling pointer could match it again.
  bool IsWornOut = nextGeneration(Block.Id) < Block.Id;
  bool Watched = Block.holds(WatchedAddress, 0);
  refund(Block.Bytes.footprint());
  Block.Bytes = {Block.size(), 0, Contents::Density::Sparse, PointerWidth / 8};
  retire(Block.Id >> EntryShift, At);
  if (Watched || IsWornOut)
    Spares[HeapPool] = Block.NextSpare;
}

uint32_t Memory::poolFor(const Value &Site) {
  auto [Entry, IsNew] = Pools.try_emplace(&Site, Spares.size());
  if (IsNew)
    Spares.push_back(0);
  return Entry->second;
}

Object *Memory::push(const Request &Wanted, uint32_t Pool) {
  if (Object *Spare = pushSpare(Pool, Wanted.Size)) {
    Spare->Bytes.forget();
    Spare->setLife(Object::Life::Live);
    return Spare;
  }
  Object *Made = create(Wanted, Pool);
  if (Made) {
    Made->StackIndex = Stack.size();
    Stack.push_back(Made->Id >> EntryShift);
  }
  return Made;
}

Object *Memory::at(uint64_t Address) {
  auto After = std::ranges::upper_bound(ByAddress, Address, {},
                                        [](auto Known) { return Known.first; });
  if (After == ByAddress.begin() || (Shares && Address < NullPageSize))
    return nullptr;
  Object &Candidate = Objects[After[-1].second];
  return Candidate.holds(Address, 0) ? &Candidate : nullptr;
}

bool Memory::hasBlockFrom(uint64_t Address) const {
  for (auto [Base, Index] : reverse(ByAddress)) {
    if (Base < Address)
      break;
    if (Objects[Index].What == Object::Kind::Heap &&
        Objects[Index].State == Object::Life::Live)
      return true;
  }
  return false;
}

Object *Memory::reachByAddress(uint64_t Address) {
  Object *Found = at(Address);
  if (Found)
    LastReached = Found->Id >> EntryShift;
  return Found;
}

} // namespace irwhy::exec
