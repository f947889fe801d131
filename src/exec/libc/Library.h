// The model of libc and of the C++ ABI, as the rest of the interpreter sees it.

#ifndef IRWHY_EXEC_LIBC_LIBRARY_H
#define IRWHY_EXEC_LIBC_LIBRARY_H

#include "exec/Agreement.h"
#include "exec/Scalar.h"
#include "llvm/Support/Alignment.h"

namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace irwhy::exec {

class Machine;
struct Object;

namespace libc {

constexpr llvm::Align HeapAlignment = llvm::Align::Constant<16>();

/// Whether \p IR is for Linux with glibc, or names no target.
bool mayUseGlibc(const Module &IR);

bool hasModel(StringRef Name);
bool isVariadic(StringRef Name);
/// Whether its model is used for a function that runs alone too.
bool standsAlone(StringRef Name);

/// Whether \p Callee is libc's function, with a body from a header that only
/// the inliner is meant to use.
bool isInlineCopy(const CallBase &Site, const Function &Callee);

/// How \p Site differs from libc's prototype, unless \p Callee may be another
/// function of that name.
std::optional<Disagreement> findMisuse(const CallBase &Site,
                                       const Function &Callee);

struct Model;
/// A model, for one of the functions that it serves.
struct Match {
  const Model *Row = nullptr;
  /// What `r` in its signature stands for.
  char Real = 'd';

  char resolve(char Kind) const { return Kind == 'r' ? Real : Kind; }
  char result() const;
  StringRef parameters() const;
};
/// It has no row unless there is a model, and \p Site fits it.
Match findModelFor(const CallBase &Site, const Function &Callee);

/// Runs the model of \p Callee, or returns nothing if there is none.
std::optional<Lanes> call(Machine &M, const CallBase &Site,
                          const Function &Callee, ArrayRef<Lanes> Arguments);
/// The same, where findModelFor() has given \p Found.
Lanes callMatching(Machine &M, const CallBase &Site, const Function &Callee,
                   ArrayRef<Lanes> Arguments, Match Found);

/// Makes a variable that libc defines, such as stdout, and returns its address.
std::optional<Scalar> defineVariable(Machine &M,
                                     const llvm::GlobalVariable &Global);

/// The function of cxxlib/ that the model of \p Name may call, if there is one.
StringRef helperOf(StringRef Name);

/// Does what std::terminate does.
void terminate(Machine &M);

/// Ends the program once its other threads have ended, for a main thread that
/// has called pthread_exit.
void outliveMainThread(Machine &M);

bool isErrno(const Machine &M, const Object &Target);

/// Whether a call to \p Name may return a second time, after a longjmp.
bool setsJump(StringRef Name);

} // namespace libc
} // namespace irwhy::exec

#endif
