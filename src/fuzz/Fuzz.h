// Looks for an input on which the passes, or the code generator, are wrong.
//
// Workers make functions, and try them by the batch (Worker.h, Batch.h). That
// is quick and settles nothing: they only send suspects. This process gives
// each to `explain`, which confirms it, and to `reduce` (Bugs.h).

#ifndef IRWHY_FUZZ_FUZZ_H
#define IRWHY_FUZZ_FUZZ_H

#include "explain/Explain.h"

namespace irwhy::fuzz {

struct FuzzOptions {
  /// With the shard, it decides all that each worker tries.
  uint64_t Seed = 0;
  unsigned Shard = 1;
  /// How many are made in all. Zero to go on until the time limit.
  uint64_t MaxFunctions = 0;
  /// The user's files, which are read before anything else is done.
  std::vector<std::function<Expected<InputFile>()>> Named = {};
  /// Those of folders. They are read as the work goes on, and may be invalid.
  std::vector<std::function<Expected<InputFile>()>> Listed = {};
};

class Fuzzer {
public:
  Fuzzer(const OptFlags &Flags, const ExplainOptions &Explaining,
         FuzzOptions Options);
  ~Fuzzer();

  /// An error is one of usage, or a file that cannot be read.
  Expected<Diagnosis> run();
  /// What is known so far. It may be called at a stop.
  Diagnosis result() const;

private:
  Expected<std::optional<Diagnosis>> prepare();
  Error startWorkers();
  bool takeSuspects();

  struct State;
  std::unique_ptr<State> Own;
};

} // namespace irwhy::fuzz

#endif
