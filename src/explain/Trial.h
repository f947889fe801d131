// Holding what passes have made to a clean run of the input.

#ifndef IRWHY_EXPLAIN_TRIAL_H
#define IRWHY_EXPLAIN_TRIAL_H

#include "explain/Case.h"

namespace irwhy {

enum class Standing : uint8_t {
  Right,
  Wrong,
  /// It differs, but the input's open choices may allow that.
  Open,
  /// It could not be run to its end.
  Unknown,
};

struct Trial {
  Standing Result = Standing::Unknown;
  std::string Change = {};
  std::optional<Finding> Problem = {};
  bool Froze = false;
};

class Court {
public:
  Court(const Case &Asked, const exec::Outcome &Reference)
      : Asked(Asked), Reference(Reference) {}

  const Case &Asked;
  const exec::Outcome &Reference;

  /// Unless it is patient, a run is cut off once it is much longer than the
  /// input's.
  Trial tryModule(const LoadedModule *IR, bool Patiently = false);
  Trial tryAfter(unsigned Steps) {
    return tryModule(Asked.after(Steps).IR.get());
  }
  /// Returns whether there are choices under which \p IR is wrong, and if so
  /// keeps to them.
  bool chooseFailingVariant(const LoadedModule &IR);

  /// The input's run with recording on.
  const exec::Outcome &recorded();
  /// For another run of the input, which outranks a recording that says that
  /// the input cannot vary.
  void noteVariation(const exec::Outcome &Run);

private:
  const Variant *Chosen = allVariants().begin();
  std::optional<exec::Outcome> Recorded;
};

// Doubt.cpp: the reasons not to accuse a pass after which the program differs.

/// For a step after which the program is neither right nor surely wrong.
Report doubtResult(Court &Hearing, const Step &Which, const Trial &After);
/// If the input has a fault that the user turned off the check for.
std::optional<Report> doubtChecks(Court &Hearing, const Step &Which,
                                  const Trial &After);
/// If the step does no wrong without the promises that were not fully checked.
std::optional<Report> doubtPromises(Court &Hearing, const Step &Which,
                                    const Trial &After);
/// For an input that does not end: adds a suspect if its optimized form does.
void doubtProgress(const Case &Asked, const exec::Outcome &Endless,
                   const PipelineRun &Whole, Report &Result);

} // namespace irwhy

#endif
