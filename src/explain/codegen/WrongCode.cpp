// Machine code that does not do what the interpreter did.

#include "explain/codegen/CodeGenContext.h"
#include "ir/Print.h"
#include "refine/UseGraph.h"
#include "support/Progress.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace irwhy::codegen;

namespace irwhy {
namespace {

class MiscompilingPass final : public LlcPass {
public:
  MiscompilingPass(const CodeGenContext &Context, const Contrast &Others,
                   const Function *Root)
      : LlcPass(Context, Context.versionOf(Context.Code)), Others(Others),
        Root(Root) {}

  std::optional<Diagnosis> findOtherCause(RefinementOracle &Oracle) override;

  /// What the run relied on besides the code generator, if that may be at
  /// fault.
  std::string findOtherParty() const;

private:
  const Contrast &Others;
  const Function *Root;
};

std::string MiscompilingPass::findOtherParty() const {
  if (!Others.isEmpty())
    return "";
  if (!Root)
    return "the real system, where it can open no file";
  if (const Platform &On = *Context.Generator.platform(); On.isEmulated())
    return On.Target->Emulator.str();
  if (any_of(refine::closureOf(*Root),
             [](const GlobalValue *Each) { return isFromLibc(*Each); }))
    return "the real C library";
  return "";
}

std::optional<Diagnosis>
MiscompilingPass::findOtherCause(RefinementOracle &Oracle) {
  CodeGenerator &Generator = Context.Generator;
  if (LlcFlags Strict = Generator.Flags.without(relaxesFloatingPoint);
      Strict.Words != Generator.Flags.Words &&
      !Oracle.check(Context.versionOf(Generator.compile(Strict))).fails())
    return Diagnosis::inconclusive(
        Reason::UncheckedAnnotation, {},
        "`" +
            join(Generator.Flags.without(std::not_fn(relaxesFloatingPoint))
                     .Words,
                 " ") +
            "`");
  if (std::string Party = findOtherParty(); !Party.empty())
    return Diagnosis::inconclusive(Reason::DiffersAtEveryLevel, {}, Party);
  return std::nullopt;
}

} // namespace

/// The narrowest flags that were seen to avoid the fault.
static std::vector<std::string> findWorkaround(const CodeGenContext &Context,
                                               RefinementOracle &Oracle,
                                               const FaultyStage &Found,
                                               const Contrast &Others) {
  using enum CodeGenFault::Stage;
  if (Found.In == IRPass || Found.In == MachinePass) {
    static constexpr std::pair<StringLiteral, StringLiteral> Switches[] = {
        {"codegenprepare", "-disable-cgp"},
        {"loop-reduce", "-disable-lsr"},
        {"peephole-opt", "-disable-peephole"},
        {"machine-cp", "-disable-copyprop"},
        {"branch-folder", "-disable-branch-fold"},
        {"early-machinelicm", "-disable-machine-licm"},
        {"machinelicm", "-disable-postra-machine-licm"},
        {"machine-scheduler", "-enable-misched=0"},
        {"shrink-wrap", "-enable-shrink-wrap=0"},
        {"stack-coloring", "-no-stack-coloring"}};
    const std::string &Name = Found.Pass.Pass;
    const auto *Known =
        find_if(Switches, [&](const auto &Each) { return Each.first == Name; });
    for (const std::string &Flag :
         {Known == std::end(Switches) ? "-disable-" + Name
                                      : Known->second.str(),
          "-opt-disable=" + Name})
      if (Oracle.check(Context.versionOf(Context.Generator.compileWith({Flag})))
              .holds())
        return {Flag};
  }
  return !Others.OtherSelector.empty()    ? Others.OtherSelector
         : !Others.OtherAllocator.empty() ? Others.OtherAllocator
                                          : Others.OtherLevel;
}

Diagnosis explainWrongCode(const CodeGenContext &Context,
                           RefinementOracle &Oracle, const OracleResult &AtEnd,
                           const Function *Root) {
  Context.Options.SoFar->noteDifference(
      Root ? "machine code of " + operandName(*Root) : "machine code",
      AtEnd.Change);
  Contrast Others = AtEnd.fails() ? findContrast(Context, Oracle) : Contrast();
  progress::show("finding the stage");
  std::string Name = Root ? functionName(*Root) : "";
  FaultyStage Found{{"llc", 1, Name}, CodeGenFault::Stage::Required};
  MiscompilingPass Suspect(Context, Others, Root);
  if (AtEnd.fails() && Suspect.findOtherParty().empty())
    Found = findStage(Context, Oracle, AtEnd, Others, Name);
  Suspect.Pass = Found.Pass;
  Suspect.Diff = Found.Diff;
  Diagnosis Result = confirm(Suspect, Oracle, {Refinement::Holds}, AtEnd);
  if (!Result.accuses()) {
    Result.Pass.reset();
    return Result;
  }

  const CodeGenerator &Generator = Context.Generator;
  Result.InCodeGen = {.In = Found.In,
                      .Selector = selectorOf(Generator).str(),
                      .IsRightInLLVM22 = Others.IsRightInLLVM22};
  Context.Options.SoFar->noteVerdict(Result);
  if (!Context.Options.TriesCommands)
    return Result;
  Result.InCodeGen->AvoidedBy = findWorkaround(Context, Oracle, Found, Others);
  Result.InCodeGen->Assembly = findAssemblyOf(
      Found.Pass.Function, Generator.run({"-filetype=asm"}).Output);
  Result.Reproduce =
      reproduceWithLlc(Context, Generator.Flags, CommandEffect::WrongAssembly);
  return Result;
}

} // namespace irwhy
