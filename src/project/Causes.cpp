#include "project/Causes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::project {

std::string signatureOfFault(const Culprit &Pass, const Finding &Problem) {
  std::string Signature = Pass.Pass;
  if (Problem.Kind == Code::PassCrash || Problem.Kind == Code::PassInvalidIR)
    Signature += StringRef(Problem.Message).substr(Pass.inWords().size());
  if (Problem.Kind == Code::PassCrash)
    for (const Note &Each : Problem.Notes)
      Signature += '\0' + Each.Message;
  return Signature;
}

/// A header's line is compiled in many files, and a front end writes its own
/// helpers into each.
static std::string signatureOfMistake(const Finding &Problem) {
  const Location &Where = *Problem.Where;
  if (const std::optional<SourcePosition> &Source = Where.Source)
    return formatv("{0}:{1}:{2} {3}", Source->File, Source->Line,
                   Source->Column,
                   // Two folders may each have a file of that name.
                   Source->Text.empty() ? Where.Function : Source->Text);
  return Problem.Message + '\0' + Where.Function + '\0' +
         StringRef(Where.Text).split(", !").first.trim().str();
}

static std::string signatureOf(const FileResult &In, const Finding &Problem) {
  bool BlamesPass = In.Pass && In.Answer != Verdict::InputBug &&
                    In.Answer != Verdict::Inconclusive &&
                    &Problem == &In.Findings.front();
  return formatv("{0} {1} ", nameOf(Problem.Kind), to_underlying(Problem.Level))
             .str() +
         (BlamesPass ? signatureOfFault(*In.Pass, Problem)
          : Problem.Kind == Code::Unsupported ? Problem.Message
                                              : signatureOfMistake(Problem));
}

/// Whether a finding of `explain` is more than a detail of another.
static bool standsAlone(const Finding &Problem, const FileResult &In) {
  return (&Problem == &In.Findings.front() && In.Answer != Verdict::Ok) ||
         (Problem.Exploited && Problem.Exploited->isCause()) ||
         Problem.Kind == Code::Miscompile || Problem.Kind == Code::RemovedCheck;
}

std::vector<Cause> groupByCause(const Project &Whole) {
  std::vector<Cause> Causes;
  StringMap<size_t> Known;
  for (const FileResult &File : Whole.Files) {
    // Two that are alike in one file are two mistakes.
    StringMap<unsigned> Repeats;
    for (const Finding &Problem : File.Findings) {
      if (!Whole.IsStatic && !standsAlone(Problem, File))
        continue;
      std::string Signature = signatureOf(File, Problem);
      auto [At, IsNew] = Known.try_emplace(
          utostr(Repeats[Signature]++) + " " + Signature, Causes.size());
      if (IsNew)
        Causes.emplace_back();
      Causes[At->second].push_back({&File, &Problem});
    }
  }
  return Causes;
}

} // namespace irwhy::project
