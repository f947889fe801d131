// The parser says what it expected. The user needs to know why it was not
// there: the file is cut short, was damaged by pasting, or is for another LLVM.

#include "ir/ParseError.h"
#include "ir/Words.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace irwhy {
namespace {

/// The text on either side of the place where the parser gave up.
struct Failure {
  StringRef Complaint;
  StringRef Line, LineBefore;
  StringRef Word;
  /// From Word to the end of the file.
  StringRef Rest;
};

bool matches(StringRef Pattern, StringRef Text) {
  return Regex(Pattern).match(Text);
}

bool explainPasting(const Failure &At, Finding &Result) {
  if (!At.Rest.empty() && !isASCII(At.Rest.front())) {
    const UTF8 *Start = At.Rest.bytes_begin();
    UTF32 Character = 0;
    if (convertUTF8Sequence(&Start, At.Rest.bytes_end(), &Character,
                            strictConversion) != conversionOK)
      Character = At.Rest.bytes_begin()[0];
    Result.Message =
        formatv("the character U+{0:X-4} is not allowed here", Character);
    Result.Help = "web pages and word processors replace spaces and quotes "
                  "with ones that look alike; type this one again";
  } else if (At.Rest.starts_with("\033[")) {
    Result.Message = "this is a terminal's colour code, not IR";
    Result.Help = "save the IR again with colour turned off";
  } else if (matches("^#[0-9]", At.Word) && At.LineBefore.ends_with("!{")) {
    Result.Help = "metadata is written `!0`, not `#0`; a web page may have "
                  "changed it";
  } else if (matches("^[-0-9]{10}[T ][0-9:]{8}", At.Rest.take_front(20))) {
    Result.Help = "delete the log's timestamps, as with `cut -d' ' -f2-`";
  } else if (At.Word == "=>") {
    Result.Help = "this is Alive2's output, which only looks like IR; give "
                  "`irwhy compare` the input of Alive2";
  } else if (matches(R"(@[^" (]*(::|<|\([^()%]*\)( const)?\())", At.Line)) {
    Result.Help = "this name is demangled, which IR does not allow; in "
                  "Compiler Explorer, turn off \"Demangle symbols\"";
  } else {
    return false;
  }
  return true;
}

bool explainCutShort(const Failure &At, Finding &Result) {
  // A last line with no newline may have lost its end.
  bool AtEnd = At.Rest.trim().empty() || At.Rest == At.Word ||
               At.Complaint.contains("end of file");
  if (!AtEnd)
    return false;
  Result.Message = "the file ends too soon: " + Result.Message;
  Result.Help = "it may have been cut short while it was written or copied";
  return true;
}

bool explainOtherRelease(const Failure &At, Finding &Result) {
  // These once took their type from a typed pointer.
  bool LacksType = matches("^expected comma after (load|getelementptr)'s type",
                           At.Complaint) ||
                   matches("[ (](byval|sret|inalloca) *$", At.LineBefore);
  if (LacksType || At.Complaint.contains("no longer supported")) {
    Result.Help = "this is IR for an older LLVM, and needs `--opt` with that "
                  "release's opt. Or give irwhy the bitcode from that "
                  "release's llvm-as, which LLVM 22 can upgrade";
    return true;
  }
  if (!isUnknownKeyword(At.Word) ||
      !matches("(^|[ \t])(define|declare|call|invoke)[ \t]", At.LineBefore) ||
      matches("[%@][^ ]*$", At.LineBefore))
    return false;
  StringRef What =
      At.Word.ends_with("cc") ? "calling convention" : "type or attribute";
  Result.Message = formatv("unknown {0} `{1}`", What, At.Word);
  Result.Label = "LLVM 22 does not know this";
  Result.Help = "unless it is misspelt, this IR is from a fork or another "
                "release of LLVM, and needs `--opt` with the path of that opt";
  return true;
}

void explainCommonMistake(const Failure &At, Finding &Result) {
  if (At.Complaint == "expected instruction opcode" &&
      (At.Word.starts_with("}") ||
       At.Rest.substr(At.Word.size()).starts_with(":")))
    Result.Help = "the block before this has no terminator; end it with `br`, "
                  "`ret` or `unreachable`";
  else if (At.Complaint == "expected top-level entity" && At.LineBefore.empty())
    Result.Help = At.Rest.contains("\ndefine ")
                      ? "if this is prose, put the IR between two lines of ```"
                      : "irwhy reads LLVM IR, as text or bitcode; to get that "
                        "from C, run `clang -S -emit-llvm`";
  else if (At.Complaint.starts_with("use of undefined"))
    Result.Help = "check its spelling; if this is an excerpt, copy the "
                  "definition too";
}

} // namespace

Location locatePart(StringRef Text, StringRef Part, StringRef Name) {
  StringRef Before = Text.take_front(Part.data() - Text.data());
  size_t LineStart = Before.rfind('\n') + 1;
  return {.File = Name.str(),
          .Line = unsigned(Before.count('\n') + 1),
          .Column = unsigned(Before.size() - LineStart + 1),
          .Text = Text.drop_front(LineStart).split('\n').first.rtrim().str(),
          .Length = unsigned(Part.size())};
}

Finding explainParseError(const SMDiagnostic &Problem, StringRef Text) {
  Finding Result{.Kind = Code::UnreadableInput,
                 .Message = Problem.getMessage().str()};
  const char *Place = Problem.getLoc().getPointer();
  if (Place < Text.begin() || Place > Text.end()) {
    Result.Message = (Problem.getFilename() + ": " + Result.Message).str();
    return Result;
  }

  Failure At;
  At.Complaint = Problem.getMessage();
  At.Line = Problem.getLineContents();
  At.LineBefore = At.Line.take_front(Problem.getColumnNo());
  At.Rest = Text.drop_front(Place - Text.begin());
  At.Word = At.Rest.take_until(
      [](char C) { return isSpace(C) || StringRef(",():").contains(C); });
  Result.Where = {.File = Problem.getFilename().str(),
                  .Line = unsigned(Problem.getLineNo()),
                  .Column = unsigned(Problem.getColumnNo() + 1),
                  .Text = Problem.getLineContents().str(),
                  .Length = unsigned(At.Word.size())};
  if (!explainPasting(At, Result) && !explainCutShort(At, Result) &&
      !explainOtherRelease(At, Result))
    explainCommonMistake(At, Result);
  return Result;
}

} // namespace irwhy
