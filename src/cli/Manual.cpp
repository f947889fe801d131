// The man page and bash's completion, from the tables behind --help.

#include "cli/Options.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::cli {

/// \p Text as roff shows it unchanged, with a blank line between paragraphs.
static std::string roff(StringRef Text) {
  SmallVector<std::string> Lines;
  for (StringRef Line : split(Text.rtrim(), '\n')) {
    std::string &Escaped = Lines.emplace_back(Line.empty()            ? ".PP"
                                              : Line.starts_with(".") ? "\\&"
                                                                      : "");
    for (char Each : Line)
      Escaped += Each == '-'    ? "\\-"
                 : Each == '\\' ? "\\e"
                 : Each == '`'  ? "\\(ga"
                 : Each == '\'' ? "\\(aq"
                                : std::string(1, Each);
  }
  return join(Lines, "\n") + '\n';
}

void writeManPage(raw_ostream &OS) {
  OS << ".TH IRWHY 1\n.SH NAME\nirwhy \\- say why the optimizer broke your "
        "code\n.SH SYNOPSIS\n.nf\n";
  for (const CommandInfo &Each : allCommands())
    OS << roff(Each.Usage);
  OS << "irwhy help [CODE]\nirwhy \\-\\-plugin\\-path\n.fi\n.SH COMMANDS\n";
  for (const CommandInfo &Each : allCommands()) {
    OS << ".SS " << Each.Name << '\n'
       << roff(Each.Question) << ".PP\n"
       << roff(Each.Details) << ".PP\n"
       << roff(Each.Files);
    for (const OptionInfo &Option : allOptions())
      if (Option.appliesTo(Each))
        OS << ".TP\n.B " << roff(Option.usage()) << roff(Option.Help);
    OS << ".PP\n" << roff("Exit status: " + Each.Statuses.str());
  }
  OS << ".SH CODES\n.nf\n" << roff(describeCodes()) << ".fi\n";
  OS << ".SH SEE ALSO\n.BR opt (1),\n.BR clang (1)\n";
}

/// The words that an option takes, if it is only those.
static std::string choicesOf(const OptionInfo &Option) {
  SmallVector<StringRef> Words(split(Option.ValueName, '|'));
  if (Option.ValueName.starts_with("CODE"))
    return "$codes";
  return Words.size() > 1 ? join(Words, " ") : "";
}

void writeCompletion(raw_ostream &OS) {
  OS << "# Completion for irwhy in bash. Where it offers nothing, bash offers "
        "files.\n"
        "_irwhy() {\n  local word=$2 option=$3 words=\n  local codes='"
     << join(map_range(allCodes(), [](Code Each) { return nameOf(Each); }), " ")
     << "'\n"
        "  # bash splits --format=json into three words.\n"
        "  [[ $word == = ]] && word=\n"
        "  [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}\n"
        "  case ${COMP_WORDS[1]} in\n  help) words=$codes ;;\n";
  std::string Names;
  // With no command it is explain, so that comes last, for any word.
  for (const CommandInfo &Each : reverse(allCommands())) {
    Names += Each.Name.str() + " ";
    std::string Spellings = "--help";
    OS << "  "
       << (&Each == &allCommands().front() ? StringLiteral("*") : Each.Name)
       << ")\n    case $option in\n";
    for (const OptionInfo &Option : allOptions()) {
      if (!Option.appliesTo(Each))
        continue;
      Spellings += " " + Option.spelling();
      if (std::string Choices = choicesOf(Option); !Choices.empty())
        OS << "    " << Option.spelling() << ") words=\"" << Choices
           << "\" ;;\n";
    }
    OS << "    *) [[ $word == -* ]] && words='" << Spellings
       << "' ;;\n    esac ;;\n";
  }
  OS << "  esac\n  ((COMP_CWORD == 1)) && words+=' " << Names
     << "help'\n"
        "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
        "  ((COMP_CWORD == 1)) && mapfile -t -O \"${#COMPREPLY[@]}\" COMPREPLY "
        "< <(compgen -f -- \"$word\")\n"
        "  return 0\n}\ncomplete -o default -o filenames -F _irwhy irwhy\n";
}

} // namespace irwhy::cli
