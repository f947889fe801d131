#include "support/Progress.h"
#include "support/Text.h"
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
std::string Current;
/// The signal handler reads these only while Visible is set.
std::string Text, News;
std::atomic<bool> Visible, Drawn, HasNews;
std::atomic<const Counter *> Innermost;
std::atomic<int> Ticks;

void put(StringRef Bytes) {
  // A status line that cannot be written is not worth an error.
  std::ignore = write(STDERR_FILENO, Bytes.data(), Bytes.size());
}

/// With commas. A signal handler may not allocate.
void putNumber(uint64_t Number) {
  std::array<char, 32> Digits;
  StringRef Rest(Digits.data(),
                 std::to_chars(Digits.begin(), Digits.end(), Number).ptr -
                     Digits.data());
  for (size_t Size = ((Rest.size() - 1) % 3) + 1; !Rest.empty(); Size = 3) {
    put(Rest.take_front(Size));
    Rest = Rest.drop_front(Size);
    put(Rest.empty() ? "" : ",");
  }
}

void tick(int) {
  int Seconds = ++Ticks / TicksPerSecond;
  if (Seconds == 0 || !Visible)
    return;
  int SavedErrno = errno;
  put(EraseLine);
  if (HasNews.exchange(false))
    put(News);
  // A line that wraps cannot be erased.
  put("\033[?7l[");
  putNumber(Seconds);
  put(" s] ");
  put(Text);
  if (const Counter *Shown = Innermost) {
    put(" (");
    put(Shown->Unit);
    put(" ");
    putNumber(Shown->Read());
    put(")");
  }
  put("\033[?7h");
  Drawn = true;
  errno = SavedErrno;
}

} // namespace

void enable() {
  Enabled = true;
  signal(SIGALRM, tick);
  timeval Period{.tv_sec = 0, .tv_usec = 1000000 / TicksPerSecond};
  itimerval Timer{.it_interval = Period, .it_value = Period};
  setitimer(ITIMER_REAL, &Timer, nullptr);
}

void show(const Twine &Activity) {
  Current = Activity.str();
  if (!Enabled)
    return;
  Visible = false;
  Text = printable(Current);
  Visible = true;
}

StringRef activity() { return Current; }

void tell(const Twine &Line) {
  if (!Enabled)
    return;
  if (!HasNews.exchange(false))
    News.clear();
  News += printable(Line.str()) + "\n";
  HasNews = true;
}

Counter::Counter(StringRef Unit, std::function<uint64_t()> Read)
    : Unit(Unit), Read(std::move(Read)), Outer(Innermost.exchange(this)) {}

Counter::~Counter() { Innermost = Outer; }

bool hide() {
  bool WasVisible = Visible.exchange(false);
  if (Drawn.exchange(false))
    put(EraseLine);
  return WasVisible;
}

void resume() { Visible = Enabled; }

} // namespace irwhy::progress
