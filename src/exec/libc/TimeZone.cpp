#include "exec/libc/TimeZone.h"
#include "llvm/ADT/StringExtras.h"
#include <chrono>
#include <ctime>

using namespace llvm;

namespace irwhy::exec::libc {

constexpr int64_t SecondsPerHour = 3600;

static bool takeZoneName(StringRef &Text, std::string &Name) {
  bool IsQuoted = Text.consume_front("<");
  Name = Text.take_while([&](char Each) {
    return isAlpha(Each) ||
           (IsQuoted && (isDigit(Each) || Each == '+' || Each == '-'));
  });
  Text = Text.drop_front(Name.size());
  return Name.size() >= 3 && (!IsQuoted || Text.consume_front(">"));
}

static bool takeUpTo(StringRef &Text, unsigned &Number, unsigned Most) {
  return !Text.consumeInteger(10, Number) && Number <= Most;
}

/// Reads such as `-3:30`.
static bool takeDuration(StringRef &Text, int64_t &Seconds,
                         unsigned MostHours) {
  int Sign = !Text.consume_front("+") && Text.consume_front("-") ? -1 : 1;
  unsigned Hours = 0, Minutes = 0, Rest = 0;
  bool IsValid = takeUpTo(Text, Hours, MostHours) &&
                 (!Text.consume_front(":") || takeUpTo(Text, Minutes, 59)) &&
                 (!Text.consume_front(":") || takeUpTo(Text, Rest, 59));
  Seconds = Sign * ((Hours * SecondsPerHour) + (Minutes * 60) + Rest);
  return IsValid;
}

/// TZ counts westward.
static bool takeOffset(StringRef &Text, int64_t &Ahead) {
  bool IsValid = takeDuration(Text, Ahead, 24);
  Ahead = -Ahead;
  return IsValid;
}

static bool takeChange(StringRef &Text, TimeZone::Change &When) {
  if (!Text.consume_front(","))
    return false;
  When.Kind = Text.consume_front("M") ? 'M' : Text.consume_front("J") ? 'J' : 0;
  bool IsValid = When.Kind != 'M'
                     ? takeUpTo(Text, When.Day, 365) && (When.Day || !When.Kind)
                     : takeUpTo(Text, When.Month, 12) && When.Month &&
                           Text.consume_front(".") &&
                           takeUpTo(Text, When.Week, 5) && When.Week &&
                           Text.consume_front(".") &&
                           takeUpTo(Text, When.Day, 6);
  return IsValid &&
         (!Text.consume_front("/") || takeDuration(Text, When.Time, 167));
}

std::optional<TimeZone> TimeZone::parse(StringRef Text) {
  TimeZone Zone;
  Text.consume_front(":");
  if (Text.empty() || Text == "UTC" || Text == "Etc/UTC")
    return Zone;
  if (Text == "GMT")
    Text = "GMT0";
  if (!takeZoneName(Text, Zone.Names[0]) || !takeOffset(Text, Zone.Offsets[0]))
    return std::nullopt;
  Zone.Names[1] = Zone.Names[0];
  Zone.Offsets[1] = Zone.Offsets[0] + (Text.empty() ? 0 : SecondsPerHour);
  if (Text.empty())
    return Zone;
  auto &[Start, End] = Zone.Changes.emplace();
  if (!takeZoneName(Text, Zone.Names[1]) ||
      (!Text.starts_with(",") && !takeOffset(Text, Zone.Offsets[1])) ||
      !takeChange(Text, Start) || !takeChange(Text, End) || !Text.empty())
    return std::nullopt;
  return Zone;
}

/// In local seconds since the epoch.
static int64_t timeOfChange(const TimeZone::Change &When,
                            std::chrono::year Year) {
  using namespace std::chrono;
  sys_days Date = sys_days(Year / January / 1) + days(When.Day);
  if (When.Kind == 'J' && !(Year.is_leap() && When.Day >= 60))
    Date -= days(1);
  if (When.Kind == 'M')
    Date =
        When.Week == 5
            ? sys_days(Year / month(When.Month) / weekday(When.Day)[last])
            : sys_days(Year / month(When.Month) / weekday(When.Day)[When.Week]);
  return sys_seconds(Date).time_since_epoch().count() + When.Time;
}

bool TimeZone::isSummer(int64_t Seconds) const {
  if (!Changes)
    return false;
  // The calendar repeats after 400 years. glibc has no changes before 1970.
  constexpr int64_t Cycle = 146'097 * 24 * SecondsPerHour;
  time_t InCycle = std::max<int64_t>(Seconds, 0) % Cycle;
  std::tm Calendar{};
  std::chrono::year Year(1900 + gmtime_r(&InCycle, &Calendar)->tm_year);
  int64_t Start = timeOfChange((*Changes)[0], Year) - Offsets[0];
  int64_t End = timeOfChange((*Changes)[1], Year) - Offsets[1];
  return Start > End ? InCycle < End || InCycle >= Start
                     : InCycle >= Start && InCycle < End;
}

int64_t TimeZone::offsetOfLocal(int64_t Local, int Summer,
                                int64_t LastOffset) const {
  // In a zone that has no summer time, glibc takes it to be an hour ahead.
  if (Summer > 0 && !Changes)
    return Offsets[0] + SecondsPerHour;
  if (Summer >= 0)
    return Offsets[Summer > 0];
  bool Guess = isSummer(Local - LastOffset);
  for (bool Each : {Guess, !Guess})
    if (isSummer(Local - Offsets[Each]) == Each)
      return Offsets[Each];
  // A time that is skipped.
  return Offsets[0];
}

} // namespace irwhy::exec::libc
