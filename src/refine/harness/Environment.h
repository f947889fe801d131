// Everything outside a function that decides what it does: its arguments, its
// caller's memory, and the behaviour of the callees that have no body.
//
//   define i32 @f(ptr %p) {
//     %q = load ptr, ptr %p      ; %p gets a region, whose first cell is drawn
//     %v = load i32, ptr %q      ; that pointed to a second region; draw a cell
//     %r = call i32 @g(i32 %v)   ; draw a stub: does @g return, and what?
//     ret i32 %r
//   }
//
// Nothing says beforehand what shape an input needs. So an environment is built
// lazily, by running the source and drawing each part when the run first needs
// it. From then on it is fixed, and any version can be run in it.
//
// It must be one that a real program could provide. Each value satisfies the
// attributes and metadata at the place where it is drawn (`range`, `nonnull`,
// `noundef`), and a stub does only what the attributes of its call allow.
// Within that it is as unhelpful as it can be: a region has only the bytes that
// the source accesses or declares `dereferenceable`, so a load that a pass has
// wrongly widened or speculated is out of bounds.

#ifndef IRWHY_REFINE_HARNESS_ENVIRONMENT_H
#define IRWHY_REFINE_HARNESS_ENVIRONMENT_H

#include "refine/harness/Input.h"

namespace irwhy::refine {

/// A value in an environment, with the key of the draw that it came from.
struct EnvValue {
  InputValue Value;
  Key Source = 0;
  /// In the source. Null for a word.
  Type *Ty = nullptr;
  /// As in ValueSpec.
  bool IsLink = false;
};

/// One object of the caller's. Its offsets count from its anchor, which is
/// where the first pointer to it points.
struct Region {
  struct Cell {
    int64_t Offset;
    EnvValue Held;
  };

  Key Id;
  /// For a global, whose size and address are the module's to say.
  std::string Symbol = {};
  /// The argument that points to its anchor, if one does.
  std::optional<unsigned> Argument = {};
  /// How far its anchor lies from a round address, which sets its alignment.
  uint64_t Skew = 0;
  /// It is no larger than the source needs.
  int64_t Begin = 0, End = 0;
  /// What is read before it is written. The other bytes are filler.
  std::vector<Cell> Cells = {};

  /// The most that is asked for, and the skew that would give it and no more.
  llvm::Align Needed = {};
  uint64_t TightSkew = 1;
  /// A `noalias` result, which others see only if they are given it.
  bool IsPrivate = false;
  /// Unless the source needs otherwise, it is read-only memory.
  bool IsWritable = false;
  /// By `allocsize`.
  bool HasFixedSize = false;
  /// It is freed, and so cannot start any lower.
  bool IsBlock = false;
  /// Some pointer to it was marked `dereferenceable`.
  bool WasDereferenceable = false;
  /// It is libc's `stdin`, `stdout` or `stderr`, which nothing changes.
  bool IsStream = false;
};

/// A call into the module from other code, besides the one being compared.
struct Invocation {
  /// Empty for the function that is being compared.
  std::string Callee;
  std::vector<SmallVector<EnvValue, 1>> Arguments = {};
};

/// The made-up behaviour of one call to a function with no body.
struct CalleeStub {
  struct Write {
    /// For a pointer that a previous call captured: that event, and the lane.
    std::optional<std::pair<unsigned, unsigned>> CapturedAt;
    /// The argument that it goes through, if any.
    std::optional<unsigned> Argument;
    /// Zero where the offset is from one of those.
    Key Region;
    int64_t Offset;
    EnvValue Stored;
  };

  std::string Callee;
  CallEffect Does = CallEffect::Returns;
  SmallVector<EnvValue, 1> Result = {};
  /// The argument that it returns in place of that.
  std::optional<unsigned> HandsBack = {};
  std::vector<Write> Writes = {};
  /// The arguments whose first byte it reads, or writes back as it is. That
  /// changes nothing, but an attribute such as `readonly` may forbid it.
  struct Access {
    unsigned Argument;
    bool Writes;
  };
  SmallVector<Access, 0> Accesses = {};
  /// What it calls before it returns.
  std::optional<Invocation> CallsBack = {};
  /// It is a libc function or an intrinsic that irwhy has no model of. Passes
  /// may know more about it than its attributes say.
  bool IsKnownToLLVM = false;
  /// It changes state that the module cannot see.
  bool HasHiddenEffects = false;
  /// Later calls that only read may give other results.
  bool ChangesAll = false;
};

struct Environment {
  /// These come first, and leave the module's internal globals in some state.
  std::vector<Invocation> PriorCalls;
  std::vector<SmallVector<EnvValue, 1>> Arguments;
  /// The first is key::Absolute.
  std::vector<Region> Regions;
  /// The calls that have effects, in order.
  std::vector<CalleeStub> Calls;
  /// The other calls, by their callee and all that they depend on.
  llvm::MapVector<Key, CalleeStub> ReadOnlyCalls;
  /// Decides the bytes that the source never reads. Zero for zeros.
  uint64_t Filler = 0;

  /// How many bytes from null on the source accesses. That null is valid does
  /// not say that there is memory, so the target can count on no more.
  uint64_t BytesAtNull = 0;

  /// Which allocation gives null, counted from 1, or zero for none. That is
  /// nondeterminism, so the source may have another fail instead.
  unsigned FailingAllocation = 0;
  std::optional<unsigned> FailingInSource;
  /// The target makes its new NaNs negative, as x86 does.
  bool HasNegativeNaNs = false;
  bool FlushesDenormals = false;
  /// Every `extern_weak` symbol is null.
  bool LacksWeakSymbols = false;
};

/// Supplies each value while an environment is being built.
using ValueProvider = function_ref<InputValue(Key, const ValueSpec &)>;

/// Whether \p Symbol is `stdin`, `stdout` or `stderr`.
bool isStandardStream(StringRef Symbol);

/// Whether the environment has so many objects that one is better named by the
/// place of the pointer that leads to it than by a number.
bool namesByPath(const Environment &In);
/// Whether \p Held, in a cell, is that pointer.
inline bool isPath(const EnvValue &Held) {
  return Held.Value == InputValue::pointer(Held.Value.width(), Held.Source);
}
/// "%p", "@table", "obj2" or "[%p+8]".
std::string regionName(const Environment &In, const Function &Root, Key Region);
/// "%p+8".
std::string placeName(const Environment &In, const Function &Root, Key Region,
                      int64_t Offset);
/// As the IR would spell a constant of type \p Ty, which may be null.
std::string formatConstant(const APInt &Bits, Type *Ty);

} // namespace irwhy::refine

#endif
