#include "Harness.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace irwhy::test {

std::unique_ptr<LoadedModule> load(const std::string &Text) {
  std::unique_ptr<LoadedModule> Loaded =
      ExitOnError(Text + "\n")(LoadedModule::parse(Text, "test.ll"));
  if (verifyModule(Loaded->module(), &errs()))
    reportFatalUsageError(Twine("invalid test IR:\n") + Text);
  return Loaded;
}

std::string describe(const exec::Outcome &Run) {
  if (!Run.finished())
    return formatv("stopped ({0}) after {1} steps", to_underlying(Run.How),
                   Run.Steps);
  std::string Text = Run.Stdout;
  for (const exec::Scalar &Lane : Run.Result) {
    if (Lane.has(exec::mark::Poison))
      Text += "poison ";
    else if (Lane.has(exec::mark::Undef))
      Text += "undef(" + toString(Lane.UndefBits, 16, false) + ") ";
    else
      Text += toString(Lane.Bits, 16, false) + " ";
  }
  return Text;
}

APInt Random::integer(unsigned Width) {
  APInt Near = APInt::getZero(Width);
  switch (below(5)) {
  case 0:
    return APInt(256, {Engine(), Engine(), Engine(), Engine()})
        .zextOrTrunc(Width);
  case 1:
    Near.setBit(below(Width));
    break;
  case 2:
    Near.setSignBit();
    break;
  case 3:
    Near += below(Width + 1);
    break;
  default:
    break;
  }
  return Near + below(3) - 1;
}

} // namespace irwhy::test
