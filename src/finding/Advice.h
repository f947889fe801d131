// The cause and the fix of a mistake, in the language that the user wrote.
//
// Engines word their help for someone who writes IR. Advice.def has what to say
// instead to someone who writes C, C++ or Rust.

#ifndef IRWHY_FINDING_ADVICE_H
#define IRWHY_FINDING_ADVICE_H

#include "finding/Finding.h"

namespace irwhy {

/// Empty where the engine's own help should stay. \p Annotation is as in
/// Finding, and \p Involved is of all the places that the finding points at.
std::string adviceFor(Code Kind, StringRef Annotation, Construct Involved,
                      SourcePosition::Language WrittenIn);

/// Whether any language has advice for \p Kind.
bool hasAdvice(Code Kind);

struct AdviceEntry {
  /// Such as "C and C++".
  std::string Languages;
  std::string Text;

  auto operator<=>(const AdviceEntry &) const = default;
};

/// All that adviceFor() can say of \p Kind, for the manual.
std::vector<AdviceEntry> listAdvice(Code Kind);

} // namespace irwhy

#endif
