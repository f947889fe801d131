// The page of `--html`. Without that option, these give nothing to save.

#ifndef IRWHY_CLI_HTML_H
#define IRWHY_CLI_HTML_H

#include "cli/Commands.h"

namespace irwhy::cli {

Expected<Attachment> pageOfExplain(const Diagnosis &Result,
                                   const InputFile &Input,
                                   const OptFlags &Flags,
                                   const Invocation &Asked);
Attachment pageOfCompare(const Diagnosis &Result, const InputFile &Earlier,
                         const InputFile &Later, const Invocation &Asked);
Attachment pageOfTrace(const Life &Traced, const InputFile &Input,
                       const Invocation &Asked);
Attachment pageOfFields(const fields::Usage &Used, const Invocation &Asked);

} // namespace irwhy::cli

#endif
