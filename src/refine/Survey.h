// Compares two versions of a module, function by function.

#ifndef IRWHY_REFINE_SURVEY_H
#define IRWHY_REFINE_SURVEY_H

#include "finding/Report.h"
#include "refine/search/Search.h"

namespace irwhy::refine {

struct SurveyOptions {
  /// Names without the `@`. With none, or `*`, every function.
  std::vector<std::string> Functions;
  /// For each function. Zero for a number that falls as the module grows.
  uint64_t Inputs = 0;
  /// The most that one run is ever allowed.
  exec::Limits Limit;
  StageOptions Staging;
  /// Multiplies what the solver may spend. Zero turns it off.
  uint16_t SolverEffort = 1;
  /// How many surveys, this one too, share what one would spend.
  size_t Peers = 1;
  /// The functions that are named get inputs of their own, internal ones too.
  bool IgnoresCallers = false;
};

/// Both versions, ready to run.
struct Stages {
  Stages(const LoadedModule &EarlierIR, const LoadedModule &LaterIR,
         const StageOptions &Options)
      : Pair(EarlierIR, LaterIR), Earlier(Pair, true, Options),
        Later(Pair, false, Options) {}

  Pairing Pair;
  Stage Earlier, Later;
};

/// Makes a report of a shrunk witness. If it is no miscompile, the survey goes
/// on.
using Accuser = function_ref<Report(Judge &, Experiment &)>;

/// If the two are one module, compares its @src with its @tgt.
Report survey(Stages &Both, const SurveyOptions &Options, Accuser Accuse);

/// Tries \p Wrong's input on another later version, if that has the function.
class Retrial {
public:
  Retrial(const Judge &First, const Experiment &Wrong,
          const LoadedModule &Later, const StageOptions &Options);

  bool isWrong() const { return Tried && Tried->is(Standing::Wrong); }

  Stages Both;
  std::optional<Judge> Hearing;
  std::optional<Experiment> Tried;
};

/// The report of \p Wrong, where the later version is \p Later: "after gvn".
Report describeMiscompile(Judge &Hearing, Experiment &Wrong,
                          const Twine &Later);

} // namespace irwhy::refine

#endif
