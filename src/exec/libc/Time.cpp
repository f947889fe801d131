// A clock that starts at a fixed time, and moves on a little whenever it is
// read. It cannot go by steps, since a pass changes those.

#include "exec/libc/Threads.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::exec::libc {

constexpr uint64_t Million = 1'000'000, TickMicroseconds = 1000;

static uint64_t tick(const Call &C) {
  C.interact();
  return C.M.Libc.Microseconds += TickMicroseconds;
}

static Scalar now(const Call &C) {
  Scalar Seconds = number(StartSeconds + int64_t(tick(C) / Million));
  if (!C.isNull(0))
    C.putInteger(C[0], C.M.pointerWidth(), Seconds.low());
  return Seconds;
}

/// Writes seconds, and then their fraction.
static Scalar putTime(const Call &C, const Scalar &To,
                      uint64_t PerMicrosecond) {
  uint64_t Elapsed = tick(C);
  unsigned Width = C.M.pointerWidth();
  if (!To.Bits.isZero()) {
    C.putInteger(To, Width, StartSeconds + (Elapsed / Million));
    C.putInteger(offsetBy(To, Width / 8), Width,
                 Elapsed % Million * PerMicrosecond);
  }
  return number(0);
}

/// The second argument, which old declarations lack, is for the zone.
static Scalar putTimeOfDay(const Call &C) {
  if (!C.Rest.empty() && C.Site.getArgOperand(1)->getType()->isPointerTy() &&
      !C.Rest[0][0].Bits.isZero())
    C.putInteger(C.Rest[0][0], 64, 0);
  return putTime(C, C[0], 1);
}

std::optional<uint64_t> deadlineAt(const Call &C, const Scalar &Pointer,
                                   Since Start) {
  unsigned Width = C.M.pointerWidth();
  int64_t Seconds = C.integerAt(Pointer, Width);
  uint64_t Nanoseconds = C.integerAt(offsetBy(Pointer, Width / 8), Width);
  if (Seconds < 0 || Nanoseconds >= 1000 * Million)
    return std::nullopt;
  if (Start == Since::Epoch && Seconds < StartSeconds)
    return 0;
  // Some programs ask for the longest wait that there is.
  constexpr int64_t Millennium = int64_t(1000) * 365 * 24 * 3600;
  Seconds -= Start == Since::Epoch ? StartSeconds : 0;
  return (Start == Since::Now ? C.M.Libc.Microseconds : 0) +
         (std::min(Seconds, Millennium) * Million) +
         divideCeil(Nanoseconds, 1000);
}

static int sleepUntil(const Call &C, std::optional<uint64_t> Deadline) {
  C.interact();
  // However short it is, other threads get a turn.
  if (Deadline)
    C.M.Threads.block(
        {.Deadline = std::max(*Deadline, C.M.Libc.Microseconds + 1)});
  return Deadline ? 0 : EINVAL;
}

template <uint64_t Microseconds> static Scalar wait(const Call &C) {
  return number(
      sleepUntil(C, C.M.Libc.Microseconds + (C.size(0) * Microseconds)));
}

static Scalar waitPrecisely(const Call &C) {
  int Errno = sleepUntil(C, deadlineAt(C, C[0], Since::Now));
  return Errno ? C.fail(Errno) : number(0);
}

static Scalar waitOnClock(const Call &C) {
  bool IsAbsolute = C.size(1) & 1;
  return number(sleepUntil(
      C, deadlineAt(C, C[2], IsAbsolute ? Since::Epoch : Since::Now)));
}

ArrayRef<Model> timeModels() {
  using In = const Call &;
  static constexpr Model Table[] = {
      {"time", "l:p", now},
      {"clock", "l:", [](In C) { return number(int64_t(tick(C))); }},
      {"gettimeofday", "i:p", putTimeOfDay},
      {"clock_gettime", "i:ip", [](In C) { return putTime(C, C[1], 1000); }},
      {"sleep", "i:i", wait<Million>},
      {"usleep", "i:i", wait<1>},
      {"nanosleep", "i:p", waitPrecisely},
      {"thrd_sleep", "i:p", waitPrecisely},
      {"clock_nanosleep", "i:iip", waitOnClock},
      {"omp_get_wtime", "d:",
       [](const Call &C) {
         return Scalar{APInt::doubleToBits(double(tick(C)) / Million)};
       }},
      {"difftime", "d:ll",
       [](In C) {
         return Scalar{APInt::doubleToBits(double(C.signedAt(0)) -
                                           double(C.signedAt(1)))};
       }},
  };
  return Table;
}

} // namespace irwhy::exec::libc
