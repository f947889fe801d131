#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/Support/Process.h"
#include <array>
#include <atomic>
#include <charconv>
#include <csignal>
#include <sys/time.h>
#include <unistd.h>

using namespace llvm;

namespace irwhy::progress {
namespace {

constexpr StringLiteral EraseLine = "\r\033[K";
constexpr int TicksPerSecond = 4;

bool Enabled;
/// The signal handler reads Text only while Visible is set.
std::string Text, Farewell;
std::atomic<bool> Visible, Drawn;
std::atomic<int> Ticks;

void put(StringRef Bytes) {
  // A status line that cannot be written is not worth an error.
  std::ignore = write(STDERR_FILENO, Bytes.data(), Bytes.size());
}

void tick(int) {
  int Seconds = ++Ticks / TicksPerSecond;
  if (Seconds == 0 || !Visible)
    return;
  int SavedErrno = errno;
  std::array<char, 16> Digits;
  char *End = std::to_chars(Digits.begin(), Digits.end(), Seconds).ptr;
  put(EraseLine);
  put("[");
  put(StringRef(Digits.data(), End - Digits.data()));
  put(" s] ");
  put(Text);
  Drawn = true;
  errno = SavedErrno;
}

void eraseAndDie(int Signal) {
  hide();
  put(Farewell);
  signal(Signal, SIG_DFL);
  raise(Signal);
}

} // namespace

void enable() {
  Enabled = true;
  signal(SIGALRM, tick);
  signal(SIGINT, eraseAndDie);
  signal(SIGTERM, eraseAndDie);
  timeval Period{.tv_sec = 0, .tv_usec = 1000000 / TicksPerSecond};
  itimerval Timer{.it_interval = Period, .it_value = Period};
  setitimer(ITIMER_REAL, &Timer, nullptr);
}

void show(const Twine &Activity) {
  if (!Enabled)
    return;
  // A line that wraps cannot be erased.
  constexpr unsigned UsualColumns = 80, ClockColumns = 12;
  unsigned Columns = sys::Process::StandardErrColumns();
  if (Columns <= ClockColumns)
    Columns = UsualColumns;
  Visible = false;
  Text = printable(Activity.str()).substr(0, Columns - ClockColumns);
  Visible = true;
}

void setInterruptMessage(const Twine &Line) {
  if (Farewell.empty())
    Farewell = "\n" + printable(Line.str()) + "\n";
}

void hide() {
  Visible = false;
  if (Drawn.exchange(false))
    put(EraseLine);
}

} // namespace irwhy::progress
