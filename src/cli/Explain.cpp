// `irwhy explain`.

#include "cli/Commands.h"
#include "cli/Diagnose.h"
#include "cli/Html.h"
#include "cli/Inputs.h"
#include "cli/Project.h"

using namespace llvm;

namespace irwhy::cli {

Expected<Answer> explainCommand(Invocation &Args) {
  Expected<OptFlags> Flags = prepareOptions(Args);
  if (!Flags)
    return Flags.takeError();
  if (namesProject(Flags->Files, Args))
    return examineProject(*Flags, Args, /*IsStatic=*/false);
  setCores(Args.Jobs);
  Expected<InputFile> Input = loadProgram(*Flags, Args);
  if (!Input)
    return Input.takeError();
  Expected<Diagnosis> Result = diagnoseInput(*Input, *Flags, Args, [&] {
    return explain(*Input, *Flags, Args.Options);
  });
  if (!Result)
    return Result.takeError();
  if (Args.WantsSarif)
    for (Finding &Each : Result->Findings)
      placeInFile(Each, Input->Loaded->name());
  if (canBeReduced(*Result))
    Result->ToReduce = retype(Args, {"reduce"});
  Expected<Attachment> Page = pageOfExplain(*Result, *Input, *Flags, Args);
  if (!Page)
    return Page.takeError();
  return Answer{std::move(*Result), std::move(*Page)};
}

} // namespace irwhy::cli
