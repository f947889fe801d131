// A clock that starts at a fixed time, and moves on a little whenever it is
// read. It cannot go by steps, since a pass changes those. The zone is UTC.

#include "exec/libc/Model.h"
#include "exec/libc/State.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstrTypes.h"
#include <cerrno>
#include <ctime>

using namespace llvm;

namespace irwhy::exec::libc {

constexpr uint64_t Million = 1'000'000, TickMicroseconds = 1000;

static uint64_t tick(const Call &C, uint64_t Microseconds = TickMicroseconds) {
  C.interact();
  return C.M.Libc.Microseconds += Microseconds;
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

template <uint64_t Microseconds> static Scalar wait(const Call &C) {
  tick(C, C.size(0) * Microseconds);
  return number(0);
}

/// `struct tm` starts with these, as 32 bits each.
constexpr std::array CalendarFields = {
    &std::tm::tm_sec,  &std::tm::tm_min,  &std::tm::tm_hour,
    &std::tm::tm_mday, &std::tm::tm_mon,  &std::tm::tm_year,
    &std::tm::tm_wday, &std::tm::tm_yday, &std::tm::tm_isdst};

/// Only the first \p Needed fields must have been set.
static std::tm calendarAt(const Call &C, const Scalar &From, size_t Needed) {
  std::tm Calendar{};
  for (auto [Index, Field] : enumerate(CalendarFields)) {
    Scalar At = offsetBy(From, 4 * Index);
    if (Index < Needed || !loadByte(C.M, At, 0).has(mark::IllDefined))
      Calendar.*Field = int(C.integerAt(At, 32));
  }
  return Calendar;
}

/// The address of tm_gmtoff, which tm_zone follows. Windows has neither.
static std::optional<Scalar> zoneOf(const Call &C, const Scalar &Calendar) {
  if (C.M.Program.module().getTargetTriple().isOSWindows())
    return std::nullopt;
  return offsetBy(Calendar, alignTo(4 * CalendarFields.size(),
                                    C.M.Layout.getPointerSize()));
}

static void putCalendar(const Call &C, const Scalar &To,
                        const std::tm &Calendar) {
  for (auto [Index, Field] : enumerate(CalendarFields))
    C.putInteger(offsetBy(To, 4 * Index), 32, Calendar.*Field);
  if (std::optional<Scalar> Zone = zoneOf(C, To)) {
    C.putInteger(*Zone, C.M.pointerWidth(), 0);
    C.putPointer(offsetBy(*Zone, C.M.Layout.getPointerSize()),
                 C.staticString(C.Name.contains("gm") ? "GMT" : "UTC"));
  }
}

static Scalar toCalendar(const Call &C) {
  constexpr size_t CalendarSize = 56;
  time_t Seconds = C.integerAt(C[0], C.M.pointerWidth());
  std::tm Calendar{};
  if (!gmtime_r(&Seconds, &Calendar)) {
    C.fail(EOVERFLOW);
    return C.null();
  }
  Scalar To = C.Fixed.size() > 1
                  ? C[1]
                  : C.staticObject("tm", std::string(CalendarSize, '\0'),
                                   Object::Kind::Variable);
  putCalendar(C, To, Calendar);
  return To;
}

/// Nothing if the year is out of range.
static std::optional<time_t> normalize(std::tm &Calendar, bool IsLocal) {
  // In a zone that has no summer time, glibc takes it to be an hour ahead.
  constexpr time_t Hour = 3600;
  time_t Ahead = IsLocal && Calendar.tm_isdst > 0 ? Hour : 0;
  errno = 0;
  time_t Seconds = timegm(&Calendar) - Ahead;
  if (errno == EOVERFLOW || !gmtime_r(&Seconds, &Calendar))
    return std::nullopt;
  return Seconds;
}

static Scalar fromCalendar(const Call &C) {
  constexpr size_t DateAndTime = 6;
  std::tm Calendar = calendarAt(C, C[0], DateAndTime);
  std::optional<time_t> Seconds =
      normalize(Calendar, /*IsLocal=*/C.Name == "mktime");
  if (!Seconds)
    return C.fail(EOVERFLOW);
  putCalendar(C, C[0], Calendar);
  return number(*Seconds);
}

/// Writes out each `%s`, which the host would take in its own zone. Reads the
/// zone into \p Calendar only for a format that asks for it, as C's own
/// `struct tm` has none.
static std::string prepareFormat(const Call &C, std::tm &Calendar,
                                 std::string &ZoneName) {
  std::string Given = C.stringAt(C[2]), Format;
  std::optional<Scalar> Zone = zoneOf(C, C[3]);
  for (StringRef Rest = Given; !Rest.empty();) {
    size_t Last = Rest.starts_with("%")
                      ? Rest.find_first_not_of("_-^#EO0123456789", 1)
                      : 0;
    StringRef Part = Rest.take_front(SaturatingAdd<size_t>(Last, 1));
    Rest = Rest.drop_front(Part.size());
    char Kind = Last ? Part.back() : '\0';
    if (Kind == 'z' && Zone)
      Calendar.tm_gmtoff = C.integerAt(*Zone, C.M.pointerWidth());
    if (Kind == 'Z' && Zone)
      if (Scalar Name =
              C.pointerAt(offsetBy(*Zone, C.M.Layout.getPointerSize()));
          !Name.Bits.isZero())
        ZoneName = C.stringAt(Name);
    if (Kind == 's' && Part != "%s")
      C.M.unsupported(quote(Part) + " in a format");
    std::tm Copy = Calendar;
    Format += Kind == 's'
                  ? itostr(normalize(Copy, /*IsLocal=*/true).value_or(-1))
                  : Part.str();
  }
  if (ZoneName.empty())
    ZoneName = "UTC";
  Calendar.tm_zone = ZoneName.c_str();
  return Format;
}

static Scalar formatCalendar(const Call &C) {
  constexpr uint64_t MaxText = 1 << 16;
  std::tm Calendar = calendarAt(C, C[3], 0);
  std::string Text(std::min(C.size(1), MaxText), '\0');
  std::string ZoneName, Format = prepareFormat(C, Calendar, ZoneName);
  Text.resize(
      std::strftime(Text.data(), Text.size(), Format.c_str(), &Calendar));
  if (C.size(1) != 0)
    C.putString(C[0], Text);
  return number(std::ssize(Text));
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
      {"difftime", "d:ll",
       [](In C) {
         return Scalar{APInt::doubleToBits(double(C.signedAt(0)) -
                                           double(C.signedAt(1)))};
       }},
      {"gmtime", "p:p", toCalendar},
      {"gmtime_r", "p:pp", toCalendar},
      {"localtime", "p:p", toCalendar},
      {"localtime_r", "p:pp", toCalendar},
      {"mktime", "l:p", fromCalendar},
      {"timegm", "l:p", fromCalendar},
      {"strftime", "z:pzpp", formatCalendar},
  };
  return Table;
}

} // namespace irwhy::exec::libc
