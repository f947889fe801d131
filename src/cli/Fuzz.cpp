// `irwhy fuzz`.

#include "fuzz/Fuzz.h"
#include "cli/Commands.h"
#include "cli/Inputs.h"
#include "cli/Stopped.h"
#include "support/Stop.h"

using namespace llvm;

namespace irwhy::cli {

Expected<Answer> fuzzCommand(Invocation &Args) {
  constexpr double UsualSeconds = 60;
  if (Args.MaxSeconds == 0 && Args.MaxFunctions == 0)
    stop::setTimeLimit(Args.MaxSeconds = UsualSeconds);
  std::optional<fuzz::Fuzzer> Work;
  // To be stopped is one of the usual ways for it to end.
  IfStopped Partly(Args, [&](Finding Why) {
    Diagnosis Result = settledBefore(std::move(Why), Args);
    if (Work)
      if (Diagnosis SoFar = Work->result();
          SoFar.reason() != Reason::NothingChanged ||
          SoFar.Fuzzing->Counts.Made != 0)
        Result = std::move(SoFar);
    return Answer{std::move(Result)};
  });
  Expected<OptFlags> Flags = prepareOptions(Args);
  if (!Flags)
    return Flags.takeError();
  Expected<project::ProjectFiles> Files =
      listFiles(Flags->Files, Args, Args.Options.SaveDirectory);
  if (!Files)
    return Files.takeError();

  fuzz::FuzzOptions Options{Args.Seed, Args.ShardIndex.value_or(1),
                            Args.MaxFunctions};
  for (const project::ProjectFile &File : Files->All)
    (File.IsNamed ? Options.Named : Options.Listed).emplace_back([&] {
      return loadFile(File, *Flags, Args);
    });
  setCores(Args.Jobs);
  {
    stop::Deferred UntilWhole;
    Work.emplace(*Flags, Args.Options, std::move(Options));
  }
  Expected<Diagnosis> Result = Work->run();
  stop::disable();
  if (!Result)
    return Result.takeError();
  return Answer{std::move(*Result)};
}

} // namespace irwhy::cli
