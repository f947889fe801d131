#include "ir/CompileCommands.h"
#include "ir/Compile.h"
#include "ir/Nesting.h"
#include "support/Files.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace irwhy {
namespace {

struct Entry {
  std::string Folder, File, Command;
  std::vector<std::string> Arguments;
};

bool fromJSON(const json::Value &Text, Entry &Read, json::Path Where) {
  json::ObjectMapper Fields(Text, Where);
  return Fields && Fields.map("directory", Read.Folder) &&
         Fields.map("file", Read.File) &&
         (Text.getAsObject()->get("arguments")
              ? Fields.map("arguments", Read.Arguments)
              : Fields.map("command", Read.Command));
}

} // namespace

/// How many of \p Words to leave out: flags that write files, load code, add
/// code of their own, or read what only the build's compiler can.
static size_t countUnwanted(ArrayRef<const char *> Words) {
  StringRef Word = Words.front();
  if (is_contained({"-Xclang", "-Xpreprocessor"}, Word) && Words.size() > 1)
    return 2 * countUnwanted(Words.drop_front());
  if (is_contained({"-o", "-MF", "-MT", "-MQ", "-MJ", "-include-pch", "-load",
                    "-mllvm", "--config", "--serialize-diagnostics",
                    "-dependency-file", "-index-store-path"},
                   Word))
    return 2;
  static constexpr StringLiteral Prefixes[] = {"-o",
                                               "-M",
                                               "-Wp,-M",
                                               "-Werror",
                                               "-g",
                                               "-save-",
                                               "--save-",
                                               "--coverage",
                                               "--config=",
                                               "-emit-",
                                               "-fprofile",
                                               "-fcs-profile",
                                               "-fcoverage",
                                               "-flto",
                                               "-ftest-cover",
                                               "-fsanitize",
                                               "-fplugin",
                                               "-fpass-",
                                               "-ftime-",
                                               "-fsave-",
                                               "-fstack-usa",
                                               "-fdump-",
                                               "-fproc-stat",
                                               "-fwhole-program",
                                               "-fmodule-out",
                                               "-fdebug-prefix-map",
                                               "-ffile-prefix-map",
                                               "-fdiagnostics-",
                                               "-fcolor-diagnostics",
                                               "-pedantic"};
  return is_contained({"-c", "-S", "-E", "--", "-fsyntax-only"}, Word) ||
         any_of(Prefixes,
                [&](StringRef Each) { return Word.starts_with(Each); });
}

static Expected<CompileCommand> interpret(const Entry &Listed) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> All;
  cl::TokenizeGNUCommandLine(Listed.Command, Saver, All);
  for (const std::string &Each : Listed.Arguments)
    All.push_back(Each.c_str());
  if (Error Failure = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                          .setCurrentDir(Listed.Folder)
                          .expandResponseFiles(All))
    return Failure;

  CompileCommand Result{nearbyPath(absolutePath(Listed.File, Listed.Folder)),
                        Listed.Folder};
  auto IsInput = [&](StringRef Word) {
    return isSourceFile(Word) && !Word.starts_with('-');
  };
  // The compiler may come after a launcher, such as ccache.
  ArrayRef<const char *> Words = All;
  StringRef Compiler;
  while (!Words.empty() && *Words.front() != '-' && !IsInput(Words.front()))
    Compiler = sys::path::filename(Words.consume_front());
  if (Compiler.contains("++"))
    Result.Flags.emplace_back("--driver-mode=g++");
  for (StringRef Driver : {"-gcc", "-g++", "-clang"})
    if (StringRef Target = Compiler.split(Driver).first;
        Compiler.contains(Driver) && Triple(Target).getArch())
      Result.Flags.push_back("--target=" + Target.str());

  while (!Words.empty()) {
    size_t Unwanted = countUnwanted(Words);
    bool IsIncluded =
        !Result.Flags.empty() && Result.Flags.back() == "-include";
    if (!Unwanted && (IsIncluded || !IsInput(Words.front())))
      Result.Flags.emplace_back(Words.front());
    Words = Words.drop_front(std::clamp<size_t>(Unwanted, 1, Words.size()));
  }
  return Result;
}

std::string databaseAt(StringRef Path) {
  SmallString<128> File(Path);
  if (sys::fs::is_directory(Path))
    sys::path::append(File, "compile_commands.json");
  return std::string(File);
}

Expected<CompileCommands> readCompileCommands(StringRef Path) {
  Expected<SavedFile> Saved = readSavedFile(Path);
  if (!Saved)
    return Saved.takeError();
  if (Error Failure = checkNesting(Saved->Contents, Path))
    return Failure;
  Expected<std::vector<Entry>> Entries =
      json::parse<std::vector<Entry>>(Saved->Contents, "entries");
  if (!Entries)
    return inputError(Code::UnreadableInput,
                      Path + " is not a compilation database: " +
                          toString(Entries.takeError()));
  std::vector<CompileCommand> Commands;
  std::vector<std::string> Others;
  for (Entry &Each : *Entries) {
    if (!isSourceFile(Each.File)) {
      Others.push_back(sys::path::filename(Each.File).str());
      continue;
    }
    Each.Folder = absolutePath(Each.Folder, sys::path::parent_path(Path));
    if (Error Failure = interpret(Each).moveInto(Commands.emplace_back()))
      return inputError(Code::UnreadableInput,
                        Path + ": " + toString(std::move(Failure)));
    if (any_of(Commands.back().Flags, [](StringRef Flag) {
          return Flag.ends_with("c-header") || Flag.ends_with("c++-header");
        }))
      Commands.pop_back();
  }
  if (Commands.empty())
    return inputError(Code::UnreadableInput, Path + " lists no C or C++ file");
  return CompileCommands{std::move(Commands), std::move(Others)};
}

} // namespace irwhy
