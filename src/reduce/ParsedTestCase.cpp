#include "reduce/ParsedTestCase.h"
#include "reduce/Printing.h"

using namespace llvm;

namespace irwhy::reduce {

ParsedTestCase::ParsedTestCase(TestCase Given, InputFile Read, Oracle &Fault)
    : Whole(std::move(Given)), IR(std::move(Read)), Fault(Fault),
      Measure(sizeOf(Whole, module())),
      ReadsOurText(!Fault.Flags.Opt || Fault.read(printModule(module()))) {}

const Observations &ParsedTestCase::seen() {
  if (!Seen)
    Seen = Fault.observe(IR, Whole);
  return *Seen;
}

} // namespace irwhy::reduce
