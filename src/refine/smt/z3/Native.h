// The way between our types and Z3's handles.

#ifndef IRWHY_REFINE_SMT_Z3_NATIVE_H
#define IRWHY_REFINE_SMT_Z3_NATIVE_H

#include "refine/smt/Solver.h"
#include <z3.h>

namespace irwhy::refine::smt {

struct Native {
  static Z3_context of(Context Z) { return Z.Raw; }
  static Z3_ast of(const Term &Any) { return Any.Raw; }
  template <typename Plain> static Plain of(Plain Other) { return Other; }

  static Term wrap(Context Z, Z3_ast Raw) {
    Term Created;
    Created.Owner = Z;
    Created.Raw = Raw;
    return Created;
  }
  static Model wrap(Z3_model Raw) {
    Model Created;
    Created.Raw = Raw;
    return Created;
  }
};

/// Calls one of Z3's functions, whose first argument is the context.
auto callZ3(auto Function, Context Z, auto... Arguments) {
  return Function(Native::of(Z), Native::of(Arguments)...);
}
/// The same, for one that makes a term.
Term make(auto Function, Context Z, auto... Arguments) {
  return Native::wrap(Z, callZ3(Function, Z, Arguments...));
}

/// The operands of \p Any if it is of this kind, and else none.
SmallVector<Term, 3> match(const Term &Any, Z3_decl_kind Kind);

} // namespace irwhy::refine::smt

#endif
