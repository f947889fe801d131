// <chrono>.

#include <chrono>
#include <ctime>

static std::chrono::nanoseconds readClock(clockid_t Clock) {
  timespec Now{};
  clock_gettime(Clock, &Now);
  return std::chrono::seconds(Now.tv_sec) +
         std::chrono::nanoseconds(Now.tv_nsec);
}

namespace std::chrono {

system_clock::time_point system_clock::now() noexcept {
  return time_point(readClock(CLOCK_REALTIME));
}
steady_clock::time_point steady_clock::now() noexcept {
  return time_point(readClock(CLOCK_MONOTONIC));
}

} // namespace std::chrono
