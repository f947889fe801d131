// The functions that one worker mutates, and what it has seen the passes do.

#ifndef IRWHY_FUZZ_CORPUS_H
#define IRWHY_FUZZ_CORPUS_H

#include "fuzz/Change.h"
#include "ir/LoadedModule.h"
#include "refine/search/Random.h"

namespace irwhy {
class Archive;
} // namespace irwhy

namespace irwhy::fuzz {

struct Entry {
  /// A module with one root. It is text, so that it can pass between processes
  /// and takes no memory of an LLVMContext.
  std::string Text;
  /// Equal for those that can share a module.
  uint64_t Target = 0;
  /// As in Change.
  std::vector<unsigned> Focus = {};
  /// The kind of change for which it was kept.
  uint64_t Kind = 0;
};

void listFields(Entry &Each, Archive &Field);

/// Nothing if \p Root cannot be extracted.
std::optional<Entry> entryFor(const Function &Root);
/// One for each function of a user's file. It changes the module.
std::vector<Entry> splitIntoEntries(const LoadedModule &IR);

class Corpus {
public:
  Corpus();

  /// The user's functions, whatever the passes do with them.
  std::vector<Entry> Seeds;

  /// Counts \p Seen, and returns how often its rarest part had been seen
  /// before. A child that was forked later counts for its parent too.
  uint32_t count(const Change &Seen);
  /// The kind for which a function of \p Size with that change is worth
  /// keeping: it shows something new, or something known in far fewer
  /// instructions.
  std::optional<uint64_t> claim(const Change &Seen, size_t Size);
  void add(Entry New, refine::Random &Rng);

  bool empty() const { return Seeds.empty() && ByKind.empty(); }
  /// Those of the rarest kinds are the likeliest.
  const Entry &choose(refine::Random &Rng) const;

private:
  struct Slot {
    uint32_t Count, Smallest;
  };
  /// Two features may share a slot, which then only hides one of them.
  using Table = std::array<Slot, 1 << 20>;

  Slot &slotOf(uint64_t Feature) const {
    return (*Slots)[Feature % Slots->size()];
  }

  std::shared_ptr<Table> Slots;
  llvm::MapVector<uint64_t, SmallVector<Entry, 0>> ByKind;
};

} // namespace irwhy::fuzz

#endif
