#include "pipeline/Pipeline.h"
#include "ir/Print.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRPrintingPasses.h"

using namespace llvm;

namespace irwhy {

Expected<std::unique_ptr<Pipeline>> Pipeline::create(Module &M, StringRef Text,
                                                     const OptFlags &Flags,
                                                     StringRef Passes,
                                                     PassLimits Limits) {
  constexpr unsigned BaseSeconds = 4, InstructionsPerSecond = 4000;
  unsigned Seconds =
      BaseSeconds + (M.getInstructionCount() / InstructionsPerSecond);
  ChildLimits OfPass = {Limits.MemoryBytes,
                        Limits.Seconds > 0 ? Limits.Seconds : Seconds};
  if (Flags.Opt)
    return createExternalPipeline(Text.empty() ? moduleText(M) : Text.str(),
                                  Flags, Passes, OfPass);
  return createLinkedPipeline(M, Flags, Passes, OfPass);
}

Culprit Pipeline::identifyAmong(ArrayRef<std::string> Names,
                                const PassId &Which) {
  size_t Rounds = (Which.Instance - 1) / Names.size();
  size_t Turn = (Which.Instance - 1) % Names.size();
  const std::string &Name = Names[Turn];
  size_t Instance =
      (Rounds * count(Names, Name)) + count(Names.take_front(Turn + 1), Name);
  return {Name, unsigned(Instance), Which.Function};
}

PipelineRun Pipeline::visitChanges(ArrayRef<std::string> Functions,
                                   ChangeVisitor Visit) {
  PipelineRun Result = runAll();
  Result.Output.clear();
  raw_string_ostream Output(Result.Output);
  for (StringRef Name : Functions) {
    History Past = follow(Name);
    for (auto [Before, After] : zip(Past.Versions, drop_begin(Past.Versions)))
      if (Result.How != PipelineRun::Ending::Stopped &&
          Before.Text != After.Text &&
          !Visit(*After.By, Before.Text, After.Text, Output))
        Result.How = PipelineRun::Ending::Stopped;
  }
  return Result;
}

std::vector<ChangingExecution> Pipeline::listAlterations(unsigned NumPasses) {
  std::vector<ChangingExecution> All(NumPasses);
  for (auto [Index, Each] : enumerate(All))
    Each.By.Index = Index;
  return All;
}

std::string Pipeline::visit(ArrayRef<ChangingExecution> All,
                            const ExecutionVisitor &Visitor) {
  std::string Written;
  raw_string_ostream Output(Written);
  for (auto [Index, Each] : enumerate(All)) {
    if (!Visitor.Takes(Index))
      continue;
    PipelineRun Before = runFirst(Each.By.Index),
                After = runFirst(Each.By.Index + 1);
    if (Before.reached() && After.reached())
      Visitor.Visit(Index, After.Last, Before.Output, After.Output, Output);
  }
  return Written;
}

std::unique_ptr<LoadedModule> readOutput(const OptFlags &Flags,
                                         StringRef Output) {
  if (Flags.Opt)
    return Flags.Opt->read(Output);
  return expectedToOptional(LoadedModule::parse(Output, "")).value_or(nullptr);
}

std::string textFor(const OptFlags &Flags, const LoadedModule &IR) {
  return Flags.Opt ? IR.asGiven().str() : moduleText(IR.module());
}

StringRef findDefinition(StringRef Text, StringRef Function) {
  std::string Header = "@";
  raw_string_ostream OS(Header);
  if (all_of(Function, isDigit))
    OS << Function;
  else
    printLLVMNameWithoutPrefix(OS, Function);
  OS << '(';
  const char *Start = Text.begin();
  for (StringRef Line : split(Text, '\n')) {
    if (Line.starts_with("define ") &&
        Line.substr(Line.find('@')).starts_with(Header))
      return {Start, Text.find("\n}", Line.begin() - Text.begin()) + 2 -
                         (Start - Text.begin())};
    // The comment above it shows its attributes.
    if (!Line.starts_with("; Function Attrs:"))
      Start = Line.end() + 1;
  }
  return "";
}

} // namespace irwhy
