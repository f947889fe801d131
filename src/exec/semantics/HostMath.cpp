#include "exec/semantics/HostMath.h"
#include "exec/Machine.h"
#include "exec/semantics/Rounding.h"
#include "exec/semantics/Semantics.h"
#include "ir/Print.h"
#include <cmath>

using namespace llvm;

namespace irwhy::exec {

struct HostFunction {
  template <typename T> using Binary = T (*)(T, T);

  StringLiteral Name;
  Binary<float> Single;
  Binary<double> Double;
  Binary<long double> Long;
};

const HostFunction *findHostFunction(StringRef Name) {
  static constexpr HostFunction Table[] = {
#define UNARY(Name)                                                            \
  {#Name, [](float X, float) { return ::Name##f(X); },                         \
   [](double X, double) { return ::Name(X); },                                 \
   [](long double X, long double) { return ::Name##l(X); }},
#define BINARY(Name) {#Name, ::Name##f, ::Name, ::Name##l},
#include "exec/semantics/HostMath.def"
  };
  const auto *Found = std::ranges::find(Table, Name, &HostFunction::Name);
  return Found == std::end(Table) ? nullptr : Found;
}

template <typename T>
static APFloat apply(HostFunction::Binary<T> Compute, const APFloat &X,
                     const APFloat &Y) {
  APFloat Result = fromHost(Compute(toHost<T>(X), toHost<T>(Y)));
  bool Ignored = false;
  Result.convert(X.getSemantics(), APFloat::rmNearestTiesToEven, &Ignored);
  return Result;
}

Scalar computeOnHost(Machine &M, const Value &Op, const HostFunction &Function,
                     Type *Ty, ArrayRef<Scalar> In) {
  FloatOperation X(M, Op, Ty, In);
  const APFloat &Last = X[In.size() - 1];
  unsigned Width = Ty->getPrimitiveSizeInBits();
  if (Width > 64 && !isHostFloat(Ty->getFltSemantics()))
    M.unsupported(Function.Name + " of `" + typeName(*Ty) + "`");
  HostEnvironment InForce(M);
  Scalar Result = X.yield(Width <= 32   ? apply(Function.Single, X[0], Last)
                          : Width == 64 ? apply(Function.Double, X[0], Last)
                                        : apply(Function.Long, X[0], Last));
  // IEEE 754 fixes the results of these alone.
  if (!is_contained({"drem", "fdim", "fmod", "logb", "nextafter", "remainder",
                     "significand", "sqrt"},
                    Function.Name))
    M.makeNondet(Result, "the last bits of a math function's result");
  noteRounding(M, Op, Result);
  return Result;
}

} // namespace irwhy::exec
