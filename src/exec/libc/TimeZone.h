// A time zone as POSIX spells one in TZ, such as `CET-1CEST,M3.5.0,M10.5.0/3`.
// One that is only named, such as `Europe/Paris`, would need the host's files.

#ifndef IRWHY_EXEC_LIBC_TIMEZONE_H
#define IRWHY_EXEC_LIBC_TIMEZONE_H

#include "support/LLVM.h"
#include <array>
#include <optional>
#include <string>

namespace irwhy::exec::libc {

struct TimeZone {
  struct Change {
    /// 'M' for a weekday in some week of a month, 'J' for a day of the year
    /// from 1 that leaves out February 29, and zero for a day of the year from
    /// 0.
    char Kind = 0;
    unsigned Month = 0, Week = 0, Day = 0;
    /// Seconds into that day, in the local time before it.
    int64_t Time = 2 * 3600;

    bool operator==(const Change &) const = default;
  };

  // For standard time and for summer time.
  std::array<std::string, 2> Names = {"UTC", "UTC"};
  /// How many seconds it is ahead of UTC.
  std::array<int64_t, 2> Offsets = {};
  /// When summer time starts and ends, if there is any.
  std::optional<std::array<Change, 2>> Changes = {};

  static std::optional<TimeZone> parse(StringRef Text);
  bool operator==(const TimeZone &) const = default;

  bool isSummer(int64_t Seconds) const;
  /// The offset that mktime takes for \p Local, with \p Summer from tm_isdst.
  /// For a time that comes twice, glibc starts from the offset of its last
  /// call.
  int64_t offsetOfLocal(int64_t Local, int Summer, int64_t LastOffset) const;
};

} // namespace irwhy::exec::libc

#endif
