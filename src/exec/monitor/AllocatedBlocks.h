// Finds an overrun of a block from the program's own allocator.
//
// LLVM takes what a `noalias allocsize` call returns to be a new object of that
// size. To the interpreter it is only part of a larger one, the arena:
//
//   %a = call noalias ptr @bump(i64 8) allocsize(0)
//   %b = call noalias ptr @bump(i64 8) allocsize(0)
//   %past = getelementptr i8, ptr %a, i64 8
//   store i64 2, ptr %past               ; lands in %b, and is reported
//
// So the result gets a BaseId, which travels with every pointer that is based
// on it. There are more blocks than ids, and blocks take them in turn. An
// access that is in no block with its pointer's id is surely outside its own.
//
// An allocator's free, realloc and collector leave a block on purpose, and that
// does no harm in practice. So this errs toward missing an overrun:
//
//   - A "manager" is a function that names a variable or a struct type that the
//     allocator uses. Nothing is reported while one runs, unless it is the one
//     that asked for the block, or `main`.
//   - A block that is passed to a manager is checked no more, as it may grow.
//   - An access before a block is taken to be to a header, and ends the
//     checking of that block too.

#ifndef IRWHY_EXEC_MONITOR_ALLOCATEDBLOCKS_H
#define IRWHY_EXEC_MONITOR_ALLOCATEDBLOCKS_H

#include "exec/monitor/MonitoredAccess.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <map>

namespace irwhy::exec {

class AllocatedBlocks {
public:
  explicit AllocatedBlocks(Machine &M);

  void reset();
  bool empty() const { return Blocks.empty(); }

  /// Whether calls to \p F must come to enter() and leave().
  bool isManager(const Function &F) const { return Managers.contains(&F); }
  void enter(llvm::MutableArrayRef<Lanes> Arguments);
  /// The caller's frame is on top again.
  void leave(const CallBase &Call, const Function &Callee, Lanes &Result);

  std::optional<Violation> admit(const MonitoredAccess &Access);

private:
  struct Block {
    uint64_t End;
    /// The call that returned it. Null once it is checked no more.
    const CallBase *Site;
  };
  /// By id and start. Those of one id do not overlap. None is ever removed, as
  /// pointers to it may remain.
  using BlockMap = std::map<std::pair<BaseId, uint64_t>, Block>;

  void findManagers(const Module &IR);
  void insert(BaseId Id, ByteRange Bytes, const CallBase &Site);
  /// The last block with this id that starts at or before \p Address.
  BlockMap::iterator findBefore(BaseId Id, uint64_t Address);
  bool isManagerRunning(const Block &Overrun) const;

  Machine &M;
  llvm::SmallPtrSet<const Function *, 8> Managers;
  BlockMap Blocks;
  uint64_t Allocations = 0;
};

} // namespace irwhy::exec

#endif
