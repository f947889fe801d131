// The answer of `irwhy triage`: what failed in a log, and whose fault it is.

#ifndef IRWHY_TRIAGE_FAILURE_H
#define IRWHY_TRIAGE_FAILURE_H

#include "triage/Script.h"

namespace irwhy::triage {

enum class Kind : uint8_t {
  Test,
  UnexpectedPass,
  Compile,
  Link,
  Configure,
  /// Any other command of a build.
  Build,
  Crash,
  Assertion,
  Sanitizer,
  Timeout,
  OutOfMemory,
  DiskFull,
  LostWorker,
  Checkout,
  /// The log says that something failed, and not what.
  Unexplained,
};

inline constexpr llvm::StringLiteral KindNames[] = {
    "test",        "unexpected-pass", "compile",       "link",
    "configure",   "build",           "crash",         "assertion",
    "sanitizer",   "timeout",         "out-of-memory", "disk-full",
    "lost-worker", "checkout",        "unexplained"};

/// What reported a failure, and so what its name is the name of.
enum class Runner : uint8_t { None, Lit, GoogleTest, Ninja, Make };

/// From best to worst for the change.
enum class Relevance : uint8_t { Unrelated, Unknown, Related };

inline constexpr llvm::StringLiteral RelevanceNames[] = {"unrelated", "unknown",
                                                         "related"};

struct Frame {
  /// Any of these may be missing.
  std::string Function = {}, File = {}, Module = {};
  unsigned Line = 0;
  /// In the module, in hex.
  std::string Offset = {};
};

/// What the log says.
struct Failure {
  std::string Name = {};
  Kind Is = Kind::Unexplained;
  Runner By = Runner::None;
  uint64_t LogLine = 0;
  /// The one that failed.
  std::string Command = {};
  Script Ran = {};
  /// The step of the build that it is in, if the log says.
  std::string Step = {};
  /// If the log names no test: the `check-` targets that failed in that step.
  std::vector<std::string> Checks = {};
  /// GoogleTest's own name for the test.
  std::string Filter = {};
  /// The name under which lit ran that test among others.
  std::string Shard = {};
  std::vector<std::string> Lines = {};
  /// Innermost first, without the frames that handle the crash.
  std::vector<Frame> Stack = {};
  /// Files in its notes and further stacks, and the passes that were running.
  std::vector<std::string> Files = {}, Passes = {};
  /// Whether a sanitizer reports a bug in the program, as opposed to crashing
  /// itself.
  bool IsReport = false;
  /// Whether the log lacks some of it.
  bool IsCut = false;
  /// Whether it has more lines or frames than are kept.
  bool IsAbridged = false;
  /// Whether a `_` in the folders of its name may stand for a `.`.
  bool HasJUnitName = false;

  StringRef kindName() const { return KindNames[llvm::to_underlying(Is)]; }
  bool isTest() const { return By == Runner::Lit || By == Runner::GoogleTest; }
  bool isMachineFailure() const {
    return Is >= Kind::DiskFull && Is <= Kind::Checkout;
  }
};

struct Classified : Failure {
  Relevance Verdict = Relevance::Unknown;
  std::vector<std::string> Evidence = {};
  /// The names of the others that have its signature.
  std::vector<std::string> Alike = {};
  /// Commands, as words.
  std::vector<std::string> Rerun = {}, Investigate = {};
  /// For `unknown`, what would settle it.
  std::string NextStep = {};
};

struct Triage {
  /// The related first.
  std::vector<Classified> Failures;
  /// Whether some of the log is left out, so that more may have failed.
  bool IsCut = false;

  Relevance worst() const {
    return Failures.empty() ? Relevance::Unrelated : Failures.front().Verdict;
  }
};

} // namespace irwhy::triage

#endif
