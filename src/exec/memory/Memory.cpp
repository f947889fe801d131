#include "exec/memory/Memory.h"
#include "exec/native/Protocol.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace irwhy::exec {

uint64_t Memory::firstAddress() const {
  if (WindowLayout)
    return WindowLayout->end();
  // Above 4 GiB where there is room, so that a truncated pointer shows.
  return PointerWidth == 64 ? native::FirstSharedAddress
                            : uint64_t(1) << (PointerWidth - 4);
}

void Memory::reset(uint64_t NewLimit, uint64_t WatchedAt, bool KeepFreed) {
  Quarantine.clear();
  QuarantinedBytes = 0;
  MaxQuarantined = KeepFreed ? NewLimit / 64 : 0;
  Outside.Bytes = {uint64_t(maxIntN(PointerWidth)), 0,
                   Contents::Density::Sparse, PointerWidth / 8};
  Outside.What = Object::Kind::Variable;
  Outside.State = Object::Life::Live;
  Objects.clear();
  addEntry();
  Stack.Height = 0;
  ByAddress.clear();
  Protections.clear();
  LastReached = 0;
  std::ranges::fill(Spares, 0);
  NextAddress = firstAddress();
  WatchedAddress = WatchedAt;
  Used = 0;
  Limit = NewLimit;
}

void Memory::openWindows(const Value &Site, uint64_t Reserved) {
  WindowLayout.emplace(PointerWidth);
  for (unsigned Index : seq(WindowLayout->count())) {
    Object &New = addEntry();
    New.Id = uint64_t(Index + 1) << EntryShift;
    New.Base = WindowLayout->base(Index);
    New.Bytes = {WindowLayout->size(Index), 0, Contents::Density::Sparse,
                 PointerWidth / 8};
    New.Site = &Site;
    New.What = Object::Kind::Variable;
    New.IsFromHarness = true;
    New.setLife(Object::Life::Live);
    ByAddress.emplace_back(New.Base, Index + 1);
  }
  NextAddress = Reserved;
}

void Memory::makePersistent() {
  sort(ByAddress);
  Persistent = {Objects.size(), NextAddress, Used};
  for (Object &Each : Objects) {
    Each.IsPristine =
        Each.What == Object::Kind::Variable && !Each.IsFromHarness;
    Each.updateKeys();
  }
}

void Memory::rewind(uint64_t WatchedAt, bool AnyIsLocked) {
  SparseStackBytes = 0;
  Objects.resize(Persistent.Count);
  ByAddress.resize(Persistent.Count - 1);
  // A large module has many globals, and few runs leave one locked.
  size_t Changed = AnyIsLocked || WatchedAt != WatchedAddress
                       ? Objects.size() - 1
                       : WindowLayout->count();
  for (Object &Each : MutableArrayRef(Objects).slice(1, Changed)) {
    if (Each.What == Object::Kind::Code)
      continue;
    Each.NewestBase = 0;
    Each.IsTraced = Each.holds(WatchedAt, 1);
    Each.setLife(Object::Life::Live);
  }
  Stack.Height = 0;
  LastReached = 0;
  std::ranges::fill(Spares, 0);
  NextAddress = Persistent.NextAddress;
  WatchedAddress = WatchedAt;
  Used = Persistent.Used;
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
  if (End >
      (WindowLayout ? WindowLayout->top() : uint64_t(maxIntN(PointerWidth))))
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
  addEntry().Id = Id;
  return &Objects.back();
}

Object *Memory::create(const Request &Req, uint32_t Pool) {
  using enum Object::Kind;
  // A function on generated inputs asks for large blocks, and uses little.
  constexpr uint64_t MaxDenseAlone = 16384;
  bool IsDense =
      Req.Size <= (hasPersistent() ? MaxDenseAlone
                                   : std::max(MaxDenseAlone, Limit / 4)) &&
      !Req.IsFromHarness && Req.What != Code && Req.What != External;
  std::optional<uint64_t> Base =
      Req.Address ? Req.Address : takeAddress(Req.Size, Req.Alignment);
  Object *New = Base ? takeEntry(Pool) : nullptr;
  if (!New || (IsDense && !charge(Req.Size)))
    return nullptr;

  if (!IsDense && Req.What == Stack)
    SparseStackBytes = SaturatingAdd(SparseStackBytes, Req.Size);
  New->Base = *Base;
  New->Bytes = {Req.Size, Req.Initial,
                IsDense ? Contents::Density::Dense : Contents::Density::Sparse,
                PointerWidth / 8, KeepsTypes};
  New->Site = Req.Site;
  New->EndedAt = nullptr;
  New->Pool = Pool;
  New->Alignment = Req.Alignment;
  New->What = Req.What;
  New->IsFromHarness = Req.IsFromHarness;
  New->Weakest = Protection::Write;
  New->NewestBase = 0;
  New->IsTraced = New->holds(WatchedAddress, 1);
  New->setLife(Object::Life::Live);

  if (ByAddress.size() > 2 * Objects.size())
    std::erase_if(ByAddress, [&](const auto &Known) {
      return Objects[Known.second].Base != Known.first;
    });
  std::pair<uint64_t, uint32_t> Entry(*Base, New->Id >> EntryShift);
  // makePersistent() sorts those of a harness.
  ByAddress.insert(Req.Address && !WindowLayout ? upper_bound(ByAddress, Entry)
                                                : ByAddress.end(),
                   Entry);
  return New;
}

Object *Memory::allocate(const Request &Req) { return create(Req, HeapPool); }

/// Drops the bytes of a freed block, and lets its entry be used again.
void Memory::release(Object &Block) {
  // With its generations used up, a dangling pointer could match it again.
  bool IsWornOut = nextGeneration(Block.Id) < Block.Id;
  Block.Bytes = {Block.size(), 0, Contents::Density::Sparse, PointerWidth / 8};
  if (!IsWornOut && !Block.holds(WatchedAddress, 0))
    Block.NextSpare = std::exchange(Spares[HeapPool], Block.Id >> EntryShift);
}

void Memory::free(Object &Block, const Value *At) {
  Block.EndedAt = At;
  Block.setLife(Object::Life::Ended);
  if (Block.IsFromHarness)
    return;
  refund(Block.Bytes.footprint());
  if (Block.Weakest != Protection::Write) {
    Protections.erase(Protections.lower_bound(Block.Base),
                      Protections.lower_bound(Block.Base + Block.size()));
    Block.Weakest = Protection::Write;
  }
  if (!MaxQuarantined)
    return release(Block);

  auto CostOf = [](const Object &Freed) {
    return sizeof(Object) + Freed.size();
  };
  Quarantine.push_back(Block.Id >> EntryShift);
  QuarantinedBytes += CostOf(Block);
  for (; QuarantinedBytes > MaxQuarantined && Quarantine.size() > 1;
       Quarantine.pop_front()) {
    QuarantinedBytes -= CostOf(Objects[Quarantine.front()]);
    release(Objects[Quarantine.front()]);
  }
}

static Protection leastAllowed(const std::map<uint64_t, Protection> &Runs,
                               uint64_t Address, uint64_t Size) {
  Protection Least = Protection::Write;
  for (auto Run = std::prev(Runs.upper_bound(Address));
       Run != Runs.end() && Run->first < Address + Size; ++Run)
    Least = std::min(Least, Run->second);
  return Least;
}

void Memory::protect(Object &Pages, uint64_t Address, uint64_t Size,
                     Protection New) {
  if (Size == 0 || (New == Protection::Write && Pages.Weakest == New))
    return;
  Protections.try_emplace(Pages.Base, Protection::Write);
  auto After = Protections.upper_bound(Address + Size);
  Protection Resumed = std::prev(After)->second;
  Protections.erase(Protections.lower_bound(Address), After);
  // Runs are merged, as a heap may grow by one page at a time.
  if (Address == Pages.Base || std::prev(After)->second != New)
    Protections[Address] = New;
  if (Resumed != New && Address + Size != Pages.Base + Pages.size())
    Protections[Address + Size] = Resumed;
  Pages.Weakest = leastAllowed(Protections, Pages.Base, Pages.size());
  Pages.updateKeys();
}

Protection Memory::protectionOf(const Object &Pages, uint64_t Address,
                                uint64_t Size) const {
  return Pages.Weakest == Protection::Write
             ? Protection::Write
             : leastAllowed(Protections, Address, Size);
}

bool Memory::isAllUnmapped(const Object &Pages) const {
  return Pages.Weakest == Protection::Unmapped &&
         Protections.upper_bound(Pages.Base) ==
             Protections.lower_bound(Pages.Base + Pages.size());
}

uint32_t Memory::poolFor(const Value &Site) {
  auto [Entry, IsNew] = Pools.try_emplace(&Site, Spares.size());
  if (IsNew)
    Spares.push_back(0);
  SpareTable = Spares.data();
  return Entry->second;
}

Object *Memory::push(const Request &Req, uint32_t Pool) {
  if (Stack.Height == Stack.Capacity) {
    Stack.Entries.resize(++Stack.Capacity);
    Stack.First = Stack.Entries.data();
  }
  if (Object *Spare = pushSpare(Pool, Req.Size)) {
    Spare->Bytes.forget();
    Spare->setLife(Object::Life::Live);
    return Spare;
  }
  Object *New = create(Req, Pool);
  if (New)
    putOnStack(*New, New->Id >> EntryShift);
  return New;
}

void Memory::takeOffStack(size_t Height,
                          function_ref<bool(const Object &)> Takes) {
  for (uint32_t Index :
       ArrayRef(Stack.Entries).slice(Height, Stack.Height - Height)) {
    // To every call from now on, one that is taken was there before it.
    bool IsTaken = Takes(Objects[Index]);
    Objects[Index].StackIndex = IsTaken ? 0 : Height;
    if (!IsTaken)
      Stack.Entries[Height++] = Index;
  }
  Stack.Height = Height;
}

Object *Memory::at(uint64_t Address) {
  auto After = std::ranges::upper_bound(ByAddress, Address, {},
                                        [](auto Known) { return Known.first; });
  if (After == ByAddress.begin() || (WindowLayout && Address < NullPageSize))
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
  // Most often it goes where the last one went.
  if (Object &Last = lastReachedByAddress(); Last.State == Object::Life::Live &&
                                             Last.holds(Address, 1) &&
                                             !WindowLayout)
    return &Last;
  Object *Found = at(Address);
  if (Found)
    LastReached = Found->Id >> EntryShift;
  return Found;
}

} // namespace irwhy::exec
