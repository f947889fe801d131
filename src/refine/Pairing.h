// How two versions of a module correspond: which functions can be compared, and
// which globals both share with the rest of the program.
//
// A *root* is a function that code outside the module can call. Only roots are
// compared directly, since passes may change any other function together with
// its callers. Likewise, a global is *given* if other modules can write it, and
// its contents are then part of the input.

#ifndef IRWHY_REFINE_PAIRING_H
#define IRWHY_REFINE_PAIRING_H

#include "exec/HarnessCallbacks.h"
#include "exec/Structors.h"
#include "ir/LoadedModule.h"
#include "refine/UseGraph.h"
#include "llvm/ADT/StringSet.h"

namespace irwhy::refine {

/// For types in different contexts, where a struct may have another name.
bool isSameType(Type *A, Type *B);

/// In a file of pairs: @tgtNAME for @srcNAME, and the other way round. Null
/// unless both have bodies.
const Function *targetOfPair(const Function &F);
const Function *sourceOfPair(const Function &F);

/// Whether the same functions run, and in the same order.
bool areSameStructors(ArrayRef<exec::Structor> A, ArrayRef<exec::Structor> B);

struct HarnessOptions;

class Pairing final : public exec::SymbolPlan {
public:
  /// They may be one module.
  Pairing(const LoadedModule &Src, const LoadedModule &Tgt,
          const HarnessOptions &Options);

  const LoadedModule &Src, &Tgt;
  const UseGraph SrcUses, TgtUses;

  /// Whether \p F, of either version, may be called from outside it.
  static bool isRoot(const Function &F);
  /// Whether \p F is one in both versions, with the same type.
  bool staysRoot(const Function &F) const;
  /// The target of \p F, if it has a body and the same type.
  const Function *counterpart(const Function &F) const;

  bool isFromHarness(const llvm::GlobalVariable &Global) const override;
  uint64_t addressOf(const llvm::GlobalValue &Global) const override {
    return Addresses.lookup(&Global);
  }
  uint64_t endOfAddresses() const override { return NextAddress; }
  /// The name of the given global that has this key, or nothing.
  StringRef sharedGlobal(uint64_t Key) const { return Shared.lookup(Key); }
  bool mayBeDropped(StringRef Symbol) const;
  /// Whether what is left in \p Global, which is not given, is to be compared.
  bool isCompared(const Value &Global) const {
    return Compared.contains(Global.getName());
  }
  /// If a pass has run constructors, the versions start alike only after them.
  bool runsConstructors() const { return RunsConstructors; }
  /// LLVM turns a memcpy into a load and a store, which is known to spread
  /// poison from one byte to the others.
  bool allowsPoisonInMemory() const { return !CopiesMemory; }

private:
  void planAddresses(bool AreShared);

  llvm::DenseMap<const llvm::GlobalValue *, uint64_t> Addresses;
  uint64_t NextAddress = 0;
  llvm::DenseMap<uint64_t, StringRef> Shared;
  llvm::StringSet<> Exposed, Compared;
  bool RunsConstructors, CopiesMemory;
};

} // namespace irwhy::refine

#endif
