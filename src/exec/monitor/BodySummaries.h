// What a function's body shows that it can do, so that an attribute which
// allows at least that need not be monitored. Errs toward "anything".
//
// The attributes of the calls in a body are believed, since those calls are
// checked in their turn. LLVM's own capture tracking is not used: it is what
// infers most of these attributes, and so is under test.

#ifndef IRWHY_EXEC_MONITOR_BODYSUMMARIES_H
#define IRWHY_EXEC_MONITOR_BODYSUMMARIES_H

#include "support/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/ModRef.h"

namespace irwhy::exec {

/// What is done with a pointer, and with those that are based on it.
struct PointerUses {
  llvm::ModRefInfo Access = llvm::ModRefInfo::NoModRef;
  /// A copy goes where it cannot be followed.
  bool Escapes = false;
  bool IsReturned = false;
  /// What is made known of its address, if it does not escape.
  llvm::CaptureComponents Shown = llvm::CaptureComponents::None;

  static PointerUses unknown() {
    return {llvm::ModRefInfo::ModRef, true, true,
            llvm::CaptureComponents::Address};
  }
};

struct Summary {
  SmallVector<PointerUses, 4> Parameters;
  /// Apart from those on its own stack.
  llvm::MemoryEffects Effects = llvm::MemoryEffects::none();
  /// The operand of every `ret`, if they all have the same.
  const Value *AlwaysReturns = nullptr;
  /// The calls that are passed a pointer to its stack.
  llvm::SmallPtrSet<const CallBase *, 4> GivenStack;
  /// Any call may come by such a pointer.
  bool StackEscapes = false;
  bool HasScopes = false;
};

class BodySummaries {
public:
  /// \p F has a body. What is returned stays where it is.
  const Summary &of(const Function &F);

private:
  llvm::DenseMap<const Function *, std::unique_ptr<Summary>> Known;
};

} // namespace irwhy::exec

#endif
