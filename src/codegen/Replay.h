// Has machine code do what the interpreter has just done: the same call, with
// the same memory, and the same answers from the functions that have no body.
// Each of its calls, and its end, are held against the source's record.

#ifndef IRWHY_CODEGEN_REPLAY_H
#define IRWHY_CODEGEN_REPLAY_H

#include "codegen/Runner.h"
#include "codegen/Wrappers.h"
#include "refine/MachineTarget.h"

namespace irwhy::codegen {

struct FunctionsUnderTest {
  const Executable &Image;
  const Wrappers &Wrapped;
  const Platform &On;
  Runner &Process;
};

/// As for refine::MachineTarget::check().
refine::MachineRun replay(const FunctionsUnderTest &Code,
                          refine::FunctionHarness &Src, const Function &Root,
                          const refine::Environment &In,
                          const refine::Record &Expected);

/// What machine code does by itself, where the interpreter has only guessed at
/// its inline assembly.
struct Observation {
  /// Such as "returns 5".
  std::string Ending = {};
  std::string Memory = {};
  /// As in refine::MachineRun.
  std::string Obstacle = {};
  uint64_t Cost = 0;

  bool isLike(const Observation &Other) const {
    return Ending == Other.Ending && Memory == Other.Memory;
  }
};

Observation observe(const FunctionsUnderTest &Code,
                    refine::FunctionHarness &Src, const Function &Root,
                    const refine::Environment &In,
                    const refine::Record &Expected);

} // namespace irwhy::codegen

#endif
