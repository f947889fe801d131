#ifndef IRWHY_PIPELINE_OPTPROGRAM_H
#define IRWHY_PIPELINE_OPTPROGRAM_H

#include <optional>
#include <string>

namespace irwhy {

/// The shortest command that runs the `opt` of the linked LLVM, if it is there.
std::optional<std::string> findOwnOpt();

/// Whether a shell would run that `opt` for \p Program.
bool isOwnOpt(const std::string &Program);

} // namespace irwhy

#endif
