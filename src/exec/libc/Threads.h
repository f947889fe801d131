// What the models of pthreads, C11 threads and OpenMP share.

#ifndef IRWHY_EXEC_LIBC_THREADS_H
#define IRWHY_EXEC_LIBC_THREADS_H

#include "exec/libc/Model.h"
#include "exec/libc/State.h"
#include "exec/threads/Scheduler.h"
#include <cerrno>

namespace irwhy::exec::libc {

/// Starts a thread that runs \p Body. Null if the run has stopped.
Thread *startThread(const Call &C, std::function<void()> Body);

/// For a call that POSIX leaves undefined, and that glibc lets pass.
void reportMisuse(const Call &C, const Twine &Given, StringRef Help);

/// Must precede an operation on a lock or the like. Other threads may run.
void synchronize(const Call &C);

/// A lock whose whole state is the 32 bits at \p Word, zero when it is free.
/// Returns zero or an errno.
int acquireSimpleLock(const Call &C, const Scalar &Word, bool Waits = true);
void releaseSimpleLock(const Call &C, const Scalar &Word);

/// All that \p Count threads did before happens before all that they do after.
/// Returns whether this one was the last to come.
bool waitAtBarrier(const Call &C, Barrier &At, unsigned Count);

/// For what a program initializes once. Waits while another thread is
/// initializing what is at \p Flag.
void awaitInitializer(const Call &C, const Scalar &Flag);
/// Ends that wait for the others, whether or not it has succeeded.
void endInitializer(const Call &C, const Scalar &Flag);

/// In State::Microseconds, the end of the `timespec` at \p Pointer, which is
/// counted from now or from the epoch. Nothing if it is not valid.
enum class Since : uint8_t { Now, Epoch };
std::optional<uint64_t> deadlineAt(const Call &C, const Scalar &Pointer,
                                   Since Start);

/// For the attributes that change nothing here, such as a priority.
inline Scalar succeed(const Call &) { return number(0); }

/// A model that returns an errno, as C11's function of the same purpose.
template <Scalar (*Posix)(const Call &)> Scalar asC11(const Call &C) {
  enum : uint8_t { Success, Busy, Error, NoMemory, TimedOut };
  uint64_t Errno = Posix(C).low();
  return number(Errno == 0           ? Success
                : Errno == EBUSY     ? Busy
                : Errno == ETIMEDOUT ? TimedOut
                                     : Error);
}

} // namespace irwhy::exec::libc

#endif
