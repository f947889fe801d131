#include "explain/Case.h"
#include "support/Progress.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

ArrayRef<Variant> allVariants() {
  static const std::array<Variant, 3> All = {
      {{},
       {exec::Choices::fixed(-1), exec::Placement::Aligned},
       {exec::Choices::random(0x5EED), exec::Placement::Skewed}}};
  return All;
}

Snapshot takeSnapshot(const PipelineRun &Run) {
  Snapshot Taken{nullptr, Run.Last};
  if (Run.reached())
    consumeError(LoadedModule::parse(Run.Output, "").moveInto(Taken.IR));
  return Taken;
}

exec::Outcome examineModule(const LoadedModule &IR, exec::RunOptions Options,
                            const Variant &Chosen) {
  exec::Interpreter Program(IR, {.Addresses = Chosen.Addresses});
  Options.ForFreeze = Chosen.ForFreeze;
  return Options.RunPastUndefined ? Program.run(Options)
                                  : exec::examine(Program, Options);
}

unsigned bisect(unsigned Good, unsigned Bad,
                function_ref<bool(unsigned)> IsBad) {
  while (Bad - Good > 1) {
    progress::show(formatv("searching {0:N} pass executions", Bad - Good));
    unsigned Middle = Good + ((Bad - Good) / 2);
    (IsBad(Middle) ? Bad : Good) = Middle;
  }
  return Bad;
}

} // namespace irwhy
