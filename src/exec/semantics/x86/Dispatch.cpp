// Finds an x86 intrinsic by its name.

#include "exec/libc/State.h"
#include "exec/semantics/FloatHints.h"
#include "exec/semantics/x86/Lane.h"

using namespace llvm;

namespace irwhy::exec {

/// MMX has forms of many intrinsics whose type, <1 x i64>, does not show their
/// lanes.
static bool isMMX(const CallBase &Call) {
  auto HasOneLane = [](const Value *Each) {
    const auto *Vector = dyn_cast<FixedVectorType>(Each->getType());
    return Vector && Vector->getNumElements() == 1;
  };
  return HasOneLane(&Call) || any_of(Call.args(), HasOneLane);
}

static const x86::Row *findRow(ArrayRef<x86::Row> Rows, StringRef Name) {
  const x86::Row *Found = find_if(Rows, [&](const x86::Row &Each) {
    return Name.starts_with(Each.Prefix);
  });
  return Found == Rows.end() ? nullptr : Found;
}

std::optional<Lanes> targetIntrinsic(Machine &M, const CallBase &Call,
                                     Intrinsic::ID Which, Operands In) {
  StringRef Name = Intrinsic::getBaseName(Which);
  if (!Name.consume_front("llvm.x86.") || isMMX(Call))
    return std::nullopt;
  auto [Extension, Operation] = Name.split('.');
  const x86::Row *Found = findRow(x86::anyWidthRows(), Operation);
  if (Found || is_contained({"sse", "sse2", "sse3", "sse41", "sse42", "avx",
                             "avx2", "fma", "aesni"},
                            Extension))
    Name = Operation;
  for (x86::Table *Rows :
       {x86::integerRows, x86::floatRows, x86::stringRows, x86::polynomialRows})
    if (!Found)
      Found = findRow(Rows(), Name);
  // These round to nearest, and raise no flags.
  if (!M.Harness &&
      (M.Hints.readsFlags() ||
       M.Libc.FloatEnv.Rounding != RoundingMode::NearestTiesToEven) &&
      (Name.ends_with("mxcsr") || findRow(x86::floatRows(), Name)))
    M.unsupported("this x86 intrinsic together with <fenv.h>");
  if (!Found)
    return x86::runEffect(M, Call, Name, In);

  Lanes Result;
  for (auto [Index, Leaf] : enumerate(M.Types.of(Call.getType()).Leaves)) {
    x86::Lane X(M, Call, Name, In, Index, Leaf.Width);
    Result.push_back(Found->compute(X));
  }
  return Result;
}

} // namespace irwhy::exec
