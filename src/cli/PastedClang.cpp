#include "cli/PastedClang.h"
#include "exec/native/NativeLibraries.h"
#include "ir/ClangJobs.h"
#include "pipeline/RefusedFlags.h"
#include "support/Files.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace irwhy::cli {

/// Such as `clang++-19`, `bin/aarch64-linux-gnu-clang` or `/usr/bin/cc`, but
/// not a file of the user's that has such a name.
static bool isNameOfClang(StringRef Word) {
  static const Regex Name(
      R"(^((.*-)?clang(\+\+|-cl)?(-[0-9.]+)?(\.exe)?|cc|c\+\+)$)");
  return !Word.starts_with('-') && Name.match(sys::path::filename(Word)) &&
         (!sys::fs::exists(Word) || sys::fs::can_execute(Word));
}

static const OptionInfo *ownOption(StringRef Word, const Invocation &Parsed) {
  if (!Word.starts_with("--"))
    return nullptr;
  const OptionInfo *Found = find_if(allOptions(), [&](const OptionInfo &Each) {
    return Each.Name == optionIn(Word) && Each.appliesTo(*Parsed.Command);
  });
  return Found == allOptions().end() ? nullptr : Found;
}

bool takeClangCommand(StringRef Word, std::vector<const char *> &Words,
                      Invocation &Parsed) {
  if (!Parsed.takes(Group::Compiler) || !Parsed.ClangCommand.empty())
    return false;
  // It may have been pasted between quotes.
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  std::string Whole = Word.str();
  SmallVector<const char *> Split;
  if (Word.contains(" -") && !sys::fs::exists(Word))
    cl::TokenizeGNUCommandLine(Word, Saver, Split);
  else
    Split.push_back(Whole.c_str());
  // CMake writes `cd FOLDER && COMMAND`, or `: && COMMAND && :`.
  auto IsAnd = [](StringRef Each) { return Each == "&&"; };
  StringRef Folder;
  if (const auto *And = find_if(Split, IsAnd);
      And != Split.end() && is_contained({"cd", ":"}, StringRef(Split[0]))) {
    Folder = And - Split.begin() == 2 ? Split[1] : "";
    Split.erase(Split.begin(), And + 1);
  }
  Split.erase(find_if(Split, IsAnd), Split.end());
  std::vector<std::string> Command(Split.begin(), Split.end()),
      Phrase = {Whole};
  std::vector<const char *> Own;
  for (ArrayRef Rest = Words; !Rest.empty();) {
    const char *Next = Rest.consume_front();
    if (Next == StringRef("--")) {
      Own.push_back(Next);
      append_range(Own, std::exchange(Rest, {}));
    } else if (const OptionInfo *Option = ownOption(Next, Parsed)) {
      Own.push_back(Next);
      if (!Option->ValueName.empty() && !StringRef(Next).contains('=') &&
          !Rest.empty())
        Own.push_back(Rest.consume_front());
    } else {
      Command.emplace_back(Next);
      Phrase.emplace_back(Next);
    }
  }
  if (Command.size() > 1 && sys::path::filename(Command[0]).ends_with("ccache"))
    Command.erase(Command.begin());
  if (Command.empty() || !isNameOfClang(Command.front()))
    return false;
  Parsed.ClangCommand = std::move(Command);
  Parsed.ClangFolder = Folder;
  Parsed.Phrases.push_back(std::move(Phrase));
  Words = std::move(Own);
  return true;
}

static bool isCrashScript(StringRef Word) {
  // A bug tracker may take a script only as `.txt`.
  return !Word.starts_with('-') &&
         (Word.ends_with(".sh") || Word.ends_with(".sh.txt"));
}

/// What the command links with its sources.
static void addLinkedFiles(Invocation &Args) {
  ArrayRef<std::string> Words = Args.ClangCommand;
  if (!Args.takes(Group::Program) || is_contained(Words, "-c") ||
      is_contained(Words, "-S") || is_contained(Words, "-cc1"))
    return;
  for (auto [Before, Word] : zip(Words, Words.drop_front()))
    if (Before == "-l" || Before == "-L")
      Args.Rest.push_back(Before + Word);
    else if (Word.starts_with('-')
                 ? Word.size() > 2 && (Word[1] == 'l' || Word[1] == 'L')
                 : Before != "-o" && exec::isLibraryFile(Word))
      Args.Rest.push_back(Word.starts_with('-') || Args.ClangFolder.empty()
                              ? Word
                              : absolutePath(Word, Args.ClangFolder));
}

Error expandClangCommand(Invocation &Args) {
  auto Script = find_if(Args.Rest, isCrashScript);
  bool IsPasted = !Args.ClangCommand.empty();
  if (!IsPasted && (Script == Args.Rest.end() || !Args.takes(Group::Compiler)))
    return Error::success();
  Expected<ClangJobs> Jobs =
      IsPasted ? askDriver(Args.ClangCommand, Args.ClangFolder)
               : readCrashScript(*Script);
  if (!Jobs)
    return Jobs.takeError();
  for (StringRef Option :
       concat<const std::string>(Jobs->LLVMOptions, Jobs->Untrusted))
    if (Args.runsPasses() && isForCodeGenerator(optionIn(Option)))
      return badUsage("clang is given `-mllvm " + Option +
                          "`, which is for the code generator",
                      "`irwhy codegen` takes it; for the passes, delete it "
                      "from the command");
  for (StringRef Option : Jobs->Untrusted)
    if ((Args.runsPasses() || Args.runsOnlyLlc()) &&
        none_of(Args.Rest, [&](StringRef Word) {
          return optionIn(Word) == optionIn(Option);
        }))
      return badUsage(*Script + " asks for `" + Option +
                          "`, which may run code or write a file",
                      "if you trust it, add that to irwhy's command");
  if (IsPasted)
    addLinkedFiles(Args);
  else
    Args.Rest.erase(Script);

  if (Args.runsPasses() || Args.runsOnlyLlc()) {
    // A pipeline that the user names replaces clang's.
    ArrayRef<std::string> Flags = Jobs->OptFlags;
    if (Args.runsOnlyLlc())
      Flags = Flags.take_front(isDigit(Flags.front().back()));
    if (none_of(Args.Rest, namesPipeline))
      Args.Rest.insert(Args.Rest.begin(), Flags.begin(), Flags.end());
    append_range(Args.Rest, Jobs->LLVMOptions);
  }
  if (Jobs->UsesLTO && Jobs->Sources.size() > 1 && Args.takes(Group::LinkTime))
    Args.Rest.emplace_back("-flto");
  for (const CompileCommand &Each : Jobs->Sources)
    Args.Rest.push_back(Each.File.starts_with('-') ? "./" + Each.File
                                                   : Each.File);
  Args.ClangSources = std::move(Jobs->Sources);

  SmallVector<std::string> Remarks;
  if (StringRef Name = IsPasted ? StringRef(Args.ClangCommand.front()) : "";
      IsPasted && Name != "clang" && Name != "clang++" &&
      !Name.contains(utostr(LLVM_VERSION_MAJOR)))
    Remarks.push_back("`" + Name.str() + "` stands for irwhy's own clang 22");
  if (!Jobs->Ignored.empty())
    Remarks.push_back("irwhy compiles without " + listOf(Jobs->Ignored));
  Args.Remark = join(Remarks, ", and ");
  return Error::success();
}

} // namespace irwhy::cli
