#include "check/Check.h"
#include "explain/Explain.h"
#include "finding/UserTerms.h"
#include "ir/Flatten.h"
#include "ir/Print.h"
#include "ir/Verify.h"
#include "irwhy-c/irwhy.h"
#include "report/JsonReport.h"
#include "report/TextReport.h"

using namespace llvm;
using namespace irwhy;

struct IrwhyOpaqueResult {
  Diagnosis Answer;
  std::string Text, Json;
};

static IrwhyResultRef wrapUp(Diagnosis Answer) {
  putInUserTerms(Answer);
  auto *Result = new IrwhyOpaqueResult{std::move(Answer), "", ""};
  raw_string_ostream Text(Result->Text), Json(Result->Json);
  writeText(Text, Result->Answer);
  writeJson(Json, Result->Answer);
  return Result;
}

static IrwhyResultRef giveUp(Error Why) {
  return wrapUp(
      Diagnosis::inconclusive(Reason::BadInput, {findingOf(std::move(Why))}));
}

static InputFile borrow(LLVMModuleRef Module) {
  InputFile Input{std::make_unique<LoadedModule>(*unwrap(Module)), {}, {}, {}};
  Input.Findings = verifyInput(*Input.Loaded);
  return Input;
}

/// The interpreter adds to the context of what it runs, so it gets its own.
static Expected<InputFile> copy(LLVMModuleRef Module) {
  InputFile Own = borrow(Module);
  if (!Own.isValid())
    return Own;
  return parseAndVerify(moduleBitcode(*unwrap(Module)), Own.Loaded->name(), {});
}

IrwhyResultRef IrwhyCheck(LLVMModuleRef Module) {
  return wrapUp(diagnoseFindings(checkInput(borrow(Module), {}), 1));
}

IrwhyResultRef IrwhyRun(LLVMModuleRef Module, const char *Entry,
                        const char *const *Arguments, size_t Count) {
  Expected<InputFile> Input = copy(Module);
  if (!Input)
    return giveUp(Input.takeError());
  if (!Input->isValid())
    return wrapUp(diagnoseInvalid(*Input));
  ExplainOptions Options;
  if (Entry)
    Options.Run.Entry = Entry;
  Options.Run.Arguments = {Input->Loaded->name().str()};
  append_range(Options.Run.Arguments, ArrayRef(Arguments, Count));
  return wrapUp(runInput(*Input, Options));
}

IrwhyResultRef IrwhyCompare(LLVMModuleRef Before, LLVMModuleRef After) {
  Expected<InputFile> Src = copy(Before), Tgt = copy(After);
  if (Error Failure = joinErrors(Src.takeError(), Tgt.takeError()))
    return giveUp(std::move(Failure));
  if (!Src->isValid())
    return wrapUp(diagnoseInvalid(*Src));
  ExplainOptions Options;
  // The solver runs only in a fork.
  Options.SolverEffort = 0;
  Expected<Diagnosis> Answer = compareInputs(*Src, *Tgt, Options);
  return Answer ? wrapUp(std::move(*Answer)) : giveUp(Answer.takeError());
}

IrwhyResultRef IrwhyFlatten(LLVMModuleRef Module) {
  if (InputFile Input = borrow(Module); !Input.isValid())
    return wrapUp(diagnoseInvalid(Input));
  Diagnosis Result = Diagnosis::ok(Evidence::Static);
  Result.Flattened = flatten(*unwrap(Module));
  return wrapUp(std::move(Result));
}

void IrwhyDisposeResult(IrwhyResultRef Result) { delete Result; }

// The names of verdicts and codes are literals, and so end in a zero.
const char *IrwhyGetVerdict(IrwhyResultRef Result) {
  return nameOf(Result->Answer.verdict()).data();
}

const char *IrwhyGetFindingCode(IrwhyResultRef Result, size_t Index) {
  return nameOf(Result->Answer.Findings[Index].Kind).data();
}

const char *IrwhyGetText(IrwhyResultRef Result) { return Result->Text.c_str(); }

const char *IrwhyGetJSON(IrwhyResultRef Result) { return Result->Json.c_str(); }

size_t IrwhyCountFindings(IrwhyResultRef Result) {
  return Result->Answer.Findings.size();
}

const char *IrwhyGetFindingMessage(IrwhyResultRef Result, size_t Index) {
  return Result->Answer.Findings[Index].Message.c_str();
}

const char *IrwhyGetFindingFunction(IrwhyResultRef Result, size_t Index) {
  const std::optional<Location> &Where = Result->Answer.Findings[Index].Where;
  return Where ? Where->Function.c_str() : "";
}

LLVMBool IrwhyIsFindingError(IrwhyResultRef Result, size_t Index) {
  return Result->Answer.Findings[Index].Level == Severity::Error;
}
