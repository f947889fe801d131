#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/ADT/SmallString.h"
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
constexpr size_t MaxTextBytes = 256;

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

/// It holds a whole status line, since a signal handler may not allocate.
using Line = SmallString<MaxTextBytes + 256>;

/// With commas.
void appendNumber(Line &To, uint64_t Number) {
  std::array<char, 32> Digits;
  char *End = std::to_chars(Digits.begin(), Digits.end(), Number).ptr;
  for (char *Digit = Digits.begin(); Digit != End; ++Digit) {
    if (Digit != Digits.begin() && (End - Digit) % 3 == 0)
      To += ',';
    To += *Digit;
  }
}

void tick(int) {
  // A line that wraps cannot be erased.
  constexpr StringLiteral WrapOff = "\033[?7l", WrapOn = "\033[?7h";
  int Seconds = ++Ticks / TicksPerSecond;
  if (Seconds == 0 || !Visible)
    return;
  int SavedErrno = errno;
  if (HasNews.exchange(false)) {
    put(EraseLine);
    put(News);
  }
  Line Status{EraseLine, WrapOff, "["};
  appendNumber(Status, Seconds);
  Status.append({" s] ", StringRef(Text).take_front(MaxTextBytes)});
  if (const Counter *Shown = Innermost) {
    Status.append({" (", Shown->Unit, " "});
    appendNumber(Status, Shown->Read());
    Status += ')';
  }
  Status += WrapOn;
  Drawn = true;
  put(Status);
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

void tell(const Twine &Sentence) {
  if (!Enabled)
    return;
  if (!HasNews.exchange(false))
    News.clear();
  News += printable(Sentence.str()) + "\n";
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
