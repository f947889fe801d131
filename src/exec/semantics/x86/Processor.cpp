#include "exec/semantics/x86/Processor.h"
#include "exec/Machine.h"
#include "exec/libc/State.h"
#include "llvm/Support/Endian.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;

namespace irwhy::exec::x86 {

static constexpr uint32_t withBits(std::initializer_list<unsigned> Positions) {
  uint32_t Word = 0;
  for (unsigned Each : Positions)
    Word |= 1U << Each;
  return Word;
}

std::array<uint32_t, 4> identifyProcessor(uint32_t Leaf, uint32_t Subleaf) {
  using support::endian::read32le;
  constexpr uint32_t Extended = 0x80000000, Haswell = 0x306C3;
  switch (Leaf) {
  case 0:
    return {7, read32le("Genu"), read32le("ntel"), read32le("ineI")};
  case 1:
    // SSE3, PCLMULQDQ, SSSE3, FMA, CX16, SSE4.1, SSE4.2, MOVBE, POPCNT, AES,
    // XSAVE, OSXSAVE, AVX and F16C. Then x87, TSC, CX8, CMOV, CLFLUSH, MMX,
    // FXSR, SSE and SSE2, which x86-64 always has. A cache line is 8 words.
    return {Haswell, 8 << 8,
            withBits({0, 1, 9, 12, 13, 19, 20, 22, 23, 25, 26, 27, 28, 29}),
            withBits({0, 4, 8, 15, 19, 23, 24, 25, 26})};
  case 7:
    // BMI1, AVX2 and BMI2.
    return {0, Subleaf == 0 ? withBits({3, 5, 8}) : 0, 0, 0};
  case Extended:
    return {Extended + 1, 0, 0, 0};
  case Extended + 1:
    // LAHF and LZCNT. Then SYSCALL, RDTSCP and long mode.
    return {0, 0, withBits({0, 5}), withBits({11, 27, 29})};
  default:
    return {};
  }
}

std::array<uint32_t, 7> describeProcessor() {
  std::array<uint32_t, 4> Features = X86::getCpuSupportsMask(
      {"aes",    "avx",    "avx2",  "bmi",    "bmi2",      "cmov",
       "cx16",   "f16c",   "fma",   "lzcnt",  "mmx",       "movbe",
       "pclmul", "popcnt", "sse",   "sse2",   "sse3",      "sse4.1",
       "sse4.2", "ssse3",  "xsave", "x86-64", "x86-64-v2", "x86-64-v3"});
  return {X86::VENDOR_INTEL, X86::INTEL_COREI7, X86::INTEL_COREI7_HASWELL,
          Features[0],       Features[1],       Features[2],
          Features[3]};
}

Scalar readTimeStamp(Machine &M) {
  constexpr uint64_t CyclesPerMicrosecond = 3000;
  ++M.Interactions;
  ++M.HiddenChanges;
  Scalar Cycles =
      Scalar::integer(64, ++M.Libc.Microseconds * CyclesPerMicrosecond);
  // Passes may merge two readings in assembly that is not volatile.
  M.makeNondet(Cycles, "the value of the time-stamp counter");
  return Cycles;
}

} // namespace irwhy::exec::x86
