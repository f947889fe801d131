// The page of `--html`. Without that option, these give nothing to save.

#ifndef IRWHY_CLI_HTML_H
#define IRWHY_CLI_HTML_H

#include "cli/Commands.h"

namespace irwhy::cli {

Expected<Attachment> pageOfExplain(const Diagnosis &Result,
                                   const InputFile &Input,
                                   const OptFlags &Flags,
                                   const Invocation &Args);
Attachment pageOfCompare(const Diagnosis &Result, const InputFile &Src,
                         const InputFile &Tgt, const Invocation &Args);
/// It does not list the changes. \p Input is null if it was not yet loaded.
Attachment pageOfStopped(const Diagnosis &Result, const InputFile *Input,
                         const Invocation &Args);
Attachment pageOfTrace(const TraceResult &Traced, const InputFile *Input,
                       const Invocation &Args);
Attachment pageOfFields(const fields::Usage &Used, const Invocation &Args);

} // namespace irwhy::cli

#endif
