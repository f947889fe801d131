// irwhy's own commands and options, as tables for the parser, --help and the
// man page. LLVM's parser cannot serve, since all that we do not own goes on to
// it.

#ifndef IRWHY_CLI_OPTIONS_H
#define IRWHY_CLI_OPTIONS_H

#include "explain/Trace.h"
#include "fields/Summary.h"
#include "reduce/Reduce.h"

namespace irwhy::cli {

enum class Command : uint8_t {
  Explain,
  Run,
  Check,
  Compare,
  Reduce,
  Trace,
  Flatten,
  Fields,
  Triage,
  Merge
};

struct CommandInfo {
  Command Which;
  llvm::StringLiteral Name;
  llvm::StringLiteral Usage;
  llvm::StringLiteral Question;
  llvm::StringLiteral Details;
};

struct FieldsOptions {
  bool WantsFlags = false, CountsOptimized = false;

  std::vector<std::string> Structs;
  fields::SummaryOptions Summing;
};

struct TriageOptions {
  std::vector<std::string> Diffs, Changed, Revisions;
  std::string History, Tree;
  bool PrintsTree = false;
};

struct Invocation {
  Command Which = Command::Explain;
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
  CodeSet Errors;
  ExplainOptions Options;
  TraceOptions Traced;
  ReduceOptions Reducing;
  FieldsOptions Fields;
  TriageOptions Triaging;
  std::string OptPath, Output, BugReport, Html;
  /// The compile_commands.json that has the flags of the named sources.
  std::string Database;
  /// Which of a file's several entries in that, from 1.
  unsigned DatabaseEntry = 0;
  /// Files at once, or 0 for all cores.
  unsigned Jobs = 0;
  std::optional<unsigned> ShardIndex;
  unsigned ShardCount = 1;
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
  /// The host's files that the program may read.
  std::vector<std::string> NamedFiles;
  /// What follows `--`.
  std::vector<std::string> ProgramArguments;

  bool runsPasses() const {
    return Which == Command::Explain || Which == Command::Reduce ||
           Which == Command::Trace;
  }
};

struct OptionInfo {
  llvm::StringLiteral Name;
  llvm::StringLiteral ValueName;
  llvm::StringLiteral Help;
  /// A bit for each command that has it.
  unsigned Commands;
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
  bool appliesTo(Command Which) const {
    return Commands & (1U << llvm::to_underlying(Which));
  }
};

ArrayRef<CommandInfo> allCommands();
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

std::string describeFiles(const CommandInfo &About);
StringRef describeStatus(Command Which);

void writeHelp(raw_ostream &OS, const Invocation &Args);
void writeVersion(raw_ostream &OS);
void writeManPage(raw_ostream &OS);
void writeCompletion(raw_ostream &OS);

} // namespace irwhy::cli

#endif
