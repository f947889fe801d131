// What a mended pass will print cannot be known. What the wrong one prints is,
// so the test is that FileCheck does *not* find that.

#include "reduce/RegressionTest.h"
#include "reduce/Oracle.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::reduce {

/// To lit, a percent sign would start a substitution.
static std::string forLit(StringRef Word) {
  return join(split(printable(shellCommand({Word.str()})), '%'), "%%");
}

/// lit finds `opt` and `llc` itself, and `%shlibdir` is LLVM's name for the
/// folder of the plugins. Any other file goes beside the test.
static std::string withoutLocalPath(StringRef Word, bool IsProgram) {
  auto [Option, Value] = Word.split('=');
  StringRef Path = Word.starts_with('-') ? Value : Word,
            Name = sys::path::filename(Path);
  std::string Before = Word.starts_with('-') ? (Option + "=").str() : "";
  for (StringRef Tool : {"opt", "llc"})
    if ((IsProgram || Option == "--opt") &&
        (Name == Tool || Name.starts_with((Tool + "-").str())))
      return Before + Tool.str();
  if (is_contained({"load", "load-pass-plugin"}, Option.ltrim('-')) &&
      !Before.empty())
    return Before + "%shlibdir/" + forLit(Name);
  if (sys::path::is_absolute(Path) && Path != "/dev/null" && Option != "--env")
    return Before + "%S/" + forLit(Name);
  return forLit(Word);
}

std::string runLine(ArrayRef<std::string> Command, bool ChecksOutput) {
  std::string Line = "; RUN:";
  for (auto [Index, Word] : enumerate(Command))
    Line += " " +
            (Word == FileInCommand ? Word : withoutLocalPath(Word, Index == 0));
  if (ChecksOutput)
    Line += " | not FileCheck %s --check-prefix=WRONG --match-full-lines";
  return Line;
}

std::string wrongLines(StringRef Output) {
  std::string Text = "; The test fails for as long as this is the output:\n";
  bool IsNext = false;
  for (StringRef Line : split(Output, '\n')) {
    Line = Line.trim();
    // These name the file, or have a comment that was dropped, or say nothing.
    if (Line.empty() || Line.ends_with(':') || Line.contains("RUN:") ||
        any_of(ArrayRef<StringRef>{".file", "source_filename", "target ",
                                   "declare "},
               [&](StringRef Start) { return Line.starts_with(Start); })) {
      IsNext = false;
      continue;
    }
    Text += std::exchange(IsNext, true) ? "; WRONG-NEXT" : "; WRONG";
    Text += Line.contains("[[") || Line.contains("{{") ? "{LITERAL}: " : ": ";
    Text += join(split(Line, '\t'), " ") + "\n";
  }
  return Text;
}

} // namespace irwhy::reduce
