// irwhy in the place of a compiler. The build must not notice it, so a record
// that cannot be made is left out, and irwhy later finds it missing.

#include "bisect/CommandLine.h"
#include "bisect/RecordFile.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include <unistd.h>

using namespace llvm;

namespace irwhy::bisection {

static RecordedFile store(StringRef Work, unsigned Argument, StringRef Path) {
  RecordedFile File{Argument, absolutePath(Path), hashOfFile(Path)};
  if (std::string Copy = storedFile(Work, File.Hash);
      Path.ends_with(".o") || Path.ends_with(".a") || Path.ends_with(".obj"))
    if (auto Bytes = MemoryBuffer::getFile(Path);
        Bytes && !sys::fs::exists(Copy))
      consumeError(writeFile(Copy, (*Bytes)->getBuffer()));
  return File;
}

/// Only the folders of `-L` can have a library that the build has made.
static std::string findLibrary(StringRef Name, const ClangCommand &Link,
                               bool IsStatic) {
  Words Files = {("lib" + Name + ".so").str(), ("lib" + Name + ".a").str()};
  if (Name.consume_front(":"))
    Files = {Name.str()};
  else if (IsStatic)
    Files.erase(Files.begin());
  for (StringRef Folder : Link.LibraryFolders)
    for (const std::string &File : Files)
      if (sys::fs::exists(Folder + "/" + File))
        return (Folder + "/" + File).str();
  return "";
}

static bool isInStaticPart(ArrayRef<std::string> Before) {
  for (StringRef Word : reverse(Before))
    if (Word.contains("-Bstatic") || Word.contains("-Bdynamic"))
      return Word.contains("-Bstatic");
  return false;
}

static void recordClang(RecordedCommand &Command, StringRef Work) {
  const Words &Arguments = Command.Arguments;
  ClangCommand Parsed(Arguments);
  if (Parsed.Does == ClangCommand::Mode::Compile)
    for (unsigned At : Parsed.Sources)
      Command.Outputs.push_back(store(
          Work, At,
          Parsed.Output.empty() ? sys::path::stem(Arguments[At]).str() + ".o"
                                : Parsed.Output));
  if (Parsed.Does != ClangCommand::Mode::Link)
    return;
  Command.Links = true;
  for (unsigned At : Parsed.Inputs) {
    std::string Path = Arguments[At];
    if (StringRef Name = Arguments[At]; Name.consume_front("-l"))
      Path =
          findLibrary(Name, Parsed,
                      Parsed.IsStatic ||
                          isInStaticPart(ArrayRef(Arguments).take_front(At)));
    if (!Path.empty())
      Command.Inputs.push_back(store(Work, At, Path));
  }
  Command.Outputs = {
      store(Work, 0, Parsed.Output.empty() ? "a.out" : Parsed.Output)};
}

static void recordRustc(RecordedCommand &Command) {
  Command.Arguments = joinRustcValues(Command.Arguments);
  if (std::string Path = outputOfRustc(Command.Arguments); !Path.empty()) {
    Command.Outputs = {{0, absolutePath(Path), hashOfFile(Path)}};
    Command.Links = !Path.ends_with(".rlib");
  }
}

static void record(RecordedCommand Command, ArrayRef<const char *> Arguments,
                   StringRef Work) {
  BumpPtrAllocator Memory;
  SmallVector<const char *> Expanded(Arguments);
  if (errorToBool(cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                      .expandResponseFiles(Expanded)))
    return;
  Command.Arguments.assign(Expanded.begin(), Expanded.end());
  Command.Folder = absolutePath(".");
  std::string Inherited = sys::Process::GetEnv(InheritedVariable).value_or("");
  for (char **Each = environ; *Each; ++Each)
    // The last two name descriptors of the build's.
    if (StringRef Variable = *Each;
        !StringRef(Inherited).contains(hashOf(Variable)) &&
        !Variable.starts_with("IRWHY_") &&
        !Variable.starts_with("MAKEFLAGS=") &&
        !Variable.starts_with("CARGO_MAKEFLAGS="))
      Command.Environment.emplace_back(Variable);
  if (Command.IsRustc)
    recordRustc(Command);
  else
    recordClang(Command, Work);
  if (Command.Outputs.empty())
    return;
  auto Now = std::chrono::system_clock::now().time_since_epoch().count();
  consumeError(writeFile(
      formatv("{0}/{1:x-16}-{2}", recordsIn(Work), Now, getpid()).str(),
      formatv("{0}", Archive::save(Command)).str()));
}

int standIn(ArrayRef<const char *> Arguments) {
  constexpr int CannotRun = 127;
  // How many words the compiler has. rustc's are given by Cargo.
  unsigned Count = 0;
  if (Arguments.size() < 2 || !to_integer(Arguments.consume_front(), Count) ||
      Count > Arguments.size())
    return CannotRun;
  RecordedCommand Command;
  Command.IsRustc = Count == 0;
  Count += Command.IsRustc;
  Command.Compiler.assign(Arguments.begin(), Arguments.begin() + Count);
  ErrorOr<std::string> Program = sys::findProgramByName(Arguments.front());
  if (!Program)
    return CannotRun;
  int Status =
      sys::ExecuteAndWait(*Program, to_vector_of<StringRef>(Arguments));
  if (std::optional<std::string> Work = sys::Process::GetEnv(WorkVariable);
      Work && Status == 0)
    record(std::move(Command), Arguments.drop_front(Count), *Work);
  return Status < 0 ? 1 : Status;
}

} // namespace irwhy::bisection
