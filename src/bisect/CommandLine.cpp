#include "bisect/CommandLine.h"
#include "ir/Compile.h"

using namespace llvm;

namespace irwhy::bisection {

static bool takesValue(StringRef Flag) {
  // clang-format off
  static constexpr StringLiteral All[] = {
      "--config", "--param", "--serialize-diagnostics", "--sysroot", "-B", "-D",
      "-F", "-I", "-L", "-MF", "-MJ", "-MQ", "-MT", "-T", "-U", "-Xassembler",
      "-Xclang", "-Xlinker", "-Xpreprocessor", "-arch", "-e", "-idirafter",
      "-imacros", "-include", "-include-pch", "-iprefix", "-iquote",
      "-isysroot", "-isystem", "-iwithprefix", "-mllvm", "-o", "-rpath",
      "-target", "-u", "-x", "-z"};
  // clang-format on
  return is_contained(All, Flag);
}

static bool isAboutOutput(StringRef Flag, StringRef Value) {
  StringRef ForLinker = Flag == "-Xlinker"         ? Value
                        : Flag.starts_with("-Wl,") ? Flag.drop_front(4)
                                                   : "";
  return Flag.starts_with("-o") || Flag.starts_with("-M") ||
         Flag.starts_with("-Wp,-M") ||
         Flag.ltrim('-').starts_with("save-temps") ||
         Flag == "--serialize-diagnostics" || Flag == "-c" ||
         ForLinker.starts_with("--dependency-file=") ||
         ForLinker.ltrim('-').starts_with("Map=") ||
         ForLinker.ltrim('-').starts_with("Map,");
}

ClangCommand::ClangCommand(ArrayRef<std::string> Arguments) {
  bool IsSourceAnyway = false;
  for (unsigned Next = 0; Next < Arguments.size();) {
    unsigned At = Next++;
    StringRef Word = Arguments[At], Value = Word.substr(2);
    if (takesValue(Word) && Next != Arguments.size())
      Value = Arguments[Next++];
    if (isAboutOutput(Word, Value))
      append_range(AboutOutputs, seq(At, Next));

    if (!Word.starts_with('-'))
      (IsSourceAnyway || isSourceFile(Word) ? Sources : Inputs).push_back(At);
    else if (Word.starts_with("-l"))
      Inputs.push_back(At);
    else if (Word.starts_with("-o"))
      Output = Value;
    else if (Word.starts_with("-L"))
      LibraryFolders.push_back(Value.str());
    else if (Word.starts_with("-O"))
      Level = Value.empty() ? "1" : Value;
    else if (Word.starts_with("-x"))
      IsSourceAnyway = Value == "c" || Value == "c++";
    else if (Word == "-c" && Does == Mode::Link)
      Does = Mode::Compile;
    else if (is_contained({"-", "-E", "-M", "-MM", "-S", "-emit-llvm",
                           "-fsyntax-only", "-r", "-###"},
                          Word))
      Does = Mode::Other;
    else if (Word.starts_with("-flto") || Word == "-fno-lto")
      UsesLTO = Word != "-fno-lto";
    IsShared |= Word == "-shared";
    IsStatic |= Word.starts_with("-static") && !Word.starts_with("-static-lib");
  }
  if (Sources.empty() && Inputs.empty())
    Does = Mode::Other;
}

Words joinRustcValues(ArrayRef<std::string> Arguments) {
  Words Joined;
  while (!Arguments.empty()) {
    std::string &Word = Joined.emplace_back(Arguments.consume_front());
    if (Arguments.empty())
      break;
    if (is_contained({"-C", "-L"}, Word))
      Word += Arguments.consume_front();
    else if (is_contained({"--crate-name", "--crate-type", "--emit", "--extern",
                           "--out-dir", "--error-format", "--json"},
                          Word))
      Word += "=" + Arguments.consume_front();
  }
  return Joined;
}

StringRef lastValue(ArrayRef<std::string> Joined, StringRef Prefix,
                    StringRef Default) {
  for (StringRef Word : reverse(Joined))
    if (Word.consume_front(Prefix))
      return Word;
  return Default;
}

std::string outputOfRustc(ArrayRef<std::string> Joined) {
  StringRef Folder = lastValue(Joined, "--out-dir="),
            Name = lastValue(Joined, "--crate-name=");
  if (Folder.empty() || Name.starts_with("build_script_") ||
      !lastValue(Joined, "--emit=", "link").contains("link"))
    return "";
  std::string Stem = (Name + lastValue(Joined, "-Cextra-filename=")).str();
  auto Has = [&](StringRef Word) { return is_contained(Joined, Word); };
  if (Has("--crate-type=bin") || Has("--test"))
    return (Folder + "/" + Stem).str();
  if (Has("--crate-type=lib") || Has("--crate-type=rlib"))
    return (Folder + "/lib" + Stem + ".rlib").str();
  return "";
}

} // namespace irwhy::bisection
