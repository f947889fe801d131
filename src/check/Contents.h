// What is known of the bytes of one object, member by member.

#ifndef IRWHY_CHECK_CONTENTS_H
#define IRWHY_CHECK_CONTENTS_H

#include "check/AbstractValue.h"

namespace irwhy::check {

/// A method that loses track of a stored address adds its object to `Escaped`.
class Contents {
public:
  struct Cell {
    int64_t Begin, End;
    /// Null if each byte is alike: zero, uninitialized or not known.
    Type *Ty;
    AbstractValue Held;

    bool operator==(const Cell &) const = default;
  };

  explicit Contents(AbstractValue Rest = {}) : Rest(Rest) {}
  bool operator==(const Contents &) const = default;

  /// With no \p Ty, what each of the bytes is.
  AbstractValue read(int64_t Begin, int64_t End, Type *Ty,
                     Escapes &Escaped) const;
  void write(Cell New, Escapes &Escaped);
  /// Cells that cover just these bytes.
  SmallVector<Cell> slice(int64_t Begin, int64_t End, Escapes &Escaped) const;
  /// For a reader that may take any of the bytes.
  void expose(Escapes &Escaped) const;
  static Contents join(const Contents &Old, const Contents &New, JoinPoint &At);

private:
  ArrayRef<Cell> overlapping(int64_t Begin, int64_t End) const;

  /// In order, and apart.
  SmallVector<Cell, 1> Cells;
  /// Each byte outside them.
  AbstractValue Rest;
};

} // namespace irwhy::check

#endif
