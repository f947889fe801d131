// The text that `-passes=` takes. PassBuilder's own parser for it is private.

#ifndef IRWHY_PIPELINE_PASSTEXT_H
#define IRWHY_PIPELINE_PASSTEXT_H

#include "support/LLVM.h"
#include <string>
#include <vector>

namespace irwhy {

struct WrittenPass {
  /// With its parameters. It points into the pipeline's text.
  StringRef Text;
  /// A pipeline of this pass alone, in the adaptors that it needs.
  std::string Alone;

  StringRef name() const { return Text.split('<').first; }
};

std::vector<WrittenPass> listPasses(StringRef Pipeline);

/// \p Pipeline, or its flags, without the passes that \p Drops is true of, and
/// without the adaptors that are then empty. It is asked of each in turn.
std::string withoutPasses(StringRef Pipeline, function_ref<bool()> Drops);
size_t countPasses(StringRef Pipeline);

/// \p Pipeline with instcombine's test for a fixpoint turned off.
std::string withoutFixpointCheck(StringRef Pipeline);

/// Whether this is one of LLVM's passes that only run others.
bool isContainer(StringRef Class);

/// The flags for \p Pipeline. One that starts with a dash is flags already,
/// such as `-O2` or `-sroa -newgvn`, as another release's opt may need.
std::vector<std::string> pipelineWords(StringRef Pipeline);

} // namespace irwhy

#endif
