// Effects that matter only to things which the harness does not model: other
// threads, the floating-point status flags, the layout of a coroutine's frame,
// and whatever reads an operand bundle.
//
// They are listed as they happen, and the two lists are compared. Nothing shows
// that a difference does harm, so one is never more than unknown.

#ifndef IRWHY_REFINE_HARNESS_UNMODELLED_H
#define IRWHY_REFINE_HARNESS_UNMODELLED_H

#include "refine/harness/Match.h"
#include "llvm/Support/AtomicOrdering.h"

namespace irwhy::refine {

/// Why two runs cannot be said to agree, nor to differ.
struct Uncertainty {
  /// As in Difference.
  std::string Change;
  StringRef Because;
  /// In the source, if that is known.
  const Instruction *At;
};

class UnmodelledEffects {
public:
  /// Whether note() may have anything to do with \p I. \p Other is the other
  /// version of its module.
  static bool mayConcern(const Instruction &I, const Module &Other);

  /// \p I is about to be executed, after \p Events events.
  void note(exec::Machine &M, const Pairing &Pair, const Module &Other,
            const Instruction &I, size_t Events);
  /// \p Status is that of an operation under `fpexcept.strict`.
  void noteExceptions(unsigned Status, size_t Events);

  /// For a target that did all else as \p Source did.
  std::optional<Uncertainty> compareTo(const UnmodelledEffects &Source) const;
  /// For a target that was \p Found to differ after \p Events events.
  std::optional<Uncertainty> mayExplain(const UnmodelledEffects &Source,
                                        const Difference &Found,
                                        size_t Events) const;

private:
  friend class Convergence;

  struct Atomic {
    const Instruction *At;
    /// Zero for a fence.
    uint64_t Address;
    /// Each has that of a cmpxchg that succeeds, and of one that fails.
    llvm::AtomicOrdering Ordering, OnFailure;
    /// The key of its name. Zero for the whole system.
    Key Scope;

    bool implies(const Atomic &Other) const;
  };
  struct Call {
    const CallBase *At;
    /// The same for a like call in the other version.
    Key What;
    /// Of a call with a bundle, how many events came first. Of a convergent
    /// one, its dynamic instance.
    Key When;
  };

  void noteAtomic(exec::Machine &M, const Pairing &Pair, const Instruction &I);
  std::optional<Uncertainty> compareAtomics(ArrayRef<Atomic> Source) const;
  std::optional<Uncertainty> compareBundles(ArrayRef<Call> Source,
                                            size_t Events) const;

  std::vector<Atomic> Atomics;
  std::vector<Call> WithBundles, Convergent;
  /// How often each convergent call has been made from each call stack.
  llvm::DenseMap<Key, unsigned> Trips;
  /// The status flags that were raised after so many events.
  std::map<size_t, unsigned> Exceptions;
  const CallBase *LacksInlineBody = nullptr, *UsesCoroutine = nullptr;
};

/// Threads that make a convergent call together in the source must do so in the
/// target, and no others. Each input stands for one thread. So over all inputs,
/// the dynamic instances of such calls must correspond one to one.
class Convergence {
public:
  std::optional<Uncertainty> add(const UnmodelledEffects &Source,
                                 const UnmodelledEffects &Target);

private:
  /// Zero for an instance that has no counterpart.
  llvm::DenseMap<Key, Key> InTarget, InSource;
};

} // namespace irwhy::refine

#endif
