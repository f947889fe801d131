// How C passes a struct by value, which is not how LLVM passes an aggregate.
//
// LLVM's code generator gives each member of a first-class aggregate a register
// of its own. A C ABI packs a small struct into a few registers, and passes a
// large one in memory. It is the front end that must write it so:
//
//   { i32, i32 }                 ->  i64
//   { float, float, float }      ->  <2 x float>, float
//   { double, double, double }   ->  ptr byval({ double, double, double })
//
// This knows x86-64 System V, Win64 and AArch64, and aggregates of integers,
// pointers, floats and doubles. It leaves any other aggregate as it is.

#ifndef IRWHY_IR_STRUCTABI_H
#define IRWHY_IR_STRUCTABI_H

#include "support/LLVM.h"
#include "llvm/IR/Attributes.h"
#include "llvm/IR/DerivedTypes.h"
#include <optional>
#include <string>

namespace irwhy {

struct CSignature {
  llvm::FunctionType *Ty;
  /// With the name, and with `byval` and `sret`.
  std::string Text;
  /// The first aggregate that LLVM and C pass differently, if any.
  Type *Differing;
  /// A sentence about it.
  std::string Difference;

  std::string advice() const;
};

/// What clang would write for \p Named, if that had this type and these
/// attributes. Nothing if there is no aggregate, or the target is another.
std::optional<CSignature> lowerAsC(const Function &Named,
                                   llvm::FunctionType &Ty,
                                   llvm::AttributeList Attrs);

} // namespace irwhy

#endif
