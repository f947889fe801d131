// Finds the plugin and the runtime relative to the executable, so that an
// installed tree can be moved.

#ifndef IRWHY_CLI_INSTALLED_H
#define IRWHY_CLI_INSTALLED_H

#include "cli/Options.h"

namespace irwhy::cli {

Expected<std::string> findInstalled(const Twine &Name, const Invocation &Args);
/// For `irwhy fields --cflags`.
Expected<std::string> countingFlags(const Invocation &Args);

} // namespace irwhy::cli

#endif
