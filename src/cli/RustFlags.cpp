#include "cli/RustFlags.h"
#include "ir/Rust.h"
#include "support/Shell.h"

using namespace llvm;

namespace irwhy::cli {

static constexpr StringLiteral RustcOptions[] = {
    "--cap-lints",  "--cfg",     "--check-cfg", "--crate-name",
    "--crate-type", "--edition", "--extern",    "--target",
    "-A",           "-C",        "-L"};
static constexpr StringLiteral CodegenOptions[] = {"code-model",
                                                   "debug-assertions",
                                                   "metadata",
                                                   "overflow-checks",
                                                   "panic",
                                                   "force-frame-pointers",
                                                   "relocation-model",
                                                   "symbol-mangling-version",
                                                   "target-cpu",
                                                   "target-feature"};
static constexpr StringLiteral CargoOptions[] = {
    "--bin", "--example", "--features", "--package", "--target", "--test"};
static constexpr StringLiteral CargoSwitches[] = {
    "--all-features",        "--frozen",  "--lib",  "--locked",
    "--no-default-features", "--offline", "--tests"};

/// It stands for the pipeline of that level.
static Error setRustLevel(StringRef Level, Invocation &Parsed) {
  if (!is_contained({"0", "1", "2", "3", "s", "z"}, Level))
    return badUsage("`-C opt-level` takes 0 to 3, s or z, not `" + Level + "`");
  Parsed.Rust.Level = Level;
  if (Parsed.runsPasses())
    Parsed.Rest.push_back("-O" + Level.str());
  return Error::success();
}

static Error addCodegenOption(StringRef Option, Invocation &Parsed) {
  auto [Spelt, Value] = Option.split('=');
  std::string Name = Spelt.str();
  replace(Name, '_', '-');
  if (Name == "opt-level")
    return setRustLevel(Value, Parsed);
  // There is always debug info.
  if (Name == "debuginfo")
    return Error::success();
  if (!is_contained(CodegenOptions, Name))
    return badUsage("`-C " + Name +
                        "` is not among the options that irwhy gives rustc, "
                        "which here only writes the IR",
                    Name == "llvm-args" || Name == "passes"
                        ? "write LLVM's option by itself, as for opt"
                        : "leave it out");
  Parsed.Rust.Flags.push_back("-C" + Option.str());
  return Error::success();
}

Expected<bool> takeRustFlag(StringRef Word, ArrayRef<const char *> &Words,
                            Invocation &Parsed) {
  bool ForCargo = isCargoManifest(Parsed.RustFile);
  bool IsShort = !Word.starts_with("--");
  StringRef Name = IsShort ? Word.take_front(2) : Word.split('=').first;
  bool HasValue = Name != Word;
  StringRef Value = HasValue        ? Word.drop_front(Name.size() + !IsShort)
                    : Words.empty() ? ""
                                    : Words.front();
  // irwhy has a `--test` of its own.
  if (Name == "--test" && Value.contains(FilePlaceholder))
    return false;
  if (Word == "-g" || (Word == "--release" && ForCargo))
    return true;
  if (Word == "-O") {
    cantFail(setRustLevel("3", Parsed));
    return true;
  }
  if (ForCargo ? is_contained(CargoSwitches, Word) : Word == "--test") {
    Parsed.Rust.Flags.push_back(Word.str());
    // A library has nothing else to run.
    if (Word == "--lib")
      Parsed.Rust.Flags.emplace_back("--tests");
    return true;
  }
  if (!is_contained(ForCargo ? ArrayRef(CargoOptions) : RustcOptions, Name))
    return false;

  if (!HasValue && Words.empty())
    return badUsage("`" + Name + "` needs a value");
  if (!HasValue)
    Words.consume_front();
  if (Name != "-C")
    Parsed.Rust.Flags.push_back((Name + (IsShort ? "" : "=") + Value).str());
  else if (Error Failure = addCodegenOption(Value, Parsed))
    return Failure;
  return true;
}

} // namespace irwhy::cli
