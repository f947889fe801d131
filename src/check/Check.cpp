#include "check/Check.h"
#include "check/AbstractInterpreter.h"
#include "ir/Print.h"
#include "support/Text.h"

using namespace llvm;

namespace irwhy {

static bool isError(const Finding &Problem) {
  return Problem.Level == Severity::Error;
}

std::vector<CheckFinding> runChecks(const LoadedModule &IR,
                                    const CheckOptions &Options) {
  check::AbstractInterpreter Interp(IR);
  for (const Function &F : IR.module())
    if (!F.isDeclaration() && !F.hasFnAttribute(Attribute::Naked) &&
        (namesAll(Options.Functions) ||
         is_contained(Options.Functions, functionName(F))))
      Interp.analyze(F);

  std::vector<check::PendingFinding> Errors, Warnings;
  for (check::PendingFinding &Each : Interp.Found.distinct()) {
    if (Options.Errors.contains(Each.Kind))
      Each.Level = Severity::Error;
    if (!Options.Unchecked.contains(Each.Kind))
      (Each.Level == Severity::Error ? Errors : Warnings)
          .push_back(std::move(Each));
  }
  append_range(Errors, Warnings);
  // To name a value that has only a number, LLVM goes through the whole module.
  constexpr size_t MaxFindings = 100;
  std::vector<CheckFinding> Findings;
  for (const check::PendingFinding &Each :
       ArrayRef(Errors).take_front(MaxFindings))
    Findings.push_back({Each.describe(IR), Each.At});
  if (Errors.size() > MaxFindings)
    Findings.back().Problem.Notes.push_back(
        {"this file has " +
         countOf(Errors.size() - MaxFindings, "more finding") +
         "; fix these or turn them off to see the rest"});
  return Findings;
}

std::vector<Finding> checkInput(const InputFile &Input,
                                const CheckOptions &Options) {
  if (!Input.isValid())
    return Input.Findings;
  std::vector<Finding> Findings;
  for (CheckFinding &Each : runChecks(*Input.Loaded, Options)) {
    if (std::string Lacking = Input.Assumed.findBehind(Each.Problem);
        !Lacking.empty()) {
      Each.Problem.Level = Severity::Warning;
      Each.Problem.Notes.push_back(
          {"this may be due to what the file lacks: " + Lacking});
    }
    Findings.push_back(std::move(Each.Problem));
  }
  for (Finding Warning : Input.Findings) {
    if (Options.Errors.contains(Warning.Kind))
      Warning.Level = Severity::Error;
    if (!Options.Unchecked.contains(Warning.Kind))
      Findings.push_back(Warning);
  }
  return Findings;
}

Diagnosis diagnoseFindings(std::vector<Finding> Findings, size_t Files,
                           bool IsComplete) {
  auto CountOf = [&](Code Kind) {
    return count_if(Findings,
                    [&](const Finding &Each) { return Each.Kind == Kind; });
  };
  size_t Unread = CountOf(Code::UnreadableInput),
         NotChecked = Unread + CountOf(Code::Unsupported);
  Diagnosis Result = Diagnosis::ok(Evidence::Static);
  if (size_t(count_if(Findings, isError)) > Unread)
    Result = Diagnosis::inputBug(Findings, Evidence::Static);
  else if (NotChecked || !IsComplete)
    Result.weaken(Reason::FileNotChecked);
  Result.Findings = std::move(Findings);
  Result.Covered.Files = {Files - NotChecked, NotChecked};
  return Result;
}

} // namespace irwhy
