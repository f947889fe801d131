// What a call and its callee must agree on. None of it needs a run.

#ifndef IRWHY_EXEC_AGREEMENT_H
#define IRWHY_EXEC_AGREEMENT_H

#include "ir/LoadedModule.h"
#include <functional>

namespace irwhy::exec {

/// The attributes that change how an argument is passed, except `byval`.
inline constexpr llvm::Attribute::AttrKind PassingAttributes[] = {
    llvm::Attribute::ZExt,         llvm::Attribute::SExt,
    llvm::Attribute::InReg,        llvm::Attribute::StructRet,
    llvm::Attribute::ByRef,        llvm::Attribute::InAlloca,
    llvm::Attribute::Preallocated, llvm::Attribute::Nest,
    llvm::Attribute::SwiftSelf,    llvm::Attribute::SwiftAsync,
    llvm::Attribute::SwiftError};

struct Disagreement {
  Code Kind;
  /// Fills in the message and the help.
  std::function<void(Finding &)> Describe;
};

/// With a CallTypeMismatch the arguments do not correspond, so it is then the
/// only one returned.
SmallVector<Disagreement, 0> findDisagreements(const CallBase &Call,
                                               const Function &Callee);

/// For a call whose type is the callee's.
bool hasABIMismatch(const CallBase &Call, const Function &Callee);

} // namespace irwhy::exec

#endif
