#include "pipeline/OptFlags.h"
#include "ir/Compile.h"
#include "pipeline/Optimizer.h"
#include "pipeline/RefusedFlags.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/MC/MCTargetOptionsCommandFlags.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include <deque>

using namespace llvm;

namespace irwhy {
namespace {

StringRef nameOf(StringRef Word) { return Word.ltrim('-').split('=').first; }

bool isFlag(StringRef Word) { return Word.starts_with("-") && Word != "-"; }

bool isLevel(StringRef Name) {
  return is_contained({"O0", "O1", "O2", "O3", "Os", "Oz"}, Name);
}

/// These only say what opt does with its result, or check it, as we always do.
bool isAboutOutput(StringRef Name) {
  return is_contained(
      {"S", "o", "f", "disable-output", "verify-each", "disable-verify"}, Name);
}

/// Registered with LLVM's parser, so that it can suggest them for a
/// misspelling.
struct Registered {
  using Text = cl::opt<std::string>;

  codegen::RegisterCodeGenFlags CodeGen;
  Text Passes{"passes"}, Triple{"mtriple"}, Layout{"data-layout"};
  Text AliasAnalyses{"aa-pipeline", cl::init("default")};
  cl::list<std::string> Plugins{"load-pass-plugin"}, Libraries{"load"};
  cl::list<std::string> DisabledBuiltins{"disable-builtin"};
  cl::opt<bool> DisableAllBuiltins{"disable-simplify-libcalls"};
  cl::opt<bool> DisableLoopUnrolling{"disable-loop-unrolling"};
  cl::opt<bool> EnableLoopFusion{"enable-loopfusion"};
  cl::opt<bool> StripDebugInfo{"strip-debug"};
  cl::opt<unsigned> CodeGenLevel{"codegen-opt-level"};
  std::deque<std::string> ExtensionNames;
  std::deque<Text> ExtensionPoints;
  /// The options that there are before any plugin is loaded.
  StringSet<> OfLLVM;

  Registered() {
    OfLLVM.insert_range(make_first_range(cl::getRegisteredOptions()));
    for (StringRef Point : extensionPointNames())
      ExtensionPoints.emplace_back(
          StringRef(ExtensionNames.emplace_back(("passes-ep-" + Point).str())));
  }
};

Registered &registerOptions() {
  static Registered Own;
  return Own;
}

/// Plugins define options of their own, so they are loaded before the rest is
/// read.
Error loadPlugins(ArrayRef<std::string> Words, OptFlags &Flags) {
  for (auto [Index, Word] : enumerate(Words)) {
    StringRef Name = isFlag(Word) ? nameOf(Word) : "";
    if (Name != "load-pass-plugin" && Name != "load")
      continue;
    std::string Path = StringRef(Word).split('=').second.str();
    if (Path.empty() && Index + 1 < Words.size())
      Path = Words[Index + 1];
    std::string Failure;
    if (Name == "load") {
      sys::DynamicLibrary::LoadLibraryPermanently(Path.c_str(), &Failure);
    } else if (Expected<PassPlugin> Plugin = PassPlugin::Load(Path)) {
      Flags.Plugins.push_back(*Plugin);
    } else {
      Failure = toString(Plugin.takeError());
    }
    if (!Failure.empty())
      return badUsage(Failure,
                      sys::fs::exists(Path) && !StringRef(Path).contains('/')
                          ? "write `./" + Path + "`, as for opt"
                          : "a plugin must be built against LLVM 22");
  }
  return Error::success();
}

/// Another release has flags that ours lacks, and may let several name passes.
void sortWordsForOther(ArrayRef<std::string> Words, OptFlags &Flags) {
  SmallVector<std::string> Pipeline;
  // A plugin's passes are not among those that the opt lists.
  bool HasPlugin = any_of(Words,
                          [](StringRef Word) {
                            return isFlag(Word) && nameOf(Word) == "load";
                          }) &&
                   !Flags.Opt->legacyPasses().empty() &&
                   none_of(Words, [](StringRef Word) {
                     return isFlag(Word) && nameOf(Word) == "passes";
                   });
  while (!Words.empty()) {
    std::string Word = Words.consume_front();
    if (!isFlag(Word)) {
      Flags.Files.push_back(Word);
      continue;
    }
    bool IsPass = Flags.Opt->legacyPasses().contains(nameOf(Word)) ||
                  isLevel(nameOf(Word));
    if (!IsPass && !Words.empty() &&
        (takesNextWord(Word) ||
         (!StringRef(Word).contains('=') && all_of(Words.front(), isDigit))))
      Word += "=" + Words.consume_front();
    auto [Name, Value] = StringRef(Word).ltrim('-').split('=');
    if (Name == "passes" || Name == "p")
      Pipeline.push_back("-passes=" + Value.str());
    else if (IsPass || (HasPlugin && !StringRef(Word).contains('=') &&
                        !isAboutOutput(Name) && !onlyPrints(Name, false) &&
                        !cl::getRegisteredOptions().contains(Name)))
      Pipeline.push_back(Word);
    else if (!isAboutOutput(Name))
      Flags.Others.push_back(Word);
  }
  StringRef Only = Pipeline.size() == 1 ? StringRef(Pipeline.front()) : "";
  Flags.Passes = Pipeline.empty()                 ? "-O2"
                 : Only.consume_front("-passes=") ? Only.str()
                                                  : join(Pipeline, " ");
}

Error sortWords(ArrayRef<std::string> Words, OptFlags &Flags) {
  std::string Chosen;
  while (!Words.empty()) {
    std::string Word = Words.consume_front();
    if (!isFlag(Word)) {
      Flags.Files.push_back(Word);
      continue;
    }
    if (takesNextWord(Word)) {
      if (Words.empty())
        return badUsage("`" + Word + "` needs a value");
      Word += "=" + Words.consume_front();
    }
    StringRef Name = nameOf(Word);
    if (namesPipeline(Word)) {
      if (!Chosen.empty())
        return badUsage("`" + Twine(Chosen) + "` and `" + Word +
                            "` each name a pipeline",
                        "give one, such as `-passes='default<O2>,gvn'`");
      Chosen = Word;
      Flags.Passes = isLevel(Name) ? ("default<" + Name + ">").str()
                                   : StringRef(Word).split('=').second.str();
    } else if (!isAboutOutput(Name)) {
      Flags.Others.push_back(Word);
    }
  }
  if (Chosen.empty())
    Flags.Passes = "default<O2>";
  return Error::success();
}

Error parseWithLLVM(ArrayRef<std::string> Words, bool IsForSource) {
  SmallVector<const char *> Argv = {"irwhy"};
  for (const std::string &Word : Words) {
    StringRef Name = nameOf(Word);
    if (!cl::getRegisteredOptions().contains(Name) && isPassName(Name))
      return badUsage("`" + Word + "` is how an older opt named a pass",
                      "write `-passes=" + Name +
                          "`, or name that opt with `--opt`");
    Argv.push_back(Word.c_str());
  }
  std::string Complaint;
  raw_string_ostream OS(Complaint);
  if (cl::ParseCommandLineOptions(Argv.size(), Argv.data(), "", &OS))
    return Error::success();

  // The parser says "irwhy: Unknown ...  Try: ...", and then "irwhy: Did you
  // ...".
  auto [First, Rest] = StringRef(Complaint).split('\n');
  First = First.split(": ").second.split(".  Try:").first;
  Rest = Rest.split('\n').first.split(": ").second;
  return badUsage(First.empty() ? "a flag for the optimizer has a bad value"
                                : First,
                  IsForSource ? "a flag for clang goes in `--cflag=FLAG`, and "
                                "no library need be named"
                  : Rest.starts_with("Did") ? Rest
                                            : "see `irwhy explain --help`");
}

/// Moves to OptFlags::Printing those that belong there.
Error checkOthers(OptFlags &Flags) {
  for (const std::string &Word : std::exchange(Flags.Others, {})) {
    StringRef Name = nameOf(Word);
    bool IsOfLLVM = registerOptions().OfLLVM.contains(Name);
    if (Error Failure =
            checkNotRefused(Name, StringRef(Word).split('=').second, IsOfLLVM))
      return Failure;
    (onlyPrints(Name, IsOfLLVM) ? Flags.Printing : Flags.Others)
        .push_back(Word);
  }
  return Error::success();
}

} // namespace

bool takesNextWord(StringRef Word) {
  if (!isFlag(Word) || Word.contains('='))
    return false;
  registerOptions();
  const cl::Option *Known = cl::getRegisteredOptions().lookup(nameOf(Word));
  return is_contained({"o", "p", "debug-only", "pass-remarks-output",
                       "pass-remarks-filter", "pass-remarks-format"},
                      nameOf(Word)) ||
         (Known && Known->getValueExpectedFlag() == cl::ValueRequired);
}

bool namesPipeline(StringRef Word) {
  StringRef Name = isFlag(Word) ? nameOf(Word) : "";
  return isLevel(Name) || Name == "passes" || Name == "p";
}

bool isOptFlag(StringRef Word, ArrayRef<std::string> Words) {
  registerOptions();
  // parseOptFlags() reports a plugin that cannot be loaded.
  OptFlags Unused;
  consumeError(loadPlugins(Words, Unused));
  StringRef Name = nameOf(Word);
  // clang has these too, such as `-march` and `-mhvx`.
  if (isForCodeGenerator(Name) && Name.starts_with('m'))
    return false;
  return cl::getRegisteredOptions().contains(Name) || isPassName(Name);
}

bool OptFlags::reordersReductions() const {
  bool IsForced = false, IsAllowed = true;
  for (StringRef Word : Others) {
    StringRef Value = Word.split('=').second;
    if (nameOf(Word) == "force-vector-width")
      IsForced = Value != "0" && Value != "1";
    else if (nameOf(Word) == "hints-allow-reordering")
      IsAllowed = Value != "0" && !Value.equals_insensitive("false");
  }
  return IsForced && IsAllowed;
}

Expected<OptFlags> parseOptFlags(ArrayRef<std::string> Words,
                                 StringRef OptPath) {
  Registered &Own = registerOptions();
  OptFlags Flags;
  if (!OptPath.empty()) {
    if (Error Failure = ExternalOpt::find(OptPath).moveInto(Flags.Opt))
      return Failure;
    sortWordsForOther(Words, Flags);
    if (Error Failure = checkOthers(Flags))
      return Failure;
    return Flags;
  }
  if (Error Failure = loadPlugins(Words, Flags))
    return Failure;
  if (Error Failure = sortWords(Words, Flags))
    return Failure;
  if (Error Failure = checkOthers(Flags))
    return Failure;
  if (Error Failure =
          parseWithLLVM(Flags.Others, any_of(Flags.Files, isSourceFile)))
    return Failure;

  Flags.Target = {.Triple =
                      Own.Triple.empty() ? "" : Triple::normalize(Own.Triple),
                  .Layout = Own.Layout.getValue(),
                  .ABI = std::string(mc::getABIName())};
  for (auto [Name, Given] :
       zip_equal(extensionPointNames(), Own.ExtensionPoints))
    if (!Given.empty())
      Flags.ExtensionPoints[Name] = Given;
  Flags.AliasAnalyses = Own.AliasAnalyses;
  Flags.DisabledBuiltins.assign(Own.DisabledBuiltins.begin(),
                                Own.DisabledBuiltins.end());
  Flags.DisableAllBuiltins = Own.DisableAllBuiltins;
  Flags.DisableLoopUnrolling = Own.DisableLoopUnrolling;
  Flags.EnableLoopFusion = Own.EnableLoopFusion;
  Flags.StripDebugInfo = Own.StripDebugInfo;
  Flags.CodeGenLevel = Own.CodeGenLevel;
  return Flags;
}

} // namespace irwhy
