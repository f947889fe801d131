// Holding what passes have made to something that the input was seen to do.

#ifndef IRWHY_EXPLAIN_TRIAL_H
#define IRWHY_EXPLAIN_TRIAL_H

#include "explain/Case.h"
#include "refine/Behaviour.h"

namespace irwhy {

struct Trial {
  Standing Result = Standing::Unknown;
  std::string Change = {};
  std::optional<Finding> Problem = {};
  bool Froze = false;
};

class Court {
public:
  Court(const Case &Asked, const PipelineRun &Whole, std::string Subject)
      : Asked(Asked), Whole(Whole), Subject(std::move(Subject)) {}
  virtual ~Court() = default;

  const Case &Asked;
  const PipelineRun &Whole;
  /// What is run: "the program" or "@f".
  const std::string Subject;

  virtual Trial tryModule(const LoadedModule *IR) = 0;
  /// Whether the run may have broken \p Made unseen, and \p After come of that.
  virtual bool isDoubted(const Claim &Made, const Trial &After) = 0;

  Trial tryAfter(unsigned Steps) {
    return tryModule(Asked.after(Steps).IR.get());
  }
  /// Returns how many steps it takes to make it wrong, or failing that, to make
  /// it no longer provably right.
  unsigned findStep(bool EndIsWrong);
  /// "after gvn (1st run on @f), the program".
  std::string after(const Culprit &Pass) const {
    return "after " + Pass.inWords() + ", " + Subject;
  }
  /// The pass of \p Which, and a diff of what it did.
  Report indict(const Step &Which) const;
  /// Adds the verdict in words, and a command that shows the fault.
  void convict(const Step &Which, Report &Result);
};

/// For an input whose `main` ran clean.
class ProgramCourt : public Court {
public:
  ProgramCourt(const Case &Asked, const PipelineRun &Whole,
               const exec::Outcome &Reference)
      : Court(Asked, Whole, "the program"), Reference(Reference) {}

  const exec::Outcome &Reference;

  /// A run is cut off once it is much longer than the input's.
  Trial tryModule(const LoadedModule *IR) override {
    return tryModule(IR, /*Patiently=*/false);
  }
  Trial tryModule(const LoadedModule *IR, bool Patiently);
  bool isDoubted(const Claim &Made, const Trial &After) override;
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
Report doubtResult(ProgramCourt &Hearing, const Step &Which,
                   const Trial &After);
/// If the input has a fault that the user turned off the check for.
std::optional<Report> doubtChecks(Court &Hearing, const Step &Which,
                                  const Trial &After);
/// If the step does no wrong without the promises that were not fully checked.
std::optional<Report> doubtPromises(Court &Hearing, const Step &Which,
                                    const Trial &After);
/// If the change may be the work of another pass than the step's.
std::optional<Report> doubtStep(Court &Hearing, const Step &Which,
                                const Trial &After);
/// For an input that does not end: adds a suspect if its optimized form does.
void doubtProgress(const Case &Asked, const exec::Outcome &Endless,
                   const PipelineRun &Whole, Report &Result);

} // namespace irwhy

#endif
