// The solver's counterpart of exec::Scalar.

#ifndef IRWHY_REFINE_SMT_SYMSCALAR_H
#define IRWHY_REFINE_SMT_SYMSCALAR_H

#include "refine/smt/Term.h"

namespace irwhy::refine::smt {

/// Objects are numbered. The caller's come first, with the globals that it
/// shares.
namespace object {
constexpr unsigned Width = 16;
/// It has no bytes, and is what null and all that is based on null point to.
constexpr uint64_t Null = 0;
/// Globals that only the module can name, or that it knows the contents of.
constexpr uint64_t FirstOwnGlobal = 0x2000;
/// A `noalias` argument is given an object of its own.
constexpr uint64_t FirstNoAlias = 0x4000;
/// So is a `noalias` result, by the number of the event that returns it.
constexpr uint64_t FirstFresh = 0x5000, MaxFresh = 0x1000;
constexpr uint64_t FirstLocal = 0x8000;
/// From here on, no pointer to a local is ever stored or passed on.
constexpr uint64_t FirstPrivate = 0xC000;
/// Of an integer, and of a pointer that is made from one.
constexpr uint64_t None = 0xFFFF;
} // namespace object

/// Undef is no flag, but variables in these terms: see Choices.h.
struct SymScalar {
  /// Of a pointer, its address.
  Term Bits;
  Term Poison;
  Term Object;

  static SymScalar of(const Term &Bits, const Term &Poison) {
    return {Bits, Poison, Bits.context().number(object::Width, object::None)};
  }
  static SymScalar of(const Term &Bits) {
    return of(Bits, Bits.context().truth(false));
  }
  SymScalar offsetBy(int64_t Bytes) const {
    return {Bits + Bytes, Poison, Object};
  }
};

/// A value of any type, as in exec::Lanes.
using SymValue = SmallVector<SymScalar, 1>;

inline SymScalar select(const Term &Condition, const SymScalar &IfTrue,
                        const SymScalar &IfFalse) {
  return {Condition.select(IfTrue.Bits, IfFalse.Bits),
          Condition.select(IfTrue.Poison, IfFalse.Poison),
          Condition.select(IfTrue.Object, IfFalse.Object)};
}

} // namespace irwhy::refine::smt

#endif
