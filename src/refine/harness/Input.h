// An input to one function, in the form that the search mutates and shrinks.
//
// It is a flat map from keys to scalars, called *draws*, and has no structure
// that a mutation could break. Running the source on it gives an Environment.

#ifndef IRWHY_REFINE_HARNESS_INPUT_H
#define IRWHY_REFINE_HARNESS_INPUT_H

#include "exec/ValueAttributes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/xxhash.h"

namespace irwhy::refine {

/// Names a part of an input by where it is used, such as "lane 0 of argument
/// 1", so that it keeps its name when other parts change.
using Key = uint64_t;

/// SplitMix64's finalizer. The top bit is clear, as DenseMap reserves such
/// keys.
constexpr Key mix(Key Within, uint64_t Part) {
  uint64_t Bits = (Within * 0x9E3779B97F4A7C15) + Part + 1;
  Bits = (Bits ^ (Bits >> 30)) * 0xBF58476D1CE4E5B9;
  Bits = (Bits ^ (Bits >> 27)) * 0x94D049BB133111EB;
  return (Bits ^ (Bits >> 31)) >> 1;
}
inline Key keyOf(StringRef Name) { return llvm::xxh3_64bits(Name) >> 1; }

namespace key {
/// The region that holds every address which is only a number.
constexpr Key Absolute = 1;
constexpr Key argument(unsigned Index, unsigned Lane) {
  return mix(mix(2, Index), Lane);
}
constexpr Key call(unsigned Index) { return mix(3, Index); }
constexpr Key skew(Key Region) { return mix(4, Region); }
constexpr Key priorCall(unsigned Index) { return mix(5, Index); }
/// The FILE that `stdout` or its like points to, by that variable's key.
constexpr Key stream(Key Variable) { return mix(6, Variable); }
constexpr Key PriorCalls = mix(7, 0), VariableArguments = mix(7, 1),
              FailingAllocation = mix(7, 2), FlushesDenormals = mix(7, 3),
              LacksWeakSymbols = mix(7, 4);
} // namespace key

/// One scalar of an input: a number, a pointer into a region, poison or undef.
struct InputValue {
  enum class Kind : uint8_t {
    Number,
    Pointer,
    Poison,
    Undef,
    /// A pointer with an address in its region but not the provenance, like one
    /// to the end of an object that happens to lie just before.
    Address,
  };

  /// Of a pointer, the offset from its region's anchor.
  APInt Bits = APInt();
  Kind What = Kind::Number;
  Key Region = 0;

  static InputValue pointer(unsigned Width, Key Region, int64_t Offset = 0) {
    return {APInt(64, Offset).zextOrTrunc(Width), Kind::Pointer, Region};
  }
  unsigned width() const { return Bits.getBitWidth(); }
  bool isPointer() const {
    return What == Kind::Pointer || What == Kind::Address;
  }
  bool isNumber() const { return What == Kind::Number; }
  bool operator==(const InputValue &Other) const {
    return What == Other.What && Region == Other.Region &&
           APInt::isSameValue(Bits, Other.Bits);
  }
};

/// What an unknown function does, besides giving a result.
enum class CallEffect : uint8_t { Returns, Writes, Throws, NeverReturns };

/// What a value is needed for, and what it must satisfy.
struct ValueSpec {
  enum class Role : uint8_t {
    Value,
    /// Bytes that are only copied, and so may be a number or a pointer.
    Word,
    /// A number that is a CallEffect.
    CallEffect,
    /// How far a region lies from a round address.
    Skew,
    /// Zero, unless something is to happen that seldom does.
    RareEvent,
    /// Only the width is known of what it was picked for, elsewhere.
    Proposed,
  };

  Role For = Role::Value;
  unsigned Width = 8;
  /// For a value.
  Type *Ty = nullptr;
  const exec::ValueAttributes *Attrs = nullptr;
  bool MayBePoison = false, MayBeUndef = false;
  /// If it is a pointer, nothing else points to its region.
  bool IsUnique = false;
  /// It is a pointer onward in a list or a tree, which must end somewhere.
  bool IsLink = false;
  /// An argument's number and a lane, a region and an offset, or the key of a
  /// callee's name and a lane of its result.
  struct Place {
    Key Of;
    int64_t Index;
  } Where = {};
};

/// A value that a run asked for, and what it asked for.
struct Draw {
  ValueSpec Spec;
  InputValue Value;
};

/// What the search changes. The same input always gives the same environment.
struct Input {
  llvm::MapVector<Key, Draw> Draws = {};
  /// Decides whatever is not drawn yet. With zero, that is as simple as can be.
  uint64_t Seed = 0;
};

} // namespace irwhy::refine

#endif
