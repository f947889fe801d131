// The linked LLVM's pass pipeline, set up as `opt` sets it up. It hides
// PassBuilder.h, which is slow to compile.

#ifndef IRWHY_PIPELINE_OPTIMIZER_H
#define IRWHY_PIPELINE_OPTIMIZER_H

#include "pipeline/OptFlags.h"

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace irwhy {

class Optimizer {
public:
  /// Builds \p Passes for \p M, and runs none. \p Flags must outlive it.
  static Expected<std::unique_ptr<Optimizer>>
  create(Module &M, const OptFlags &Flags, StringRef Passes);
  virtual ~Optimizer() = default;

  virtual llvm::PassInstrumentationCallbacks &callbacks() = 0;
  /// Changes the module, and may crash or hang, so only a child may call it.
  virtual void run() = 0;

  /// Between two passes: drops the analyses of \p F whose classes are in \p
  /// Only, or with none all of them, and computes those in \p Cached again.
  virtual void refreshAnalyses(Function &F, ArrayRef<StringRef> Cached,
                               ArrayRef<std::string> Only) = 0;

  /// The pipeline with all its parameters, where \p NameOf names each class.
  virtual std::string print(function_ref<StringRef(StringRef)> NameOf) = 0;
  /// Whether \p Passes parses, and may hold a pass of \p Class. One that prints
  /// itself in its own way hides its class, and counts only \p IfHidden.
  virtual bool holdsClass(StringRef Passes, StringRef Class, bool IfHidden) = 0;
};

/// Each NAME of `-passes-ep-NAME`.
SmallVector<StringRef> extensionPointNames();

bool isPassName(StringRef Name);
/// The name of one of LLVM's own passes, by its class in any release, or
/// nothing.
std::string passNameOf(StringRef Class);

} // namespace irwhy

#endif
