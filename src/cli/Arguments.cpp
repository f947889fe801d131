#include "cli/CompilerFlags.h"
#include "cli/Options.h"
#include "cli/PastedClang.h"
#include "cli/RustFlags.h"
#include "pipeline/OptProgram.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace irwhy::cli {

Expected<Code> parseCode(StringRef Name) {
  if (std::optional<Code> Named = codeNamed(Name))
    return *Named;
  Code Nearest = *min_element(allCodes(), [&](Code A, Code B) {
    return Name.edit_distance(nameOf(A)) < Name.edit_distance(nameOf(B));
  });
  return badUsage("`" + Name +
                      "` is neither a command nor the code of a finding",
                  (Name.edit_distance(nameOf(Nearest)) <= 3
                       ? "did you mean `" + nameOf(Nearest).str() + "`?"
                       : "`irwhy help` lists them all"));
}

StringRef optionIn(StringRef Word) {
  return Word.starts_with('-') ? Word.ltrim('-').split('=').first : "";
}

/// Reads one word, and its value if that is the next of \p Words.
static Error parseWord(StringRef Word, ArrayRef<const char *> &Words,
                       Invocation &Parsed) {
  auto [Name, Value] = Word.starts_with("-")
                           ? Word.ltrim('-').split('=')
                           : std::pair<StringRef, StringRef>();
  // LLVM's parser would answer these with its two thousand options.
  if (is_contained(
          {"h", "help", "help-hidden", "help-list", "help-list-hidden"},
          Name)) {
    Parsed.WantsHelp = true;
    return Error::success();
  }
  if (Name == "plugin-path") {
    Parsed.WantsPluginPath = true;
    return Error::success();
  }
  if (Name == "version") {
    Parsed.WantsVersion = true;
    return Error::success();
  }
  bool Compiles = Parsed.takes(Group::Compiler);
  if (Compiles && !Parsed.RustFile.empty())
    if (Expected<bool> IsTaken = takeRustFlag(Word, Words, Parsed);
        !IsTaken || *IsTaken)
      return IsTaken.takeError();
  if (Compiles && isOnlyForCompiler(Word)) {
    Parsed.CompilerFlags.push_back(Word.str());
    if (Word.size() == 2 && !Words.empty())
      Parsed.CompilerFlags.back() += Words.consume_front();
    return Error::success();
  }
  for (const OptionInfo &Option : allOptions()) {
    if (!Option.appliesTo(*Parsed.Command))
      continue;
    if (Name == Option.Name) {
      Parsed.Given.push_back(Option.Name);
      if (!Word.contains('=') && !Words.empty() && !Option.ValueName.empty())
        Value = Words.consume_front();
      if (Option.Set(Parsed, Value)) {
        // Until the file has been named, the last word may be that.
        while (Option.ValueName == "PATH..." &&
               Words.size() > Parsed.Rest.empty() && *Words.front() != '-' &&
               (!Parsed.Rest.empty() || *Words[1] != '-' || !Words[1][1]))
          Option.Set(Parsed, Words.consume_front());
        return Error::success();
      }
      return badUsage(
          "`" + Option.spelling() + "` takes " +
              (Option.ValueName.empty() ? StringLiteral("no value")
                                        : Option.ValueName) +
              ", not `" + Value + "`",
          Option.ValueName.starts_with("CODE") ? "`irwhy help` lists them"
          : Name == "test" ? "write `{}` where the name of the file goes"
                           : "");
    }
  }
  for (const OptionInfo &Option : allOptions()) {
    if (Name == Option.Name && Word.starts_with("--") && Name.size() > 1)
      return badUsage("this command has no option `--" + Name + "`",
                      "`irwhy COMMAND --help` lists those that it has");
    // A short name is near many of opt's own flags.
    if (Option.appliesTo(*Parsed.Command) && Word.starts_with("--") &&
        Option.Name.size() > 1 &&
        Name.edit_distance(Option.Name) <= (Option.Name.size() > 4 ? 2 : 1))
      return badUsage("unknown option `--" + Name + "`",
                      "did you mean `--" + Option.Name + "`?");
  }

  if (Parsed.takes(Group::Program) && (Word == "-l" || Word == "-L") &&
      !Words.empty()) {
    Parsed.Rest.push_back(Word.str() + Words.consume_front());
    return Error::success();
  }
  if ((Compiles && mayBeForCompiler(Word)) ||
      (Parsed.takes(Group::Program) && mayBeForLinker(Word))) {
    Parsed.Rest.push_back(Word.str());
    return Error::success();
  }
  if (!Parsed.takes(Group::Passes | Group::CodeGen) && !Name.empty())
    return badUsage("`" + Parsed.Command->Name + "` has no option `" + Word +
                        "`",
                    Parsed.Command->UnknownFlagHelp);
  Parsed.Rest.push_back(Word.str());
  return Error::success();
}

/// Such as `opt`, `opt-14` or `build/bin/opt`, but not a file `opt-bug`.
static bool isNameOfOpt(StringRef Word) {
  StringRef Name = sys::path::filename(Word);
  if (Word == "opt")
    return true;
  if (Word.starts_with('-') ||
      (sys::fs::exists(Word) && !sys::fs::can_execute(Word)))
    return false;
  return Name == "opt" || (Name.consume_front("opt-") &&
                           (!Name.contains('.') || isDigit(Name.back())));
}

/// A pasted command starts with the opt that is to run, which then stands for
/// `--opt`. A bare `opt`, as in a `RUN:` line, names no release.
static Error takePastedOpt(Invocation &Parsed) {
  if (!Parsed.runsPasses() || Parsed.Rest.empty() ||
      !isNameOfOpt(Parsed.Rest.front()))
    return Error::success();
  std::string Pasted = Parsed.Rest.front();
  Parsed.Rest.erase(Parsed.Rest.begin());
  auto Phrase = Parsed.Phrases.erase(find(Parsed.Phrases, std::vector{Pasted}));
  Parsed.HasPastedOpt = true;

  ErrorOr<std::string> Found = sys::findProgramByName(Pasted);
  if (!Parsed.OptPath.empty()) {
    ErrorOr<std::string> Named = sys::findProgramByName(Parsed.OptPath);
    if (Pasted == "opt" ||
        (Found && Named && sys::fs::equivalent(*Found, *Named)))
      return Error::success();
    return badUsage("`" + Pasted + "` and `--opt " + Parsed.OptPath +
                        "` each name the opt to run",
                    "give one");
  }
  if (Pasted == "opt" && Found && !isOwnTool("opt", Pasted))
    Parsed.Remark = "`opt` stands for irwhy's own LLVM 22; to run " + *Found +
                    ", write its path";
  if (Pasted == "opt" || isOwnTool("opt", Pasted) ||
      (!Found && Pasted == "opt-" + utostr(LLVM_VERSION_MAJOR)))
    return Error::success();
  if (!Found || !sys::fs::can_execute(*Found))
    return badUsage("`" + Pasted + "` is not an executable program",
                    "give the path of an opt, or leave it out for LLVM 22");
  Parsed.OptPath = Pasted;
  Parsed.Phrases.insert(Phrase, {"--opt=" + Pasted});
  return Error::success();
}

static Error parseWords(ArrayRef<const char *> Words, Invocation &Parsed) {
  const ArrayRef<const char *> All = Words;
  for (StringRef Word :
       All.take_while([](StringRef Each) { return Each != "--"; }))
    if (isRustFile(Word) && !Word.starts_with('-') && Parsed.RustFile.empty())
      Parsed.RustFile = Word;
  Error First = Error::success();
  while (!Words.empty()) {
    const char *const *Start = Words.begin();
    StringRef Word = Words.consume_front();
    if (Word == "--") {
      Parsed.Phrases.emplace_back(Start, Words.end());
      Parsed.ProgramArguments.assign(Words.begin(), Words.end());
      break;
    }
    if (Parsed.takes(Group::Wrap) && !Word.starts_with('-')) {
      Parsed.Wrapped.assign(Start, Words.end());
      break;
    }
    const auto *Named = find_if(allCommands(), [&](const CommandInfo &Each) {
      return Each.Name == Word;
    });
    if (Named != allCommands().end() && !Parsed.NamesCommand &&
        Parsed.Rest.empty()) {
      // The options before it were taken for `explain`'s, so start again.
      consumeError(std::move(First));
      Invocation Fresh;
      Fresh.Program = Parsed.Program;
      Fresh.WantsHelp = Parsed.WantsHelp;
      Fresh.Command = Named;
      Fresh.NamesCommand = true;
      Parsed = std::move(Fresh);
      std::vector<const char *> Others(All.begin(), Start);
      append_range(Others, Words);
      return parseWords(Others, Parsed);
    }
    if (Parsed.Rest.empty() || Parsed.Rest.back().starts_with('-'))
      if (std::vector<const char *> Own = Words;
          !Word.starts_with('-') && takeClangCommand(Word, Own, Parsed)) {
        Error Later = parseWords(Own, Parsed);
        if (!First)
          return Later;
        consumeError(std::move(Later));
        break;
      }
    // Reading goes on after an error, since a later word may ask for JSON.
    Error Failure = parseWord(Word, Words, Parsed);
    Parsed.Phrases.emplace_back(Start, Words.begin());
    if (First)
      consumeError(std::move(Failure));
    else
      First = std::move(Failure);
  }
  return First;
}

Error parseArguments(ArrayRef<const char *> Words, Invocation &Parsed) {
  if (!Words.empty() && Words.front() == StringRef("help")) {
    Parsed.WantsHelp = true;
    Words = Words.drop_front();
  }
  if (Error Failure = parseWords(Words, Parsed))
    return Failure;
  if (!Parsed.WantsHelp)
    if (Error Failure = expandClangCommand(Parsed))
      return Failure;
  return takePastedOpt(Parsed);
}

std::vector<std::string> retype(const Invocation &Args,
                                ArrayRef<std::string> First,
                                ArrayRef<std::string> Files,
                                bool WithCompilerFlags) {
  std::vector<std::string> Command = {Args.Program};
  append_range(Command, First);
  for (ArrayRef Rest = Args.Phrases; !Rest.empty();) {
    ArrayRef<std::string> Phrase = Rest.consume_front();
    StringRef Word = Phrase.front(), Option = optionIn(Word);
    // To `explain`, `-o` is opt's and is ignored. To `reduce` it is not.
    if (Option == "o" && !Word.contains('=') && !Rest.empty())
      Rest.consume_front();
    else if (!is_contained({"o", "format", "html", "jobs", "max-time", "shard",
                            "verbose"},
                           Option) &&
             (Files.empty() || Option != "save-dir") &&
             !is_contained(Files, Word) &&
             (WithCompilerFlags ||
              !(isOnlyForCompiler(Word) || Option == "cflag" ||
                is_contained(Args.CompilerFlags, Word))))
      append_range(Command, Phrase);
  }
  return Command;
}

} // namespace irwhy::cli
