#include "cli/Options.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace irwhy::cli {

static void writeRow(raw_ostream &OS, const Twine &Left, StringRef Right,
                     unsigned Width) {
  OS << "  " << left_justify(Left.str(), Width) << Right << '\n';
}

static void writeOverview(raw_ostream &OS) {
  constexpr unsigned Width = 10;
  OS << "irwhy says why the optimizer broke your code.\n\nUsage:\n";
  for (const CommandInfo &Each : allCommands())
    OS << "  " << Each.Usage << '\n';
  OS << "\nCommands:\n";
  for (const CommandInfo &Each : allCommands())
    writeRow(OS, Each.Name, Each.Question, Width);
  OS << "\nFor example:\n  irwhy prog.ll -O1\n\n"
        "`irwhy COMMAND --help` lists a command's options.\n";
}

static void writeCommandHelp(raw_ostream &OS, const CommandInfo &About) {
  constexpr unsigned Width = 26;
  OS << "Usage: " << About.Usage << "\n\n"
     << About.Question << "\n\n"
     << About.Details
     << "\nA file is one .ll or .bc, or - for standard input; or C and C++ "
        "files, which take\n"
        "-I, -D, -U and -std="
     << (About.Which == Command::Compare ? "." : " and are linked together.")
     << (About.Usage.contains("ARGS") ? " ARGS go to the program." : "")
     << "\n\nOptions:\n";
  for (const OptionInfo &Option : allOptions())
    if (Option.appliesTo(About.Which))
      writeRow(OS,
               Option.spelling() +
                   (Option.ValueName.empty() ? ""
                    : Option.Name.size() > 1 ? "="
                                             : " ") +
                   Option.ValueName,
               Option.Help, Width);
  writeRow(OS, "--help", "Show this text", Width);
  writeRow(OS, "--version", "Show the versions of irwhy and LLVM", Width);
  if (About.Which == Command::Trace)
    return;
  OS << "\nN and BYTES may end in K, M or G. CODE is one of:";
  constexpr unsigned PerLine = 3;
  for (auto [Index, Check] : enumerate(optionalChecks()))
    OS << (Index % PerLine ? " " : "\n  ") << nameOf(Check);
  OS << '\n';
}

void writeHelp(raw_ostream &OS, const Invocation &Asked) {
  if (!Asked.NamesCommand)
    writeOverview(OS);
  for (const CommandInfo &Each : allCommands())
    if (Asked.NamesCommand && Each.Which == Asked.Which)
      writeCommandHelp(OS, Each);
  if (Asked.Which == Command::Reduce)
    OS << "\nExit status: 0 a reproducer was written, 2 bad usage or "
          "unreadable input,\n3 nothing to reduce.\n";
  else
    OS << "\nExit status: 0 nothing wrong found, 1 a finding, 2 bad usage or "
          "unreadable\n"
          "input, 3 inconclusive.\n";
}

void writeVersion(raw_ostream &OS) {
  OS << "irwhy " IRWHY_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
}

} // namespace irwhy::cli
