// The runs of the project's executables that its test makes.
//
// A test may be a script that makes files, runs a program on them and cleans
// up. So to interpret one of its runs, irwhy holds the test at the start of
// that run, and takes the arguments, environment, folder and input from there.

#ifndef IRWHY_BISECT_PROGRAMRUNS_H
#define IRWHY_BISECT_PROGRAMRUNS_H

#include "bisect/Tester.h"

namespace irwhy::bisection {

struct ProgramRun {
  unsigned Product;
  Words Arguments, Environment;
  std::string Folder;
  /// Where its standard input can be read.
  std::string Input;
};

class ProgramRuns {
public:
  ProgramRuns(Tester &Test, StringRef Work);

  /// The numbers of the runs in \p Failing, those first that are likeliest to
  /// have gone wrong.
  Expected<std::vector<size_t>> rank(Attempt Failing, Attempt Passing);
  /// Whether rank() has seen that run end otherwise than when the test passes.
  bool endedDifferently(size_t Run) const {
    return Bad[Run].Status != (Run < Good.size() ? Good[Run].Status : 0);
  }
  /// Calls \p Examine while the test is held at that run, if it gets there.
  void hold(Attempt Failing, size_t Run,
            function_ref<void(const ProgramRun &)> Examine);

private:
  struct Record {
    int Process, Status;
  };

  Error compileProbe() const;
  std::vector<Record> readRecords() const;
  Expected<std::vector<Record>> observe(Attempt How);

  Tester &Test;
  std::string Probe, Records;
  std::vector<Record> Bad, Good;
};

} // namespace irwhy::bisection

#endif
