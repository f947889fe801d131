// irwhy-c/irwhy.h for C++, which says what each function does.

#ifndef IRWHY_IRWHY_H
#define IRWHY_IRWHY_H

#include "irwhy-c/irwhy.h"
#include "llvm/IR/Module.h"
#include <string>
#include <vector>

namespace irwhy {

struct Diagnostic {
  std::string Code, Message;
  /// Empty outside any function.
  std::string Function;
  /// Or else it is a warning.
  bool IsError;
};

struct Result {
  /// Takes over \p Answer.
  explicit Result(IrwhyResultRef Answer)
      : Verdict(IrwhyGetVerdict(Answer)), Text(IrwhyGetText(Answer)),
        JSON(IrwhyGetJSON(Answer)) {
    for (size_t Index = 0; Index != IrwhyCountFindings(Answer); ++Index)
      Findings.push_back({IrwhyGetFindingCode(Answer, Index),
                          IrwhyGetFindingMessage(Answer, Index),
                          IrwhyGetFindingFunction(Answer, Index),
                          IrwhyIsFindingError(Answer, Index) != 0});
    IrwhyDisposeResult(Answer);
  }

  std::string Verdict, Text, JSON;
  std::vector<Diagnostic> Findings;

  bool isOk() const { return Verdict == "ok"; }
};

inline Result checkModule(const llvm::Module &M) {
  return Result(IrwhyCheck(llvm::wrap(&M)));
}

inline Result runModule(const llvm::Module &M,
                        const std::string &Entry = "main",
                        const std::vector<std::string> &Arguments = {}) {
  std::vector<const char *> Words;
  Words.reserve(Arguments.size());
  for (const std::string &Each : Arguments)
    Words.push_back(Each.c_str());
  return Result(
      IrwhyRun(llvm::wrap(&M), Entry.c_str(), Words.data(), Words.size()));
}

inline Result compareModules(const llvm::Module &Before,
                             const llvm::Module &After) {
  return Result(IrwhyCompare(llvm::wrap(&Before), llvm::wrap(&After)));
}

inline Result flattenModule(llvm::Module &M) {
  return Result(IrwhyFlatten(llvm::wrap(&M)));
}

} // namespace irwhy

#endif
