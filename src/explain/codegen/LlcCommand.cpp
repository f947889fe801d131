// Commands that show a fault of the code generator with stock tools.

#include "explain/ExplainContext.h"
#include "explain/codegen/CodeGenContext.h"
#include "support/Files.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace irwhy::codegen;

namespace irwhy {

/// With no \p Test it is the input, which is saved only if llc cannot read it
/// where it is.
static Reproducer compileCommand(const CodeGenContext &Context,
                                 const LlcFlags &Flags, StringRef Test) {
  Reproducer Result{Reproducer::Kind::PassAlone};
  std::string Path = Context.Input.PathForOpt.value_or("");
  if (!Test.empty() || Path.empty()) {
    std::string Text =
                    Test.empty() ? textAsGiven(Context.source()) : Test.str(),
                Stem = fileStemOf(Context.source().name()) +
                       (Test.empty() ? "" : ".test");
    StringRef Folder = Context.Options.SaveDirectory;
    if (std::optional<std::string> Known = findFileWith(Folder, Stem, Text))
      Path = *Known;
    else if (Error Failure = writeNewFile(Folder, Stem, Text).moveInto(Path))
      return {.What = Reproducer::Kind::NotSaved,
              .SaveError = toString(std::move(Failure))};
    Result.SavedFile = Path;
  }
  Result.Command = {Context.Generator.Program.name()};
  append_range(Result.Command, Flags.Words);
  Result.Command.push_back(Path.starts_with('-') ? "./" + Path : Path);
  return Result;
}

Reproducer reproduceWithLlc(const CodeGenContext &Context,
                            const LlcFlags &Flags, CommandEffect Effect) {
  if (Context.Options.SaveDirectory.empty() && !Context.Input.PathForOpt)
    return {};
  Reproducer Result = compileCommand(
      Context,
      Flags.with(
          {Effect == CommandEffect::WrongAssembly ? "-o=-" : "-o=/dev/null"}),
      "");
  Result.Effect = Effect;
  return Result;
}

static bool failsAsMachineCode(const CodeGenContext &Context, StringRef Test) {
  CodeGenerator &Generator = Context.Generator;
  exec::RunOptions Options;
  Options.Arguments = {"test"};
  exec::Outcome Run =
      Generator.compile(Generator.Flags, Test)->runProgram(Options, 0);
  return Run.NeverEnds || (Run.finished() && Run.Status != 0);
}

std::optional<Reproducer> reproduceWithProgram(const CodeGenContext &Context,
                                               StringRef Test) {
  if (Context.Options.SaveDirectory.empty() ||
      (!Test.empty() && !failsAsMachineCode(Context, Test)))
    return std::nullopt;
  const CodeGenerator &Generator = Context.Generator;
  Reproducer Result = compileCommand(
      Context, Generator.Flags.with({"-filetype=obj", "-o=wrong.o"}), Test);
  if (Result.Command.empty())
    return Result;
  Result.Effect =
      Test.empty() ? CommandEffect::WrongProgram : CommandEffect::FailingTest;
  const Platform &On = *Generator.platform();
  Result.Then = {{findOwnTool("clang++").value_or("clang++"),
                  "--target=" + On.Target->LinuxTriple.str(), "-fuse-ld=lld",
                  "-static", "wrong.o", "-o", "wrong"},
                 On.Emulator};
  std::vector<std::string> &Run = Result.Then.back();
  if (On.isEmulated())
    Run.front() = On.Target->Emulator;
  Run.emplace_back("./wrong");
  if (Test.empty())
    append_range(Run, drop_begin(Context.Options.Run.Arguments));
  return Result;
}

} // namespace irwhy
