#include "cli/Flatten.h"
#include "ir/Flatten.h"
#include "ir/Print.h"
#include "support/Files.h"
#include "support/Log.h"

using namespace llvm;

namespace irwhy::cli {

Expected<Flattened> flattenInput(const InputFile &Input,
                                 const Invocation &Args) {
  const LoadedModule &IR = *Input.Loaded;
  Flattened Result;
  if (Args.ListsKept)
    for (auto [Holder, Role] : listKeptConstants(IR.module()))
      Result.Kept.push_back({Role.str(), IR.locate(*Holder)});
  verbose::Question Logged("flatten " + IR.name());
  flatten(IR.module());
  // It would tell a file from the same one flattened again.
  IR.module().setModuleIdentifier("");
  Result.Text = moduleText(IR.module());
  const std::string &Output = Args.Output;
  if (Output.empty() || Output == "-")
    return Result;
  if (Error Failure = writeFile(Output, std::exchange(Result.Text, "")))
    return Failure;
  return Result;
}

} // namespace irwhy::cli
