// `irwhy help CODE`.

#ifndef IRWHY_CLI_HELP_H
#define IRWHY_CLI_HELP_H

#include "finding/Finding.h"

namespace irwhy::cli {

/// The page of \p Kind, and then its advice for each language.
std::string describeCode(Code Kind);

} // namespace irwhy::cli

#endif
