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

std::optional<Location> Case::locate(const Culprit &Pass) const {
  const Function *F = Input.Loaded->module().getFunction(Pass.Function);
  if (!F)
    return std::nullopt;
  Location Where = Input.Loaded->locate(*F);
  Where.Function = Pass.Function;
  return Where;
}

Snapshot takeSnapshot(const PipelineRun &Run) {
  Snapshot Taken{nullptr, Run.Last};
  if (Run.reached())
    consumeError(LoadedModule::parse(Run.Output, "").moveInto(Taken.IR));
  return Taken;
}

std::optional<Finding> checkLastingEntry(const LoadedModule &IR,
                                         StringRef Name) {
  const Function *Entry = IR.module().getFunction(Name);
  if (!Entry || !Entry->isDiscardableIfUnused())
    return exec::checkEntry(IR, Name);
  return Finding{.Kind = Code::NoEntryPoint,
                 .Message = formatv("@{0} is not external, so the optimizer "
                                    "may change or delete it at will",
                                    Name),
                 .Level = Severity::Warning,
                 .Where = IR.locate(*Entry),
                 .Help = formatv("keep it external; with `internalize`, pass "
                                 "`-internalize-public-api-list={0}`",
                                 Name)};
}

exec::Outcome examineModule(const LoadedModule &IR, exec::RunOptions Options,
                            const Variant &Chosen) {
  if (std::optional<Finding> Problem = checkLastingEntry(IR, Options.Entry))
    return exec::Outcome::neverBegun(std::move(*Problem));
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
