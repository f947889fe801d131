#include "bisect/Blame.h"

using namespace llvm;

namespace irwhy::bisection {

/// clang's flag that gives such a mistake a meaning, if it has one.
static StringRef flagFor(const Finding &Mistake) {
  switch (Mistake.Kind) {
  case Code::BrokenTBAA:
    return "-fno-strict-aliasing";
  case Code::BrokenFlag:
    return Mistake.Annotation == "nsw" ? "-fwrapv" : "-fwrapv-pointer";
  case Code::NullDereference:
  case Code::BrokenAttribute:
    return "-fno-delete-null-pointer-checks";
  case Code::UninitializedLoad:
    return "-ftrivial-auto-var-init=zero";
  case Code::BrokenProgress:
    return "-fno-finite-loops";
  case Code::ConversionOutOfRange:
    return "-fno-strict-float-cast-overflow";
  case Code::UnreachableReached:
    return "-fno-strict-return";
  case Code::RedefinedBuiltin:
    return "-fno-builtin";
  default:
    return "";
  }
}

std::vector<Workaround> listWorkarounds(const Diagnosis &Result,
                                        const Build &Project) {
  std::vector<Workaround> All;
  bool IsMistake = Result.is(Verdict::InputBug);
  if (StringRef Flag = IsMistake ? flagFor(Result.Findings.front()) : "";
      !Flag.empty() && !Project.isRust())
    All.push_back({{Flag.str()}});
  if (Result.InCodeGen && !Result.InCodeGen->AvoidedBy.empty()) {
    All.emplace_back();
    for (const std::string &Flag : Result.InCodeGen->AvoidedBy)
      append_range(All.back().Flags, Project.forLLVM(Flag));
  }
  if (const std::optional<Culprit> &Pass = Result.Pass) {
    // Another pass would exploit a mistake just as well.
    if (!IsMistake)
      All.push_back({Project.forLLVM("-opt-disable=" + Pass->Pass)});
    if (!Pass->Function.empty())
      All.push_back({.OptNone = {Pass->Function}});
  }
  for (StringRef Level : {"1", "0"})
    All.push_back({{Project.flagForLevel(Level)}});
  return All;
}

} // namespace irwhy::bisection
