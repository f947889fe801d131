// One of the processes that make and try functions.
//
// Workers share nothing but their counts. So what one tries depends only on its
// seed, and a shard is simply more workers. Each batch is made and tried in a
// fork of the worker, whose memory goes with it.

#ifndef IRWHY_FUZZ_WORKER_H
#define IRWHY_FUZZ_WORKER_H

#include "fuzz/Batch.h"
#include "fuzz/Fuzz.h"

namespace irwhy::fuzz {

struct WorkerPlan {
  uint64_t Seed;
  /// Among those of this process, from 0.
  unsigned Index, Count;
  uint64_t MaxFunctions;
  std::chrono::steady_clock::time_point Deadline;
};

struct WorkerMessage {
  std::optional<Suspect> Found = {};
  /// For `--verbose`.
  std::string Remark = {};
};

void listFields(WorkerMessage &Message, Archive &Field);

/// Writes a line to \p Output for each message. \p Named are the functions of
/// FuzzOptions::Named.
void work(const Subject &Tested, const FuzzOptions &Options,
          std::vector<Entry> Named, const WorkerPlan &Plan,
          raw_ostream &Output);

} // namespace irwhy::fuzz

#endif
