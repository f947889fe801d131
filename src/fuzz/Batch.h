// Tries many functions with one run of the passes, and one of llc.
//
// A run of either costs far more than a small function does. Most functions
// come out unchanged and cost no more. The others are compared on a few inputs,
// and with the solver only if their change is a rare one.

#ifndef IRWHY_FUZZ_BATCH_H
#define IRWHY_FUZZ_BATCH_H

#include "explain/Explain.h"
#include "fuzz/Corpus.h"

namespace irwhy::fuzz {

/// What is being fuzzed.
struct Subject {
  const OptFlags &Flags;
  const ExplainOptions &Options;
  /// Empty if only the code generator is run.
  std::string Passes = {};
  std::optional<CodeGenOptions> CodeGen = {};
  /// That of generated functions. With a code generator, of all.
  TargetOverrides Target = {};
  /// Its counts are added to by all workers at once.
  std::shared_ptr<FuzzCounts> Counts = makeSharedWithChild<FuzzCounts>();

  void count(uint64_t FuzzCounts::*Which, uint64_t More = 1) const;
};

/// A function on which a pass seems to go wrong.
struct Suspect {
  /// A module that the release under test can read.
  std::string Text;
  /// For a pass that fails, one number that stands for how it does.
  Signature Parts = {};
  /// Then the passes have been run on it already.
  bool IsForCodeGen = false;
};

void listFields(Suspect &Each, Archive &Field);

struct BatchResult {
  std::vector<Entry> Kept;
  std::vector<Suspect> Suspects;
};

void listFields(BatchResult &Result, Archive &Field);

/// Tries each root of \p Batch. Unless it \p ChecksAll, most of those with only
/// common changes are passed over.
BatchResult tryBatch(const Subject &Tested, Module &Batch, Corpus &Known,
                     refine::Random &Rng, bool ChecksAll);

} // namespace irwhy::fuzz

#endif
