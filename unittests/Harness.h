#ifndef IRWHY_UNITTESTS_HARNESS_H
#define IRWHY_UNITTESTS_HARNESS_H

#include "exec/Interpreter.h"
#include "ir/LoadedModule.h"
#include "llvm/Support/FormatVariadic.h"
#include <gtest/gtest.h>
#include <random>

namespace irwhy::test {

/// Parses and verifies, and ends the test program if either fails.
std::unique_ptr<LoadedModule> load(const std::string &Text);

/// All that a run shows, as text that a failed comparison can print.
std::string describe(const exec::Outcome &Run);

/// A generator that gives the same numbers with every standard library.
class Random {
public:
  explicit Random(uint64_t Seed) : Engine(Seed) {}

  uint64_t below(uint64_t Bound) { return Engine() % Bound; }
  bool oneIn(uint64_t Count) { return below(Count) == 0; }
  template <typename T> T pick(std::initializer_list<T> Options) {
    return Options.begin()[below(Options.size())];
  }
  /// Mostly near the values at which something overflows.
  APInt integer(unsigned Width);

private:
  std::mt19937_64 Engine;
};

} // namespace irwhy::test

#endif
