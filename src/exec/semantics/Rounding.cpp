#include "exec/semantics/Rounding.h"
#include "exec/Machine.h"
#include "exec/libc/State.h"
#include "exec/semantics/FloatHints.h"
#include "llvm/IR/IntrinsicInst.h"
#include <cfenv>

using namespace llvm;

namespace irwhy::exec {

/// The mode that passes may take to be in force at \p Op.
static RoundingMode assumedRounding(const Machine &M, const Value &Op) {
  if (const auto *Constrained = dyn_cast<ConstrainedFPIntrinsic>(&Op))
    return Constrained->getRoundingMode().value_or(RoundingMode::Dynamic);
  const auto *Call = dyn_cast<CallBase>(&Op);
  return Call && Call->isStrictFP() && !M.Harness
             ? RoundingMode::Dynamic
             : RoundingMode::NearestTiesToEven;
}

/// What the IR leaves open about the mode of \p Op, or nothing.
static std::string_view nondetInRounding(const Machine &M, const Value &Op) {
  RoundingMode Assumed = assumedRounding(M, Op);
  if (Assumed == RoundingMode::Dynamic)
    return M.Harness ? "the rounding mode under `round.dynamic`" : "";
  if (!M.Harness &&
      (M.Hints.changesRounding() || Assumed != M.Libc.FloatEnv.Rounding))
    return "the rounding mode of code without `#pragma STDC FENV_ACCESS ON`";
  return {};
}

void noteRounding(Machine &M, const Value &Op, Scalar &Result) {
  if (std::string_view What = nondetInRounding(M, Op); !What.empty())
    M.makeNondet(Result, What);
}

Scalar computeRounded(Machine &M, const Value &Op, const APFloat &Start,
                      Rounder Compute,
                      function_ref<Scalar(const APFloat &)> Yield) {
  RoundingMode Mode = M.Libc.FloatEnv.Rounding;
  if (M.Harness && assumedRounding(M, Op) != RoundingMode::Dynamic)
    Mode = assumedRounding(M, Op);
  APFloat Number = Start;
  raiseFlags(M, Compute(Number, Mode));
  // APFloat reports no overflow where it rounds to the largest number.
  if (Mode != RoundingMode::NearestTiesToEven && Number.isLargest()) {
    APFloat Nearest = Start;
    raiseFlags(M, Compute(Nearest, RoundingMode::NearestTiesToEven));
  }
  Scalar Result = Yield(Number);
  if (nondetInRounding(M, Op).empty())
    return Result;

  APFloat Up = Start, Down = Start;
  Compute(Up, RoundingMode::TowardPositive);
  Compute(Down, RoundingMode::TowardNegative);
  if (!Up.bitwiseIsEqual(Down))
    noteRounding(M, Op, Result);
  return Result;
}

void raiseFlags(Machine &M, unsigned Status) {
  unsigned &Raised = M.Libc.FloatEnv.Raised;
  M.HiddenChanges += M.Hints.readsFlags() && !M.Harness && (Status & ~Raised);
  Raised |= Status;
}

constexpr std::pair<RoundingMode, int> HostModes[] = {
    {RoundingMode::NearestTiesToEven, FE_TONEAREST},
    {RoundingMode::TowardNegative, FE_DOWNWARD},
    {RoundingMode::TowardPositive, FE_UPWARD},
    {RoundingMode::TowardZero, FE_TOWARDZERO}};

constexpr std::pair<APFloat::opStatus, int> HostFlags[] = {
    {APFloat::opInvalidOp, FE_INVALID},
    {APFloat::opDivByZero, FE_DIVBYZERO},
    {APFloat::opOverflow, FE_OVERFLOW},
    {APFloat::opUnderflow, FE_UNDERFLOW},
    {APFloat::opInexact, FE_INEXACT}};

int toHostRounding(RoundingMode Mode) {
  for (auto [Ours, Theirs] : HostModes)
    if (Ours == Mode)
      return Theirs;
  llvm_unreachable("a program cannot set this mode");
}

std::optional<RoundingMode> fromHostRounding(int Mode) {
  for (auto [Ours, Theirs] : HostModes)
    if (Theirs == Mode)
      return Ours;
  return std::nullopt;
}

int toHostFlags(unsigned Status) {
  int Flags = 0;
  for (auto [Ours, Theirs] : HostFlags)
    Flags |= Status & Ours ? Theirs : 0;
  return Flags;
}

unsigned fromHostFlags(int Flags) {
  unsigned Status = 0;
  for (auto [Ours, Theirs] : HostFlags)
    Status |= Flags & Theirs ? Ours : APFloat::opOK;
  return Status;
}

HostEnvironment::HostEnvironment(Machine &M) : M(M) {
  if (!M.Hints.usesEnvironment())
    return;
  std::fesetround(toHostRounding(M.Libc.FloatEnv.Rounding));
  std::feclearexcept(FE_ALL_EXCEPT);
}

HostEnvironment::~HostEnvironment() {
  if (!M.Hints.usesEnvironment())
    return;
  raiseFlags(M, fromHostFlags(std::fetestexcept(FE_ALL_EXCEPT)));
  std::fesetround(FE_TONEAREST);
}

} // namespace irwhy::exec
