// `irwhy fields`: reads each file in a child, and adds up what they find.

#ifndef IRWHY_CLI_FIELDS_H
#define IRWHY_CLI_FIELDS_H

#include "cli/Options.h"

namespace irwhy::cli {

Expected<fields::Usage> countFields(const Invocation &Args);

} // namespace irwhy::cli

#endif
