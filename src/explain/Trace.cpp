#include "explain/Trace.h"
#include "explain/ExplainContext.h"
#include "explain/Follow.h"
#include "ir/Print.h"
#include "support/Demangle.h"
#include "support/Progress.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

static const Value *findValue(const Function &F, StringRef Name) {
  Name = Name.ltrim('%');
  int Number = 0;
  if (Name.getAsInteger(10, Number))
    return F.getValueSymbolTable()->lookup(Name.trim('"'));
  ModuleSlotTracker Slots(F.getParent(), /*ShouldInitializeAllMetadata=*/false);
  Slots.incorporateFunction(F);
  for (const Instruction &I : instructions(F))
    if (Slots.getLocalSlot(&I) == Number)
      return &I;
  return nullptr;
}

static unsigned lineInInput(const LoadedModule &IR, const Instruction &I) {
  if (!IR.isFromSource())
    return IR.lineOf(I);
  return I.getDebugLoc() ? I.getDebugLoc().getLine() : 0;
}

static std::string listCandidates(const LoadedModule &IR,
                                  ArrayRef<const Instruction *> Found) {
  constexpr size_t MaxListed = 8;
  auto Name = [&](const Instruction *I) {
    unsigned Line = lineInInput(IR, *I);
    return (I->getType()->isVoidTy() ? "a " + std::string(I->getOpcodeName())
                                     : operandName(*I)) +
           " in " + operandName(*I->getFunction()) +
           (Line ? " on line " + utostr(Line) : "");
  };
  return join(map_range(Found.take_front(MaxListed), Name), ", ") +
         (Found.size() > MaxListed ? ", ..." : "");
}

static Expected<const Instruction *>
findInstruction(const LoadedModule &IR, ArrayRef<std::string> Within,
                const TraceOptions &Request) {
  SmallVector<const Instruction *> Found;
  for (const Function &F : IR.module()) {
    if (F.isDeclaration() ||
        !(Within.empty() || is_contained(Within, functionName(F))))
      continue;
    const Value *Named =
        Request.Value.empty() ? nullptr : findValue(F, Request.Value);
    for (const Instruction &I : instructions(F))
      if ((Request.Value.empty() || &I == Named ||
           (I.getType()->isVoidTy() &&
            StringRef(Request.Value).ltrim('%') == I.getOpcodeName())) &&
          (!Request.Line || lineInInput(IR, I) == Request.Line))
        Found.push_back(&I);
  }
  SmallVector<std::string> Conditions;
  if (!Request.Value.empty())
    Conditions.push_back("is called " + Request.Value);
  if (Request.Line)
    Conditions.push_back("starts on line " + utostr(Request.Line));
  if (Found.empty())
    return badUsage(
        "no instruction in " +
            (Within.empty() ? IR.name() : "@" + Within.front()) + " " +
            join(Conditions, " and "),
        Request.Line
            ? "give the first line of an instruction; in bitcode, use `--value`"
            : "an argument or a block cannot be traced, "
              "but `--function` shows every change");
  if (Found.size() > 1)
    return badUsage(
        countOf(Found.size(), "instruction") +
            " match: " + listCandidates(IR, Found),
        "narrow it down with `--line N`, `--function NAME`, `--value %NAME` "
        "or, for an instruction with no result, `--value OPCODE`");
  return Found.front();
}

static void followFunction(Pipeline &Passes, const History &Past,
                           TraceResult &Result) {
  for (auto [Before, After] : zip(Past.Versions, drop_begin(Past.Versions))) {
    Listing Old(Before.Text), New(After.Text);
    if (After.Text.empty() && !Before.Text.empty())
      Result.Events.push_back({Passes.identify(*After.By),
                               TraceResult::Event::Kind::DeletedFunction});
    else if (Old.Keys != New.Keys)
      Result.Events.push_back({Passes.identify(*After.By),
                               TraceResult::Event::Kind::Changed,
                               findChange(Old, New).Diff});
  }
}

static Error followInstruction(Pipeline &Passes, const History &Past,
                               const Instruction &I, TraceResult &Result) {
  const Function &F = *I.getFunction();
  Listing Start(Past.Versions.front().Text);
  std::vector<size_t> Lines = instructionLines(Start);
  std::optional<size_t> Line;
  // Reading old IR may add or drop instructions, such as casts of pointers.
  if (Lines.size() == F.getInstructionCount())
    Line = Lines[std::distance(
        inst_begin(F), find_if(instructions(F), [&](const Instruction &Each) {
          return &Each == &I;
        }))];
  for (size_t Each : Lines)
    if (I.hasName() &&
        Start.Lines[Each].starts_with("  " + operandName(I) + " = "))
      Line = Each;
  if (!Line)
    return badUsage(
        "that instruction cannot be identified in the IR that opt prints",
        "give it a name, or trace the whole function");

  std::string Last = Start.Lines[*Line].trim().str();
  for (auto [Before, After] : zip(Past.Versions, drop_begin(Past.Versions))) {
    Listing Old(Before.Text), New(After.Text);
    FollowedValue Next =
        After.Text.empty()
            ? FollowedValue{std::nullopt,
                            TraceResult::Event{
                                {}, TraceResult::Event::Kind::DeletedFunction}}
        : Old.Keys == New.Keys ? FollowedValue{Line, std::nullopt}
                               : followLine(Old, *Line, New, After.Counterparts,
                                            Past.KeepsNumbers);
    if (Next.Happened) {
      Next.Happened->Pass = Passes.identify(*After.By);
      Result.Events.push_back(std::move(*Next.Happened));
    }
    Line = Next.Line;
    if (!Line)
      break;
    Last = New.Lines[*Line].trim();
  }
  if (Line)
    Result.FinalText = std::move(Last);
  return Error::success();
}

Expected<TraceResult> trace(const InputFile &Input, const OptFlags &Flags,
                            const ExplainOptions &Options,
                            const TraceOptions &Request) {
  const Instruction *Followed = nullptr;
  if (Request.Line || !Request.Value.empty()) {
    if (Error Failure =
            findInstruction(*Input.Loaded, Options.Functions, Request)
                .moveInto(Followed))
      return Failure;
  } else if (Options.Functions.size() != 1 ||
             Options.Functions.front() == "*") {
    return badUsage(
        "`trace` follows one instruction or one function",
        "name it with `--value %NAME`, `--line N` or `--function NAME`");
  }
  TraceResult Result{Followed ? functionName(*Followed->getFunction())
                              : Options.Functions.front()};

  ExplainContext Context{Input, Flags, Options};
  if (Error Failure = runPipeline(Context))
    return Failure;
  Pipeline &Passes =
      Context.Passes->pipeline(Context.fileWith(Result.Function));
  progress::show("following " + displayName(Result.Function));
  History Past = Passes.follow(Result.Function);
  Result.PassExecutions = Past.Run.PassesBegun;
  if (!Past.Run.reached())
    Result.Stopped = {.Kind = Code::PipelineStopped,
                      .Message = "the pipeline did not get past " +
                                 (Past.Run.PassesBegun
                                      ? Passes.identify(Past.Run.Last).inWords()
                                      : "its start"),
                      .Level = Severity::Warning,
                      .Help = "`irwhy explain` says why"};
  if (Past.Versions.empty() || Past.Versions.front().Text.empty())
    return badUsage("the pipeline did not show @" + Result.Function,
                    Past.Run.Message);
  if (!Followed) {
    followFunction(Passes, Past, Result);
    return Result;
  }
  Result.Instruction = Input.Loaded->locate(*Followed);
  if (Error Failure = followInstruction(Passes, Past, *Followed, Result))
    return Failure;
  return Result;
}

} // namespace irwhy
