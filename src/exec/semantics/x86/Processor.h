// The processor that a program finds when it asks. It is always the same, and
// has just the extensions that the interpreter runs.

#ifndef IRWHY_EXEC_SEMANTICS_X86_PROCESSOR_H
#define IRWHY_EXEC_SEMANTICS_X86_PROCESSOR_H

#include "exec/Scalar.h"
#include <array>

namespace irwhy::exec {
class Machine;
} // namespace irwhy::exec

namespace irwhy::exec::x86 {

/// What `cpuid` leaves in eax, ebx, ecx and edx.
std::array<uint32_t, 4> identifyProcessor(uint32_t Leaf, uint32_t Subleaf);

/// The words of `__cpu_model` and then of `__cpu_features2`, which
/// __builtin_cpu_is and __builtin_cpu_supports read.
std::array<uint32_t, 7> describeProcessor();

/// What `xgetbv` gives: the system saves the x87, SSE and AVX registers.
constexpr uint64_t EnabledState = 7;

/// The 64 bits of `rdtsc`, which follow libc's clock.
Scalar readTimeStamp(Machine &M);

} // namespace irwhy::exec::x86

#endif
