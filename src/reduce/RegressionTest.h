// The lines that make a reduced file a lit test: one that fails for as long as
// the bug is there, and that names no path of this machine.

#ifndef IRWHY_REDUCE_REGRESSIONTEST_H
#define IRWHY_REDUCE_REGRESSIONTEST_H

#include "support/LLVM.h"
#include <string>

namespace irwhy::reduce {

/// For a \p Command that has FileInCommand in it. If that succeeds although the
/// bug is there, the line \p ChecksOutput against wrongLines().
std::string runLine(ArrayRef<std::string> Command, bool ChecksOutput);

/// FileCheck's lines for \p Output, which is IR or assembly.
std::string wrongLines(StringRef Output);

} // namespace irwhy::reduce

#endif
