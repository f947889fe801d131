// `irwhy bisect`.

#include "bisect/Bisect.h"
#include "cli/Commands.h"
#include "cli/CompilerFlags.h"
#include "cli/Stopped.h"
#include "finding/UserTerms.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace irwhy::cli {

Expected<Answer> bisectCommand(Invocation &Args) {
  if (Args.Build.empty() || Args.Options.Test.empty())
    return badUsage("`bisect` needs both `--build` and `--test`",
                    "as in `irwhy bisect --build 'make clean && make' --test "
                    "'./check'`");
  if (!Args.Rest.empty())
    return badUsage("`bisect` takes no file, but was given `" +
                        Args.Rest.front() + "`",
                    "put a command of several words in quotes");
  IfStopped Partly(Args, [&](Finding Why) {
    Why.Help = "the same command goes on from here";
    return Answer{settledBefore(std::move(Why), Args)};
  });
  setCores(Args.Jobs);
  Expected<Diagnosis> Result = bisectBuild(
      {.Build = Args.Build,
       .Test = std::exchange(Args.Options.Test, ""),
       .Irwhy = sys::fs::getMainExecutable(Args.Program.c_str(), nullptr),
       .ReadFlags = pipelineOfClang},
      Args.Options);
  if (!Result)
    return Result.takeError();
  if (!Result->ToReduce.empty())
    Result->ToReduce.insert(Result->ToReduce.begin(), Args.Program);
  putInUserTerms(*Result);
  return Answer{std::move(*Result)};
}

} // namespace irwhy::cli
