// Whether a test case still has the fault.
//
// An oracle knows what it is looking for, so it is much quicker than `explain`.
// It is also less careful, and `explain` checks the final result.

#ifndef IRWHY_REDUCE_ORACLE_H
#define IRWHY_REDUCE_ORACLE_H

#include "explain/Explain.h"
#include "reduce/Observations.h"
#include "reduce/TestCase.h"

namespace irwhy::reduce {

/// Stands for the file in a command, as it does for lit.
constexpr llvm::StringLiteral FileInCommand = "%s";

class Oracle {
public:
  Oracle(const OptFlags &Flags, const ExplainOptions &Options)
      : Flags(Flags), Options(Options) {}
  virtual ~Oracle() = default;

  const OptFlags &Flags;
  const ExplainOptions &Options;

  /// Nothing for text that no test case may have.
  virtual std::optional<InputFile> read(StringRef Text) const;
  /// \p IR is the text of \p Tried, whose LastFailure it updates. The first
  /// test case that it is true of may show it what to look for.
  virtual bool shows(const InputFile &IR, TestCase &Tried) = 0;
  virtual Observations observe(const InputFile &, const TestCase &) {
    return Observations();
  }
  /// One that a user can type to see the fault.
  virtual std::vector<std::string> commandFor(const TestCase &Shown) const = 0;
  /// Whether it runs the user's command, which is then the only test.
  virtual bool runsCommand() const { return false; }

  /// With a \p Name, it has lines, and may be invalid.
  std::optional<InputFile> load(StringRef Text, StringRef Name) const;
  /// Null if \p Passes cannot be built.
  std::unique_ptr<Pipeline> build(const InputFile &IR, StringRef Passes,
                                  PassLimits Limits) const;
  /// Null if \p Passes fail.
  std::unique_ptr<LoadedModule> optimize(const InputFile &IR,
                                         StringRef Passes) const;

protected:
  std::vector<std::string> optCommand(StringRef Passes,
                                      ArrayRef<std::string> More) const;
  /// For a program that took \p Steps before it was edited, and may now spin.
  exec::RunOptions limitedRun(uint64_t Steps) const;
  /// With no passes. There are none if the run stops for want of something.
  Observations observeProgram(const InputFile &IR, const TestCase &Shown) const;
};

/// The first line of \p Message, without the names and numbers that an edit
/// would change.
std::string masked(StringRef Message);

/// What a reproducer says of a fault, a line each.
std::vector<std::string>
remarksOn(const Finding &Problem,
          const std::optional<CounterexampleText> &Shown = {});
inline std::vector<std::string> remarksOn(const Diagnosis &Explained) {
  return remarksOn(Explained.Findings.front(), Explained.Shown);
}

// Each of these is in oracles/. \p First is the verdict on the user's file.

/// For a pass that crashes, hangs, eats memory or leaves invalid IR.
std::unique_ptr<Oracle> makeFailureOracle(const OptFlags &Flags,
                                          const ExplainOptions &Options,
                                          const Diagnosis &First);
std::unique_ptr<Oracle> makeMiscompileOracle(const OptFlags &Flags,
                                             const ExplainOptions &Options);
/// For any fault of ExplainOptions::OnlyCodeGen on \p IR.
Expected<std::unique_ptr<Oracle>>
makeCodeGenOracle(const OptFlags &Flags, const ExplainOptions &Options,
                  const Diagnosis &First, const Module &IR);
std::unique_ptr<Oracle> makeMistakeOracle(const OptFlags &Flags,
                                          const ExplainOptions &Options,
                                          const Diagnosis &First);
std::unique_ptr<Oracle> makeTestOracle(const OptFlags &Flags,
                                       const ExplainOptions &Options);
/// An error says why \p Script is of no use on \p Untouched.
Expected<std::unique_ptr<Oracle>>
makeScriptOracle(const OptFlags &Flags, const ExplainOptions &Options,
                 StringRef Script, StringRef Untouched);

} // namespace irwhy::reduce

#endif
