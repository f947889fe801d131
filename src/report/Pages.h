// The page of each code: the files of docs/codes, carried in the program.

#ifndef IRWHY_REPORT_PAGES_H
#define IRWHY_REPORT_PAGES_H

#include "finding/Finding.h"

namespace irwhy {

/// In Markdown that also reads well as plain text.
StringRef pageOf(Code Kind);

} // namespace irwhy

#endif
