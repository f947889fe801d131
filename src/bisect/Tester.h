// Runs the user's test on attempts.
//
// Only the products that the test opens are built again. Each result is kept in
// the work folder until the search has ended, so that one which was interrupted
// goes on where it was.

#ifndef IRWHY_BISECT_TESTER_H
#define IRWHY_BISECT_TESTER_H

#include "bisect/Build.h"
#include <set>

namespace irwhy::bisection {

struct TestResult {
  bool Passes = false, TimedOut = false;
  uint64_t Milliseconds = 0;
  std::vector<Note> Failure;
  /// The products that it opened.
  std::vector<unsigned> Opened;
};

class Tester {
public:
  Tester(Build &Project, StringRef Command, StringRef Work);

  /// Results are told apart by \p Repeat, so another number runs it again.
  Expected<TestResult> test(const Attempt &How, unsigned Repeat = 0);
  /// The same, though nothing is kept.
  Expected<TestResult> runNow(const Attempt &How);

  /// The products that any run has opened.
  std::vector<unsigned> used() const { return {Used.begin(), Used.end()}; }
  /// The product that is at \p Path, or of which that is a copy.
  std::optional<unsigned> productAt(const Twine &Path) const;

  /// For one run, on the clock.
  double Seconds = 0;
  /// Those so far.
  unsigned Runs = 0;
  double SecondsTaken = 0;

private:
  void findCopies();

  Build &Project;
  std::string Command, Work;
  /// Of the command, and of all the products as they were built.
  std::string Key;
  /// By product: its own path, and those of its copies.
  std::vector<Words> Places;
  std::set<unsigned> Used;
};

} // namespace irwhy::bisection

#endif
