// `irwhy codegen`: does the machine code do what the IR says?

#ifndef IRWHY_EXPLAIN_CODEGEN_CODEGEN_H
#define IRWHY_EXPLAIN_CODEGEN_CODEGEN_H

#include "codegen/Llc.h"
#include "explain/Explain.h"

namespace irwhy {

/// \p Input has the target that \p Program gives it. An error means that llc
/// refuses the input.
Expected<Diagnosis> checkCodeGen(const InputFile &Input,
                                 const codegen::Llc &Program,
                                 const codegen::LlcFlags &Flags,
                                 const ExplainOptions &Options);

} // namespace irwhy

#endif
