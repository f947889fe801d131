// What is done to memory, and whether a member was found for it.

#ifndef IRWHY_FIELDS_OUTCOME_H
#define IRWHY_FIELDS_OUTCOME_H

#include "support/LLVM.h"

namespace irwhy::fields {

enum class Action : uint8_t {
  Load,
  Store,
  /// The pointer is handed on, so other code may do either.
  Address,
  /// A global has a value before the program starts.
  Initial,
  /// A whole struct is passed to a function of another module, or passed on as
  /// raw bytes.
  Escape,
  /// Nothing is done to memory: this module defines a function for others.
  Define,
};

enum class Outcome : uint8_t {
  Member,
  /// The access is to memory outside any struct.
  Other,
  // The rest are unattributed.
  NoDebugInfo,
  UnknownType,
  OnlyDeclared,
  Ambiguous,
  OutsideType,
  NotConstant,
};

/// These names are part of the count file format, so they cannot change. The
/// outcomes also appear in JSON and in the C API.
inline constexpr llvm::StringLiteral ActionNames[] = {
    "load", "store", "address", "initial", "lend", "define"};
inline constexpr llvm::StringLiteral OutcomeNames[] = {
    "member",        "other",     "no-debug-info", "unknown-type",
    "only-declared", "ambiguous", "outside-type",  "not-constant"};

} // namespace irwhy::fields

#endif
