// Follows a pipeline from inside the child that runs it.
//
// A pass execution is one run of a pass on a module, an SCC, a function or a
// loop. Executions are counted through pass instrumentation, because
// -opt-bisect-limit does not see required passes. If a pass runs others
// internally, they count as part of its execution.

#ifndef IRWHY_PIPELINE_PASSTRACKER_H
#define IRWHY_PIPELINE_PASSTRACKER_H

#include "pipeline/Pipeline.h"
#include "llvm/ADT/StringMap.h"
#include <array>
#include <functional>

namespace llvm {
class Any;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace irwhy {

/// What the parent can still read after the child has died.
struct PassLog {
  struct Text {
    std::array<char, 4096> Bytes;
    size_t Size;

    void assign(std::string_view From) {
      Size = From.copy(Bytes.data(), Bytes.size());
    }
    std::string str() const {
      return {Bytes.data(), std::min(Size, Bytes.size())};
    }
  };

  enum class Phase : uint8_t {
    Running,
    /// The verifier is looking at what the last pass left.
    Verifying,
    FoundInvalid,
    /// LLVM reported a fatal error.
    Aborted,
    /// LLVM reported an error in how it was used, rather than a bug.
    Refused,
    Done,
  };

  Phase Now;
  unsigned PassesBegun;
  // The rest is about the last pass execution that began.
  Text Class;
  Text Function;
  unsigned Instance;
  bool IsOnLoop;
  /// The -opt-bisect-limit that lets it run.
  unsigned BisectLimit;
  Text Message;

  PassId last() const {
    return {PassesBegun - 1, Class.str(), Function.str(), Instance,
            BisectLimit};
  }
};

class PassTracker {
public:
  /// Called before and after each pass execution.
  struct Hooks {
    /// It is given the functions that the pass works on, or none for the
    /// module.
    std::function<void(ArrayRef<const Function *>, bool MayChangeCallers)>
        Entering;
    std::function<void(bool AdmitsChange)> Left;
  };

  struct Options {
    double SecondsPerPass;
    bool VerifyEachChange;
    /// The log is still about the previous execution.
    std::function<void()> BeforePass;
    Hooks Observer;
  };

  PassTracker(llvm::PassInstrumentationCallbacks &Callbacks, const Module &M,
              PassLog &Log, Options Chosen);

  const PassLog &log() const { return Log; }
  /// Ends the child if the module, or just \p Only, fails the verifier.
  void verify(const Function *Only = nullptr);
  /// From here on, whatever goes wrong is no pass's fault.
  void finish();

private:
  void begin(StringRef Class, const llvm::Any &Unit);
  void end(const llvm::Any &Unit);

  const Module &M;
  PassLog &Log;
  Options Chosen;
  unsigned OptionalPasses = 0;
  unsigned OpenPasses = 0;
  llvm::StringMap<unsigned> Instances;
};

} // namespace irwhy

#endif
