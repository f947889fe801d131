// The flags of `opt`. libLLVM knows those of its passes, but not those that opt
// itself defines, so the ones that decide what the optimizer does are here.

#ifndef IRWHY_PIPELINE_OPTFLAGS_H
#define IRWHY_PIPELINE_OPTFLAGS_H

#include "pipeline/ExternalOpt.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Plugins/PassPlugin.h"

namespace irwhy {

struct OptFlags {
  /// The words that were no flags.
  std::vector<std::string> Files;
  /// As pipelineWords() takes it.
  std::string Passes;
  /// The flags that a command needs beside its pipeline.
  std::vector<std::string> Others;

  /// Those that only make opt print, such as `-pass-remarks=`.
  std::vector<std::string> Printing;

  /// Whether `-flto` was given. It goes neither to clang nor to opt.
  bool LinkTimeOptimization = false;

  /// Null for the linked LLVM, which alone needs the rest.
  std::shared_ptr<const ExternalOpt> Opt;

  TargetOverrides Target;
  std::vector<llvm::PassPlugin> Plugins;
  /// The pipelines of `-passes-ep-NAME`, by name.
  llvm::StringMap<std::string> ExtensionPoints;
  std::string AliasAnalyses;
  std::vector<std::string> DisabledBuiltins;
  bool DisableAllBuiltins = false;
  bool DisableLoopUnrolling = false;
  bool EnableLoopFusion = false;
  bool StripDebugInfo = false;
  unsigned CodeGenLevel = 0;

  /// loop-vectorize takes a forced width as permission to reorder a
  /// floating-point reduction, as it does a pragma.
  bool reordersReductions() const;
};

/// Whether \p Word is a flag whose value is the word after it.
bool takesNextWord(StringRef Word);

/// Such as `-O2` or `-passes=gvn`.
bool namesPipeline(StringRef Word);

/// Whether \p Word names a pass, or an option that a pass on IR may read. It
/// loads the plugins that \p Words name, to learn their options.
bool isOptFlag(StringRef Word, ArrayRef<std::string> Words);

/// Loads the plugins that \p Words name, and sets LLVM's global options. So it
/// may be called only once. With \p OptPath, it is for that opt to do so.
Expected<OptFlags> parseOptFlags(ArrayRef<std::string> Words,
                                 StringRef OptPath);

} // namespace irwhy

#endif
