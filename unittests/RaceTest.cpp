// Holds the race detector's vector clocks against the definition of
// happens-before, on short random threads.

#include "Harness.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Support/AtomicOrdering.h"

using namespace llvm;
using namespace irwhy;
using namespace irwhy::test;

namespace {

struct Event {
  enum Kind : uint8_t { Load, Store, Update, Fence } What;
  unsigned Thread;
  AtomicOrdering Order;
  /// Atomics are to one of two flags, which follow the plain bytes.
  unsigned Offset, Size;

  bool isAtomic() const { return Order != AtomicOrdering::NotAtomic; }
  bool reads() const { return What == Load || What == Update; }
  bool writes() const { return What == Store || What == Update; }
  bool overlaps(const Event &Other) const {
    return What != Fence && Other.What != Fence &&
           Offset < Other.Offset + Other.Size && Other.Offset < Offset + Size;
  }

  std::string text() const {
    std::string Bits = std::to_string(8 * Size), Ordering = toIRString(Order);
    std::string Pointer =
        formatv("ptr getelementptr (i8, ptr @shared, i64 {0})", Offset);
    if (What == Fence)
      return "fence " + Ordering;
    if (What == Update)
      return formatv("atomicrmw add {0}, i8 1 {1}", Pointer, Ordering);
    return formatv(What == Load ? "load {0} i{1}, {2} {3}, align 1"
                                : "store {0} i{1} 1, {2} {3}, align 1",
                   isAtomic() ? "atomic" : "", Bits, Pointer,
                   isAtomic() ? Ordering : "");
  }
};

constexpr unsigned NumThreads = 3, FirstFlag = 16;

Event drawEvent(Random &Rng, unsigned Thread) {
  using enum AtomicOrdering;
  auto Flag = unsigned(FirstFlag + Rng.oneIn(4));
  switch (Rng.below(6)) {
  case 0:
    return {Event::Load, Thread, Rng.pick({Monotonic, Acquire}), Flag, 1};
  case 1:
    return {Event::Store, Thread, Rng.pick({Monotonic, Release}), Flag, 1};
  case 2:
    return {Event::Update, Thread,
            Rng.pick({Monotonic, Acquire, Release, AcquireRelease}), Flag, 1};
  case 3:
    return {Event::Fence, Thread, Rng.pick({Acquire, Release, AcquireRelease}),
            0, 0};
  default:
    return {Rng.pick({Event::Load, Event::Store}), Thread, NotAtomic,
            unsigned(Rng.oneIn(12) ? 13 : 4 + Rng.below(6)),
            Rng.pick({1U, 2U, 4U})};
  }
}

/// Adds the edges that are due to the load \p Read seeing \p Write.
void synchronize(ArrayRef<Event> All, size_t Write, size_t Read,
                 std::vector<BitVector> &Before) {
  for (size_t From = 0; From <= Write; ++From)
    for (size_t To = Read; To != All.size(); ++To)
      if (All[From].Thread == All[Write].Thread &&
          (From == Write || All[From].What == Event::Fence) &&
          isReleaseOrStronger(All[From].Order) &&
          All[To].Thread == All[Read].Thread &&
          (To == Read || All[To].What == Event::Fence) &&
          isAcquireOrStronger(All[To].Order))
        Before[To].set(From);
}

/// \p All is in the order in which it runs.
bool hasRace(ArrayRef<Event> All) {
  std::vector<BitVector> Before(All.size(), BitVector(All.size()));
  for (auto [Index, Each] : enumerate(All)) {
    // It sees the last atomic store, and the updates that followed that.
    for (size_t Earlier = Index;
         Each.isAtomic() && Each.reads() && Earlier--;) {
      if (!All[Earlier].isAtomic() || !All[Earlier].writes() ||
          !All[Earlier].overlaps(Each))
        continue;
      synchronize(All, Earlier, Index, Before);
      if (All[Earlier].What == Event::Store)
        break;
    }
    for (auto [Earlier, Other] : enumerate(All.take_front(Index)))
      if (Other.Thread == Each.Thread)
        Before[Index].set(Earlier);
    for (size_t Earlier = Index; Earlier--;)
      if (Before[Index][Earlier])
        Before[Index] |= Before[Earlier];

    for (auto [Earlier, Other] : enumerate(All.take_front(Index)))
      if (!Before[Index][Earlier] && Other.overlaps(Each) &&
          (Other.writes() || Each.writes()) &&
          !(Other.isAtomic() && Each.isAtomic()))
        return true;
  }
  return false;
}

/// New threads take turns, each giving way just before an atomic operation.
std::vector<Event> inOrderOfRun(ArrayRef<Event> ByThread) {
  std::multimap<unsigned, Event> ByTurn;
  std::array<unsigned, NumThreads> Turns = {};
  for (const Event &Each : ByThread)
    ByTurn.emplace(Turns[Each.Thread] += Each.isAtomic(), Each);
  auto InOrder = make_second_range(ByTurn);
  return {InOrder.begin(), InOrder.end()};
}

TEST(Races, AreFoundExactlyWhereNothingOrdersTwoAccesses) {
  Random Rng(1);
  unsigned Racy = 0, SavedByAtomics = 0;
  for (int Round = 0; Round != 8000; ++Round) {
    std::vector<Event> All;
    std::string Text = "@shared = global [18 x i8] zeroinitializer, align 8\n"
                       "@handle = global i64 0\n"
                       "declare i32 @pthread_create(ptr, ptr, ptr, ptr)\n",
                Main;
    for (unsigned Thread : seq(NumThreads)) {
      Text += formatv("define void @t{0}(ptr) {{\n", Thread);
      for (uint64_t Count = 2 + Rng.below(4); Count--;)
        Text += All.emplace_back(drawEvent(Rng, Thread)).text() + "\n";
      Text += "ret void\n}\n";
      Main += formatv("call i32 @pthread_create(ptr @handle, ptr null, "
                      "ptr @t{0}, ptr null)\n",
                      Thread);
    }
    Text += "define i32 @main() {\n" + Main + "ret i32 0\n}\n";

    std::unique_ptr<LoadedModule> IR = load(Text);
    exec::Outcome Run = exec::Interpreter(*IR).run({.Record = true});
    All = inOrderOfRun(All);
    bool Expected = hasRace(All);
    ASSERT_EQ(!Run.finished(), Expected) << Text;
    ASSERT_TRUE(!Expected || Run.Problem->Kind == Code::DataRace) << Text;
    Racy += Expected;
    std::erase_if(All, std::mem_fn(&Event::isAtomic));
    SavedByAtomics += !Expected && hasRace(All);
  }
  EXPECT_GT(Racy, 500U);
  EXPECT_GT(SavedByAtomics, 50U);
}

} // namespace
