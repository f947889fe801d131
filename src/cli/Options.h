// irwhy's own commands and options, as tables for the parser, --help and the
// man page. LLVM's `cl::` parser is not used for these, since it has to parse
// the flags that are passed on to the optimizer.

#ifndef IRWHY_CLI_OPTIONS_H
#define IRWHY_CLI_OPTIONS_H

#include "explain/Trace.h"
#include "fields/Summary.h"
#include "ir/CompileCommands.h"
#include "ir/Rust.h"
#include "reduce/Reduce.h"

namespace irwhy::cli {

struct Answer;
struct Invocation;

/// Each option belongs to a group or two, and each command lists the groups
/// that it takes.
struct Group {
  enum : unsigned {
    /// `--format=text|json`.
    Json = 1 << 0,
    /// `--format=text|json|sarif`.
    Sarif = 1 << 1,
    Html = 1 << 2,
    /// clang's flags, and compile_commands.json.
    Compiler = 1 << 3,
    /// `-flto` and `-fno-lto`.
    LinkTime = 1 << 4,
    /// `--opt`.
    OtherRelease = 1 << 5,
    /// opt's flags, and the limits on a pass.
    Passes = 1 << 6,
    /// The entry point, the files and the arguments of a run of `main`.
    Program = 1 << 7,
    /// The interpreter's limits, and `--no-check`.
    Interpreter = 1 << 8,
    /// `--function`.
    Functions = 1 << 9,
    /// Generated inputs and the solver.
    Refinement = 1 << 10,
    /// `--each` and `--test`.
    Bisection = 1 << 11,
    Jobs = 1 << 12,
    Shards = 1 << 13,
    SaveDirectory = 1 << 14,
    // These belong to one command each.
    Check = 1 << 15,
    Reduce = 1 << 16,
    Trace = 1 << 17,
    Flatten = 1 << 18,
    Fields = 1 << 19,
    Triage = 1 << 20,
    Run = 1 << 21,
    /// `--llc`, and llc's flags.
    CodeGen = 1 << 22,
    /// `--codegen` and `--no-codegen`.
    AfterPasses = 1 << 23,
    Bisect = 1 << 24,
    Fuzz = 1 << 25,
    /// `--run-lines`.
    RunLines = 1 << 26,
    Wrap = 1 << 27,
    /// For an option that every command takes.
    Any = ~0U,
  };
};

struct CommandInfo {
  llvm::StringLiteral Name;
  Expected<Answer> (*Run)(Invocation &);
  /// The Groups of options that it takes.
  unsigned Groups;
  llvm::StringLiteral Usage;
  /// One line, for the list of commands.
  llvm::StringLiteral Question;
  /// The paragraphs of its `--help`: what it does, the files that it reads, and
  /// what its exit statuses mean.
  llvm::StringLiteral Details, Files, Statuses;
  /// The help for a flag that it does not know. If it runs passes, such a flag
  /// goes to opt instead.
  llvm::StringLiteral UnknownFlagHelp =
      "it runs no passes; `irwhy explain` does";
};

/// The first is the one that runs when no command is named.
ArrayRef<CommandInfo> allCommands();

struct FieldsOptions {
  bool WantsFlags = false, CountsOptimized = false;

  std::vector<std::string> Structs;
  fields::SummaryOptions Summing;
};

struct TriageOptions {
  std::vector<std::string> Diffs, Changed, Revisions, Passed, Flaky;
  std::string History, Tree, BuildFolder;
  std::optional<bool> Bootstraps;
  bool PrintsTree = false;
};

struct Invocation {
  const CommandInfo *Command = &allCommands().front();
  bool NamesCommand = false;
  bool HasPastedOpt = false;
  bool WantsHelp = false;
  bool WantsVersion = false;
  bool WantsPluginPath = false;
  bool WantsJson = false;
  bool WantsSarif = false;
  bool WantsCsv = false;
  bool WantsMarkdown = false;
  bool ListsKept = false;
  bool IsVerbose = false;
  /// Zero for no limit.
  double MaxSeconds = 0;
  /// A finding that standard output has shown ahead of the report.
  std::optional<Finding> AlreadyShown;
  CodeSet Errors;
  ExplainOptions Options;
  TraceOptions Traced;
  ReduceOptions Reducing;
  FieldsOptions Fields;
  TriageOptions Triaging;
  std::string OptPath, LlcPath, Output, BugReport, Html;
  /// The shell command of `--build`.
  std::string Build;
  /// The compile_commands.json that has the flags of the named sources.
  std::string Database;
  /// Which of a file's several entries in that, from 1.
  unsigned DatabaseEntry = 0;
  /// Files at once, or 0 for all cores.
  unsigned Jobs = 0;
  std::optional<unsigned> ShardIndex;
  unsigned ShardCount = 1;
  /// For `fuzz`.
  uint64_t Seed = 0, MaxFunctions = 0;
  bool UsesRunLines = false;
  /// For `wrap`: where its verdicts go, and the command that it stands in for.
  std::string Log;
  std::vector<std::string> Wrapped;
  std::string Program;
  /// A sentence for standard error on how the command was understood.
  std::string Remark;
  /// The words as they were typed, each option with its value, but for the name
  /// of the command.
  std::vector<std::vector<std::string>> Phrases;
  /// The names of irwhy's own options among them.
  std::vector<StringRef> Given;
  /// The file, and the flags for the optimizer.
  std::vector<std::string> Rest;
  std::vector<std::string> CompilerFlags;
  /// A command of clang that was pasted, the folder that it changes to, and how
  /// that or a crash reproducer compiles each source.
  std::vector<std::string> ClangCommand;
  std::string ClangFolder;
  std::vector<CompileCommand> ClangSources;
  /// The file that is in Rust, if one is. Flags are then rustc's too.
  std::string RustFile;
  RustOptions Rust;
  /// The files of machine code, and `-l` and `-L`.
  std::vector<std::string> Libraries;
  /// The host's files that the program may read.
  std::vector<std::string> NamedFiles;
  /// What follows `--`.
  std::vector<std::string> ProgramArguments;

  bool takes(unsigned Options) const { return Command->Groups & Options; }
  /// Whether the flags are llc's, and no pass of opt is run.
  bool runsOnlyLlc() const { return takes(Group::CodeGen) || !LlcPath.empty(); }
  bool runsPasses() const { return takes(Group::Passes); }
};

struct OptionInfo {
  llvm::StringLiteral Name;
  llvm::StringLiteral ValueName;
  llvm::StringLiteral Help;
  /// The Groups that it is in.
  unsigned Membership;
  /// Returns false for a value that it does not accept.
  bool (*Set)(Invocation &, StringRef Value);

  std::string spelling() const {
    return (Name.size() > 1 ? "--" : "-") + Name.str();
  }
  std::string usage() const {
    return spelling() +
           (ValueName.empty() ? ""
            : Name.size() > 1 ? "="
                              : " ") +
           ValueName.str();
  }
  bool appliesTo(const CommandInfo &Command) const {
    return Command.Groups & Membership;
  }
};

ArrayRef<OptionInfo> allOptions();

/// The error suggests one of a like name.
Expected<Code> parseCode(StringRef Name);

/// The name of the option in \p Word, or nothing if it is no option.
StringRef optionIn(StringRef Word);

/// Fills in as much of \p Parsed as it can, even where there is an error.
Error parseArguments(ArrayRef<const char *> Words, Invocation &Parsed);

/// A command that starts with \p First, and goes on as \p Args was typed. It
/// lacks \p Files, and the options that say where and how to report.
std::vector<std::string> retype(const Invocation &Args,
                                ArrayRef<std::string> First,
                                ArrayRef<std::string> Files = {},
                                bool WithCompilerFlags = true);

/// The list of all codes, for `irwhy help` and the man page.
std::string describeCodes();

void writeHelp(raw_ostream &OS, const Invocation &Args);
void writeVersion(raw_ostream &OS);
void writeManPage(raw_ostream &OS);
void writeCompletion(raw_ostream &OS);

} // namespace irwhy::cli

#endif
