// Compiles a small callee in place of the call to it, with no frame. Most calls
// in unoptimized C++ and Rust are to such functions.
//
// A fallback inside the callee goes to the handler of the outermost call, which
// starts it all again. So the callee must be one block, and may have no
// fallback after a store. Its slots are temporaries of the caller's code, which
// go to Machine::InlinedSlots if the registers run out.

#include "exec/jit/Compiler.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace irwhy::exec::jit {
namespace {

/// What a call takes, with all the calls that it makes.
struct InlineCost {
  int64_t Steps = 0;
  unsigned Depth = 0;
  size_t Ops = 0;
};

/// Returns false unless \p Callee is straight code, and small.
bool addCost(const Routine &Callee, unsigned Depth, InlineCost &Total) {
  constexpr size_t MaxOps = 64;
  Total.Steps += Callee.EntrySteps;
  Total.Depth = std::max(Total.Depth, Depth);
  Total.Ops += Callee.Ops.size();
  if (!Callee.HasPlainEntry || Total.Ops > MaxOps ||
      Callee.Ops.back().Kind != OpKind::Return)
    return false;
  return all_of(drop_end(Callee.Ops), [&](const Op &O) {
    if (O.Kind == OpKind::DirectCall)
      return addCost(*O.data<CallSite>().Callee, Depth + 1, Total);
    return !is_contained({OpKind::Other, OpKind::AllocateDead,
                          OpKind::AllocateLive, OpKind::Branch, OpKind::Switch,
                          OpKind::Jump, OpKind::Return},
                         O.Kind);
  });
}

} // namespace

bool Compiler::compileCallee(const Op &Call) {
  const auto &Site = Call.data<CallSite>();
  const Routine &Callee = *Site.Callee;
  const Op &Return = Callee.Ops.back();
  auto OfResult = {static_cast<const ValueAttributes *>(Return.Data),
                   Site.OfResult};
  // The callee's slots follow its caller's, or start the machine's.
  uint32_t Start = InlinedKey + Layout::of(M, M.InlinedSlots).Offset;
  Scope Caller = Within, Inner{&Callee, Caller.End ? Caller.End : Start};
  Inner.End = Inner.Start + advance(FirstRegister, Callee.Uses.size());
  if (Inner.End - Start > sizeof(M.InlinedSlots) || Return.Aux > 2 ||
      any_of(OfResult,
             [](const auto *Attrs) { return Attrs && !canCheck(*Attrs); }) ||
      !checkArguments(Site))
    return false;

  for (auto [Index, Argument] : enumerate(Site.Arguments)) {
    Cache.unpinAll();
    Operand Given = readUnmarked(Argument);
    Within = Inner;
    write(Return, advance(FirstRegister, Index), Given);
    Within = Caller;
  }
  SmallVector<Operand, 2> Result;
  Within = Inner;
  if (!all_of(drop_end(Callee.Ops), [&](const Op &O) { return compileOp(O); }))
    return false;
  Cache.unpinAll();
  for (unsigned Index : seq<unsigned>(Return.Aux))
    Result.push_back(readUnmarked(advance(Return.A, Index)));
  for (const ValueAttributes *Attrs : OfResult)
    if (Attrs)
      require(*Attrs, Result.front());

  Within = Caller;
  Cache.dropIf(
      [&](const RegisterCache::Half &Each) { return Each.Key >= Inner.Start; });
  for (auto [Index, Value] : enumerate(Result))
    write(Call, advance(Call.Result, Index), Value);
  return true;
}

bool Compiler::inlineCall(const Op &Call) {
  if (IsInlining)
    return compileCallee(Call);
  InlineCost Cost;
  if (!addCost(*Call.data<CallSite>().Callee, 1, Cost))
    return false;

  SaveAndRestore Inlining(IsInlining, true);
  // Only an attempt shows whether each op can be compiled.
  auto Before = std::tuple(Within, Cache, LastFallback);
  Assembler::Position Start = Asm.position();
  size_t Stubs = OutOfLine.size();
  HasStored = FallsBackAfterStore = false;

  // The calls would neither have run out of fuel nor gone too deep.
  Asm.aluImmediate(Alu::Cmp, 8, FuelReg, int32_t(Cost.Steps));
  fallBackIf(Cond::L);
  Asm.aluImmediate(Alu::Cmp, 8, Layout::of(M, M.DepthLeft),
                   int32_t(Cost.Depth));
  fallBackIf(Cond::B);
  if (compileCallee(Call) && !FallsBackAfterStore) {
    Asm.aluImmediate(Alu::Sub, 8, FuelReg, int32_t(Cost.Steps));
    return true;
  }
  std::tie(Within, Cache, LastFallback) = std::move(Before);
  Asm.rewind(Start);
  OutOfLine.resize(Stubs);
  Pending.reset();
  return false;
}

} // namespace irwhy::exec::jit
