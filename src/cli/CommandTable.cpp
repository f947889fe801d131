// Every command: its function, the options that it takes, and its help. The
// parser, --help, the man page and the completion all read this table.

#include "cli/Commands.h"

using namespace llvm;

namespace irwhy::cli {

static constexpr StringLiteral LinkedFiles =
    "FILE is one .ll or .bc, - for standard input, or C, C++ and Rust to link, "
    "with the compiler's flags.";
static constexpr StringLiteral ProgramFiles =
    "FILE is one .ll or .bc, - for standard input, or C, C++ and Rust to link, "
    "with the compiler's flags. "
    "ARGS go to the program.";
static constexpr StringLiteral FilesWithLibraries =
    "FILE is one .ll or .bc, - for standard input, or C, C++ and Rust to link, "
    "with the compiler's flags. Libraries are given as .a, .so, .o, -l and -L. "
    "ARGS go to the program.";
static constexpr StringLiteral VerdictStatuses =
    "0 nothing wrong found, 1 a finding, 2 bad usage or unreadable input, 3 "
    "inconclusive.";

ArrayRef<CommandInfo> allCommands() {
  static constexpr CommandInfo Table[] = {
      {.Name = "explain",
       .Run = explainCommand,
       .Groups = Group::Sarif | Group::Html | Group::Compiler |
                 Group::LinkTime | Group::OtherRelease | Group::Passes |
                 Group::Program | Group::Interpreter | Group::Functions |
                 Group::Refinement | Group::Bisection | Group::Jobs |
                 Group::Shards | Group::SaveDirectory | Group::AfterPasses |
                 Group::RunLines,
       .Usage = "irwhy [explain] FILE... [OPT-FLAGS...] [-- ARGS...]",
       .Question = "Why does this pipeline break this file?",
       .Details =
           "Runs the program before and after the passes, and as machine code, "
           "and says whether the file or LLVM is at fault. With no main, it "
           "compares each function. OPT-FLAGS are as for opt, such as -O1 or "
           "-passes=... The default is -O2.",
       .Files = "FILE is one .ll or .bc, - for standard input, C, C++ and Rust "
                "to link with the compiler's flags, or a project's folder. "
                "Libraries are given as .a, .so, .o, -l and -L. "
                "ARGS go to the program.",
       .Statuses = VerdictStatuses},
      {.Name = "run",
       .Run = runCommand,
       .Groups = Group::Json | Group::Compiler | Group::LinkTime |
                 Group::OtherRelease | Group::Program | Group::Interpreter |
                 Group::Run,
       .Usage = "irwhy run FILE... [-- ARGS...]",
       .Question = "Does this program have undefined behaviour when it runs?",
       .Details =
           "Runs the program on a checking interpreter. If it finds nothing, "
           "the output and the exit status are the program's own.",
       .Files = FilesWithLibraries,
       .Statuses = VerdictStatuses,
       .UnknownFlagHelp =
           "the program's own arguments go after `--`, clang's in `--cflag`, "
           "and passes are run by `irwhy explain`"},
      {.Name = "check",
       .Run = checkCommand,
       .Groups = Group::Sarif | Group::Compiler | Group::LinkTime |
                 Group::OtherRelease | Group::Jobs | Group::Shards |
                 Group::SaveDirectory | Group::Check,
       .Usage = "irwhy check FILE...",
       .Question = "What is wrong in this file, without running it?",
       .Details = "Reports the verifier's errors in plain words, and the "
                  "mistakes that can be seen without a run. With only "
                  "warnings, the exit status is 0.",
       .Files = "FILE is .ll or .bc, - for standard input, C or C++ with "
                "clang's flags, a folder or a compile_commands.json. Each file "
                "is checked on its own.",
       .Statuses = VerdictStatuses},
      {.Name = "compare",
       .Run = compareCommand,
       .Groups = Group::Json | Group::Html | Group::Compiler |
                 Group::OtherRelease | Group::Interpreter | Group::Functions |
                 Group::Refinement,
       .Usage = "irwhy compare BEFORE AFTER",
       .Question = "Does AFTER keep BEFORE's meaning?",
       .Details =
           "Runs both versions of each changed function on the same "
           "generated inputs, and tries to prove that AFTER refines "
           "BEFORE. Given one file, it compares @src with @tgt. Given the "
           "output of "
           "-print-changed or -print-after-all, it names the first wrong pass.",
       .Files = "Each file is .ll or .bc, - for standard input, or C or C++ "
                "with clang's flags.",
       .Statuses = VerdictStatuses},
      {.Name = "codegen",
       .Run = explainCommand,
       .Groups = Group::Json | Group::Html | Group::Compiler | Group::CodeGen |
                 Group::Interpreter | Group::Functions | Group::Jobs |
                 Group::SaveDirectory,
       .Usage = "irwhy codegen FILE... [LLC-FLAGS...] [-- ARGS...]",
       .Question = "Does the machine code do what the IR says?",
       .Details =
           "Compiles the file with llc, and holds the machine code against a "
           "checking interpreter. It runs main, or else each function on "
           "generated inputs. LLC-FLAGS are written as for llc: -O2, "
           "-mtriple=..., -mattr=..., -global-isel. Code for AArch64 and "
           "RISC-V runs under qemu.",
       .Files = ProgramFiles,
       .Statuses = VerdictStatuses},
      {.Name = "bisect",
       .Run = bisectCommand,
       .Groups = Group::Json | Group::Bisect | Group::Interpreter |
                 Group::Jobs | Group::SaveDirectory,
       .Usage = "irwhy bisect --build 'COMMAND' --test 'COMMAND'",
       .Question = "Why does this project's test fail when it is optimized?",
       .Details =
           "Stands in for CC, CXX and rustc while the project builds. It then "
           "finds the files that matter, interprets the run that goes wrong, "
           "says whose fault it is, and tries a workaround. The project is "
           "left as the build left it.",
       .Files = "The build must compile everything, so start it with a clean. "
                "CC and CXX may name the clang to use.",
       .Statuses = "1 the cause was found, 2 bad usage or a build that cannot "
                   "be recorded, 3 inconclusive.",
       .UnknownFlagHelp =
           "the compiler's flags go in the command of `--build`"},
      {.Name = "fuzz",
       .Run = fuzzCommand,
       .Groups = Group::Json | Group::Compiler | Group::OtherRelease |
                 Group::Passes | Group::Jobs | Group::SaveDirectory |
                 Group::Fuzz,
       .Usage = "irwhy fuzz [FILE...] OPT-FLAGS...",
       .Question = "On which input are these passes wrong?",
       .Details =
           "Mutates the functions of the files, or generates functions if "
           "there "
           "are none, and checks what the passes make of each. It runs for 60 "
           "seconds. Each bug is confirmed, reduced and saved as a lit test. "
           "OPT-FLAGS are as for `irwhy explain`.",
       .Files = "FILE is .ll or .bc, C or C++ with clang's flags, a folder of "
                "those, or a compile_commands.json.",
       .Statuses = VerdictStatuses},
      {.Name = "wrap",
       .Run = wrapCommand,
       .Groups = Group::Wrap,
       .Usage = "irwhy wrap --log FILE OPT [OPT-FLAGS...]",
       .Question =
           "Are the passes right in each run of opt that my tests make?",
       .Details =
           "Stands in for opt under lit. It runs OPT with its flags, input and "
           "output as they are. It then checks each function that the passes "
           "changed, and adds a line with the verdict to the log.",
       .Files = "OPT is the real opt or llc. All that follows it is its own.",
       .Statuses = "that of OPT, or 2 for bad usage."},
      {.Name = "reduce",
       .Run = reduceCommand,
       .Groups = Group::Json | Group::Compiler | Group::LinkTime |
                 Group::OtherRelease | Group::Passes | Group::Program |
                 Group::Interpreter | Group::Functions | Group::Refinement |
                 Group::Bisection | Group::SaveDirectory | Group::Reduce |
                 Group::AfterPasses,
       .Usage = "irwhy reduce FILE... [OPT-FLAGS...] [-o OUT] [-- ARGS...]",
       .Question = "What is the smallest file with the same bug?",
       .Details = "Shrinks the pipeline and the IR for as long as the verdict "
                  "stays the same. The best so far is always in OUT, so it is "
                  "safe to stop at any time.",
       .Files = "FILE, OPT-FLAGS and ARGS are as for `irwhy explain`.",
       .Statuses =
           "0 OUT was written, 2 bad usage or input, 3 nothing was reduced."},
      {.Name = "trace",
       .Run = traceCommand,
       .Groups = Group::Json | Group::Html | Group::Compiler | Group::LinkTime |
                 Group::OtherRelease | Group::Passes | Group::Functions |
                 Group::Trace,
       .Usage = "irwhy trace FILE... [OPT-FLAGS...] --value %NAME",
       .Question = "Which pass changed or deleted this instruction?",
       .Details = "Lists each pass that rewrote, moved, replaced or deleted "
                  "one instruction. With only --function, lists each pass that "
                  "changed that function, with its diff. OPT-FLAGS are as for "
                  "`irwhy explain`.",
       .Files = LinkedFiles,
       .Statuses = "0 the trace is complete, 2 bad usage or unreadable input, "
                   "3 the pipeline stopped early, or time ran out."},
      {.Name = "flatten",
       .Run = flattenCommand,
       .Groups = Group::Compiler | Group::Flatten,
       .Usage = "irwhy flatten FILE... [-o OUT]",
       .Question =
           "The same IR with no constant expression hidden in an operand",
       .Details = "Prints the IR with each constant expression in a function "
                  "as instructions, and each access to part of a global "
                  "through a GEP of the global's type.",
       .Files = LinkedFiles,
       .Statuses = "0 the IR was written, 2 bad usage or unreadable input, 3 "
                   "time ran out."},
      {.Name = "fields",
       .Run = fieldsCommand,
       .Groups = Group::Html | Group::Compiler | Group::Jobs | Group::Fields,
       .Usage = "irwhy fields FILE... | --cflags",
       .Question = "Which struct members are read and written, and how often?",
       .Details = "Counts the places in the code that load and store each "
                  "member. To count what a run executes, build with `clang-22 "
                  "prog.c $(irwhy fields --cflags)`, run it, and give irwhy "
                  "the .fields files that it writes. $IRWHY_FIELDS_FILE names "
                  "them, with %p for the process id.",
       .Files =
           "FILE is .ll or .bc, C or C++ with clang's flags, a folder of "
           "those, a compile_commands.json or its folder, or a .fields file.",
       .Statuses = "0 all was counted, 2 bad usage or a file that cannot be "
                   "read, 3 time ran out.",
       .UnknownFlagHelp =
           "clang's flags go in `--cflag`, as in `--optimized --cflag=-O3`"},
      {.Name = "triage",
       .Run = triageCommand,
       .Groups = Group::Triage,
       .Usage =
           "irwhy triage LOG [--diff PATCH | --changed PATH... | --git REV]",
       .Question = "What failed in this CI log, and did my change cause it?",
       .Details = "Lists each failure once, with the lines that matter and a "
                  "command that reruns it. Says whether it is related to the "
                  "change, unrelated or unknown, and why.",
       .Files = "LOG is a buildbot's comment, a premerge report, the output of "
                "lit, ninja, make or GoogleTest, JUnit XML, lit's JSON, any "
                "part of these, or - for standard input.",
       .Statuses = "0 no failure or all unrelated, 1 one is related, 2 bad "
                   "usage or no log, 3 otherwise."},
      {.Name = "merge",
       .Run = mergeCommand,
       .Groups = Group::Sarif,
       .Usage = "irwhy merge REPORT...",
       .Question = "What did all the shards of a project find?",
       .Details = "Gives the answer that `check` or `explain` would have given "
                  "without `--shard`. If a shard has no report, it says so, "
                  "and the verdict is not ok.",
       .Files = "REPORT is a .shard file, or a folder that has such files.",
       .Statuses = VerdictStatuses},
  };
  return Table;
}

} // namespace irwhy::cli
