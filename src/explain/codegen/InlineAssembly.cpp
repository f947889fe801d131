// Inline assembly that the interpreter cannot run.
//
// With no interpreter there is no right answer. But the machine code can be
// held against a cautious build: one at another level of optimization, in which
// each `asm` is said to do more. If the two disagree, the likeliest cause is an
// `asm` that does more than its constraints and clobbers say:
//
//   %low = call i64 asm "mulq $2", "={ax},0,r"(i64 %a, i64 %b)
//
// This overwrites rdx too, which harms only code that keeps something there. So
// each way of saying more is then tried alone, and one that makes the builds
// agree is named. That is evidence and no proof, so the verdict is
// inconclusive.

#include "explain/codegen/CodeGen.h"
#include "explain/codegen/CodeGenContext.h"
#include "ir/Print.h"
#include "refine/CounterexampleReplay.h"
#include "refine/counterexample/Present.h"
#include "support/Progress.h"
#include "verdict/Bisection.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace irwhy::codegen;

namespace irwhy {
namespace {

SmallVector<CallBase *> listAssembly(Module &M) {
  SmallVector<CallBase *> All;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isInlineAsm())
        All.push_back(Call);
  return All;
}

const InlineAsm &assemblyOf(const CallBase &Call) {
  return *cast<InlineAsm>(Call.getCalledOperand());
}

/// Besides these two, a widening is the name of a register to clobber.
constexpr StringLiteral EarlyClobber = "&", MemoryClobber = "memory";

/// The likeliest first.
SmallVector<StringRef, 0> listWidenings(ArrayRef<CallBase *> All,
                                        const Triple &Target) {
  static const Regex Register(
      "^([re]?([abcd]x|[sd]i)|r[0-9]+|[xy]mm[0-9]+|[wxv][0-9]+|[ats][0-9])$");
  SetVector<StringRef> Ways;
  for (const CallBase *Call : All) {
    SmallVector<StringRef> Words;
    SplitString(assemblyOf(*Call).getAsmString(), Words, " \t\n,;%.()[]");
    for (StringRef Word : Words)
      if (Register.match(Word))
        Ways.insert(Word);
  }
  Ways.insert(EarlyClobber);
  Ways.insert(MemoryClobber);
  // What instructions use without naming it.
  Ways.insert_range(
      split(Target.isX86() ? "rdx,rax,rcx,rsi,rdi,r11" : "cc", ','));
  return Ways.takeVector();
}

void widen(CallBase &Call, StringRef Way) {
  const InlineAsm &Old = assemblyOf(Call);
  SmallVector<std::string> Constraints;
  for (StringRef Each : split(Old.getConstraintString(), ','))
    if (!Each.empty())
      Constraints.push_back(Way == EarlyClobber && Each.starts_with('=') &&
                                    !Each.contains('&') && !Each.contains('*')
                                ? "=&" + Each.drop_front().str()
                                : Each.str());
  // An operand that is already in that register cannot be clobbered too.
  if (Way != EarlyClobber &&
      !Old.getConstraintString().contains((Way.take_back(2) + "}").str()))
    Constraints.push_back(("~{" + Way + "}").str());
  if (Way == MemoryClobber)
    Call.removeFnAttr(Attribute::Memory);
  Call.setCalledOperand(InlineAsm::get(
      Old.getFunctionType(), Old.getAsmString(), join(Constraints, ","),
      Old.hasSideEffects() || Way == MemoryClobber, Old.isAlignStack(),
      Old.getDialect(), Old.canThrow()));
}

std::string adviceFor(StringRef Way) {
  if (Way == EarlyClobber)
    return "if it writes an output before it has read all its inputs, mark "
           "that output with `&`";
  return formatv("if it {0}, add \"{1}\" to its clobbers",
                 Way == MemoryClobber ? "accesses memory that no operand names"
                                      : "overwrites that register",
                 Way);
}

/// The text of \p Src with those of its `asm` statements widened in those ways.
std::string widened(const LoadedModule &Src, ArrayRef<size_t> Indices,
                    ArrayRef<StringRef> Ways) {
  auto Copy = cantFail(LoadedModule::parse(moduleBitcode(Src.module()), ""));
  SmallVector<CallBase *> All = listAssembly(Copy->module());
  for (size_t Index : Indices)
    for (StringRef Way : Ways)
      widen(*All[Index], Way);
  return moduleText(Copy->module());
}

/// A build with the user's flags, and the cautious one. As a target, it is
/// wrong where the two differ and the cautious one is repeatable.
class TwoBuilds final : public refine::MachineTarget {
public:
  explicit TwoBuilds(const CodeGenContext &Context);

  /// What the program does, in words, if they disagree.
  std::optional<std::string> comparePrograms();
  refine::MachineRun check(refine::FunctionHarness &Src, const Function &Root,
                           const refine::Environment &In,
                           const refine::Record &Expected,
                           bool IsFresh) override;

  std::shared_ptr<MachineCode> Given;
  /// Whether the last comparison came to a result.
  bool WasRun = false;

private:
  const CodeGenContext &Context;
  /// Such as "at -O0".
  std::string HowOtherIsBuilt;
  std::shared_ptr<MachineCode> Other;
};

TwoBuilds::TwoBuilds(const CodeGenContext &Context)
    : Given(Context.Code), Context(Context) {
  CodeGenerator &Generator = Context.Generator;
  Module &M = Context.source().module();
  std::string Level = Generator.Flags.valueOf("O") == "0" ? "-O2" : "-O0";
  SmallVector<CallBase *> All = listAssembly(M);
  Other =
      Generator.compile(Generator.Flags.with(Level),
                        widened(Context.source(), to_vector(seq(All.size())),
                                listWidenings(All, M.getTargetTriple())));
  HowOtherIsBuilt = "at " + Level;
  // There may be too few registers left.
  if (Other->Compiled.succeeded())
    HowOtherIsBuilt += " with more clobbers";
  else
    Other = Generator.compileWith(Level);
}

std::optional<std::string> TwoBuilds::comparePrograms() {
  constexpr uint64_t Steps = 200'000'000;
  auto Run = [&](MachineCode &Code) {
    return Code.runProgram(Context.Options.Run, Steps);
  };
  exec::Outcome Plain = Run(*Other), Own = Run(*Given);
  WasRun = Plain.finished() && (Own.finished() || Own.NeverEnds);
  if (!WasRun)
    return std::nullopt;
  auto [Result, Change] = compareBehaviour(Plain, Own);
  if (Result == Comparison::Kind::Same)
    return std::nullopt;
  WasRun =
      compareBehaviour(Plain, Run(*Other)).Result == Comparison::Kind::Same;
  if (!WasRun)
    return std::nullopt;
  return formatv("{0}, compared with a build {1}", Change, HowOtherIsBuilt);
}

refine::MachineRun TwoBuilds::check(refine::FunctionHarness &Src,
                                    const Function &Root,
                                    const refine::Environment &In,
                                    const refine::Record &Expected,
                                    bool IsFresh) {
  auto Run = [&](MachineCode &Code) {
    return Code.observe(Src, Root, In, Expected, IsFresh);
  };
  Observation Plain = Run(*Other), Own = Run(*Given);
  refine::MachineRun Result{.Obstacle = Plain.Obstacle.empty() ? Own.Obstacle
                                                               : Plain.Obstacle,
                            .Cost = Plain.Cost + Own.Cost};
  if (Result.Obstacle.empty() && !Plain.isLike(Own) &&
      !Plain.isLike(Run(*Other)))
    Result.Obstacle = "it does not do the same twice";
  WasRun = Result.Obstacle.empty();
  if (WasRun && !Plain.isLike(Own))
    Result.Found = {
        Refinement::Fails, refine::Difference::Kind::Result,
        Plain.Ending == Own.Ending
            ? formatv("leaves other values in memory than {0}", HowOtherIsBuilt)
                  .str()
            : formatv("{0}, but {1} it {2}", Own.Ending, HowOtherIsBuilt,
                      Plain.Ending)
                  .str()};
  return Result;
}

} // namespace

bool hasInlineAssembly(Module &M) { return !listAssembly(M).empty(); }

/// \p Agree says whether \p Both do, as they are then.
static Finding findSuspectAssembly(const CodeGenContext &Context,
                                   TwoBuilds &Both,
                                   function_ref<bool()> Agree) {
  progress::show("trying wider constraints");
  const LoadedModule &Src = Context.source();
  SmallVector<CallBase *> All = listAssembly(Src.module());
  CodeGenerator &Generator = Context.Generator;
  for (StringRef Way : listWidenings(All, Src.module().getTargetTriple())) {
    std::vector<size_t> Needed = findNeeded(
        to_vector(seq(All.size())), /*Max=*/4, [&](ArrayRef<size_t> Widened) {
          Both.Given =
              Generator.compile(Generator.Flags, widened(Src, Widened, Way));
          return Agree() && Both.WasRun;
        });
    if (Needed.empty())
      continue;
    Finding Problem{.Kind = Code::SuspectAnnotation,
                    .Message =
                        "the difference goes away once this `asm` " +
                        (Way == EarlyClobber ? "has early-clobber outputs"
                                             : "clobbers `" + Way.str() + "`"),
                    .Level = Severity::Warning,
                    .Where = Src.locate(*All[Needed.front()]),
                    .Help = adviceFor(Way)};
    for (size_t Index : drop_begin(Needed))
      Problem.Notes.push_back(
          {"and this one", Src.locate(*All[Index]), Note::Style::Label});
    return Problem;
  }
  return {.Kind = Code::NotCompared,
          .Message = "no one further clobber makes the difference go away",
          .Level = Severity::Warning,
          .Where = Src.locate(*All.front()),
          .Help = "check that no `asm` changes an operand that is only an "
                  "input. If none does, the fault may be LLVM's"};
}

static Diagnosis disagreement(Finding Suspect, const Twine &Change) {
  Suspect.Notes.push_back({Change.str()});
  return Diagnosis::inconclusive(Reason::InlineAssembly, {std::move(Suspect)});
}

std::optional<Diagnosis> compareBuildsOfProgram(const CodeGenContext &Context) {
  if (!hasInlineAssembly(Context.source().module()))
    return std::nullopt;
  TwoBuilds Both(Context);
  std::optional<std::string> Change = Both.comparePrograms();
  if (!Change)
    return std::nullopt;
  return disagreement(
      findSuspectAssembly(Context, Both,
                          [&] { return !Both.comparePrograms(); }),
      "as it is, the program " + *Change);
}

std::optional<Diagnosis>
compareBuildsOfFunctions(const CodeGenContext &Context,
                         refine::ComparisonOptions Options) {
  if (Options.Functions.empty() ||
      !hasInlineAssembly(Context.source().module()))
    return std::nullopt;
  TwoBuilds Both(Context);
  Options.Harness.Machine = &Both;
  Options.SoFar = nullptr;
  refine::ModuleComparison Comparison(Context.source(), *Context.Copy, Options);
  refine::Counterexample *Wrong = Comparison.next();
  if (!Wrong)
    return std::nullopt;
  const Function &Root = Wrong->Checker.Root;
  Diagnosis Result = disagreement(
      findSuspectAssembly(Context, Both,
                          [&] {
                            return !refine::CounterexampleReplay(
                                        *Wrong, *Context.Copy, Options.Harness)
                                        .isWrong();
                          }),
      "as it is, " + operandName(Root) + " " +
          Wrong->Tried.Checked->Found.Change);
  Result.Shown = refine::describeEnvironment(Wrong->Tried.In, Root);
  return Result;
}

} // namespace irwhy
