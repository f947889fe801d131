// One way to make a test case smaller. DeltaContext.h says how an edit is
// written.
//
// An edit need not keep the meaning of the IR, nor even keep it valid, since
// all that it makes is tested. It is only quicker if it often does.

#ifndef IRWHY_REDUCE_EDIT_H
#define IRWHY_REDUCE_EDIT_H

#include "reduce/DeltaContext.h"

namespace irwhy::reduce {

struct Edit {
  /// The earlier ones take more away at a time.
  enum class Tier : uint8_t {
    Pipeline,
    Coarse,
    Structure,
    Values,
    Details,
    /// It waits until no other edit is left, and need make nothing smaller.
    Finish,
  };
  enum class Medium : uint8_t {
    Passes,
    Module,
    /// That of any release.
    Text,
    /// Only that of a release which cannot read what LLVM 22 prints.
    OldText,
  };
  enum class Grouping : uint8_t {
    Together,
    /// Its places exclude each other, and the most promising is the first.
    OneAtATime,
  };

  void (*Apply)(DeltaContext &);
  Tier Within;
  Medium On;
  Grouping Takes;

  size_t countPlaces(ParsedTestCase &Best) const;
  /// It spoils the module of \p Best, so only a child may call it.
  TestCase make(ParsedTestCase &Best, size_t Begin, size_t End) const;
};

ArrayRef<Edit> allEdits();

#define EDIT(Name, ...) void Name(DeltaContext &D);
#include "reduce/Edits.def"

} // namespace irwhy::reduce

#endif
