// Which members lie under an access, if its address is in a given type.

#ifndef IRWHY_FIELDS_COVER_H
#define IRWHY_FIELDS_COVER_H

#include "fields/Access.h"
#include "fields/Address.h"
#include "fields/StatedTypes.h"

namespace irwhy::fields {

/// An access to `outer.inner.x` touches both `inner` and `x`.
struct Touch {
  const SourceType *Record;
  unsigned Member;
  /// Whether the member is not itself a record that is touched.
  bool IsInnermost;
  /// Whether the access may be to another member instead.
  bool IsAmbiguous;

  bool isSameMember(const Touch &Other) const {
    return Record == Other.Record && Member == Other.Member;
  }
};

/// How well a type accounts for an access, from worst to best.
enum class Fit : uint8_t {
  /// No member is there.
  None,
  /// Which members are there depends on a length or an index.
  NotConstant,
  /// The type's members are unknown.
  Undefined,
  /// It fits the next struct in an array, but may as well be data that follows.
  NextElement,
  /// The type is no struct.
  Plain,
  /// It takes a part of a member, or takes one as another type.
  Partial,
  Exact,
};

struct Coverage {
  Fit Quality = Fit::None;
  /// Outermost first.
  SmallVector<Touch, 4> Touches = {};
  /// What the pointers among the covered members point to.
  SmallVector<const llvm::DIType *, 1> Pointees = {};
  /// Whether it agrees with the struct that the instruction names.
  bool MatchesStated = false;
  /// Whether it leads into a member whose own members are unknown.
  bool EndsInDeclared = false;
};

/// The access to find the members of.
struct AccessQuery {
  Extent Span = {};
  /// A struct that the instruction itself names, and the offset in that.
  const StatedType *Stated = nullptr;
  int64_t InStated = 0;
  /// For a pointer that is handed on, and not accessed.
  bool IsAddress = false;
  /// What the receiver takes it to point to, if that is known.
  const SourceType *Received = nullptr;
  /// If set, the pointer covers all of the struct that starts there.
  bool CoversWholeStruct = false;
};

/// \p Type may be one in an array, which \p At may lead out of.
Coverage cover(const SourceType &Type, const Offset &At,
               const AccessQuery &Query);

} // namespace irwhy::fields

#endif
