// Text for a terminal.

#ifndef IRWHY_REPORT_PAINT_H
#define IRWHY_REPORT_PAINT_H

#include "support/Text.h"

namespace irwhy {

using Colour = raw_ostream::Colors;

constexpr size_t MaxLineBytes = 160;

/// All text goes through here, since any of it may be the user's.
inline void paint(raw_ostream &OS, Colour With, StringRef Text) {
  OS.changeColor(With, /*Bold=*/true) << printable(Text);
  OS.resetColor();
}

inline std::string shortened(StringRef Line) {
  return Line.size() > MaxLineBytes
             ? Line.take_front(MaxLineBytes).str() + "..."
             : Line.str();
}

} // namespace irwhy

#endif
