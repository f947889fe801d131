#include "explain/ExplainContext.h"
#include "ir/Print.h"
#include "llvm/BinaryFormat/Magic.h"

using namespace llvm;

namespace irwhy {

unsigned ExplainContext::fileWith(StringRef Function) const {
  const LoadedModule *Part = source().partWith(Function);
  for (unsigned File : seq(Passes->countFiles()))
    if (&Passes->file(File) == Part)
      return File;
  return 0;
}

InterpreterExecutor interpreterFor(const ExplainOptions &Options) {
  return {Options.Run, Options.Unchecked, Options.Semantics,
          Options.LinkedWith};
}

exec::Outcome examineAsGiven(const LoadedModule &IR,
                             const ExplainOptions &Options,
                             const exec::RunOptions &Run) {
  return InterpreterExecutor(Run, Options.Unchecked, Options.Semantics,
                             Options.LinkedWith)
      .run(IR, {.IsSource = true});
}

std::string textAsGiven(const LoadedModule &IR) {
  return identify_magic(IR.asGiven()) == file_magic::bitcode
             ? moduleText(IR.module())
             : IR.asGiven().str();
}

} // namespace irwhy
