#include "cli/Options.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace irwhy::cli {

static void writeRow(raw_ostream &OS, const Twine &Left, StringRef Right,
                     unsigned Width) {
  OS << "  " << left_justify(Left.str(), Width) << Right << '\n';
}

static void writeCodes(raw_ostream &OS, ArrayRef<Code> All) {
  constexpr size_t Columns = 78;
  size_t Used = Columns;
  for (Code Each : All) {
    if (Used += nameOf(Each).size() + 1; Used > Columns) {
      OS << "\n ";
      Used = nameOf(Each).size() + 2;
    }
    OS << ' ' << nameOf(Each);
  }
  OS << '\n';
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
        "`irwhy COMMAND --help` lists a command's options, and `irwhy "
        "--plugin-path` says\nwhere the plugin for opt and clang is. `irwhy "
        "help CODE` explains a finding:";
  writeCodes(OS, allCodes());
}

StringRef describeStatus(Command Which) {
  switch (Which) {
  case Command::Reduce:
    return "Exit status: 0 a reproducer was written, 2 bad usage or unreadable "
           "input,\n3 nothing to reduce.\n";
  case Command::Triage:
    return "Exit status: 0 no failure or all unrelated, 1 one is related, 2 "
           "bad usage or no\nlog, 3 otherwise.\n";
  case Command::Fields:
    return "Exit status: 0 all was counted, 2 bad usage or a file that cannot "
           "be read.\n";
  default:
    return "Exit status: 0 nothing wrong found, 1 a finding, 2 bad usage or "
           "unreadable\ninput, 3 inconclusive.\n";
  }
}

std::string describeFiles(const CommandInfo &About) {
  if (About.Which == Command::Triage)
    return "LOG is a buildbot's comment, a premerge report, the output of lit, "
           "ninja, make or\n"
           "GoogleTest, JUnit XML, lit's JSON, or any part of these; or - for "
           "standard input.";
  if (About.Which == Command::Merge)
    return "REPORT is a .shard file, or a folder that has such files.";
  if (About.Which == Command::Fields)
    return "A file is .ll or .bc; C or C++, which takes clang's flags;\n"
           "a folder of those; compile_commands.json or its folder; or a count "
           "file.";
  return std::string("A file is one .ll or .bc, or - for standard input; or C "
                     "and C++ files, which take\n-I, -D, -U, -std=, -f, -m, "
                     "-W, -g and -pthread") +
         (is_contained({Command::Check, Command::Compare}, About.Which)
              ? "."
              : " and are linked together.") +
         (About.Usage.contains("ARGS") ? "\nARGS go to the program." : "") +
         (is_contained({Command::Check, Command::Explain}, About.Which)
              ? "\nA folder, a compile_commands.json or several IR files make "
                "a project, in which\neach file is judged on its own."
              : "");
}

static void writeCommandHelp(raw_ostream &OS, const CommandInfo &About) {
  constexpr unsigned Width = 28;
  OS << "Usage: " << About.Usage << "\n\n"
     << About.Question << "\n\n"
     << About.Details << '\n'
     << describeFiles(About) << "\n\nOptions:\n";
  for (const OptionInfo &Option : allOptions())
    if (Option.appliesTo(About.Which))
      writeRow(OS, Option.usage(), Option.Help, Width);
  writeRow(OS, "--help", "Show this text", Width);
  writeRow(OS, "--version", "Show the versions of irwhy and LLVM", Width);
  if (is_contained({Command::Check, Command::Trace, Command::Flatten,
                    Command::Fields, Command::Triage, Command::Merge},
                   About.Which))
    return;
  OS << "\nN and BYTES may end in K, M or G. CODE is one of:";
  writeCodes(OS, optionalChecks());
}

void writeHelp(raw_ostream &OS, const Invocation &Args) {
  if (!Args.NamesCommand)
    writeOverview(OS);
  for (const CommandInfo &Each : allCommands())
    if (Args.NamesCommand && Each.Which == Args.Which)
      writeCommandHelp(OS, Each);
  OS << '\n' << describeStatus(Args.Which);
}

void writeVersion(raw_ostream &OS) {
  OS << "irwhy " IRWHY_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
}

} // namespace irwhy::cli
