// `struct tm`: from and to seconds, and from and to text. The host's libc does
// the arithmetic in UTC, and TimeZone.h says how far local time is ahead of
// that.

#include "exec/libc/State.h"
#include "exec/libc/TimeZone.h"
#include "exec/libc/Variables.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include <cerrno>
#include <ctime>

using namespace llvm;

namespace irwhy::exec::libc {

/// As tzset: reads TZ, and fills the variables that the program has declared.
static const TimeZone &readTimeZone(const Call &C) {
  Scalar Value = findInEnvironment(C, "TZ");
  std::string Text = Value.Bits.isZero() ? "" : C.stringAt(Value);
  std::optional<TimeZone> Parsed = TimeZone::parse(Text);
  if (!Parsed)
    C.M.unsupported(
        "the time zone " + quote(Text),
        "spell out its rules, as in `TZ=CET-1CEST,M3.5.0,M10.5.0/3`; or ");
  std::optional<TimeZone> &Zone = C.M.Libc.Zone;
  if (Zone && Zone == Parsed)
    return *Zone;
  ++C.M.HiddenChanges;
  Zone = Parsed.value_or(TimeZone());

  auto Set = [&](StringRef Name, uint64_t Offset, Type *Ty, const Scalar &New) {
    if (auto Found = C.M.Libc.Statics.find(Name);
        Found != C.M.Libc.Statics.end())
      initialize(C.M, offsetBy(Found->second, Offset), Ty, New);
  };
  LLVMContext &Context = C.Site.getContext();
  for (auto [Index, Name] : enumerate(Zone->Names))
    Set("tzname", Index * C.M.Layout.getPointerSize(),
        PointerType::getUnqual(Context), C.staticString(Name));
  Set("timezone", 0, C.M.Layout.getIntPtrType(Context),
      Scalar::integer(C.M.pointerWidth(), -Zone->Offsets[0]));
  Set("daylight", 0, Type::getInt32Ty(Context),
      Scalar::integer(32, Zone->Offsets[0] != Zone->Offsets[1]));
  return *Zone;
}

/// glibc's localtime_r does not notice a change to TZ. Its other functions do.
static TimeZone zoneFor(const Call &C) {
  if (C.Name.contains("gm"))
    return {.Names = {"GMT", "GMT"}};
  return C.Name == "localtime_r" && C.M.Libc.Zone ? *C.M.Libc.Zone
                                                  : readTimeZone(C);
}

/// `struct tm` starts with these, as 32 bits each.
constexpr std::array CalendarFields = {
    &std::tm::tm_sec,  &std::tm::tm_min,  &std::tm::tm_hour,
    &std::tm::tm_mday, &std::tm::tm_mon,  &std::tm::tm_year,
    &std::tm::tm_wday, &std::tm::tm_yday, &std::tm::tm_isdst};

static bool isSet(const Call &C, const Scalar &Field) {
  return !loadByte(C.M, Field, 0).has(mark::IllDefined);
}

/// Only the first \p Needed fields must have been set. The others are \p
/// Default.
static std::tm calendarAt(const Call &C, const Scalar &From, size_t Needed,
                          int Default = 0) {
  std::tm Calendar{};
  Calendar.tm_gmtoff = Default;
  for (auto [Index, Field] : enumerate(CalendarFields)) {
    Scalar At = offsetBy(From, 4 * Index);
    Calendar.*Field =
        Index < Needed || isSet(C, At) ? int(C.integerAt(At, 32)) : Default;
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

/// Returns false if the year is out of range.
static bool putCalendar(const Call &C, const Scalar &To, int64_t Seconds,
                        const TimeZone &Zone) {
  bool IsSummer = Zone.isSummer(Seconds);
  time_t Local = 0;
  std::tm Calendar{};
  if (AddOverflow<time_t>(Seconds, Zone.Offsets[IsSummer], Local) ||
      !gmtime_r(&Local, &Calendar)) {
    C.fail(EOVERFLOW);
    return false;
  }
  Calendar.tm_isdst = IsSummer;
  for (auto [Index, Field] : enumerate(CalendarFields))
    C.putInteger(offsetBy(To, 4 * Index), 32, Calendar.*Field);
  if (std::optional<Scalar> Offset = zoneOf(C, To)) {
    C.putInteger(*Offset, C.M.pointerWidth(), Zone.Offsets[IsSummer]);
    C.putPointer(offsetBy(*Offset, C.M.Layout.getPointerSize()),
                 C.staticString(Zone.Names[IsSummer]));
  }
  return true;
}

static Scalar toCalendar(const Call &C) {
  constexpr size_t CalendarSize = 56;
  Scalar To = C.Fixed.size() > 1
                  ? C[1]
                  : C.staticObject("tm", std::string(CalendarSize, '\0'),
                                   Object::Kind::Variable);
  return putCalendar(C, To, C.integerAt(C[0], C.M.pointerWidth()), zoneFor(C))
             ? To
             : C.null();
}

/// Nothing if the year is out of range.
static std::optional<int64_t> toSeconds(const Call &C, std::tm Calendar) {
  int Summer = Calendar.tm_isdst;
  errno = 0;
  int64_t Local = timegm(&Calendar);
  if (errno == EOVERFLOW)
    return std::nullopt;
  if (C.Name == "timegm")
    return Local;
  TimeZone Zone = zoneFor(C);
  int64_t &Ahead = C.M.Libc.LastZoneOffset;
  Ahead = Zone.offsetOfLocal(Local, Summer, Ahead);
  return Local - Ahead;
}

static Scalar fromCalendar(const Call &C) {
  constexpr size_t DateAndTime = 6;
  std::optional<int64_t> Seconds =
      toSeconds(C, calendarAt(C, C[0], DateAndTime));
  return Seconds && putCalendar(C, C[0], *Seconds, zoneFor(C))
             ? number(*Seconds)
             : C.fail(EOVERFLOW);
}

/// One conversion, or one byte of other text.
static StringRef takeCalendarPart(StringRef &Format) {
  size_t Last = Format.starts_with("%")
                    ? Format.find_first_not_of("_-^#EO0123456789", 1)
                    : 0;
  StringRef Part = Format.take_front(SaturatingAdd<size_t>(Last, 1));
  Format = Format.drop_front(Part.size());
  return Part;
}

/// Writes out each `%s`, which the host would take in its own zone. Reads the
/// zone into \p Calendar only for a format that asks for it, as C's own
/// `struct tm` has none.
static std::string prepareFormat(const Call &C, std::tm &Calendar,
                                 std::string &ZoneName) {
  std::string Given = C.stringAt(C[2]), Format;
  std::optional<Scalar> Zone = zoneOf(C, C[3]);
  for (StringRef Rest = Given; !Rest.empty();) {
    StringRef Part = takeCalendarPart(Rest);
    char Kind = Part.size() > 1 ? Part.back() : '\0';
    if (Kind == 'z' && Zone)
      Calendar.tm_gmtoff = C.integerAt(*Zone, C.M.pointerWidth());
    if (Kind == 'Z' && Zone)
      if (Scalar Name =
              C.pointerAt(offsetBy(*Zone, C.M.Layout.getPointerSize()));
          !Name.Bits.isZero())
        ZoneName = C.stringAt(Name);
    if (Kind == 'Z' && ZoneName.empty() && Calendar.tm_isdst >= 0)
      ZoneName =
          Calendar.tm_isdst > 1 ? "?" : zoneFor(C).Names[Calendar.tm_isdst];
    if (Kind == 's' && Part != "%s")
      C.M.unsupported(quote(Part) + " in a format");
    Format +=
        Kind == 's' ? itostr(toSeconds(C, Calendar).value_or(-1)) : Part.str();
  }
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

/// strptime sets only the fields that its format has, and those that follow
/// from them. A field that comes out the same from two starting values is one
/// of those.
static Scalar parseCalendar(const Call &C) {
  std::string Text = C.stringAt(C[0]), Format = C.stringAt(C[1]);
  if (Format == "%s" && !Text.empty() && isDigit(Text.front())) {
    StringRef Rest = Text;
    int64_t Seconds = 0;
    if (Rest.consumeInteger(10, Seconds) ||
        !putCalendar(C, C[2], Seconds, zoneFor(C)))
      return C.null();
    return offsetBy(C[0], Text.size() - Rest.size());
  }
  for (StringRef Rest = Format; !Rest.empty() && Format != "%s";)
    if (StringRef Part = takeCalendarPart(Rest);
        Part.size() > 1 && Part.back() == 's')
      C.M.unsupported(quote(Part) +
                      " beside other text in a format of strptime");

  std::array Tries = {calendarAt(C, C[2], 0, 0), calendarAt(C, C[2], 0, 1)};
  std::tm Before = Tries[0];
  const char *End = nullptr;
  for (std::tm &Each : Tries)
    End = strptime(Text.c_str(), Format.c_str(), &Each);
  for (auto [Index, Field] : enumerate(CalendarFields))
    if (Scalar At = offsetBy(C[2], 4 * Index);
        Tries[0].*Field == Tries[1].*Field &&
        (Tries[0].*Field != Before.*Field || !isSet(C, At)))
      C.putInteger(At, 32, Tries[0].*Field);
  if (std::optional<Scalar> Zone = zoneOf(C, C[2]);
      Zone && Tries[0].tm_gmtoff == Tries[1].tm_gmtoff)
    C.putInteger(*Zone, C.M.pointerWidth(), Tries[0].tm_gmtoff);
  return End ? offsetBy(C[0], End - Text.data()) : C.null();
}

ArrayRef<Model> calendarModels() {
  static constexpr Model Table[] = {
      {"gmtime", "p:p", toCalendar},
      {"gmtime_r", "p:pp", toCalendar},
      {"localtime", "p:p", toCalendar},
      {"localtime_r", "p:pp", toCalendar},
      {"mktime", "l:p", fromCalendar},
      {"timegm", "l:p", fromCalendar},
      {"strftime", "z:pzpp", formatCalendar},
      {"timelocal", "l:p", fromCalendar},
      {"strptime", "p:ppp", parseCalendar},
      {"tzset", "v:",
       [](const Call &C) {
         readTimeZone(C);
         return number(0);
       }},
  };
  return Table;
}

} // namespace irwhy::exec::libc
