// Which file in the tree a failure is of, and how to make it happen again.

#ifndef IRWHY_TRIAGE_FAILEDFILE_H
#define IRWHY_TRIAGE_FAILEDFILE_H

#include "triage/Failure.h"
#include "triage/Tree.h"

namespace irwhy::triage {

/// The test's file or the source that was compiled. Either may be empty.
struct FailedFile {
  std::string InLog, FromRoot;

  StringRef best() const { return FromRoot.empty() ? InLog : FromRoot; }
};

/// Whether it is compiled, and not included. Goes by the extension.
bool isSource(StringRef Path);

/// lit's JUnit XML has `_` for each `.` in the name of a folder.
std::string asInJUnit(StringRef Path);

FailedFile failedFileOf(const Failure &Failed, const Tree &Project);

/// The passes that the command names or that were running, without dashes.
std::vector<std::string> passesOf(const Failure &Failed);

/// Each is empty if there is no such command. Text from the log is never more
/// than one word of it, so quoting the words makes it safe for a shell.
std::vector<std::string> commandToRerun(const Failure &Failed,
                                        const FailedFile &File,
                                        const Tree &Project);
std::vector<std::string> commandToInvestigate(const Failure &Failed,
                                              const FailedFile &File);

} // namespace irwhy::triage

#endif
