#include "codegen/Llc.h"
#include "support/Log.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace irwhy::codegen {

Expected<Llc> Llc::find(StringRef Path) {
  Llc Found;
  Found.Name = Path;
  Found.IsOwn = Path.empty() || isOwnTool("llc", Path.str());
  if (!Found.IsOwn) {
    if (Error Failure = askVersion("llc", Path).moveInto(Found.Version))
      return Failure;
    return Found;
  }
  std::optional<std::string> Own = findOwnTool("llc");
  if (!Own)
    return inputError(Code::Unsupported, "LLVM 22's llc is not installed",
                      "install it (Debian: llvm-22), or name one with `--llc`");
  Found.Name = *Own;
  Found.Version = {LLVM_VERSION_STRING, LLVM_VERSION_MAJOR};
  return Found;
}

ChildResult Llc::run(const LlcFlags &Flags, StringRef Input,
                     ChildLimits Limits) const {
  std::vector<std::string> Command = {Name};
  append_range(Command, Flags.Words);
  verbose::Question Logged("run " + shellCommand(Command));
  Command.push_back(("-o=" + ProgramOutputPath).str());
  // Inline assembly could read any file, with `.incbin`. But this leaves one
  // free descriptor, and llc has taken that for its output by then.
  if (IsOwn)
    Limits.Descriptors = 5;
  Expected<ChildResult> Ran = runProgram(Limits, Command, Input);
  if (!Ran)
    return {.How = ChildResult::Ending::Killed,
            .Output = "",
            .Log = toString(Ran.takeError())};
  return std::move(*Ran);
}

Expected<TargetOverrides> Llc::findTarget(const LlcFlags &Flags,
                                          StringRef Triple) const {
  // llc takes these into account, but does not write them into the module.
  llvm::Triple Meant(Triple.empty() ? sys::getProcessTriple() : Triple.str());
  if (auto Arch = llvm::Triple::getArchTypeForLLVMName(Flags.valueOf("march")))
    Meant.setArch(Arch);
  std::string Empty = "target triple = \"";
  raw_string_ostream OS(Empty);
  printEscapedString(Meant.str(), OS);
  ChildResult Ran = run(Flags.with({"-stop-after=finalize-isel"}),
                        Empty + "\"\n", {uint64_t(4) << 30, 10});
  auto [Complaint, Rest] = StringRef(Ran.Log).trim().split('\n');
  if (Ran.Log.find("is not a recognized") != std::string::npos)
    return badUsage(
        formatv("to LLVM {0}, {1}", Version.Release,
                Complaint.split(" (ignoring").first),
        "`" + shellCommand({Name, "-mtriple=" + Meant.str(), "-mattr=help"}) +
            "` lists what that release has");
  if (!Ran.succeeded())
    return badUsage(Complaint.empty() ? Name + " " + Ran.describeEnd()
                                      : Complaint.split(".  Try:").first.str(),
                    Rest.contains("Did you") ? Rest.split(": ").second : "");
  auto Stated = [&](StringRef What) {
    return StringRef(Ran.Output)
        .split(("target " + What + " = \"").str())
        .second.split('"')
        .first.str();
  };
  return TargetOverrides{Stated("triple"), Stated("datalayout"), ""};
}

} // namespace irwhy::codegen
