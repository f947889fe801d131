#include "finding/Diagnosis.h"
#include "support/Invariant.h"
#include "support/Text.h"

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

ArrayRef<Verdict> allVerdicts() {
  using enum Verdict;
  static constexpr Verdict All[] = {Miscompile, Crash,        Hang, InvalidIR,
                                    InputBug,   Inconclusive, Ok};
  return All;
}

bool isAccusation(Verdict Answer) {
  using enum Verdict;
  return llvm::is_contained({Miscompile, Crash, Hang, InvalidIR}, Answer);
}

StringRef nameOf(Reason Why) {
  static constexpr llvm::StringLiteral Names[] = {
#define REASON(Enumerator, Name) Name,
#include "finding/Reasons.def"
  };
  return Names[llvm::to_underlying(Why)];
}

ArrayRef<Reason> allReasons() {
  static constexpr Reason All[] = {
#define REASON(Enumerator, Name) Reason::Enumerator,
#include "finding/Reasons.def"
  };
  return All;
}

Diagnosis Diagnosis::inputBug(std::vector<Finding> Mistakes, Evidence Basis) {
  assertInvariant(!Mistakes.empty(), "an input-bug names its mistake");
  return {Verdict::InputBug, Basis, std::move(Mistakes)};
}

Diagnosis Diagnosis::inconclusive(Reason Why, std::vector<Finding> Findings,
                                  std::string Subject) {
  Diagnosis Result(Verdict::Inconclusive, Evidence::Tested,
                   std::move(Findings));
  Result.Why = Why;
  Result.Subject = std::move(Subject);
  return Result;
}

Diagnosis Diagnosis::accusation(Confirmed, Verdict Fault,
                                std::vector<Finding> Findings) {
  assertInvariant(isAccusation(Fault) && !Findings.empty(),
                  "an accusation says what went wrong");
  return {Fault, Evidence::Tested, std::move(Findings)};
}

std::string Reproducer::commandLine() const {
  std::string Line = shellCommand(Command);
  for (ArrayRef<std::string> Each : Then)
    Line += " && " + shellCommand(Each);
  return Line;
}

bool Diagnosis::has(Code Kind) const {
  return llvm::any_of(Findings,
                      [&](const Finding &Each) { return Each.Kind == Kind; });
}

std::vector<Finding> Diagnosis::allFindings() const {
  std::vector<Finding> All = Findings;
  for (const Diagnosis &Other : reverse(Others))
    All.insert(All.begin() + 1, Other.Findings.front());
  return All;
}

void Diagnosis::weaken(Reason NewWhy, std::string NewSubject) {
  assertInvariant(!findsFault(), "a fault that was found is never dropped");
  Answer = Verdict::Inconclusive;
  dropProof();
  Why = NewWhy;
  Subject = std::move(NewSubject);
}

} // namespace irwhy
