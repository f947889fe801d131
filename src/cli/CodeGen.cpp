// `irwhy codegen`.

#include "explain/codegen/CodeGen.h"
#include "cli/Commands.h"
#include "cli/Diagnose.h"
#include "cli/Html.h"
#include "cli/Inputs.h"
#include "cli/Stopped.h"
#include "ir/Compile.h"
#include "ir/Print.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::cli {

/// llc gives a module its target's layout, whatever the module states. Releases
/// differ in that, so the interpreter must have this release's.
static Expected<InputFile> loadForLlc(OptFlags &Reading,
                                      const codegen::Llc &Program,
                                      const codegen::LlcFlags &Flags,
                                      const Invocation &Args) {
  if (!Program.isOwn() &&
      (any_of(Reading.Files, isSourceFile) || !Args.RustFile.empty()))
    return badUsage(
        "`--llc` takes IR, since the clang here may write what that "
        "llc cannot read",
        "compile with that release's `clang -S -emit-llvm`");
  Reading.Target.Triple = Flags.valueOf("mtriple");
  if (std::string Level = Flags.valueOf("O"); !Level.empty())
    Reading.Passes = "default<O" + Level + ">";
  Expected<InputFile> Input = loadProgram(Reading, Args);
  if (!Input)
    return Input;
  const LoadedModule &IR = *Input->Loaded;
  Module &M = IR.module();
  Expected<TargetOverrides> Target =
      Program.findTarget(Flags, M.getTargetTriple().str());
  if (!Target)
    return Target.takeError();
  if (Target->Layout == M.getDataLayoutStr() &&
      Target->Triple == M.getTargetTriple().str())
    return Input;
  if (IR.isFromSource())
    return badUsage("clang and llc would compile for different targets",
                    "name the target with `-mtriple=`");
  Expected<InputFile> Again = loadContents(IR.contents(), IR.name(), *Target);
  if (Again)
    Again->PathForOpt = Input->PathForOpt;
  return Again;
}

Expected<Answer> codegenCommand(Invocation &Args) {
  std::optional<InputFile> Input;
  auto AnswerOf = [&](Diagnosis Result) {
    Attachment Page = pageOfStopped(Result, Input ? &*Input : nullptr, Args);
    return Answer{std::move(Result), std::move(Page)};
  };
  IfStopped Partly(Args, [&](Finding Why) {
    return AnswerOf(settledBefore(std::move(Why), Args));
  });
  OptFlags Reading;
  Expected<codegen::LlcFlags> Flags =
      codegen::LlcFlags::parse(Args.Rest, Reading.Files);
  if (!Flags)
    return Flags.takeError();
  Expected<codegen::Llc> Program = codegen::Llc::find(Args.LlcPath);
  if (!Program)
    return Program.takeError();
  Args.Options.Semantics.Release = Program->version().Release;
  setCores(Args.Jobs);
  if (Error Failure =
          loadForLlc(Reading, *Program, *Flags, Args).moveInto(Input))
    return Failure;
  showAsSettled(Args);
  Expected<Diagnosis> Result = diagnoseInput(*Input, Reading, Args, [&] {
    return checkCodeGen(*Input, *Program, *Flags, Args.Options);
  });
  if (!Result)
    return Result.takeError();
  return AnswerOf(std::move(*Result));
}

} // namespace irwhy::cli
