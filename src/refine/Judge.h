// Holds the later version of a function to the earlier one, on one input.
//
// The later one is wrong only if, in a fixed world, the earlier one is well
// defined and none of its open choices lets it do what the later one did.

#ifndef IRWHY_REFINE_JUDGE_H
#define IRWHY_REFINE_JUDGE_H

#include "refine/search/Generator.h"
#include "refine/world/Stage.h"

namespace irwhy::refine {

struct Ruling {
  /// Its standing is the ruling's.
  Difference Found;
  /// The later version's undefined behaviour, what stopped it, or the choice
  /// that the earlier one leaves open.
  std::optional<Finding> Cause = {};
  /// The later version's choices.
  unsigned Variant = 0;
  /// The earlier one has undefined behaviour after all, so this proves nothing.
  bool IsVoid = false;
};

/// One input, and all that came of it.
struct Experiment {
  /// Just the draws that were needed.
  Input Used;
  World In;
  Record Earlier;
  /// Nothing if the input was dropped.
  std::optional<Ruling> Ruled = {};
  /// The steps of the runs that the ruling took.
  uint64_t Cost = 0;

  bool is(Standing Which) const { return Ruled && Ruled->Found.Is == Which; }
};

class Judge {
public:
  /// \p Earlier and \p Later are the stages of \p Pair.
  Judge(const Pairing &Pair, Stage &Earlier, Stage &Later,
        const Function &Root);

  Stage &Earlier, &Later;
  const Function &Root, &LaterRoot;
  const Generator Values;
  /// For one run of the earlier version.
  exec::Limits Limit;

  /// Finds the world of \p Given, by running the earlier version.
  Experiment discover(const Input &Given, Audience Told = {},
                      bool Describes = false);
  /// Fills in the ruling, unless the input is dropped.
  void rule(Experiment &Tried, Audience Told = {});
  Experiment tryInput(const Input &Given) {
    Experiment Tried = discover(Given);
    rule(Tried);
    return Tried;
  }

  /// Runs the later version, only for its trail.
  void follow(Experiment &Tried, Trail &OfLater);
  /// Runs both again as they were when \p Tried was ruled on.
  void replay(Experiment &Tried, Trail &OfEarlier, Trail &OfLater);

private:
  exec::RunOptions optionsForEarlier(bool Records) const;
  exec::RunOptions optionsForLater(const Record &Expected,
                                   unsigned Variant) const;
  Ruling checkCarefully(World &In, const Record &Expected, unsigned Variant);
  Ruling tryOtherChoices(World &In, const Record &Natural, Ruling First);
  Ruling ruleOn(World &In, unsigned Variant);
  bool restsOnHalfKnown(const World &In, unsigned Variant);
};

} // namespace irwhy::refine

#endif
