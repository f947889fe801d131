// Makes the file with a fault as small as it can be, and keeps the fault.

#ifndef IRWHY_REDUCE_REDUCE_H
#define IRWHY_REDUCE_REDUCE_H

#include "explain/Explain.h"

namespace irwhy {

struct ReduceOptions {
  /// The best so far is always in this file. Empty for a new one in
  /// ExplainOptions::SaveDirectory.
  std::string Output;
  /// A program that exits 0 on a file with the fault, if the user has one.
  std::string Script;
  /// Zero for each core, or just one if attempts run the user's command.
  uint8_t Jobs = 0;
};

/// Whether \p Explained, a report of `explain`, has a fault to keep.
bool canBeReduced(const Diagnosis &Explained);

/// The verdict on the file that was written, with Report::Reduced. Where there
/// is nothing to reduce, the verdict on \p Input, without it.
Expected<Diagnosis> reduceInput(const InputFile &Input, const OptFlags &Flags,
                                const ExplainOptions &Explaining,
                                const ReduceOptions &Options);

} // namespace irwhy

#endif
