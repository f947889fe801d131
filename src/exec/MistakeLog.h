// The undefined behaviour of a run that goes on past it, once for each cause.
//
// A log outlasts its run, so that a replay knows the mistakes from the start.
// An instruction that is known to make poison then makes none. That keeps the
// replay on the fast path, and uncovers what the poison was hiding:
//
//   %m = mul nsw i32 %h, 31    ; overflows
//   %a = add nsw i32 %m, %c    ; overflows too, but %m is poison already
//   call void @print(i32 noundef %a)
//
// The first run finds the `mul`, and the second the `add`.

#ifndef IRWHY_EXEC_MISTAKELOG_H
#define IRWHY_EXEC_MISTAKELOG_H

#include "exec/Origin.h"
#include <deque>

namespace irwhy::exec {

class MistakeLog {
public:
  struct Entry {
    Origin Cause;
    /// Its Count is that of the latest run.
    Finding Problem;
    /// A replay that watches this byte can say more about it. Zero if none.
    uint64_t Address = 0;
    /// The value was only approximately undef. See examine().
    bool IsUnconfirmed = false;
  };

  /// Whether \p Cause is known, and the run is to go past it. If so, counts it.
  bool goesPast(const Origin &Cause) {
    auto Known = ByCause.find(keyOf(Cause));
    if (Known == ByCause.end() || stopsAt(Cause))
      return false;
    ++Known->second->Problem.Count;
    return true;
  }

  Entry &add(const Origin &Cause, Finding Problem) {
    Problem.Count = 1;
    Entries.push_back({Cause, std::move(Problem)});
    return *(ByCause[keyOf(Cause)] = &Entries.back());
  }

  /// In the order in which they were found.
  std::deque<Entry> Entries;
  /// Set for a replay that stops at this one, and adds no other.
  const Entry *StopAt = nullptr;
  bool stopsAt(const Origin &Cause) const {
    return StopAt && keyOf(StopAt->Cause) == keyOf(Cause);
  }

private:
  using Key = std::tuple<Code, std::string_view, const Value *, const Value *>;

  static Key keyOf(const Origin &Cause) {
    // Every pointer into a block that has moved is stale, and the mistake is
    // one for all of their uses.
    return {Cause.Kind, Cause.Reason,
            Cause.Kind == Code::WrongProvenance ? nullptr : Cause.At,
            Cause.Subject};
  }

  std::map<Key, Entry *> ByCause;
};

} // namespace irwhy::exec

#endif
