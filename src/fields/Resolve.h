// Chooses among the types that a pointer may point to.
//
// Each pointee type of the pointer's base gives one candidate: the members that
// the access would touch in that type. A phi or select gives one more, merged
// from its incoming values. Candidate::rank() orders them, and where the best
// ones disagree, their members are marked ambiguous.

#ifndef IRWHY_FIELDS_RESOLVE_H
#define IRWHY_FIELDS_RESOLVE_H

#include "fields/Cover.h"
#include "fields/TypeContext.h"

namespace irwhy::fields {

/// What lies at \p Pointer when \p I uses it. Where types or paths disagree,
/// the members are ambiguous. Nothing if no type is known for the pointer.
std::optional<Coverage> resolve(TypeContext &Context, const Value &Pointer,
                                const Instruction *I, const AccessQuery &Query);

} // namespace irwhy::fields

#endif
