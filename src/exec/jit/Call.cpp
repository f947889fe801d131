// Direct calls, returns, and the attributes of the values that they pass. A
// frame is pushed and popped just as in fast/Call.cpp, so either may return
// from a call that the other has made.

#include "exec/jit/Compiler.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::exec::jit {

bool Compiler::canCheck(const ValueAttributes &Attrs) {
  return !Attrs.NoFPClass && !(Attrs.Dereferenceable && Attrs.OrNull) &&
         isUInt<28>(Attrs.Alignment) && isUInt<28>(Attrs.Dereferenceable) &&
         (Attrs.Ranges.empty() ||
          (Attrs.Ranges.size() == 1 && !Attrs.Ranges[0].isUpperWrapped()));
}

void Compiler::require(const ValueAttributes &Attrs, Operand Value) {
  Address At{Value};
  requireAligned(At, Attrs.Alignment - 1);
  if (Attrs.Dereferenceable) {
    Reg Entry = liveEntryFor(Value.Tag);
    if (!hasRoom(Value, Attrs.Dereferenceable))
      requireInside(Entry, At, Attrs.Dereferenceable);
  } else if (Attrs.NonNull) {
    Reg Bits = inRegister(Value.Bits);
    Asm.test(8, Bits, Bits);
    fallBackIf(Cond::E);
  }
  for (const ConstantRange &Range : Attrs.Ranges) {
    uint64_t Lower = Range.getLower().getZExtValue();
    Asm.load(8, RAX, inRegister(Value.Bits));
    if (Lower)
      alu(Alu::Sub, 8, RAX, Word::constant(Lower));
    alu(Alu::Cmp, 8, RAX,
        Word::constant(Range.getUpper().getZExtValue() - Lower));
    fallBackIf(Cond::AE);
  }
}

bool Compiler::moveIfValid(const Op &O) {
  const auto &Attrs = O.data<ValueAttributes>();
  if (!canCheck(Attrs))
    return false;
  Operand Value = readUnmarked(O.A);
  require(Attrs, Value);
  write(O, O.Result, Value);
  return true;
}

bool Compiler::checkArguments(const CallSite &Site) {
  auto Guards = concat<const Guard>(Site.Guards, Site.Callee->ParameterGuards);
  if (!all_of(Guards, [](const Guard &Each) { return canCheck(*Each.Attrs); }))
    return false;
  for (const Guard &Each : Guards) {
    Cache.unpinAll();
    Register Argument = Site.Arguments[Each.Index];
    require(*Each.Attrs, {read(bitsOf(Argument)), read(tagOf(Argument))});
  }
  return true;
}

bool Compiler::call(const Op &O) {
  const auto &Site = O.data<CallSite>();
  Routine &Callee = *Site.Callee;
  // The plain path may want such a call's arguments again when it returns.
  if (Site.OfResult == &ValueAttributes::unchecked() || !Callee.HasPlainEntry ||
      !checkArguments(Site))
    return false;

  Mem DepthLeft = Layout::of(M, M.DepthLeft);
  Asm.aluImmediate(Alu::Cmp, 8, DepthLeft, 0);
  fallBackIf(Cond::E);
  Asm.loadAddress(RDX, static_cast<const void *>(&Callee.SpareFrames));
  Asm.load(8, RAX, Mem{RDX});
  Asm.test(8, RAX, RAX);
  fallBackIf(Cond::E);
  for (auto [Index, Argument] : enumerate(Site.Arguments)) {
    Cache.unpinAll();
    auto [Bits, Tag] = readUnmarked(Argument);
    storeWord(Asm, 8, {RAX, bitsOf(advance(FirstRegister, Index))}, Bits);
    storeWord(Asm, 8, {RAX, tagOf(advance(FirstRegister, Index))}, Tag);
  }
  Cache.dropIf([&](const RegisterCache::Half &Each) {
    return Each.LastUser == O.Source;
  });
  storeAll(Cache.unstored());

  Asm.load(8, RCX, Mem{RAX, offsetof(Frame, Caller)});
  Asm.store(8, {RDX}, RCX);
  Asm.store(8, {RAX, offsetof(Frame, Caller)}, FrameReg);
  storeWord(Asm, 8, {RAX, offsetof(Frame, Call)}, Word::address(&O));
  storeWord(Asm, 8, {RAX, offsetof(Frame, OfResult)},
            Word::address(Site.OfResult));
  Asm.load(8, RCX, Layout::stackOf(M).Height);
  Asm.store(8, {RAX, offsetof(Frame, StackHeight)}, RCX);
  Asm.aluImmediate(Alu::Sub, 8, DepthLeft, 1);
  Asm.load(8, FrameReg, RAX);
  Asm.store(8, Layout::of(M, M.Top), FrameReg);
  countSteps(Callee.EntrySteps, Callee.Ops.front());
  Asm.loadAddress(OpReg, Callee.Ops.data());
  Asm.jump(Mem{OpReg, offsetof(Op, Run)});
  IsReachable = false;
  return true;
}

/// Returns the Aux slots from A. Data is the function's return attributes, if
/// any.
bool Compiler::returnToCaller(const Op &O) {
  const auto *Attrs = static_cast<const ValueAttributes *>(O.Data);
  if (O.Aux > 2 || (Attrs && !canCheck(*Attrs)))
    return false;
  // The handler checks the call's own attributes.
  Asm.aluImmediate(Alu::Cmp, 8, Mem{FrameReg, offsetof(Frame, OfResult)}, 0);
  fallBackIf(Cond::NE);
  SmallVector<Operand, 2> Result;
  for (unsigned Index : seq<unsigned>(O.Aux))
    Result.push_back(readUnmarked(advance(O.A, Index)));
  if (Attrs)
    require(*Attrs, Result.front());

  endLocals(O);
  Asm.load(8, RDX, Mem{FrameReg, offsetof(Frame, Caller)});
  if (!Result.empty()) {
    Asm.load(8, RAX, Mem{FrameReg, offsetof(Frame, Call)});
    Asm.load(4, RAX, Mem{RAX, offsetof(Op, Result)});
  }
  for (auto [Index, Value] : enumerate(Result)) {
    storeWord(Asm, 8, {RDX, bitsOf(advance(0, Index)), RAX}, Value.Bits);
    storeWord(Asm, 8, {RDX, tagOf(advance(0, Index)), RAX}, Value.Tag);
  }
  Asm.load(8, OpReg, Mem{FrameReg, offsetof(Frame, Call)});
  Asm.loadAddress(RAX, static_cast<const void *>(&Lowered.SpareFrames));
  Asm.load(8, RCX, Mem{RAX});
  Asm.store(8, {FrameReg, offsetof(Frame, Caller)}, RCX);
  Asm.store(8, {RAX}, FrameReg);
  Asm.load(8, FrameReg, RDX);
  Asm.store(8, Layout::of(M, M.Top), FrameReg);
  Asm.aluImmediate(Alu::Add, 8, Layout::of(M, M.DepthLeft), 1);
  Asm.aluImmediate(Alu::Add, 8, OpReg, sizeof(Op));
  Asm.jump(Mem{OpReg, offsetof(Op, Run)});
  IsReachable = false;
  return true;
}

} // namespace irwhy::exec::jit
