// What a C runtime does round main.

#include "exec/Interpreter.h"
#include "exec/Linker.h"
#include "exec/Machine.h"
#include "exec/Structors.h"
#include "exec/libc/State.h"
#include "exec/libc/Variables.h"
#include "exec/lower/Code.h"
#include "exec/native/NativeCalls.h"
#include "ir/Print.h"
#include "support/Progress.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec {

/// Whether \p F takes argc, argv and envp, or the first few of them.
static bool takesArgv(const Function &F) {
  return F.arg_size() <= 3 && all_of(F.args(), [](const Argument &Parameter) {
           return Parameter.getArgNo() == 0
                      ? Parameter.getType()->isIntegerTy()
                      : Parameter.getType()->isPointerTy();
         });
}

std::optional<Finding> checkEntry(const LoadedModule &Program, StringRef Name) {
  const Function *Entry = Program.module().getFunction(Name);
  if (!Entry || Entry->isDeclaration())
    return Finding{.Kind = Code::NoEntryPoint,
                   .Message = formatv("there is no @{0} to run", Name),
                   .Level = Severity::Warning,
                   .Help = "name a function that takes no arguments with "
                           "`--entry NAME`"};
  if (takesArgv(*Entry) &&
      (Name == "main" || Entry->arg_empty() || Entry->arg_size() == 2))
    return std::nullopt;
  return Finding{
      .Kind = Code::NoEntryPoint,
      .Message = formatv("@{0} takes arguments that irwhy cannot supply", Name),
      .Level = Severity::Warning,
      .Where = Program.locate(*Entry),
      .Help = "an entry function must take no arguments, or argc and argv; to "
              "test it on generated arguments, use `irwhy explain --function`"};
}

namespace {

/// argc, argv and envp. The constructors and main all get the same argv.
class CommandLine {
public:
  explicit CommandLine(Machine &M) : M(M) {}

  SmallVector<Lanes> argumentsFor(const Function &Callee) {
    ArrayRef<std::string> Argv = M.options().Arguments;
    SmallVector<Lanes> Arguments;
    if (!takesArgv(Callee))
      return Arguments;
    for (const Argument &Parameter : Callee.args()) {
      unsigned Index = Parameter.getArgNo();
      if (Index == 0) {
        Arguments.push_back({Scalar::integer(
            Parameter.getType()->getIntegerBitWidth(), Argv.size())});
        continue;
      }
      if (!Array)
        Array = libc::makeStringArray(M, Parameter, Argv);
      Arguments.push_back(
          {Index == 1 ? *Array : libc::environment(M, Parameter)});
    }
    return Arguments;
  }

private:
  Machine &M;
  std::optional<Scalar> Array;
};

} // namespace

/// Notes that what the program does from here on depends on \p What.
static void dependOnNondet(Machine &M, std::string_view What) {
  Scalar Choice{APInt()};
  M.makeNondet(Choice, What);
  M.dependOn(Choice, "the C runtime");
}

/// Returns whether \p Next can be called.
static bool prepare(Machine &M, Structor Next) {
  M.Current = Next.List;
  if (!Next.Callee)
    M.unsupported("what " + operandName(*Next.List) + " puts in the section " +
                  Next.List->getSection());
  // To passes it is only data, unless llvm.used or the like refers to it.
  if (Next.List->isDiscardableIfUnused() && Next.List->use_empty())
    dependOnNondet(M,
                   "whether a global that nothing uses stays in its section");
  return !M.stopped();
}

static void runConstructors(Machine &M, const Module &IR, CommandLine &Given) {
  bool FollowsSection = false;
  for (Structor Each : listConstructors(IR)) {
    if (!prepare(M, Each))
      return;
    // globalopt may run those of llvm.global_ctors at compile time.
    bool IsInSection = !Each.List->getName().starts_with("llvm.");
    if (FollowsSection && !IsInSection)
      dependOnNondet(
          M, "whether llvm.global_ctors runs before the entries of a section");
    FollowsSection |= IsInSection;
    M.callFromHost(*Each.Callee, Given.argumentsFor(*Each.Callee));
  }
}

/// Calls what atexit registered, last first. As in glibc, the rest still run
/// after one that calls exit.
static void runExitHandlers(Machine &M) {
  for (auto *Handlers : {&M.Libc.ThreadExitHandlers, &M.Libc.ExitHandlers}) {
    while (!Handlers->empty() && M.resumeAfterExit()) {
      auto [Handler, Arguments] = Handlers->pop_back_val();
      M.callFromHost(*Handler, Arguments);
    }
  }
}

void finishProgram(Machine &M) {
  runExitHandlers(M);
  if (!M.resumeAfterExit())
    return;
  for (Structor Each : listDestructors(M.Program.module()))
    if (!M.stopped() && prepare(M, Each))
      M.callFromHost(*Each.Callee, {});
  // A destructor may have registered more.
  runExitHandlers(M);
  if (M.Native)
    M.Native->finish();
}

InterpreterOptions forInput(const LoadedModule &IR, CodeSet Unchecked,
                            Rules Semantics, const Libraries *LinkedWith) {
  return {.Unchecked = Unchecked,
          .IsOptimized = IR.looksOptimized(),
          .Semantics = Semantics,
          .LinkedWith = LinkedWith};
}

InterpreterOptions forOutput(CodeSet Unchecked, Rules Semantics,
                             const Libraries *LinkedWith) {
  // Correct passes keep neither of these exactly. They drop a store that only
  // changes a tag, and move an access across the declaration of its scope.
  Unchecked.insert(Code::BrokenTBAA);
  Unchecked.insert(Code::BrokenAliasScope);
  // A correct pass may make a program use more of the stack.
  Unchecked.insert(Code::StackOverflow);
  return {.Unchecked = Unchecked,
          .IsOptimized = true,
          .Semantics = Semantics,
          .LinkedWith = LinkedWith};
}

Interpreter::Interpreter(const LoadedModule &Program,
                         const InterpreterOptions &Options)
    : M(std::make_unique<Machine>(Program, Options)) {}

Interpreter::~Interpreter() = default;

Outcome Interpreter::run(const RunOptions &Options) {
  if (std::optional<Finding> Problem = checkEntry(M->Program, Options.Entry))
    return Outcome::notStarted(std::move(*Problem));
  const Module &IR = M->Program.module();
  const Function &Entry = *IR.getFunction(Options.Entry);
  M->reset(Options, Entry);
  progress::Counter Steps("step", [&] { return M->countSteps(); });
  CommandLine Given(*M);
  SmallVector<Lanes> Arguments = Given.argumentsFor(Entry);
  for (const Module *Each : reverse(M->Linked.modules()))
    runConstructors(*M, *Each, Given);

  Lanes Returned = M->callFromHost(Entry, Arguments);
  if (M->Libc.ExitValue) {
    libc::outliveMainThread(*M);
  } else if (Options.Entry != "main") {
    M->setResult(std::move(Returned), Entry.getReturnType());
  } else if (!M->stopped() && Entry.getReturnType()->isIntegerTy()) {
    M->settle(Returned.front(), "the status that @main returns");
    M->exit(int(Returned.front().low()), /*RunHandlers=*/true);
  }
  finishProgram(*M);
  return M->takeOutcome();
}

bool Interpreter::hasEntered(const Function &F) {
  // A function is lowered when it is first called.
  return !M->routineFor(F).Ops.empty();
}

Outcome Interpreter::call(const Function &F, ArrayRef<Lanes> Arguments,
                          const RunOptions &Options) {
  M->reset(Options, F);
  M->setResult(M->callFromHost(F, Arguments), F.getReturnType());
  return M->takeOutcome();
}

} // namespace irwhy::exec
