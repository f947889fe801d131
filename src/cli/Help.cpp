#include "cli/Help.h"
#include "cli/Options.h"
#include "finding/Advice.h"
#include "report/Pages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::cli {

static void writeRow(raw_ostream &OS, const Twine &Left, StringRef Right,
                     unsigned Width) {
  OS << "  " << left_justify(Left.str(), Width) << Right << '\n';
}

/// Breaks \p Text at spaces into lines that fit a terminal, each after \p
/// Indent.
static std::string wrapLines(StringRef Text, StringRef Indent = "",
                             size_t Columns = 79) {
  std::string Lines;
  while (!Text.empty()) {
    size_t Width = Columns - Indent.size();
    StringRef Line = Text.size() <= Width
                         ? Text
                         : Text.take_front(Width + 1).rsplit(' ').first;
    Lines += (Indent + Line + "\n").str();
    Text = Text.drop_front(Line.size()).ltrim();
  }
  return Lines;
}

static std::string listCodes(ArrayRef<Code> All) {
  return wrapLines(
      join(map_range(All, [](Code Each) { return nameOf(Each); }), " "), "  ");
}

std::string describeCodes() {
  return "`irwhy help REASON` says what to do about an `inconclusive`.\nEach "
         "finding has a code, and `irwhy help CODE` explains it:\n" +
         listCodes(allCodes()) +
         "\nWith `--no-check=CODE,...`, a run does not stop at these:\n" +
         listCodes(optionalChecks());
}

std::string describeCode(Code Kind) {
  // The page's own copy of this section is recorded from here.
  constexpr StringLiteral Heading = "\n## In C, C++ and Rust\n";
  constexpr size_t PageColumns = 100;
  std::string Page = pageOf(Kind).split(Heading).first.str();
  if (hasAdvice(Kind))
    Page += Heading.str() + "\n";
  for (const auto &[Languages, Text] : listAdvice(Kind))
    Page += "-" + wrapLines(formatv("In {0}, {1}.", Languages, Text).str(),
                            "  ", PageColumns)
                      .substr(1);
  return Page;
}

static void writeOverview(raw_ostream &OS) {
  constexpr unsigned Width = 10;
  OS << "irwhy says why the optimizer broke your code.\n\n"
        "Usage: irwhy COMMAND ARGUMENTS...\n"
        "       "
     << allCommands().front().Usage << "\n\nCommands:\n";
  for (const CommandInfo &Each : allCommands())
    writeRow(OS, Each.Name, Each.Question, Width);
  OS << "\nFor example:\n"
        "  irwhy prog.ll -O1\n"
        "  irwhy compare before.ll after.ll\n\n"
        "More help:\n"
        "  irwhy COMMAND --help    The options of one command\n"
        "  irwhy help [CODE]       The codes of all findings, or what one "
        "means\n"
        "  irwhy --plugin-path     Where the plugin for opt and clang is\n";
}

static void writeCommandHelp(raw_ostream &OS, const CommandInfo &Command) {
  constexpr unsigned Width = 28;
  OS << "Usage: " << Command.Usage << "\n\n"
     << Command.Question << "\n\n"
     << wrapLines(Command.Details) << '\n'
     << wrapLines(Command.Files) << "\nOptions:\n";
  for (const OptionInfo &Option : allOptions())
    if (Option.appliesTo(Command))
      writeRow(OS, Option.usage(), Option.Help, Width);
  writeRow(OS, "--help, --version",
           "Show this text, or the versions of irwhy and LLVM", Width);
  if (Command.Groups & Group::Interpreter)
    OS << "N and BYTES may end in K, M or G.\n";
}

void writeHelp(raw_ostream &OS, const Invocation &Args) {
  Args.NamesCommand ? writeCommandHelp(OS, *Args.Command) : writeOverview(OS);
  OS << '\n' << wrapLines("Exit status: " + Args.Command->Statuses.str());
}

void writeVersion(raw_ostream &OS) {
  OS << "irwhy " IRWHY_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
}

} // namespace irwhy::cli
