#include "cli/Options.h"
#include "support/Shell.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::cli {

/// A positive number, with K, M or G for the powers of \p Thousand.
static bool setAmount(uint64_t &Amount, StringRef Text, uint64_t Thousand) {
  if (Text.consumeInteger(10, Amount) || Text.size() > 1)
    return false;
  size_t Power =
      Text.empty() ? 0 : StringRef(" KMG").find_insensitive(Text.front());
  if (Power == StringRef::npos)
    return false;
  for (; Power != 0; --Power)
    Amount = SaturatingMultiply(Amount, Thousand);
  // Sums of limits must not overflow.
  Amount = std::min(Amount, uint64_t(1) << 56);
  return Amount != 0;
}

static bool setCount(uint64_t &Count, StringRef Text) {
  return setAmount(Count, Text, 1000);
}
static bool setBytes(uint64_t &Bytes, StringRef Text) {
  return setAmount(Bytes, Text, 1024);
}

static bool setText(std::string &Target, StringRef Text) {
  Target = Text;
  return !Text.empty();
}

static bool addText(std::vector<std::string> &List, StringRef Text) {
  return setText(List.emplace_back(), Text);
}

static bool setSeconds(double &Seconds, StringRef Text) {
  constexpr double Least = 0.001, Most = 1e6;
  return !Text.getAsDouble(Seconds) && Seconds >= Least && Seconds <= Most;
}

static bool addCodes(CodeSet &Chosen, StringRef Names, ArrayRef<Code> Allowed) {
  for (StringRef Name : split(Names, ',')) {
    std::optional<Code> Named = codeNamed(Name);
    if (!Named || !is_contained(Allowed, *Named))
      return false;
    Chosen.insert(*Named);
  }
  return true;
}

static bool setShard(Invocation &I, StringRef Text) {
  auto [Index, Count] = Text.split('/');
  return to_integer(Index, I.ShardIndex.emplace(), 10) &&
         to_integer(Count, I.ShardCount, 10) && I.ShardIndex != 0 &&
         I.ShardIndex <= I.ShardCount;
}

ArrayRef<OptionInfo> allOptions() {
  using To = Invocation &;
  constexpr auto Only = [](Command Which) {
    return 1U << to_underlying(Which);
  };
  constexpr unsigned Reduce = Only(Command::Reduce),
                     Explain = Only(Command::Explain) | Reduce,
                     Check = Only(Command::Check),
                     Flatten = Only(Command::Flatten),
                     Fields = Only(Command::Fields),
                     Triage = Only(Command::Triage),
                     Compare = Only(Command::Compare),
                     Trace = Only(Command::Trace),
                     Projects = Only(Command::Explain) | Check,
                     Programs = Explain | Only(Command::Run),
                     Running = Programs | Compare, All = Running | Trace;
  static constexpr OptionInfo Table[] = {
      {"format", "text|json", "Write the report for people or for programs",
       All & ~Projects,
       [](To I, StringRef V) {
         I.WantsJson = V == "json";
         return I.WantsJson || V == "text";
       }},
      {"format", "text|json|sarif",
       "Write the report for people or for programs",
       Projects | Only(Command::Merge),
       [](To I, StringRef V) {
         I.WantsJson = V == "json";
         I.WantsSarif = V == "sarif";
         return I.WantsJson || I.WantsSarif || V == "text";
       }},
      {"format", "text|json|csv", "Write the report for people or for programs",
       Fields,
       [](To I, StringRef V) {
         I.WantsJson = V == "json";
         I.WantsCsv = V == "csv";
         return I.WantsJson || I.WantsCsv || V == "text";
       }},
      {"struct", "PATTERN",
       "Show only the structs of this name, with * for any text", Fields,
       [](To I, StringRef V) { return addText(I.Fields.Structs, V); }},
      {"lines", "", "List the source lines behind each count", Fields,
       [](To I, StringRef V) {
         return I.Fields.Summing.ListsLines = V.empty();
       }},
      {"cflags", "",
       "Print the flags with which clang builds a counting program", Fields,
       [](To I, StringRef V) { return I.Fields.WantsFlags = V.empty(); }},
      {"optimized", "",
       "With sources or --cflags: count what optimization leaves", Fields,
       [](To I, StringRef V) { return I.Fields.CountsOptimized = V.empty(); }},
      {"cache-line", "BYTES", "The size of a cache line (default: 64)", Fields,
       [](To I, StringRef V) {
         return setBytes(I.Fields.Summing.CacheLine, V);
       }},
      {"html", "FILE", "Also write the report as one page",
       Only(Command::Explain) | Compare | Trace | Fields,
       [](To I, StringRef V) { return setText(I.Html, V); }},
      {"jobs", "N", "Processes at once (default: all cores)", Projects | Fields,
       [](To I, StringRef V) {
         return to_integer(V, I.Jobs, 10) && I.Jobs != 0;
       }},
      {"shard", "I/N", "Take part I of N, from 1, for `irwhy merge`", Projects,
       setShard},
      {"format", "text|json|markdown",
       "Write the report for people, programs or a pull request", Triage,
       [](To I, StringRef V) {
         I.WantsJson = V == "json";
         I.WantsMarkdown = V == "markdown";
         return I.WantsJson || I.WantsMarkdown || V == "text";
       }},
      {"diff", "PATCH", "The change, as a unified diff", Triage,
       [](To I, StringRef V) { return addText(I.Triaging.Diffs, V); }},
      {"changed", "PATH...",
       "The files that it edits, from the root of the tree", Triage,
       [](To I, StringRef V) { return addText(I.Triaging.Changed, V); }},
      {"git", "REV", "The change, as a commit or a range A..B", Triage,
       [](To I, StringRef V) { return addText(I.Triaging.Revisions, V); }},
      {"history", "DIR", "Logs of builds that do not have the change", Triage,
       [](To I, StringRef V) { return setText(I.Triaging.History, V); }},
      {"tree", "FILE.json", "What is known about a project other than LLVM",
       Triage, [](To I, StringRef V) { return setText(I.Triaging.Tree, V); }},
      {"print-tree", "", "Print what is known about LLVM's", Triage,
       [](To I, StringRef V) { return I.Triaging.PrintsTree = V.empty(); }},
      {"o", "OUT", "Write the IR here, and not to standard output", Flatten,
       [](To I, StringRef V) { return setText(I.Output, V); }},
      {"list-kept", "",
       "List on standard error the places that need a constant", Flatten,
       [](To I, StringRef V) { return I.ListsKept = V.empty(); }},
      {"o", "OUT", "Write the reduced IR here (default: a new file in DIR)",
       Reduce, [](To I, StringRef V) { return setText(I.Output, V); }},
      {"report", "FILE.md", "Also write a bug report that is ready to file",
       Reduce, [](To I, StringRef V) { return setText(I.BugReport, V); }},
      {"interesting", "SCRIPT",
       "Keep what this exits 0 on, as llvm-reduce does", Reduce,
       [](To I, StringRef V) { return setText(I.Reducing.Script, V); }},
      {"max-time", "SECONDS", "Stop with the best so far after this long",
       Reduce,
       [](To I, StringRef V) { return setSeconds(I.Reducing.Seconds, V); }},
      {"jobs", "N", "Attempts at once (default: all cores; 1 for commands)",
       Reduce,
       [](To I, StringRef V) {
         return to_integer(V, I.Reducing.Jobs, 10) && I.Reducing.Jobs != 0;
       }},
      {"opt", "PATH", "Use this opt, of LLVM 5 or 13 to 22, and its rules",
       All | Check, [](To I, StringRef V) { return setText(I.OptPath, V); }},
      {"function", "NAME", "Look at this function alone, or with '*' at each",
       Explain | Compare | Trace,
       [](To I, StringRef V) {
         return addText(I.Options.Functions, V.ltrim('@').trim('"'));
       }},
      {"each", "", "Check every pass execution, and not only the end", Explain,
       [](To I, StringRef V) { return I.Options.ChecksEach = V.empty(); }},
      {"value", "%NAME", "Follow the instruction of this name", Trace,
       [](To I, StringRef V) {
         return !V.empty() && setText(I.Traced.Value, "%" + V.ltrim('%').str());
       }},
      {"line", "N", "Follow the instruction on this line of the file", Trace,
       [](To I, StringRef V) {
         return to_integer(V, I.Traced.Line, 10) && I.Traced.Line != 0;
       }},
      {"emit-test", "FILE",
       "Write a function's witness as a program that lli runs",
       Explain | Compare,
       [](To I, StringRef V) {
         return setText(I.Options.TestFile, V) && V != "-";
       }},
      {"inputs", "N", "Inputs to try on each function (default: 300 to 6K)",
       Explain | Compare,
       [](To I, StringRef V) { return setCount(I.Options.Inputs, V); }},
      {"solver-effort", "N",
       "Let the solver work N times as hard; 0 is not at all",
       Explain | Compare,
       [](To I, StringRef V) {
         return to_integer(V, I.Options.SolverEffort, 10);
       }},
      {"entry", "NAME", "Start at this function (default: main)", Programs,
       [](To I, StringRef V) {
         return setText(I.Options.Run.Entry, V.ltrim('@'));
       }},
      {"file", "PATH", "Let the program read this file", Programs,
       [](To I, StringRef V) { return addText(I.NamedFiles, V); }},
      {"cflag", "FLAG", "Pass any flag to clang, for C or C++ input",
       All | Check | Flatten | Fields,
       [](To I, StringRef V) { return addText(I.CompilerFlags, V); }},
      {"compile-commands", "PATH", "Compile as this compile_commands.json says",
       All | Check | Flatten | Fields,
       [](To I, StringRef V) { return setText(I.Database, V); }},
      {"compile-entry", "N", "Of a file that it lists in several ways, the Nth",
       All | Check | Flatten | Fields,
       [](To I, StringRef V) {
         return to_integer(V, I.DatabaseEntry, 10) && I.DatabaseEntry != 0;
       }},
      {"no-check", "CODE,...",
       "Go on past these findings, which are listed below", Running,
       [](To I, StringRef V) {
         return addCodes(I.Options.Unchecked, V, optionalChecks());
       }},
      {"no-check", "CODE,...", "Leave out these findings", Check,
       [](To I, StringRef V) {
         return addCodes(I.Options.Unchecked, V, allCodes());
       }},
      {"error", "CODE,...|all", "Make errors of these warnings", Check,
       [](To I, StringRef V) {
         if (V == "all")
           I.Errors.insertAll();
         return V == "all" || addCodes(I.Errors, V, allCodes());
       }},
      {"test", "'COMMAND {}'",
       "Judge IR by a shell command that exits 0 if it works", Explain,
       [](To I, StringRef V) {
         return setText(I.Options.Test, V) && V.contains(FilePlaceholder);
       }},
      {"max-test-time", "SECONDS",
       "Time for one run of that command (default: 600)", Explain,
       [](To I, StringRef V) { return setSeconds(I.Options.TestSeconds, V); }},
      {"max-steps", "N", "Instructions that a run may take (default: 2G)",
       Running,
       [](To I, StringRef V) {
         return setCount(I.Options.Run.Limit.Steps, V);
       }},
      {"max-depth", "N", "Calls that may be nested (default: 250K)", Running,
       [](To I, StringRef V) {
         return setCount(I.Options.Run.Limit.StackDepth, V);
       }},
      {"max-memory", "BYTES", "Memory that the program may use (default: 1G)",
       Running,
       [](To I, StringRef V) {
         return setBytes(I.Options.Run.Limit.MemoryBytes, V);
       }},
      {"max-output", "BYTES",
       "Output that the program may print (default: 64M)", Running,
       [](To I, StringRef V) {
         return setBytes(I.Options.Run.Limit.OutputBytes, V);
       }},
      {"max-pass-time", "SECONDS",
       "CPU time of one pass (default: 4, or more by size)", Explain | Trace,
       [](To I, StringRef V) {
         return setSeconds(I.Options.Passes.Seconds, V);
       }},
      {"max-pass-memory", "BYTES",
       "Memory that the passes may use (default: 4G)", Explain | Trace,
       [](To I, StringRef V) {
         return setBytes(I.Options.Passes.MemoryBytes, V);
       }},
      {"save-dir", "DIR", "For reproducers and shards (default: irwhy-out)",
       Explain | Check,
       [](To I, StringRef V) { return setText(I.Options.SaveDirectory, V); }},
      {"verbose", "", "Show each step and its time on standard error", ~0U,
       [](To I, StringRef V) { return I.IsVerbose = V.empty(); }},
  };
  return Table;
}

} // namespace irwhy::cli
