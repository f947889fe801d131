#include "cli/Static.h"
#include "check/Check.h"
#include "cli/Inputs.h"
#include "finding/Encode.h"
#include "ir/Flatten.h"
#include "ir/Print.h"
#include "support/Files.h"
#include "support/Progress.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace irwhy::cli {

static std::vector<Finding> checkFile(const std::string &Path,
                                      const OptFlags &Flags,
                                      const Invocation &Asked, Reader Read) {
  Expected<InputFile> Input = load(Path, Flags, Asked, Read);
  if (!Input)
    return {findingOf(Input.takeError())};
  std::vector<Finding> Findings =
      checkInput(*Input, {Asked.Options.Unchecked, Asked.Errors});
  if (Input->Loaded->isFromSource())
    for_each(Findings, demangleNames);
  // A child is about to end, and taking a module apart is slow.
  if (isInChild())
    BuryPointer(std::move(Input->Loaded));
  return Findings;
}

/// For a file on which a child has died, of LLVM's reader or of the rules.
static Finding explainDeath(const std::string &Path, const OptFlags &Flags,
                            const Invocation &Asked, const ChildResult &Child) {
  if (Expected<InputFile> Input = load(Path, Flags, Asked); !Input)
    return findingOf(Input.takeError());
  return {.Kind = Code::Unsupported,
          .Message = "checking " + Path + " ended with " + Child.describeEnd(),
          .Level = Severity::Warning,
          .Help =
              "unless the machine ran out of memory, this is a bug in irwhy"};
}

Expected<Report> checkFiles(const OptFlags &Flags, const Invocation &Asked) {
  ArrayRef<std::string> Paths = Flags.Files;
  if (Paths.empty())
    return inputError(Code::BadUsage, "no file was given",
                      "write `irwhy check prog.ll`");
  // Each file is read just once, in a child that checks it too. A child has no
  // standard input, so that is left to this process.
  std::vector<Finding> Findings;
  size_t Started = 0, Done = 0;
  auto Work = [&](raw_ostream &Output) {
    const std::string &Path = Paths[Started - 1];
    if (Path != "-" && !Path.starts_with("/dev/"))
      Output << encodeFindings(checkFile(Path, Flags, Asked, loadInChild));
  };
  auto Take = [&](const ChildResult &Child) {
    const std::string &Path = Paths[Done++];
    progress::show(formatv("checking: {0} of {1} done", Done, Paths.size()));
    if (!Child.succeeded())
      Findings.push_back(explainDeath(Path, Flags, Asked, Child));
    else
      append_range(Findings, Child.Output.empty()
                                 ? checkFile(Path, Flags, Asked, loadContents)
                                 : decodeFindings(Child.Output));
    return true;
  };
  if (Error Failure = runInOrder(
          {UINT64_MAX, 0}, {hardware_concurrency().compute_thread_count()},
          [&] { return Started++ != Paths.size(); }, Work, Take))
    return Failure;
  for (const Finding &Each : Findings)
    if (Each.Kind == Code::BadUsage ||
        (Each.Kind == Code::UnreadableInput && Paths.size() == 1))
      return make_error<InputError>(Each);
  return judgeFindings(std::move(Findings), Paths.size());
}

Expected<Flattened> flattenInput(const InputFile &Input, const OptFlags &Flags,
                                 const Invocation &Asked) {
  const LoadedModule &IR = *Input.Loaded;
  Flattened Result;
  if (Asked.ListsKept)
    for (auto [Holder, Role] : listKeptConstants(IR.module()))
      Result.Kept.push_back({Role.str(), IR.locate(*Holder)});
  flatten(IR.module());
  // It would tell a file from the same one flattened again.
  IR.module().setModuleIdentifier("");
  Result.Text = moduleText(IR.module());
  const std::string &Output = Asked.Output;
  if (Output.empty() || Output == "-")
    return Result;
  if (Error Failure = checkDestination("-o", Output, Flags.Files))
    return Failure;
  if (Error Failure = writeFile(Output, std::exchange(Result.Text, "")))
    return Failure;
  return Result;
}

} // namespace irwhy::cli
