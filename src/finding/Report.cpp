#include "finding/Report.h"
#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

StringRef nameOf(Verdict Answer) {
  switch (Answer) {
  case Verdict::Ok:
    return "ok";
  case Verdict::InputBug:
    return "input-bug";
  case Verdict::Miscompile:
    return "miscompile";
  case Verdict::Crash:
    return "crash";
  case Verdict::Hang:
    return "hang";
  case Verdict::InvalidIR:
    return "invalid-ir";
  case Verdict::Inconclusive:
    return "inconclusive";
  }
  llvm_unreachable("unknown verdict");
}

std::string Culprit::inWords() const {
  if (Function.empty())
    return formatv("{0} ({1} run)", Pass, ordinal(Instance));
  return formatv("{0} ({1} run on @{2})", Pass, ordinal(Instance), Function);
}

} // namespace irwhy
