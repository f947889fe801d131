// What the models of pthreads and OpenMP remember.

#ifndef IRWHY_EXEC_LIBC_THREADLIBRARYSTATE_H
#define IRWHY_EXEC_LIBC_THREADLIBRARYSTATE_H

#include "exec/Globals.h"
#include "exec/threads/VectorClock.h"
#include <map>

namespace irwhy::exec {
struct Thread;
} // namespace irwhy::exec

namespace irwhy::exec::libc {

struct PosixThread {
  bool IsJoinable = true;
  /// What its function returned, if anything.
  std::optional<Scalar> Result;
  std::string Name;
};

struct Barrier {
  unsigned Arrived = 0;
  /// Of all that have arrived.
  VectorClock Clock;
};

/// A thread's part in one OpenMP region.
struct TeamMember {
  unsigned Index = 0, Size = 1;
  std::shared_ptr<Barrier> Meeting = nullptr;
  /// What `num_threads` asks of the next region, or zero.
  unsigned NextSize = 0;
  /// Its iterations of the loop whose chunks it is asking for.
  uint64_t Next = 0, Chunk = 0, End = 0;
};

struct ThreadLibraryState {
  /// By the number of the thread.
  std::map<uint64_t, PosixThread> PosixThreads;
  /// By pthread_key_t. Null where there is none.
  SmallVector<const Function *, 0> KeyDestructors;
  /// The address of __libc_single_threaded, for as long as that is set.
  std::optional<Scalar> SingleThreaded;
  /// Those at which a thread waits, by address.
  std::map<uint64_t, Barrier> Barriers;
  /// By the address of its flag, who is running each one-time initialization.
  std::map<uint64_t, const Thread *> Initializers;

  /// What omp_set_num_threads was given, or zero.
  unsigned TeamSize = 0;
  /// By the index in a team, between regions.
  std::map<unsigned, Globals::ThreadLocals> ThreadPrivate;
};

} // namespace irwhy::exec::libc

#endif
