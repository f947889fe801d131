// Does the machine code do what the IR says?

#ifndef IRWHY_EXPLAIN_CODEGEN_CODEGEN_H
#define IRWHY_EXPLAIN_CODEGEN_CODEGEN_H

#include "explain/Explain.h"

namespace irwhy {

struct ExplainContext;

// CodeGen.cpp

/// `irwhy codegen`, with ExplainOptions::OnlyCodeGen. If there is a
/// \p Reference, it is what a run of \p Input is known to do. An error means
/// that llc refuses the input or its flags.
Expected<Diagnosis> checkCodeGen(const InputFile &Input,
                                 const ExplainOptions &Options,
                                 const exec::Outcome *Reference = nullptr);

// InlineAssembly.cpp

bool hasInlineAssembly(Module &M);

// AfterPasses.cpp

/// The llc, and its flags, that a compiler would run after these passes.
Expected<CodeGenOptions> codeGenAfter(const OptFlags &Flags);
/// The options for checking the code generator on the end of the pipeline.
Expected<ExplainOptions> optionsAfterPasses(const ExplainContext &Context);
/// That end, as a file of this name. Nothing if it cannot be read.
std::optional<InputFile> loadAfterPasses(const ExplainContext &Context,
                                         StringRef Name);

/// Once the pipeline has ended: starts on the code generator, if there is a
/// core to spare.
void prepareToCheckCodeGen(ExplainContext &Context);

/// Goes on from \p OfPasses into the code generator, if that finds no fault and
/// the user wants it.
Diagnosis goOnIntoCodeGen(ExplainContext &Context, Diagnosis OfPasses);

} // namespace irwhy

#endif
