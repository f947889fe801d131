// The failures in one log of any format, with repeats folded.

#ifndef IRWHY_TRIAGE_LOG_H
#define IRWHY_TRIAGE_LOG_H

#include "triage/Failure.h"
#include "llvm/ADT/StringMap.h"
#include <optional>

namespace irwhy::triage {

/// Equal for two failures that look like one, in whichever test and on
/// whichever machine. Empty if too little is known to tell.
std::string signatureOf(const Failure &Failed);

/// Whether its stack is specific enough to identify the cause in another log.
bool hasDistinctiveStack(const Failure &Failed);

/// The limit for a name, or for a line that is kept outside a failure's output.
constexpr size_t MaxNameBytes = 500;

/// A test's name in a form that lit's, JUnit's and Windows' spellings share.
std::string comparableName(StringRef Name);

/// Of a test that did not fail.
enum class Outcome : uint8_t { NotShown, Passed, Skipped };

class Log {
public:
  /// The rest are only counted, which bounds the memory.
  static constexpr size_t MaxFailures = 2000;

  /// Adds \p Failed, unless it repeats a known failure.
  void add(Failure Failed);
  /// For a test that has been added under another name.
  void addAlias(StringRef Name);
  void addOutcome(StringRef Name, bool HasPassed);
  bool has(StringRef Name) const { return ByName.contains(Name); }
  bool isFull() const { return Failures.size() >= MaxFailures; }

  bool isOfSameChange(const Log &Other) const;

  std::vector<Failure> Failures;
  uint64_t Uncounted = 0;
  /// Whether it has anything that a build or a test prints.
  bool IsRecognized = false;
  bool IsCut = false;
  /// Whether it shows the end of a run of tests, or of a build that succeeded.
  bool HasEnded = false;
  /// How many tests it says that there are.
  uint64_t Tests = 0;
  /// Only for the tests that were entered here beforehand, by comparableName().
  llvm::StringMap<Outcome> Outcomes;
  /// A buildbot's name, or `premerge` and the platform.
  std::string Builder;
  /// The build or pull request that it says it is about.
  std::vector<std::string> Links;
  /// Identifies the log by its first bytes.
  uint32_t Hash = 0;

private:
  llvm::StringMap<SmallVector<size_t, 1>> ByName;
};

/// \p Path is "-" for standard input. A file that is not a log is an error.
Expected<Log> readLog(StringRef Path);
/// \p Read gets each failure as soon as its output has ended.
Error readLog(StringRef Path, Log &Read);

/// The kind of failure for one of lit's result codes. Nothing for a pass.
std::optional<Kind> kindOfResult(StringRef Code);
/// `Clang :: CodeGen/x.c` for `Clang.CodeGen/x.c`.
std::string litNameOf(StringRef JUnitName);

} // namespace irwhy::triage

#endif
