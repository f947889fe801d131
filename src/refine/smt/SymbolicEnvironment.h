// The solver's counterpart of an Environment: the arguments, memory and callees
// that both versions share, as variables and uninterpreted functions.
//
// It errs toward allowing environments that cannot exist, which may cost a
// proof but cannot make one wrong. Only some of them can be handed to the
// interpreter. Those are called *replayable*, and a search for a counterexample
// keeps to them.

#ifndef IRWHY_REFINE_SMT_SYMBOLICENVIRONMENT_H
#define IRWHY_REFINE_SMT_SYMBOLICENVIRONMENT_H

#include "refine/Pairing.h"
#include "refine/harness/Environment.h"
#include "refine/smt/Choices.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

namespace irwhy::refine::smt {

/// Where an object lies, and what it is at first.
struct Extent {
  Term Base, Size;
  Term IsAlive, IsWritable;
  /// While it is alive, no other such object has any of its addresses.
  Term IsApart;
};

/// A scalar that the environment provides.
struct SymInput {
  SymScalar Value;
  Term IsUndef;
  /// If it is, the bits that stay as they are.
  Term Fixed;

  /// As one version sees it.
  SymScalar sampled(Choices &Nondet) const;
};

/// What an unknown function does, besides giving a result.
struct CallBehaviour {
  Term Returns;
  /// If it does neither, it never returns.
  Term Throws;
};

class SymbolicEnvironment {
public:
  /// Calls with effects are counted in this many bits.
  static constexpr unsigned CountWidth = 16;
  /// The callee that result() takes for any such call. Its number says enough,
  /// and one version may call directly what the other calls through a pointer.
  static constexpr llvm::StringLiteral AnyCallee = "*";

  SymbolicEnvironment(Context Z, const Pairing &Pair, bool AllowsUndef);

  const Context Z;
  const Pairing &Pair;
  const unsigned PointerWidth;
  const bool AllowsUndef;

  /// What is true of every environment.
  Term Axioms;
  /// Holds if the interpreter can be given this environment.
  Term IsReplayable;
  /// Some input could have been undef, had that been allowed.
  bool HasSparedUndef = false;

  /// The sizes that the target asks of malloc and calloc. It is encoded first.
  SmallVector<Term> TgtAllocations;
  /// Those of all versions whose end is a variable. See encode/Strings.cpp.
  struct Scan {
    SymScalar Start;
    Term End;
    /// Adds the axiom that it does not go past an address at which it must
    /// stop.
    std::function<void(const Term &Address)> Instantiate;
  };
  std::vector<Scan> Scans;

  /// Pointers that are as in an environment that was tested. With any layout,
  /// callees write and free nothing, and most addresses are numbers.
  struct Layout {
    llvm::DenseMap<Key, SymScalar> Arguments;
    std::map<uint64_t, SymScalar> Bytes;
  };
  std::optional<Layout> Concrete;

  Term object(uint64_t Number) const { return Z.number(object::Width, Number); }
  Term isLocal(const Term &Object) const;
  /// Whether an Environment could have a region for it.
  Term isCallers(const Term &Object) const;
  /// False, where that is plain to see.
  Term isSame(const Term &Object, const Term &Other);
  Term isAmong(const Term &Object, ArrayRef<Term> Others);
  /// The known objects that \p Object may be, which are never the caller's.
  SmallVector<uint64_t, 2> knownIn(const Term &Object) {
    return originsOf(Object).Known;
  }
  /// False for what is plainly a global or a local.
  Term mayBeFreed(const Term &Object);
  Extent extentOf(const Term &Object);
  Term isInside(const SymScalar &Pointer, const Term &Size);

  /// The object for the globals of this name in both versions.
  SymScalar global(const llvm::GlobalObject &Own);
  /// The given globals so far, by name.
  ArrayRef<std::pair<StringRef, SymScalar>> givenGlobals() const {
    return GivenGlobals;
  }
  struct Local {
    Term Size;
    llvm::Align Alignment;
    bool IsPrivate, HasLifetime;
  };
  /// The source is taken to put a local where the target puts its like. \p Used
  /// has the objects that this version has taken.
  SymScalar local(const Local &Shape, llvm::DenseSet<unsigned> &Used);

  /// \p Parameter is the source's.
  SymInput argument(const llvm::Argument &Parameter, unsigned Lane, Type *Ty);
  /// \p DependsOn is the number of a call with effects, or else all that the
  /// result depends on.
  SymInput result(const Twine &Callee, ArrayRef<Term> DependsOn, unsigned Lane,
                  Type *Ty);
  /// At first, or if there is a \p Call, as that leaves it.
  SymInput byte(const Term &Address, const Term &Call = {});
  /// Several at first, as one integer with the marks of the first.
  SymInput bytes(const Term &Address, unsigned Count);
  CallBehaviour behaviourOf(const Term &Call);
  Term writes(const Term &Call, const Term &Address);
  Term frees(const Term &Call, const Term &Object);
  /// Prefers environments in which \p Pointer is null or in bounds.
  void preferValidPointer(const SymScalar &Pointer, const Term &When);

private:
  struct Origins {
    SmallVector<uint64_t, 2> Known;
    bool HasUnknown = false;
  };

  Origins originsOf(const Term &Object);
  Extent unknownExtent(const Term &Object) const;
  SymScalar add(uint64_t Number, Extent Place, llvm::Align Alignment);
  /// Its object is below two to the power of \p ObjectBits, or with 0, is none.
  SymInput provide(const Twine &Name, ArrayRef<Term> Key, unsigned Width,
                   unsigned ObjectBits);

  llvm::DenseMap<unsigned, Origins> KnownOrigins;
  llvm::DenseMap<unsigned, Extent> Extents;
  llvm::StringMap<SymScalar> Globals;
  std::vector<std::pair<StringRef, SymScalar>> GivenGlobals;
  std::vector<std::pair<Local, SymScalar>> Locals;
};

} // namespace irwhy::refine::smt

#endif
