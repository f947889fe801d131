// An input as text, in which it can pass between processes and between copies
// of a module.

#ifndef IRWHY_REFINE_HARNESS_ENCODE_H
#define IRWHY_REFINE_HARNESS_ENCODE_H

#include "refine/harness/Environment.h"

namespace irwhy::refine {

std::string encode(const Input &Given);

/// Its draws are only proposals. No text gives the simplest input.
Input decode(StringRef Text);

} // namespace irwhy::refine

#endif
