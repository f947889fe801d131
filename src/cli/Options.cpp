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

/// The last value of a name counts.
static bool setVariable(std::vector<std::string> &Environment, StringRef Text) {
  size_t Length = Text.find('=');
  erase_if(Environment, [&](StringRef Old) {
    return Old.starts_with(Text.take_front(Length + 1));
  });
  Environment.emplace_back(Text);
  return Length != 0 && Length != StringRef::npos;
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
  static constexpr OptionInfo Table[] = {
      {"format", "text|json", "The format of the report", Group::Json,
       [](To I, StringRef V) {
         I.WantsJson = V == "json";
         return I.WantsJson || V == "text";
       }},
      {"format", "text|json|sarif", "The format of the report", Group::Sarif,
       [](To I, StringRef V) {
         I.WantsJson = V == "json";
         I.WantsSarif = V == "sarif";
         return I.WantsJson || I.WantsSarif || V == "text";
       }},
      {"format", "text|json|csv", "The format of the report", Group::Fields,
       [](To I, StringRef V) {
         I.WantsJson = V == "json";
         I.WantsCsv = V == "csv";
         return I.WantsJson || I.WantsCsv || V == "text";
       }},
      {"struct", "PATTERN", "Show only the structs that match; * is a wildcard",
       Group::Fields,
       [](To I, StringRef V) { return addText(I.Fields.Structs, V); }},
      {"lines", "", "List the source lines behind each count", Group::Fields,
       [](To I, StringRef V) {
         return I.Fields.Summing.ListsLines = V.empty();
       }},
      {"cflags", "", "Print the clang flags for a build that counts",
       Group::Fields,
       [](To I, StringRef V) { return I.Fields.WantsFlags = V.empty(); }},
      {"optimized", "", "Count the accesses that remain after optimization",
       Group::Fields,
       [](To I, StringRef V) { return I.Fields.CountsOptimized = V.empty(); }},
      {"cache-line", "BYTES", "The size of a cache line (default: 64)",
       Group::Fields,
       [](To I, StringRef V) {
         return setBytes(I.Fields.Summing.CacheLine, V);
       }},
      {"html", "FILE", "Also write the report as an HTML page", Group::Html,
       [](To I, StringRef V) { return setText(I.Html, V); }},
      {"jobs", "N", "Processes at once (default: all cores)", Group::Jobs,
       [](To I, StringRef V) {
         return to_integer(V, I.Jobs, 10) && I.Jobs != 0;
       }},
      {"shard", "I/N", "Do only part I of N, for `irwhy merge` to combine",
       Group::Shards, setShard},
      {"shard", "I/N", "Be machine I of N, and try what the others do not",
       Group::Fuzz, setShard},
      {"seed", "N", "Try other functions (default: 0)", Group::Fuzz,
       [](To I, StringRef V) { return to_integer(V, I.Seed, 10); }},
      {"max-functions", "N", "Stop after so many, in place of after 60 s",
       Group::Fuzz,
       [](To I, StringRef V) { return setCount(I.MaxFunctions, V); }},
      {"llc", "PATH", "Fuzz only this llc, with flags that are its own",
       Group::Fuzz, [](To I, StringRef V) { return setText(I.LlcPath, V); }},
      {"codegen", "", "Check the code generator too", Group::Fuzz,
       [](To I, StringRef V) {
         I.Options.ChecksCodeGen = true;
         return V.empty();
       }},
      {"run-lines", "", "Take the flags from each RUN: line of a lit test",
       Group::RunLines,
       [](To I, StringRef V) { return I.UsesRunLines = V.empty(); }},
      {"log", "FILE", "The file to which each verdict is added", Group::Wrap,
       [](To I, StringRef V) { return setText(I.Log, V); }},
      {"format", "text|json|markdown", "The format of the report",
       Group::Triage,
       [](To I, StringRef V) {
         I.WantsJson = V == "json";
         I.WantsMarkdown = V == "markdown";
         return I.WantsJson || I.WantsMarkdown || V == "text";
       }},
      {"diff", "PATCH", "The change, as a unified diff", Group::Triage,
       [](To I, StringRef V) { return addText(I.Triaging.Diffs, V); }},
      {"changed", "PATH...",
       "The files that it edits, from the root of the tree", Group::Triage,
       [](To I, StringRef V) { return addText(I.Triaging.Changed, V); }},
      {"git", "REV", "The change, as a commit or a range A..B", Group::Triage,
       [](To I, StringRef V) { return addText(I.Triaging.Revisions, V); }},
      {"history", "DIR", "Logs of earlier builds, without the change",
       Group::Triage,
       [](To I, StringRef V) { return setText(I.Triaging.History, V); }},
      {"passed", "LOG", "The log of a later build that has the change",
       Group::Triage,
       [](To I, StringRef V) { return addText(I.Triaging.Passed, V); }},
      {"flaky", "FILE", "A list of tests that are known to be flaky",
       Group::Triage,
       [](To I, StringRef V) { return addText(I.Triaging.Flaky, V); }},
      {"build-dir", "DIR", "Read dependencies from this ninja build folder",
       Group::Triage,
       [](To I, StringRef V) { return setText(I.Triaging.BuildFolder, V); }},
      {"bootstrap", "", "The builder compiles with the clang it has built",
       Group::Triage,
       [](To I, StringRef V) {
         I.Triaging.Bootstraps = true;
         return V.empty();
       }},
      {"no-bootstrap", "", "It does not (default: go by its name and steps)",
       Group::Triage,
       [](To I, StringRef V) {
         I.Triaging.Bootstraps = false;
         return V.empty();
       }},
      {"tree", "FILE.json", "The layout and tests of a project other than LLVM",
       Group::Triage,
       [](To I, StringRef V) { return setText(I.Triaging.Tree, V); }},
      {"print-tree", "", "Print the built-in --tree file, which is LLVM's",
       Group::Triage,
       [](To I, StringRef V) { return I.Triaging.PrintsTree = V.empty(); }},
      {"o", "OUT", "Write the IR here, and not to standard output",
       Group::Flatten, [](To I, StringRef V) { return setText(I.Output, V); }},
      {"list-kept", "", "List the constant expressions that must stay",
       Group::Flatten,
       [](To I, StringRef V) { return I.ListsKept = V.empty(); }},
      {"o", "OUT", "Write the reduced IR here (default: in --save-dir)",
       Group::Reduce, [](To I, StringRef V) { return setText(I.Output, V); }},
      {"report", "FILE.md", "Also write a bug report that is ready to file",
       Group::Reduce,
       [](To I, StringRef V) { return setText(I.BugReport, V); }},
      {"interesting", "SCRIPT", "An interestingness test, as for llvm-reduce",
       Group::Reduce,
       [](To I, StringRef V) { return setText(I.Reducing.Script, V); }},
      {"jobs", "N", "Attempts at once (default: cores; 1 with a script)",
       Group::Reduce,
       [](To I, StringRef V) {
         return to_integer(V, I.Reducing.Jobs, 10) && I.Reducing.Jobs != 0;
       }},
      {"opt", "PATH", "Run this opt instead (LLVM 5, or 13 to 22)",
       Group::OtherRelease,
       [](To I, StringRef V) { return setText(I.OptPath, V); }},
      {"llc", "PATH", "Run this llc instead (LLVM 13 to 22)", Group::CodeGen,
       [](To I, StringRef V) { return setText(I.LlcPath, V); }},
      {"llc", "PATH", "Reduce for `codegen`, with this llc and its flags",
       Group::Reduce, [](To I, StringRef V) { return setText(I.LlcPath, V); }},
      {"codegen", "", "Check the code generator too (default: from -O1)",
       Group::AfterPasses,
       [](To I, StringRef V) {
         I.Options.ChecksCodeGen = true;
         return V.empty();
       }},
      {"no-codegen", "", "Check only the IR passes", Group::AfterPasses,
       [](To I, StringRef V) {
         I.Options.ChecksCodeGen = false;
         return V.empty();
       }},
      {"function", "NAME", "Look only at this function; '*' is each in turn",
       Group::Functions,
       [](To I, StringRef V) {
         return addText(I.Options.Functions, V.ltrim('@').trim('"'));
       }},
      {"each", "", "Check every pass execution, not only the result",
       Group::Bisection,
       [](To I, StringRef V) { return I.Options.ChecksEach = V.empty(); }},
      {"value", "%NAME", "Follow the instruction of this name", Group::Trace,
       [](To I, StringRef V) {
         return !V.empty() && setText(I.Traced.Value, "%" + V.ltrim('%').str());
       }},
      {"line", "N", "Follow the instruction on this line of the file",
       Group::Trace,
       [](To I, StringRef V) {
         return to_integer(V, I.Traced.Line, 10) && I.Traced.Line != 0;
       }},
      {"emit-test", "FILE", "Write a counterexample as a program for lli",
       Group::Refinement,
       [](To I, StringRef V) {
         return setText(I.Options.TestFile, V) && V != "-";
       }},
      {"inputs", "N", "Generated inputs per function (default: 24 to 6K)",
       Group::Refinement | Group::CodeGen,
       [](To I, StringRef V) { return setCount(I.Options.Inputs, V); }},
      {"solver-effort", "N",
       "Multiply the solver's budget by N; 0 turns it off", Group::Refinement,
       [](To I, StringRef V) {
         return to_integer(V, I.Options.SolverEffort, 10);
       }},
      {"entry", "NAME", "Start at this function (default: main)",
       Group::Program,
       [](To I, StringRef V) {
         return setText(I.Options.Run.Entry, V.ltrim('@'));
       }},
      {"file", "PATH", "Let the program read this file or folder",
       Group::Program,
       [](To I, StringRef V) { return addText(I.NamedFiles, V); }},
      {"env", "NAME=VALUE", "Put this variable in the program's environment",
       Group::Program | Group::CodeGen,
       [](To I, StringRef V) {
         return setVariable(I.Options.Run.Environment, V);
       }},
      {"schedule", "N", "Run its threads in another order (default: 0)",
       Group::Program,
       [](To I, StringRef V) {
         return to_integer(V, I.Options.Run.ScheduleSeed, 10);
       }},
      {"cflag", "FLAG", "Pass any flag to clang, for C or C++ input",
       Group::Compiler,
       [](To I, StringRef V) { return addText(I.CompilerFlags, V); }},
      {"compile-commands", "PATH",
       "Take the flags from this compile_commands.json", Group::Compiler,
       [](To I, StringRef V) { return setText(I.Database, V); }},
      {"compile-entry", "N", "Use the Nth entry of a file that has several",
       Group::Compiler,
       [](To I, StringRef V) {
         return to_integer(V, I.DatabaseEntry, 10) && I.DatabaseEntry != 0;
       }},
      {"keep-going", "", "Go on past each mistake, and list them all",
       Group::Run,
       [](To I, StringRef V) { return I.Options.KeepsGoing = V.empty(); }},
      {"no-check", "CODE,...",
       "Do not stop at these findings; see `irwhy help`", Group::Interpreter,
       [](To I, StringRef V) {
         return addCodes(I.Options.Unchecked, V, optionalChecks());
       }},
      {"no-check", "CODE,...", "Leave out these findings", Group::Check,
       [](To I, StringRef V) {
         return addCodes(I.Options.Unchecked, V, allCodes());
       }},
      {"error", "CODE,...|all", "Treat these warnings as errors", Group::Check,
       [](To I, StringRef V) {
         if (V == "all")
           I.Errors.insertAll();
         return V == "all" || addCodes(I.Errors, V, allCodes());
       }},
      {"test", "'COMMAND {}'", "Bisect with a command that exits 0 on good IR",
       Group::Bisection,
       [](To I, StringRef V) {
         return setText(I.Options.Test, V) && V.contains(FilePlaceholder);
       }},
      {"build", "'COMMAND'", "The command that builds the project, optimized",
       Group::Bisect, [](To I, StringRef V) { return setText(I.Build, V); }},
      {"test", "'COMMAND'", "A command that exits 0 if the build works",
       Group::Bisect,
       [](To I, StringRef V) { return setText(I.Options.Test, V); }},
      {"max-test-time", "SECONDS",
       "Time for one run of that command (default: 600)",
       Group::Bisection | Group::Bisect,
       [](To I, StringRef V) { return setSeconds(I.Options.TestSeconds, V); }},
      {"max-time", "SECONDS", "Stop after this long, and report what is known",
       Group::Any,
       [](To I, StringRef V) { return setSeconds(I.MaxSeconds, V); }},
      {"max-steps", "N", "Instructions that one run may take (default: 100G)",
       Group::Interpreter,
       [](To I, StringRef V) {
         return setCount(I.Options.Run.Limit.Steps, V);
       }},
      {"max-depth", "N", "Maximum depth of the call stack (default: 250K)",
       Group::Interpreter,
       [](To I, StringRef V) {
         return setCount(I.Options.Run.Limit.StackDepth, V);
       }},
      {"max-memory", "BYTES", "Memory that the program may use (default: 1G)",
       Group::Interpreter,
       [](To I,
          StringRef
              V) { return setBytes(I.Options.Run.Limit.MemoryBytes, V); }},
      {"max-output", "BYTES",
       "Output that the program may print (default: 64M)", Group::Interpreter,
       [](To I, StringRef V) {
         return setBytes(I.Options.Run.Limit.OutputBytes, V);
       }},
      {"max-pass-time", "SECONDS",
       "CPU time per pass (default: 4, more on large IR)",
       Group::Passes | Group::CodeGen,
       [](To I,
          StringRef V) { return setSeconds(I.Options.Passes.Seconds, V); }},
      {"max-pass-memory", "BYTES",
       "Memory that the passes may use (default: 4G)",
       Group::Passes | Group::CodeGen,
       [](To I,
          StringRef V) { return setBytes(I.Options.Passes.MemoryBytes, V); }},
      {"save-dir", "DIR", "Where files are saved (default: irwhy-out)",
       Group::SaveDirectory,
       [](To I, StringRef V) { return setText(I.Options.SaveDirectory, V); }},
      {"verbose", "", "Log what irwhy does, with times, on standard error",
       Group::Any, [](To I, StringRef V) { return I.IsVerbose = V.empty(); }},
  };
  return Table;
}

} // namespace irwhy::cli
