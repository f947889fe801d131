// <chrono>, and the functions of <ctime> that are only a format.

#include <chrono>
#include <ctime>

static std::chrono::nanoseconds readClock() {
  timespec Now{};
  clock_gettime(CLOCK_REALTIME, &Now);
  return std::chrono::seconds(Now.tv_sec) +
         std::chrono::nanoseconds(Now.tv_nsec);
}

namespace std::chrono {

system_clock::time_point system_clock::now() noexcept {
  return time_point(readClock());
}
steady_clock::time_point steady_clock::now() noexcept {
  return time_point(readClock());
}

} // namespace std::chrono

char *asctime(const tm *Calendar) noexcept {
  static char Text[64];
  strftime(Text, sizeof(Text), "%a %b %e %T %Y\n", Calendar);
  return Text;
}

char *ctime(const time_t *Seconds) noexcept {
  return asctime(localtime(Seconds));
}
