// The operations that each semantics is tested on.

#ifndef IRWHY_UNITTESTS_OPERATIONS_H
#define IRWHY_UNITTESTS_OPERATIONS_H

#include "Harness.h"

namespace irwhy::test {

struct Operation {
  /// It uses %a, %b and %c, which are all of type From.
  std::string Line;
  std::string From, To;

  /// An @f that returns its result.
  std::string function() const;
};

std::vector<Operation> integerOperations();
std::vector<Operation> floatOperations();

std::vector<Operation> x86Operations();

// Functions.cpp. Each gives an @f.

std::string drawStraightFunction(Random &Rng);
/// It has a loop of up to four trips, with branches and accesses to a local.
std::string drawLoopingFunction(Random &Rng);

/// For an integer or a float.
APInt someBits(Random &Rng, Type *Ty);

} // namespace irwhy::test

#endif
