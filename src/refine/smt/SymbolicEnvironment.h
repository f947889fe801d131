// The solver's counterpart of a Environment: all that the two versions share,
// as variables and unknown functions.
//
// It errs toward allowing worlds that cannot be, which may cost a proof but
// cannot make one wrong. The worlds that the interpreter can be given are fewer
// still, and are called *tame*.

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

/// A scalar that the outside provides.
struct Given {
  Symbol Value;
  Term IsUndef;
  /// If it is, the bits that stay as they are.
  Term Fixed;

  /// As one version sees it.
  Symbol sampled(Choices &Open) const;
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

  SymbolicEnvironment(Context Z, const Pairing &Pair, bool AllowsUndef);

  const Context Z;
  const Pairing &Pair;
  const unsigned PointerWidth;
  const bool AllowsUndef;

  /// What is true of every world.
  Term Facts;
  Term IsTame;
  /// Some input could have been undef, had that been allowed.
  bool HasSparedUndef = false;

  /// Pointers that are as in a world that was tested. With any layout, callees
  /// write and free nothing, and most addresses are numbers.
  struct Layout {
    llvm::DenseMap<Key, Symbol> Arguments;
    std::map<uint64_t, Symbol> Bytes;
  };
  std::optional<Layout> Pinned;

  Term object(uint64_t Number) const { return Z.number(object::Width, Number); }
  Term isLocal(const Term &Object) const;
  /// Whether a Environment could have a region for it.
  Term isCallers(const Term &Object) const;
  /// False, where that is plain to see.
  Term isSame(const Term &Object, const Term &Other);
  /// The known objects that \p Object may be, which are never the caller's.
  SmallVector<uint64_t, 2> knownIn(const Term &Object) {
    return originsOf(Object).Known;
  }
  Extent extentOf(const Term &Object);
  Term isInside(const Symbol &Pointer, const Term &Size);

  /// The object for the globals of this name in both versions.
  Symbol global(const llvm::GlobalObject &Own);
  /// The given globals so far, by name.
  ArrayRef<std::pair<StringRef, Symbol>> givenGlobals() const {
    return GivenGlobals;
  }
  struct Local {
    uint64_t Size;
    llvm::Align Alignment;
    bool IsPrivate, HasLifetime;
  };
  /// The earlier version is taken to put a local where the later one puts its
  /// like. \p Used has the objects that this version has taken.
  Symbol local(const Local &Wanted, llvm::DenseSet<unsigned> &Used);

  /// \p Parameter is the earlier version's.
  Given argument(const llvm::Argument &Parameter, unsigned Lane, Type *Ty);
  /// \p Question is the number of a call with effects, or else all that the
  /// result depends on.
  Given result(const Twine &Callee, ArrayRef<Term> Question, unsigned Lane,
               Type *Ty);
  /// At first, or if there is a \p Call, as that leaves it.
  Given byte(const Term &Address, const Term &Call = {});
  /// Several at first, as one integer with the marks of the first.
  Given bytes(const Term &Address, unsigned Count);
  CallBehaviour behaviourOf(const Term &Call);
  Term writes(const Term &Call, const Term &Address);
  Term frees(const Term &Call, const Term &Object);
  /// Prefers worlds in which \p Pointer is null or in bounds.
  void tamePointer(const Symbol &Pointer, const Term &When);

private:
  struct Origins {
    SmallVector<uint64_t, 2> Known;
    bool HasUnknown = false;
  };

  Origins originsOf(const Term &Object);
  Extent unknownExtent(const Term &Object) const;
  Symbol add(uint64_t Number, Extent Place, llvm::Align Alignment);
  /// Its object is below two to the power of \p ObjectBits, or with 0, is none.
  Given provide(const Twine &Name, ArrayRef<Term> Key, unsigned Width,
                unsigned ObjectBits);

  llvm::DenseMap<unsigned, Origins> KnownOrigins;
  llvm::DenseMap<unsigned, Extent> Extents;
  llvm::StringMap<Symbol> Globals;
  std::vector<std::pair<StringRef, Symbol>> GivenGlobals;
  std::vector<std::pair<Local, Symbol>> Locals;
};

} // namespace irwhy::refine::smt

#endif
