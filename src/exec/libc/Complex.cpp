// The model behind cxxlib/libc/Complex.c. It takes the parts of two numbers,
// the name of a function without its `c`, and the address of the result.

#include "exec/libc/Model.h"
#include "exec/semantics/HostMath.h"
#include "exec/semantics/Rounding.h"
#include "exec/semantics/Semantics.h"
#include <complex>

using namespace llvm;

namespace irwhy::exec::libc {

template <typename T>
static std::complex<T> computeComplex(StringRef Name, std::complex<T> Z,
                                      std::complex<T> W) {
  using Unary = std::complex<T> (*)(const std::complex<T> &);
  static constexpr std::pair<StringLiteral, Unary> Table[] = {
      {"acos", std::acos},   {"acosh", std::acosh}, {"asin", std::asin},
      {"asinh", std::asinh}, {"atan", std::atan},   {"atanh", std::atanh},
      {"cos", std::cos},     {"cosh", std::cosh},   {"exp", std::exp},
      {"log", std::log},     {"proj", std::proj},   {"sin", std::sin},
      {"sinh", std::sinh},   {"sqrt", std::sqrt},   {"tan", std::tan},
      {"tanh", std::tanh}};
  for (auto [Known, Compute] : Table)
    if (Known == Name)
      return Compute(Z);
  return std::pow(Z, W);
}

template <typename T> static Scalar complexOnHost(const Call &C) {
  Type *Ty = C.Site.getArgOperand(0)->getType();
  if (&Ty->getFltSemantics() != &hostSemantics<T>()) {
    C.M.unsupported("this target's long double");
    return number(0);
  }
  FloatOperation X(C.M, C.Site, Ty, ArrayRef(C.Fixed).take_front(4));
  HostEnvironment InForce(C.M);
  std::complex<T> Result =
      computeComplex<T>(C.stringAt(C[4]), {toHost<T>(X[0]), toHost<T>(X[1])},
                        {toHost<T>(X[2]), toHost<T>(X[3])});
  for (auto [Index, Number] :
       enumerate(std::array{Result.real(), Result.imag()})) {
    Scalar Part = X.yield(fromHost(Number));
    C.M.makeNondet(Part, "the last bits of a math function's result");
    store(C.M, offsetBy(C[5], Index * sizeof(T)), Ty, {Part});
  }
  return number(0);
}

ArrayRef<Model> complexModels() {
  static constexpr Model Table[] = {
      {"__irwhy_complexf", "v:ffffpp", complexOnHost<float>},
      {"__irwhy_complex", "v:ddddpp", complexOnHost<double>},
      {"__irwhy_complexl", "v:eeeepp", complexOnHost<long double>},
  };
  return Table;
}

} // namespace irwhy::exec::libc
