#include "verdict/RedefinedBuiltins.h"
#include "exec/Origin.h"
#include "ir/Builtins.h"
#include "ir/Print.h"
#include "support/Log.h"
#include "verdict/Bisection.h"
#include "verdict/Withhold.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

static Version withEachFileEdited(const Version &From,
                                  function_ref<void(Module &)> Edit) {
  Version Result = From;
  for (unsigned File : seq<unsigned>(From.Files.size())) {
    std::unique_ptr<LoadedModule> Copy = From.loadFile(File);
    if (!Copy)
      return {};
    Edit(Copy->module());
    if (verifyModule(Copy->module()))
      return {};
    Result = Result.with(File, moduleBitcode(Copy->module()));
  }
  return Result;
}

/// With the library's function in place of the program's.
static Version withoutDefinition(const Version &From, StringRef Name) {
  return withEachFileEdited(From, [&](Module &File) {
    if (Function *Own = File.getFunction(Name)) {
      Own->deleteBody();
      Own->setComdat(nullptr);
      Own->setVisibility(GlobalValue::DefaultVisibility);
    }
  });
}

/// Without what passes have inferred from the name, on the function's
/// declarations and calls.
static Version withoutAttributes(const Version &From, StringRef Name) {
  AnnotatedProgram Copy(From);
  ArrayRef<Annotation> All = Copy.annotations();
  return std::move(Copy).withhold([&](size_t Index) {
    const auto *Call = dyn_cast<CallBase>(All[Index].Holder);
    const Value *Of = Call ? Call->getCalledOperand() : &All[Index].owner();
    return Of->getName() == Name && !All[Index].isFunctionName() &&
           (Call || All[Index].owner().isDeclaration());
  });
}

static bool mayCallItself(const Function *Own) {
  if (!Own)
    return false;
  SetVector<const Function *> Reached;
  Reached.insert(Own);
  for (size_t Next = 0; Next != Reached.size(); ++Next) {
    for (const Instruction &I : instructions(Reached[Next])) {
      const auto *Call = dyn_cast<CallBase>(&I);
      const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (!Callee)
        continue;
      if (Callee == Own || findOwnImplementation(*Call) == Own)
        return true;
      Reached.insert(Callee);
    }
  }
  return false;
}

/// One in the function that \p Pass ran on, if there is one.
static const CallBase *findCallTo(const Function &Own, const Culprit &Pass) {
  const CallBase *First = nullptr;
  for (const Function &F : *Own.getParent()) {
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || Call->getCalledOperand() != &Own)
        continue;
      if (F.getName() == Pass.Function)
        return Call;
      First = First ? First : Call;
    }
  }
  return First;
}

/// \p Own is the only function of \p Input that \p Passes may exploit.
static std::optional<Finding> examineBuiltin(const Function &Own,
                                             PassExecutions &Passes,
                                             const LoadedModule &Input,
                                             RefinementOracle &Oracle) {
  OracleResult AtEnd = Oracle.check(Passes.end());
  if (AtEnd.holds() || !Passes.end().exists())
    return std::nullopt;
  StringRef Name = Own.getName();
  unsigned Steps = findFirstRejected(Passes, Oracle, AtEnd).Steps;
  std::shared_ptr<const LoadedModule> Transformed = Passes.at(Steps).load();
  bool Recurses = Transformed && !mayCallItself(&Own) &&
                  mayCallItself(Transformed->module().getFunction(Name));

  bool IsFolded = false;
  std::string Change;
  if (!Recurses) {
    // A program may replace malloc, though that breaks the attributes that
    // passes give it. It is at fault only once it behaves otherwise.
    auto BehavesOtherwise = [&](unsigned At) {
      OracleResult Run = Oracle.check(withoutAttributes(Passes.at(At), Name));
      if (!Run.fails() || (Run.Problem && !Run.Problem->Annotation.empty()))
        return false;
      Change = Run.Change;
      return true;
    };
    if (!BehavesOtherwise(Passes.size()))
      return std::nullopt;
    if (!BehavesOtherwise(Steps))
      Steps = bisect(Steps, Passes.size(), BehavesOtherwise);
    IsFolded = Oracle.check(withoutDefinition(Passes.input(), Name)).fails();
    if (!IsFolded &&
        !Oracle.check(withoutDefinition(Passes.at(Steps), Name)).holds())
      return std::nullopt;
  }

  Culprit Pass = Passes.identify(Passes.at(Steps).Made.Last);
  const LoadedModule *Part = Input.partWith(Name);
  Finding Problem{
      .Kind = Code::RedefinedBuiltin,
      .Message = formatv(
          "the program defines its own {0}, but LLVM takes it for the C "
          "library's, and {1}",
          operandName(Own),
          Recurses   ? "turns its code into a call to itself"
          : IsFolded ? "optimizes calls to it as such"
                     : "turns other code into calls to it"),
      .Where = Input.locate(Own),
      .Label = "LLVM knows this name",
      .Help =
          adviseOnRedefinedBuiltin(Own, (Part ? *Part : Input).isFromSource()),
      .Annotation = operandName(Own),
      .Exploited = Exploitation{Exploitation::Kind::ChangesBehaviour, Pass}};
  if (const CallBase *Call = IsFolded ? findCallTo(Own, Pass) : nullptr)
    exec::noteSite(Problem, *Call, "called here", Input);
  if (!Change.empty())
    Problem.Notes.push_back(
        {"after " + Pass.inWords() + ", the code " + Change});
  return Problem;
}

std::vector<Finding> findExploitedBuiltins(PassExecutions &Passes,
                                           const LoadedModule &Input,
                                           RefinementOracle &Oracle) {
  constexpr size_t MaxBuiltins = 8;
  SmallVector<const Function *> Own = findRedefinedBuiltins(Input.module());
  const Version Start = Passes.input();
  // The text of another release is not edited.
  if (Own.empty() || Start.Flags->Opt || !Passes.end().exists() ||
      Oracle.check(Passes.end()).holds())
    return {};

  verbose::Question Logged("does the difference go away with -fno-builtin?");
  auto Disable = [&](ArrayRef<size_t> Which) {
    return withEachFileEdited(Start, [&](Module &File) {
      for (size_t Index : Which)
        disableBuiltin(File, Own[Index]->getName());
    });
  };
  std::vector<size_t> Needed = findNeeded(
      to_vector(seq(Own.size())), MaxBuiltins, [&](ArrayRef<size_t> Which) {
        return Oracle
            .check(Disable(Which).optimized(Passes.text(), Passes.limits()))
            .holds();
      });
  Logged.answer(Needed.empty() ? "no" : "yes");

  std::vector<Finding> Findings;
  for (size_t Index : Needed) {
    // The search must not find the pass that exploits another.
    std::vector<size_t> Others = Needed;
    erase(Others, Index);
    std::unique_ptr<PassExecutions> Alone =
        Others.empty() ? nullptr : Passes.runOn(Disable(Others));
    if (!Others.empty() && !Alone)
      return {};
    std::optional<Finding> Problem =
        examineBuiltin(*Own[Index], Alone ? *Alone : Passes, Input, Oracle);
    if (!Problem)
      return {};
    Findings.push_back(std::move(*Problem));
  }
  return Findings;
}

} // namespace irwhy
