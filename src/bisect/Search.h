// Narrows a failing build down, with nothing but the test to go by.
//
// Each of these is a search space whose steps are things to optimize: the
// files, the functions of those, and the pass executions on these. Whatever is
// not among the steps that are taken stays unoptimized.

#ifndef IRWHY_BISECT_SEARCH_H
#define IRWHY_BISECT_SEARCH_H

#include "bisect/Tester.h"
#include "finding/Diagnosis.h"

namespace irwhy::bisection {

class Search {
public:
  Search(Build &Project, Tester &Test) : Project(Project), Test(Test) {}

  /// Checks that the test fails as built, passes unoptimized, and does both
  /// repeatably. A run may take \p MaxSeconds, if it has to.
  void validate(double MaxSeconds, StringRef Compiler);
  void findFiles();
  void findFunctions();
  std::optional<Culprit> findPass();
  /// The first of \p Candidates with which the test passes, when all else is as
  /// it was built.
  std::optional<Workaround> findWorkaround(ArrayRef<Workaround> Candidates);

  /// Only the files that were found are optimized.
  Attempt failing() const { return optimizingOnly(Files); }
  Attempt unoptimized() const { return optimizingOnly({}); }
  BuildSearch summary() const;

  /// Why the search cannot go on. Once it is set, no attempt is made.
  std::optional<Finding> Obstacle;
  /// The units with which alone the test fails.
  std::vector<unsigned> Files;
  /// Of those, the functions with which alone it does.
  Words Functions;
  /// How it failed when it last did.
  std::vector<Note> Failure;

private:
  /// The optimized units of the products that the test uses.
  std::vector<unsigned> candidates() const;
  Attempt optimizingOnly(ArrayRef<unsigned> Chosen) const;
  void begin(StringRef What, unsigned Attempts);
  TestResult run(const Attempt &How, unsigned Repeat = 0);
  bool fails(const Attempt &How) { return !run(How).Passes; }
  /// Sets Obstacle unless more runs also give that result.
  bool repeats(const Attempt &How, bool Passes, StringRef When);
  void stop(const Twine &Message, const Twine &Help);
  TestResult runUnoptimized(double MaxSeconds);

  Build &Project;
  Tester &Test;
  /// The narrowest attempt so far that fails.
  Attempt Narrowest;
  std::string Activity;
  unsigned AttemptsLeft = 0, Repeats = 2;
};

} // namespace irwhy::bisection

#endif
