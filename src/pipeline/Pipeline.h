// A pipeline of passes over one module, which can be run to any step.
//
// Every run starts afresh in a forked child, so the module here never changes
// and a pass can do no harm.

#ifndef IRWHY_PIPELINE_PIPELINE_H
#define IRWHY_PIPELINE_PIPELINE_H

#include "finding/Report.h"
#include "pipeline/OptFlags.h"
#include "support/Child.h"

namespace irwhy {

class Optimizer;
class StepTracker;

struct PassLimits {
  /// CPU time for one step. Zero for a limit that grows with the module.
  double Seconds = 0;
  uint64_t MemoryBytes = uint64_t(4) << 30;
};

struct Step {
  /// How many steps come before it.
  unsigned Index = 0;
  std::string Class;
  std::string Function;
  unsigned Instance = 0;
  unsigned BisectLimit = 0;
};

struct PipelineRun {
  enum class Ending : uint8_t {
    Reached,
    Crashed,
    Hung,
    OutOfMemory,
    InvalidIR,
    /// It ended early for a reason that is no fault of a pass.
    Stopped,
  };

  Ending How = Ending::Stopped;
  unsigned StepsBegun = 0;
  /// The last step that began.
  Step Last;
  /// If it was reached: what was asked for.
  std::string Output;
  /// If it was not: LLVM's own words, where it had any.
  std::string Message;
  ChildResult Child;

  bool reached() const { return How == Ending::Reached; }
};

class Pipeline {
public:
  static constexpr unsigned AllSteps = UINT_MAX;

  /// \p M and \p Flags must outlive it.
  static Expected<std::unique_ptr<Pipeline>>
  create(Module &M, const OptFlags &Flags, StringRef Passes, PassLimits Limits);
  ~Pipeline();

  /// Runs every step, verifying as it goes. The output is bitcode.
  PipelineRun runAll();
  /// Runs the first \p Steps steps, and verifies. The output is bitcode.
  PipelineRun runFirst(unsigned Steps);
  /// The module's text before and after \p Which. Unnamed values keep their
  /// numbers, so the two differ only where the IR does.
  std::optional<std::pair<std::string, std::string>>
  textAround(const Step &Which);

  Culprit identify(const Step &Which);
  /// The pipelines that may run the pass of \p Which alone, as it ran here.
  std::vector<std::string> waysToRunAlone(const Step &Which);

  const std::string &text() const { return Text; }
  ChildLimits limits() const { return Limits; }

private:
  Pipeline(Module &M, const OptFlags &Flags, StringRef Text);

  /// \p Finish is called once \p Steps have run, and writes the output.
  PipelineRun run(unsigned Steps, bool VerifyEachChange,
                  function_ref<void(unsigned, raw_ostream &)> BeforeStep,
                  function_ref<void(StepTracker &, raw_ostream &)> Finish);
  PipelineRun runToBitcode(unsigned Steps, bool VerifyEachChange);
  SmallVector<std::string> namesOf(StringRef Class);

  Module &M;
  const OptFlags &Flags;
  std::string Text;
  ChildLimits Limits = {};
  std::unique_ptr<Optimizer> Passes;
};

} // namespace irwhy

#endif
