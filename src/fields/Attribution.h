// Which struct members each instruction of a module touches.
//
// With opaque pointers, `load i32, ptr %q` does not say which struct it reads.
// It is worked out in four steps:
//
//   Access.h       The load reads 4 bytes at %q.
//   Address.h      %q is %p plus 8.
//   TypeContext.h  A debug record says that %p is a `struct Account *`.
//   Cover.h        Bytes 8 to 11 of Account are the member `Balance`.
//
// Resolve.h chooses when several types are possible. It errs toward
// `ambiguous`.

#ifndef IRWHY_FIELDS_ATTRIBUTION_H
#define IRWHY_FIELDS_ATTRIBUTION_H

#include "fields/Resolve.h"

namespace irwhy::fields {

struct Attributed {
  Action Does;
  Outcome Is;
  /// Outermost first. They last as long as the attribution.
  SmallVector<Touch, 4> Touches = {};
  /// For an escape, the symbol of the function that receives them, if it is
  /// known.
  StringRef Receiver = {};
};

/// The module must not change while this object is in use.
class Attribution {
public:
  explicit Attribution(const Module &M);

  /// Each load and store, except those of a scalar local variable.
  SmallVector<Attributed, 2> accesses(const Instruction &I);
  /// Each member whose address \p I passes, stores or returns, and each that
  /// escapes as part of a whole struct.
  SmallVector<Attributed, 2> addresses(const Instruction &I);
  /// The members that its initializer sets, or points to.
  SmallVector<Attributed, 2> initializer(const llvm::GlobalVariable &Global);

private:
  std::optional<Coverage> locate(const Instruction &I, const Access &TheAccess);
  void followPointer(const Instruction &I);
  void addAddress(const Value &Pointer, const Instruction *I, AccessQuery Query,
                  SmallVector<Attributed, 2> &All);

  void addArguments(const CallBase &Call, SmallVector<Attributed, 2> &All);
  void addEscape(const Value &Pointer, const Instruction &I,
                 const SourceType *Received, StringRef Receiver,
                 SmallVector<Attributed, 2> &All);

  TypeContext Context;
};

} // namespace irwhy::fields

#endif
