// Builds a program from a counterexample, with a private copy of each version.
//
// The value that differs may be an argument of a call that never returns. So
// `report`, which is given it, does not return either: the first time it goes
// on to the target, and the second time it exits. It takes the value in words
// of 64 bits, and prints the first that differs.

#include "exec/Examine.h"
#include "ir/Print.h"
#include "refine/counterexample/Present.h"
#include "support/Native.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

namespace irwhy::refine {
namespace {

constexpr uint64_t MaxRegionBytes = uint64_t(64) << 20;
constexpr ChildLimits NativeLimits{.MemoryBytes = uint64_t(4) << 30,
                                   .CpuSeconds = 60};

constexpr StringLiteral Harness = R"(
@irwhy.first = internal global ptr null
@irwhy.count = internal global i64 0
@irwhy.format = private constant [28 x i8] c"before: %lld\0Aafter:  %lld\0A\00\00"
@irwhy.heading = private constant [16 x i8] c"from bit %lld:\0A\00"

declare void @irwhy.run.before()
declare void @irwhy.run.after()
declare i32 @printf(ptr, ...)
declare void @exit(i32)

define i32 @main() {
  call void @irwhy.run.before()
  unreachable
}

define void @irwhy.report(ptr %words, i64 %count) {
  %saved = load ptr, ptr @irwhy.first
  %again = icmp ne ptr %saved, null
  br i1 %again, label %second, label %first
first:
  store ptr %words, ptr @irwhy.first
  store i64 %count, ptr @irwhy.count
  call void @irwhy.run.after()
  unreachable
second:
  %saved.count = load i64, ptr @irwhy.count
  %common = call i64 @llvm.umin.i64(i64 %count, i64 %saved.count)
  br label %compare
compare:
  %index = phi i64 [ 0, %second ], [ %next, %compare ]
  %before.at = getelementptr i64, ptr %saved, i64 %index
  %before = load i64, ptr %before.at
  %after.at = getelementptr i64, ptr %words, i64 %index
  %after = load i64, ptr %after.at
  %differ = icmp ne i64 %before, %after
  %next = add i64 %index, 1
  %last = icmp eq i64 %next, %common
  %done = or i1 %differ, %last
  br i1 %done, label %found, label %compare
found:
  %low = icmp eq i64 %index, 0
  br i1 %low, label %print, label %heading
heading:
  %bit = mul i64 %index, 64
  call i32 (ptr, ...) @printf(ptr @irwhy.heading, i64 %bit)
  br label %print
print:
  call i32 (ptr, ...) @printf(ptr @irwhy.format, i64 %before, i64 %after)
  %status = zext i1 %differ to i32
  call void @exit(i32 %status)
  unreachable
}
)";

/// In place of the harness, to learn the value that the source gives.
constexpr StringLiteral Probe = R"(
declare void @irwhy.run.after()
declare i64 @write(i32, ptr, i64)
declare void @exit(i32)

define i32 @main() {
  call void @irwhy.run.after()
  unreachable
}

define void @irwhy.report(ptr %words, i64 %count) {
  %bytes = mul i64 %count, 8
  call i64 @write(i32 1, ptr %words, i64 %bytes)
  call void @exit(i32 0)
  unreachable
}
)";

exec::Outcome interpret(const LoadedModule &Program,
                        const RefinementChecker &Checker) {
  exec::RunOptions Briefly;
  Briefly.Limit.Steps = (100 * Checker.Limit.Steps) + MaxRegionBytes;
  return exec::Interpreter(Program, exec::forOutput({}, {})).run(Briefly);
}

bool needsHugeObject(const Environment &In) {
  return any_of(drop_begin(In.Regions), [](const Region &Each) {
    return uint64_t(Each.End - Each.Begin) > MaxRegionBytes;
  });
}

Error addSide(Module &Program, const Function &Root, const Experiment &Wrong,
              StringRef Side) {
  std::string Bitcode = moduleBitcode(*Root.getParent());
  Expected<std::unique_ptr<Module>> Copy =
      parseBitcodeFile({Bitcode, ""}, Program.getContext());
  if (!Copy)
    return Copy.takeError();
  Module &M = **Copy;
  Function &Own = *std::next(
      M.begin(), std::distance(Root.getParent()->begin(), Root.getIterator()));
  buildSide(Own, Wrong, Side);
  while (!M.named_metadata_empty())
    M.eraseNamedMetadata(&*M.named_metadata_begin());
  Program.setDataLayout(M.getDataLayout());
  Program.setTargetTriple(M.getTargetTriple());
  if (verifyModule(M) || llvm::Linker::linkModules(Program, std::move(*Copy)))
    return createStringError("the two versions cannot be put in one module");
  return Error::success();
}

/// One of the versions may also exit with 1, before anything is compared.
bool showsDifference(int Status, StringRef Printed) {
  return Status == 1 && Printed.contains("\nafter:  ");
}

/// Where the IR is nondeterministic, such as the bits of a NaN or whether to
/// fuse a multiplication, machine code may choose otherwise than the
/// interpreter.
Error checkFailsNatively(StringRef Text) {
  Expected<ChildResult> Ran = runNatively(Text, NativeLimits);
  if (!Ran)
    return createStringError("it could not be tried as machine code: " +
                             toString(Ran.takeError()));
  if (Ran->How == ChildResult::Ending::Exited &&
      showsDifference(Ran->Number, Ran->Log))
    return Error::success();
  return createStringError(
      Ran->succeeded() ? "as machine code, both versions give the same value"
                       : "as machine code, it " + Ran->describeEnd());
}

} // namespace

Expected<std::string> writeTestProgram(const RefinementChecker &Checker,
                                       const Experiment &Wrong) {
  const Difference &Found = Wrong.Checked->Found;
  if (!Found.Shown)
    return createStringError(
        Found.What <= Difference::Kind::Poison
            ? "native code need not show undefined behaviour, undef or poison"
            : "the difference is not in a value that a program could print");
  if (needsHugeObject(Wrong.In))
    return createStringError("it would need an object of more than 64 MiB");

  std::unique_ptr<LoadedModule> Program =
      cantFail(LoadedModule::parse(Harness, ""));
  if (Error Failure = addSide(Program->module(), Checker.Root, Wrong, "before"))
    return Failure;
  if (Error Failure =
          addSide(Program->module(), Checker.TgtRoot, Wrong, "after"))
    return Failure;
  if (exec::Outcome Ran = interpret(*Program, Checker);
      Ran.How != exec::Outcome::Ending::Exited ||
      !showsDifference(Ran.Status, Ran.Stdout))
    return createStringError(
        "this input needs more than a plain program can set up and print, such "
        "as an exception or a fixed address");
  std::string Text = moduleText(Program->module());
  if (Error Failure = checkFailsNatively(Text))
    return Failure;
  return Text;
}

Expected<std::string> writeMachineTest(const RefinementChecker &Checker,
                                       Experiment Wrong) {
  if (needsHugeObject(Wrong.In))
    return createStringError("it would need an object of more than 64 MiB");
  // A crash needs no value to show it.
  if (std::optional<Difference::Probe> &Shown = Wrong.Checked->Found.Shown;
      !Shown)
    Shown = {.Call = {}, .Lane = {}};
  std::string Text = Probe.str();
  for (bool IsProbe : {true, false}) {
    std::unique_ptr<LoadedModule> Program =
        cantFail(LoadedModule::parse(Text, ""));
    if (Error Failure =
            addSide(Program->module(), Checker.Root, Wrong, "after"))
      return Failure;
    exec::Outcome Ran = interpret(*Program, Checker);
    if (Ran.How != exec::Outcome::Ending::Exited || Ran.Status != 0 ||
        (IsProbe && (Ran.Stdout.empty() || Ran.Stdout.size() % 8 != 0)))
      return createStringError("a plain program cannot set up this input");
    if (!IsProbe) {
      // An old release knows these for itself, and may not know LLVM 22's.
      for (Function &F : Program->module())
        if (F.isIntrinsic())
          F.setAttributes({});
      return moduleText(Program->module());
    }

    Text = Harness.str();
    constexpr StringLiteral Declared = "declare void @irwhy.run.before()";
    Text.erase(Text.find(Declared), Declared.size());
    raw_string_ostream OS(Text);
    OS << "@irwhy.expected = private constant [" << Ran.Stdout.size()
       << " x i8] c\"";
    printEscapedString(Ran.Stdout, OS);
    OS << "\", align 8\ndefine void @irwhy.run.before() {\n"
       << "  call void @irwhy.report(ptr @irwhy.expected, i64 "
       << Ran.Stdout.size() / 8 << ")\n  unreachable\n}\n";
  }
  llvm_unreachable("the second round returns");
}

} // namespace irwhy::refine
