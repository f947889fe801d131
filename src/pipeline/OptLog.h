// What another `opt` prints about the passes that it runs.

#ifndef IRWHY_PIPELINE_OPTLOG_H
#define IRWHY_PIPELINE_OPTLOG_H

#include "pipeline/Pipeline.h"

namespace irwhy {

struct LoggedPass {
  /// For the legacy pass manager, the class is the pass's description.
  PassId Which;
  /// Whether -opt-bisect-limit can skip it.
  bool IsOptional = false;
  /// Only the legacy pass manager logs this. With the new one, it is always
  /// true.
  bool MayChange = true;
  /// The IR just before it, if that was printed. It points into the log.
  StringRef Dump = {};
};

/// From -debug-pass-manager and -opt-bisect-limit.
std::vector<LoggedPass> parsePassLog(StringRef Log);
/// From -debug-pass=Executions and -opt-bisect-limit.
std::vector<LoggedPass> parseLegacyLog(StringRef Log);
/// The flags of all the passes that a legacy log says will run, in order.
SmallVector<StringRef> parseLegacyArguments(StringRef Log);
/// The frames of a crash, innermost first, without those of the signal handler
/// and libc. Each is only its place in its page, which no run changes.
std::vector<uint64_t> parseStackDump(StringRef Log);
/// \p Log without what those flags print.
std::string withoutPassLog(StringRef Log);

} // namespace irwhy

#endif
