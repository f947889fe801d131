// The best test case so far, read and ready. Each attempt is a fork that edits
// its own copy.

#ifndef IRWHY_REDUCE_PARSEDTESTCASE_H
#define IRWHY_REDUCE_PARSEDTESTCASE_H

#include "reduce/Oracle.h"

namespace irwhy::reduce {

class ParsedTestCase {
public:
  /// \p Read is the text of \p Given.
  ParsedTestCase(TestCase Given, InputFile Read, Oracle &Fault);

  const TestCase Whole;
  const InputFile IR;
  Oracle &Fault;
  const Size Measure;
  /// Whether the release that runs the passes reads what LLVM 22 prints.
  const bool ReadsOurText;

  Module &module() const { return IR.Loaded->module(); }
  /// The run is made when it is first asked about.
  const Observations &seen();

private:
  std::optional<Observations> Seen;
};

} // namespace irwhy::reduce

#endif
