// What is known of a value on every path to where the walk has got.
//
// Knowing nothing is always right, and no rule reports anything about an
// unknown value.

#ifndef IRWHY_CHECK_ABSTRACTVALUE_H
#define IRWHY_CHECK_ABSTRACTVALUE_H

#include "exec/Origin.h"
#include "llvm/IR/Constants.h"

namespace irwhy::check {

/// What one execution of an alloca or malloc makes, or a global, or all that a
/// parameter of the function being analyzed is used to reach.
struct Object {
  enum class Kind : uint8_t { Null, Stack, Heap, Global, Parameter };

  Kind What;
  const Value *Site = nullptr;
  std::optional<uint64_t> Size = {};
  /// Nothing where it may well have more than it states.
  llvm::MaybeAlign Alignment = {};
  /// Its place in Memory. Zero if its contents are not followed.
  unsigned Id = 0;
  /// How many calls deep it was made.
  unsigned Depth = 0;
};

struct AbstractValue {
  enum class Kind : uint8_t {
    Unknown,
    /// An integer or a float.
    Number,
    Address,
    /// It may be, or may hold, the address of a local.
    MaybeLocal,
    Uninitialized,
    Poison,
  };

  Kind What = Kind::Unknown;
  /// A constant GEP has counted this address in bytes, and not in members.
  bool IsByBytes = false;
  Constant *Number = nullptr;

  const Object *Target = nullptr;
  std::optional<int64_t> Offset = {};
  /// The `noalias` parameter of the outermost callee that the address is based
  /// on.
  const llvm::Argument *BasedOn = nullptr;

  /// With Kind::MaybeLocal, which local.
  const Object *Local = nullptr;

  /// Null for uninitialized bytes that nothing has read yet. An address has one
  /// if it is also poison.
  const exec::Origin *MadeBy = nullptr;
  /// Which bits are uninitialized. All ones if all are, at any width.
  uint64_t Mask = 0;
  /// The other bits are zero.
  bool IsRestZero = false;
  /// If this holds on only some paths, the block where they joined the others.
  const BasicBlock *JoinBlock = nullptr;

  static AbstractValue number(Constant *Known);
  static AbstractValue address(const Object &Target, int64_t Offset = 0) {
    return {.What = Kind::Address, .Target = &Target, .Offset = Offset};
  }
  static AbstractValue uninitialized() {
    return {.What = Kind::Uninitialized, .Mask = UINT64_MAX};
  }
  static AbstractValue poison(const exec::Origin &MadeBy) {
    return {.What = Kind::Poison, .MadeBy = &MadeBy};
  }

  bool operator==(const AbstractValue &) const = default;
  bool isUnknown() const { return What == Kind::Unknown; }
  bool isUninitialized() const { return What == Kind::Uninitialized; }
  bool isPoison() const { return What == Kind::Poison; }
  bool pointsTo(Object::Kind Which) const {
    return Target && Target->What == Which;
  }
  /// The local that it does or may point to, or null.
  const Object *local() const {
    return pointsTo(Object::Kind::Stack) ? Target : Local;
  }
  bool isNull() const { return pointsTo(Object::Kind::Null) && Offset == 0; }
  const APInt *integer() const {
    const auto *Known = llvm::dyn_cast_or_null<llvm::ConstantInt>(Number);
    return Known ? &Known->getValue() : nullptr;
  }
};

/// Objects whose address has gone where it cannot be followed.
using Escapes = SmallVector<const Object *, 4>;

/// The state of joining two paths.
struct JoinPoint {
  /// Null if a value that only one of them has set is to be taken for set.
  const BasicBlock *Block;
  Escapes Escaped = {};
  /// How many objects have been joined.
  unsigned Effort = 0;

  AbstractValue join(const AbstractValue &Old, const AbstractValue &New);
};

} // namespace irwhy::check

#endif
