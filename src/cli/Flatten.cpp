// `irwhy flatten`.

#include "ir/Flatten.h"
#include "cli/Commands.h"
#include "cli/Inputs.h"
#include "cli/Stopped.h"
#include "ir/Print.h"
#include "support/Files.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Stop.h"

using namespace llvm;

namespace irwhy::cli {

Expected<Answer> flattenCommand(Invocation &Args) {
  IfStopped Nothing(Args, [](Finding Why) { return Answer{std::move(Why)}; });
  Expected<OptFlags> Flags = prepareOptions(Args);
  if (!Flags)
    return Flags.takeError();
  Expected<InputFile> Input = loadValid(*Flags, Args);
  if (!Input)
    return Input.takeError();
  const LoadedModule &IR = *Input->Loaded;
  FlattenAnswer Result;
  if (Args.ListsKept)
    for (auto [Holder, Role] : listKeptConstants(IR.module()))
      Result.Kept.push_back({Role.str(), IR.locate(*Holder)});
  verbose::Question Logged("flatten " + IR.name());
  progress::show("flattening " + IR.name());
  flatten(IR.module());
  // It would tell a file from the same one flattened again.
  IR.module().setModuleIdentifier("");
  Result.Text = moduleText(IR.module());
  stop::disable();
  if (!Args.Output.empty() && Args.Output != "-")
    if (Error Failure = writeFile(Args.Output, std::exchange(Result.Text, "")))
      return Failure;
  return Answer{std::move(Result)};
}

} // namespace irwhy::cli
