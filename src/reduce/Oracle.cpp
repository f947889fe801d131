#include "reduce/Oracle.h"
#include "ir/Verify.h"
#include "pipeline/OptProgram.h"
#include "pipeline/PassText.h"
#include "support/Text.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace irwhy::reduce {

std::optional<InputFile> Oracle::load(StringRef Text, StringRef Name) const {
  if (Flags.Opt)
    return expectedToOptional(Flags.Opt->load(Text, Name, Flags.Others));
  InputFile IR;
  if (errorToBool(
          LoadedModule::parse(Text, Name, Flags.Target).moveInto(IR.Loaded)) ||
      IR.Loaded->module().global_values().empty())
    return std::nullopt;
  if (!Name.empty()) {
    IR.Findings = verifyInput(*IR.Loaded);
    return IR;
  }
  // Putting the verifier's complaints into words takes longer than making them.
  Module &M = IR.Loaded->module();
  if (getDebugMetadataVersionFromModule(M) != DEBUG_METADATA_VERSION)
    StripDebugInfo(M);
  if (verifyModule(M))
    return std::nullopt;
  return IR;
}

std::optional<InputFile> Oracle::read(StringRef Text) const {
  std::optional<InputFile> IR = load(Text, "");
  return IR && IR->isValid() ? std::move(IR) : std::nullopt;
}

std::unique_ptr<Pipeline> Oracle::build(const InputFile &IR, StringRef Passes,
                                        PassLimits Limits) const {
  return expectedToOptional(Pipeline::create(IR.Loaded->module(),
                                             IR.Loaded->asGiven(), Flags,
                                             Passes, Limits))
      .value_or(nullptr);
}

std::unique_ptr<LoadedModule> Oracle::optimize(const InputFile &IR,
                                               StringRef Passes) const {
  std::unique_ptr<Pipeline> Built = build(IR, Passes, Options.Passes);
  PipelineRun Run =
      Built ? Built->runFirst(Pipeline::AllPasses) : PipelineRun();
  return Run.reached() ? readOutput(Flags, Run.Output) : nullptr;
}

std::vector<std::string> Oracle::optCommand(StringRef Passes,
                                            ArrayRef<std::string> More) const {
  std::vector<std::string> Words = {
      Flags.Opt ? Flags.Opt->path() : findOwnTool("opt").value_or("opt")};
  append_range(Words, Flags.Others);
  append_range(Words, pipelineWords(Passes));
  append_range(Words, More);
  Words.emplace_back(FileInCommand);
  return Words;
}

exec::RunOptions Oracle::limitedRun(uint64_t Steps) const {
  constexpr uint64_t SpareSteps = 100'000;
  exec::RunOptions Run = Options.Run;
  if (Steps != 0)
    Run.Limit.Steps = std::min(Run.Limit.Steps, (2 * Steps) + SpareSteps);
  return Run;
}

Observations Oracle::observeProgram(const InputFile &IR,
                                    const TestCase &Shown) const {
  Observations Seen;
  TracedRun Run(*IR.Loaded,
                exec::forInput(*IR.Loaded, Options.Unchecked, Options.Semantics,
                               Options.LinkedWith),
                limitedRun(Shown.Last.Steps));
  if (Run.Ended.How != exec::Outcome::Ending::GaveUp) {
    Seen.Entered = std::move(Run.Entered);
    Seen.learnFrom(Run.Steps, nullptr);
  }
  return Seen;
}

std::string masked(StringRef Message) {
  static const Regex Particular(
      R"([%@!#][-a-zA-Z$._0-9"]+|0x[0-9a-fA-F]+|[0-9]+)");
  std::string Text = Message.trim().split('\n').first.str();
  while (Particular.match(Text))
    Text = Particular.sub("_", Text);
  return Text;
}

std::vector<std::string>
remarksOn(const Finding &Problem,
          const std::optional<CounterexampleText> &Shown) {
  std::vector<std::string> Lines = {
      printable((nameOf(Problem.Kind) + ": " + Problem.Message).str())};
  if (Shown && !Shown->Lines.empty()) {
    Lines.push_back(printable("on this input to @" + Shown->Function + ":"));
    for (const std::string &Line : Shown->Lines)
      Lines.push_back("  " + printable(Line));
  }
  return Lines;
}

} // namespace irwhy::reduce
