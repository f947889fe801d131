// Every object of a run, and the addresses that they have.
//
// Objects live in one table. An entry is used again after its object has ended,
// under a new generation, so a dangling pointer never matches it. An address is
// used again only by the same alloca.

#ifndef IRWHY_EXEC_MEMORY_MEMORY_H
#define IRWHY_EXEC_MEMORY_MEMORY_H

#include "exec/memory/Contents.h"
#include "exec/memory/Windows.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Alignment.h"
#include <deque>
#include <map>
#include <vector>

namespace irwhy::exec {

/// Where objects go, which is something that the IR does not specify.
enum class Placement : uint8_t {
  /// Never more aligned than was asked for, which shows up wrong `align`s.
  Skewed,
  Aligned,
};

/// What a page allows. Each allows all that those before it do.
enum class Protection : uint8_t { Unmapped, PastEndOfFile, None, Read, Write };

/// All that an access needs is in its first cache line.
struct alignas(64) Object {
  enum class Kind : uint8_t {
    Variable,
    Constant,
    Stack,
    Heap,
    /// From mmap or sbrk.
    Mapping,
    /// A function or a block.
    Code,
    /// Declared, or libc's own: its size and contents are not known.
    External,
  };
  enum class Life : uint8_t { Live, OutsideLifetime, Ended };
  /// See native/SharedMemory.h.
  enum class Sharing : uint8_t { None, InProgram, InLibrary };

  /// Equals no slot's tag.
  static constexpr uint64_t Locked = ~uint64_t(0);

  /// A handler may read or write the bytes directly if the pointer's tag equals
  /// this key. It is Id, or Locked while accesses need more checks. So one
  /// comparison shows that a pointer is unmarked, not dangling, and allowed
  /// this access.
  uint64_t ReadKey = Locked;
  uint64_t WriteKey = Locked;
  uint64_t Base = 0;
  Contents Bytes;
  Provenance Id = 0;
  /// The global, block, alloca, byval argument or call that made it.
  const Value *Site = nullptr;
  /// The instruction that last ended it, or marked its lifetime.
  const Value *EndedAt = nullptr;
  /// Links the ended objects of one pool.
  uint32_t NextSpare = 0;
  uint32_t Pool = 0;
  /// How many objects are below it on the stack.
  uint32_t StackIndex = 0;
  llvm::Align Alignment;
  Kind What = Kind::External;
  Life State = Life::Ended;
  /// What all its pages allow. See Memory::protect().
  Protection Weakest = Protection::Write;

  // Each of these locks it, so that the monitor sees its accesses.

  /// The newest tracked argument that points into it.
  BaseId NewestBase = 0;
  /// It is on the stack of the caller of a `tail` call, which must not access
  /// it.
  bool IsHidden = false;
  /// It holds the address that a replay is watching.
  bool IsTraced = false;
  bool HasInvariants = false;
  Sharing Shared = Sharing::None;
  /// It outlasts a run, and still holds its initializer.
  bool IsPristine = false;

  /// The harness provides it: see HarnessCallbacks.h.
  bool IsFromHarness = false;

  bool isNamedBy(Provenance Pointer) const {
    return Id == withoutBase(Pointer);
  }
  /// Whether \p Tag is unmarked, and only the monitor can object to an access.
  bool isAliveFor(uint64_t Tag) const {
    return isNamedBy(Tag) && State == Life::Live && Bytes.isDense() &&
           Shared != Sharing::InLibrary;
  }
  bool holdsData() const {
    return What != Kind::Code && What != Kind::External;
  }
  uint64_t size() const { return Bytes.size(); }
  bool holds(uint64_t Address, uint64_t Count) const {
    uint64_t Offset = Address - Base;
    return Offset <= size() && Count <= size() - Offset;
  }

  void setLife(Life New) {
    State = New;
    HasInvariants = false;
    Shared = Sharing::None;
    updateKeys();
  }
  /// setLife(Life::Live), for a dense object on the stack.
  void startLocal() {
    State = Life::Live;
    HasInvariants = false;
    Shared = Sharing::None;
    ReadKey = WriteKey = (NewestBase | IsHidden | IsTraced) ? Locked : Id;
  }
  void updateKeys() {
    bool IsUnlocked = State == Life::Live && Bytes.isDense() && !NewestBase &&
                      !IsHidden && !IsTraced && Shared != Sharing::InLibrary;
    ReadKey = IsUnlocked && Weakest >= Protection::Read ? Id : Locked;
    WriteKey = IsUnlocked && Weakest == Protection::Write &&
                       What != Kind::Constant && !HasInvariants && !IsPristine
                   ? Id
                   : Locked;
  }
};

class Memory {
public:
  struct Request {
    Object::Kind What;
    const Value *Site;
    uint64_t Size = 0;
    llvm::Align Alignment = {};
    MarkSet Initial = 0;
    bool IsFromHarness = false;
    /// If not zero, one that openWindows() has set aside, or one in the
    /// libraries' executable.
    uint64_t Address = 0;
  };

  Memory(unsigned PointerWidth, Placement Where, bool KeepsTypes)
      : PointerWidth(PointerWidth), Where(Where), KeepsTypes(KeepsTypes) {}

  /// Drops every object. The same requests then give the same pointers again.
  /// A freed block at \p WatchedAt keeps its entry, so that it can be
  /// described. With \p KeepFreed, the blocks that were freed last keep their
  /// entries and their bytes, for a run that goes on to use them.
  void reset(uint64_t NewLimit, uint64_t WatchedAt, bool KeepFreed = false);

  /// Makes an object for each window, and sets aside the addresses from there
  /// up to \p Reserved. It must follow reset().
  void openWindows(const Value &Site, uint64_t Reserved);
  /// The size of all the large locals of this run, which no limit has counted.
  uint64_t sparseStackBytes() const { return SparseStackBytes; }
  Object &window(unsigned Index) { return Objects[Index + 1]; }
  /// The index of the window that \p Entry is, if it is one.
  std::optional<unsigned> windowOf(Provenance Entry) const {
    uint64_t Index = (Entry >> EntryShift) - 1;
    return WindowLayout && Index < WindowLayout->count()
               ? std::optional<unsigned>(Index)
               : std::nullopt;
  }
  /// Has the objects that exist now outlast each rewind().
  void makePersistent();
  bool hasPersistent() const { return Persistent.Count != 0; }
  /// Drops every other object. The bytes of these stay as they are.
  /// \p AnyIsLocked is whether the monitor may still have one of them locked.
  void rewind(uint64_t WatchedAt, bool AnyIsLocked);

  /// Returns null at the limit. Any allocation may move every Object.
  Object *allocate(const Request &Req);
  void free(Object &Block, const Value *At);

  /// Changes what some of the bytes of \p Pages allow.
  void protect(Object &Pages, uint64_t Address, uint64_t Size, Protection New);
  /// What all of these bytes allow.
  Protection protectionOf(const Object &Pages, uint64_t Address,
                          uint64_t Size) const;
  bool permits(const Object &Pages, uint64_t Address, uint64_t Size,
               bool Writes) const {
    Protection Needed = Writes ? Protection::Write : Protection::Read;
    return Pages.Weakest >= Needed ||
           protectionOf(Pages, Address, Size) >= Needed;
  }
  bool isAllUnmapped(const Object &Pages) const;

  /// Each site on the stack has a pool of its own, so even an entry that was
  /// used again says which alloca a dangling pointer came from.
  uint32_t poolFor(const Value &Site);
  Object *push(const Request &Req, uint32_t Pool);
  /// The quick case of push(), or null. The bytes are left as they were.
  Object *pushSpare(uint32_t Pool, uint64_t Size) {
    uint32_t Index = Spares[Pool];
    Object &Spare = Objects[Index];
    if (Index == 0 || Spare.size() != Size ||
        Stack.Height == Stack.Entries.size())
      return nullptr;
    Spares[Pool] = Spare.NextSpare;
    Spare.Id = nextGeneration(Spare.Id);
    putOnStack(Spare, Index);
    return &Spare;
  }
  size_t stackHeight() const { return Stack.Height; }
  Object &onStack(size_t Index) { return Table[Stack.Entries[Index]]; }
  void popTo(size_t Height, const Value *At) {
    while (Stack.Height > Height)
      retire(Stack.Entries[--Stack.Height], At);
  }

  /// Those objects above \p Height that \p Takes says, such as a coroutine's
  /// locals, then live until endOffStack().
  void takeOffStack(size_t Height, function_ref<bool(const Object &)> Takes);
  void endOffStack(Provenance Id, const Value *At) {
    retire(Id >> EntryShift, At);
  }
  /// Each thread has a stack of its own.
  struct StackEntries {
    size_t Height = 0;
    /// It never shrinks.
    std::vector<uint32_t> Entries;
    /// The start and the size of that, for compiled code.
    uint32_t *First = nullptr;
    size_t Capacity = 0;
  };
  void swapStack(StackEntries &Other) { std::swap(Stack, Other); }

  /// The entry that \p Tag names, whatever its generation and its marks.
  Object &entry(uint64_t Tag) { return Table[Tag >> EntryShift]; }
  /// The object, live or not, that \p Address is in or just after. The null
  /// page is in none.
  Object *at(uint64_t Address);
  /// Like at(), for an access through a pointer that names no object.
  Object *reachByAddress(uint64_t Address);
  Object &lastReachedByAddress() { return Objects[LastReached]; }
  bool anyWasReachedByAddress() const { return LastReached != 0; }
  /// No object that exists so far starts here or above.
  uint64_t nextAddress() const { return NextAddress; }
  bool wasHandedOut(uint64_t Address) const {
    return Address >= firstAddress() && Address < NextAddress;
  }
  /// Whether a live heap block starts at \p Address or above.
  bool hasBlockFrom(uint64_t Address) const;
  /// The bytes at every address, for a run that goes on past an access that is
  /// in no object. Its offsets are addresses.
  Object &outsideObjects() { return Outside; }
  ArrayRef<Object> objects() const { return Objects; }

  /// Counts bytes against the limit, or returns false if they do not fit.
  bool charge(uint64_t Bytes);
  void refund(uint64_t Bytes) { Used -= std::min(Used, Bytes); }

private:
  friend struct jit::Layout;

  static constexpr uint32_t HeapPool = 0;

  Object &addEntry() {
    Objects.emplace_back();
    Table = Objects.data();
    return Objects.back();
  }
  void putOnStack(Object &New, uint32_t Index) {
    New.StackIndex = Stack.Height;
    Stack.Entries[Stack.Height++] = Index;
  }
  static Provenance nextGeneration(Provenance Id) {
    Provenance Next = Id + (1 << GenerationShift);
    return entryOf(Id) | (Next - entryOf(Next));
  }
  void retire(uint32_t Index, const Value *At) {
    Object &Ended = Objects[Index];
    Ended.setLife(Object::Life::Ended);
    Ended.EndedAt = At;
    Ended.NextSpare = std::exchange(Spares[Ended.Pool], Index);
  }
  void release(Object &Block);
  uint64_t firstAddress() const;
  std::optional<uint64_t> takeAddress(uint64_t Size, llvm::Align Alignment);
  Object *takeEntry(uint32_t Pool);
  Object *create(const Request &Req, uint32_t Pool);

  /// Entry 0 stands for no object.
  std::vector<Object> Objects;
  /// Where they start, for compiled code.
  Object *Table = nullptr;
  StackEntries Stack;
  /// For each pool, its first ended object.
  std::vector<uint32_t> Spares = {0};
  /// Where those start, for compiled code.
  uint32_t *SpareTable = Spares.data();
  llvm::DenseMap<const Value *, uint32_t> Pools;
  /// Bases and entries, in order. Out of date where the entry has moved on.
  std::vector<std::pair<uint64_t, uint32_t>> ByAddress;
  /// For the objects that protect() has changed: what is allowed from each of
  /// these addresses up to the next.
  std::map<uint64_t, Protection> Protections;
  std::optional<Windows> WindowLayout;
  uint64_t SparseStackBytes = 0;
  struct {
    size_t Count = 0;
    uint64_t NextAddress = 0, Used = 0;
  } Persistent;
  Object Outside;
  /// The entries of freed blocks that still have their bytes, oldest first.
  std::deque<uint32_t> Quarantine;
  uint64_t QuarantinedBytes = 0, MaxQuarantined = 0;
  uint32_t LastReached = 0;
  uint64_t NextAddress = 0;
  uint64_t WatchedAddress = 0;
  uint64_t Used = 0;
  uint64_t Limit = 0;
  unsigned PointerWidth;
  Placement Where;
  bool KeepsTypes;
};

} // namespace irwhy::exec

#endif
