// Floating point that APFloat cannot do, and that the host's libm does instead.

#ifndef IRWHY_EXEC_SEMANTICS_HOSTMATH_H
#define IRWHY_EXEC_SEMANTICS_HOSTMATH_H

#include "exec/Scalar.h"
#include "llvm/ADT/APFloat.h"
#include <cstring>

namespace irwhy::exec {

class Machine;
struct HostFunction;

template <typename T> const llvm::fltSemantics &hostSemantics() {
  switch (std::numeric_limits<T>::digits) {
  case 24:
    return llvm::APFloat::IEEEsingle();
  case 53:
    return llvm::APFloat::IEEEdouble();
  case 64:
    return llvm::APFloat::x87DoubleExtended();
  default:
    return llvm::APFloat::IEEEquad();
  }
}

inline bool isHostFloat(const llvm::fltSemantics &Format) {
  return &Format == &hostSemantics<float>() ||
         &Format == &hostSemantics<double>() ||
         &Format == &hostSemantics<long double>();
}

template <typename T> llvm::APFloat fromHost(T Number) {
  std::array<uint64_t, 2> Words = {};
  std::memcpy(Words.data(), &Number, sizeof(T));
  const llvm::fltSemantics &Format = hostSemantics<T>();
  return {Format, APInt(llvm::APFloat::getSizeInBits(Format), Words)};
}

template <typename T> T toHost(llvm::APFloat Number) {
  bool Ignored = false;
  Number.convert(hostSemantics<T>(), llvm::APFloat::rmNearestTiesToEven,
                 &Ignored);
  T Result;
  std::memcpy(&Result, Number.bitcastToAPInt().getRawData(), sizeof(T));
  return Result;
}

/// Null unless \p Name is in HostMath.def.
const HostFunction *findHostFunction(StringRef Name);

/// May set the host's errno. \p Op has the fast-math flags.
Scalar computeOnHost(Machine &M, const Value &Op, const HostFunction &Function,
                     Type *Ty, ArrayRef<Scalar> In);

} // namespace irwhy::exec

#endif
