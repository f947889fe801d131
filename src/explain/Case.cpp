#include "explain/Case.h"
#include "ir/Print.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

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

/// Front ends hardly ever write `local_unnamed_addr`, and globalopt always
/// does.
static bool looksOptimized(const LoadedModule &IR) {
  return any_of(IR.module().global_values(), [](const GlobalValue &Each) {
    return Each.getUnnamedAddr() == GlobalValue::UnnamedAddr::Local;
  });
}

exec::Outcome examineAsGiven(const LoadedModule &IR,
                             const ExplainOptions &Options,
                             const exec::RunOptions &Run) {
  exec::Interpreter Program(
      IR, {.Unchecked = Options.Unchecked, .IsOptimized = looksOptimized(IR)});
  return exec::examine(Program, Run);
}

exec::Outcome Case::examine(const LoadedModule &IR, exec::RunOptions Run,
                            const Variant &Chosen) const {
  if (std::optional<Finding> Problem = checkLastingEntry(IR, Run.Entry))
    return exec::Outcome::neverBegun(std::move(*Problem));
  bool IsInput = &IR == Input.Loaded.get();
  exec::InterpreterOptions Built{.Addresses = Chosen.Addresses,
                                 .Unchecked = Options.Unchecked,
                                 .IsOptimized = !IsInput || looksOptimized(IR)};
  // Correct passes keep neither of these exactly. They drop a store that only
  // changes a tag, and move an access across the declaration of its scope.
  if (!IsInput) {
    Built.Unchecked.insert(Code::BrokenTBAA);
    Built.Unchecked.insert(Code::BrokenAliasScope);
  }
  exec::Interpreter Program(IR, Built);
  Run.ForFreeze = Chosen.ForFreeze;
  return Run.RunPastUndefined ? Program.run(Run) : exec::examine(Program, Run);
}

Snapshot Case::optimize(const LoadedModule &IR, StringRef OtherPasses) const {
  auto Other = expectedToOptional(
      Pipeline::create(IR.module(), Flags, OtherPasses, Options.Passes));
  return Other ? takeSnapshot((*Other)->runFirst(Pipeline::AllSteps))
               : Snapshot();
}

std::string Case::fileStem() const {
  return safeFileName(sys::path::stem(Input.Loaded->name()).trim("<>"));
}

std::string Case::inputText() const {
  StringRef Given = Input.Loaded->contents();
  return identify_magic(Given) == file_magic::bitcode
             ? moduleText(Input.Loaded->module())
             : Given.str();
}

void addReservations(const ExplainOptions &Options, const exec::Outcome &Clean,
                     Report &Result) {
  if (!Options.Unchecked.empty())
    Result.Summary.emplace_back(
        "that is without the checks that were turned off.");
  if (Clean.HadBlindSpots)
    Result.Summary.emplace_back(
        "promises about pointers could not be checked in full, as after "
        "`inttoptr` or in optimized IR.");
}

unsigned bisect(unsigned Good, unsigned Bad,
                function_ref<bool(unsigned)> IsBad) {
  while (Bad - Good > 1) {
    progress::show(formatv("bisecting: {0:N} left", Bad - Good));
    unsigned Middle = Good + ((Bad - Good) / 2);
    (IsBad(Middle) ? Bad : Good) = Middle;
  }
  return Bad;
}

} // namespace irwhy
