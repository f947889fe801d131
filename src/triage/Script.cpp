#include "triage/Script.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace irwhy::triage {

static constexpr size_t MaxScriptBytes = 12000;

std::vector<std::string> wordsOf(StringRef Command) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> All;
  std::string Text =
      Command.contains(":\\")
          ? sys::path::convert_to_slash(Command, sys::path::Style::windows)
          : Command.str();
  cl::TokenizeGNUCommandLine(Text, Saver, All);
  return {All.begin(), All.end()};
}

StringRef Invocation::name() const {
  StringRef Name = sys::path::filename(Path);
  Name.consume_back_insensitive(".exe");
  return Name;
}

void Script::add(StringRef Command) {
  if (Command.empty() || (!Commands.empty() && Commands.back() == Command))
    return;
  HasFailed = false;
  Bytes += Command.size();
  LacksCommand |=
      IsAfterGap || Bytes > MaxScriptBytes || Command.contains(" ... ");
  if (Bytes <= MaxScriptBytes)
    Commands.emplace_back(Command);
}

/// Puts a lone `|` wherever the shell starts another command. Within quotes
/// that only changes an argument.
static std::string withSeparators(StringRef Command) {
  std::string Text;
  for (auto [Index, Each] : enumerate(Command))
    if (StringRef("|;`()").contains(Each) ||
        (Each == '&' && !Command.take_front(Index).ends_with(">") &&
         !Command.drop_front(Index).starts_with("&>")))
      Text += " | ";
    else
      Text += Each;
  return Text;
}

static bool mayBeRun(StringRef Argument) {
  return sys::path::parent_path(Argument).ends_with("/bin") ||
         is_contained({".so", ".dylib", ".dll"},
                      sys::path::extension(Argument));
}

std::vector<Invocation> invocationsIn(ArrayRef<std::string> Commands) {
  std::vector<Invocation> Run, Given;
  for (StringRef Command : Commands) {
    bool AwaitsProgram = true;
    for (const std::string &Word : wordsOf(withSeparators(Command))) {
      if (Word == "|") {
        AwaitsProgram = true;
      } else if (!AwaitsProgram) {
        Run.back().Arguments.push_back(Word);
        if (mayBeRun(Word))
          Given.push_back({Word.substr(Word.rfind('=') + 1)});
      } else if (!Word.starts_with('-') && !StringRef(Word).contains('=')) {
        Run.push_back({Word});
        AwaitsProgram = is_contained({"not", "env"}, Run.back().name());
      }
    }
  }
  append_range(Run, Given);
  return Run;
}

} // namespace irwhy::triage
