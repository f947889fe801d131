// Compiles the same IR in other ways. One that is right gives the user a flag
// that avoids the bug, and points to the stage. It also shows that the harness,
// the emulator and libc can give the interpreter's result.

#include "explain/codegen/CodeGenContext.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace irwhy::codegen;

namespace irwhy {

StringRef selectorOf(const CodeGenerator &Generator) {
  std::string Log;
  if (is_contained(
          map_range(listPasses(Generator, Log), std::mem_fn(&Dump::Name)),
          "instruction-select"))
    return "GlobalISel";
  const LlcFlags &Flags = Generator.Flags;
  bool IsFast = Flags.valueOf("fast-isel").empty() ? Flags.valueOf("O") == "0"
                                                   : Flags.isOn("fast-isel");
  // RISC-V has none.
  return IsFast && !Generator.Src.module().getTargetTriple().isRISCV()
             ? "FastISel"
             : "SelectionDAG";
}

static bool isRightInLLVM22(const CodeGenContext &Context,
                            RefinementOracle &Oracle) {
  const CodeGenerator &Given = Context.Generator;
  std::optional<Llc> Own = expectedToOptional(Llc::find(""));
  if (Given.Program.isOwn() || !Own)
    return false;
  CodeGenerator Newer(*Own, Given.Flags, Given.Src, Given.Input,
                      Context.Options.Passes);
  return Oracle.check(Context.versionOf(Newer.compile(Given.Flags))).holds();
}

Contrast findContrast(const CodeGenContext &Context, RefinementOracle &Oracle) {
  using Words = std::vector<std::string>;
  progress::show("compiling it in other ways");
  CodeGenerator &Generator = Context.Generator;
  auto FirstRight = [&](ArrayRef<Words> Ways) {
    for (const Words &Each : Ways) {
      verbose::Question Logged("is it right with " + join(Each, " ") + "?");
      bool IsRight =
          Oracle.check(Context.versionOf(Generator.compileWith(Each))).holds();
      Logged.answer(IsRight ? "yes" : "no");
      if (IsRight)
        return Each;
    }
    return Words();
  };
  const Words Global = {"-global-isel", "-global-isel-abort=0"};
  StringRef Selector = selectorOf(Generator);
  bool IsOptimized = Generator.Flags.valueOf("O") != "0";

  Contrast Found;
  Found.OtherSelector =
      Selector == "GlobalISel" ? FirstRight({{"-global-isel=0"}})
      : Selector == "FastISel" ? FirstRight({{"-fast-isel=0"}})
                               : FirstRight({{"-fast-isel"}, Global});
  if (Found.OtherSelector.empty() && IsOptimized)
    Found.OtherAllocator = FirstRight({Words{"-regalloc=basic"}});
  Found.OtherLevel = FirstRight({Words{IsOptimized ? "-O0" : "-O2"}});
  Found.IsRightInLLVM22 = isRightInLLVM22(Context, Oracle);
  return Found;
}

} // namespace irwhy
