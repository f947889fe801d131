// The order of the code, its jumps, and the ways in and out of it.
//
// The code can be entered where jumps meet, and after an op that it always or
// often leaves to a handler. The registers hold nothing there. Elsewhere they
// carry over.

#include "exec/jit/Compiler.h"
#include "exec/fast/Fast.h"

using namespace llvm;

namespace irwhy::exec::jit {

void Compiler::storeAll(ArrayRef<RegisterCache::Half> Unstored) {
  for (const RegisterCache::Half &Each : Unstored)
    storeWord(Asm, 8, homeOf(Each.Key), Each.Value);
}

void Compiler::findTargets() {
  for (const Op &Jump : Lowered.Ops) {
    if (Jump.Kind != OpKind::Jump)
      continue;
    const Op *To = &Jump.data<Op>();
    bool IsOnlyWay = To > &Jump && To[-1].Kind == OpKind::Jump &&
                     isa<BranchInst>(Jump.Source);
    auto [Known, IsNew] =
        Targets.try_emplace(To, Target{Asm.newLabel(), Jump.Imm2, IsOnlyWay});
    Known->second.Steps = std::min(Known->second.Steps, Jump.Imm2);
    Known->second.HasOneWayIn &= IsNew;
  }
}

void Compiler::leaveFor(const Op &O, Handler Run) {
  Asm.loadAddress(OpReg, &O);
  Asm.loadAddress(RAX, reinterpret_cast<const void *>(Run));
  Asm.jump(RAX);
}

Label Compiler::fallback() {
  FallsBackAfterStore |= HasStored;
  RegisterCache::Halves Unstored = Cache.unstored();
  if (LastFallback.To != Undone || LastFallback.Unstored != Unstored) {
    LastFallback = {Undone, std::move(Unstored), Asm.newLabel()};
    OutOfLine.emplace_back([this, Stub = LastFallback] {
      Asm.bind(Stub.Start);
      storeAll(Stub.Unstored);
      Asm.loadAddress(RAX, &Stub.To->Fallbacks);
      Asm.aluImmediate(Alu::Add, 8, Mem{RAX}, 1);
      leaveFor(*Stub.To, Stub.To->Run);
    });
  }
  return LastFallback.Start;
}

/// The code does not ask the monitor, so it is not entered while that must see
/// every access. Only the plain path changes that.
void Compiler::addEntry(const Op &O) {
  Entries.emplace_back(&O - Lowered.Ops.data(), Asm.size());
  Label Refused = Asm.newLabel();
  Asm.aluImmediate(Alu::Cmp, 8, Layout::of(M, M.MonitorAllMask), 0);
  Asm.jumpIf(Cond::NE, Refused);
  OutOfLine.emplace_back([this, &O, Refused] {
    Asm.bind(Refused);
    leaveFor(O, O.Run);
  });
}

/// The same where the code before runs on into \p O.
void Compiler::addSideEntry(const Op &O) {
  Label Body = Asm.newLabel();
  Asm.bind(Body);
  OutOfLine.emplace_back([this, &O, Body] {
    addEntry(O);
    Asm.jump(Body);
  });
}

void Compiler::countSteps(uint64_t Steps, const Op &Next) {
  if (Steps == 0)
    return;
  Label Empty = Asm.newLabel();
  Asm.aluImmediate(Alu::Sub, 8, FuelReg, int32_t(Steps));
  Asm.jumpIf(Cond::S, Empty);
  OutOfLine.emplace_back([this, &Next, Empty] {
    Asm.bind(Empty);
    leaveFor(Next, outOfFuel);
  });
}

/// \p Following is the op whose code comes next, if that is known.
void Compiler::takeJump(const Op &Jump, std::optional<Cond> Only,
                        const Op *Following) {
  Cache.dropIf(std::mem_fn(&RegisterCache::Half::LastUser));
  Target &To = Targets.find(&Jump.data<Op>())->second;
  if (To.HasOneWayIn)
    To.Inherited = Cache;
  uint64_t MoreSteps = Jump.Imm2 - To.Steps;
  if (Only && !MoreSteps)
    return Asm.jumpIf(*Only, To.Enter);

  Label NotTaken = Asm.newLabel();
  if (Only)
    Asm.jumpIf(inverse(*Only), NotTaken);
  if (MoreSteps)
    Asm.aluImmediate(Alu::Sub, 8, FuelReg, int32_t(MoreSteps));
  if (&Jump.data<Op>() != Following)
    Asm.jump(To.Enter);
  Asm.bind(NotTaken);
  IsReachable = Only.has_value();
}

void Compiler::branchIf(Cond Holds, const Op &Branch) {
  const Op *Taken = &Branch + 1, *Other = Taken + 1, *Following = Other + 1;
  LastBranch = &Branch;
  if (&Taken->data<Op>() == Following) {
    std::swap(Taken, Other);
    Holds = inverse(Holds);
  }
  takeJump(*Taken, Holds, nullptr);
  takeJump(*Other, std::nullopt, Following);
}

bool Compiler::branch(const Op &O) {
  Reg Condition = inRegister(readPlain(O.A));
  Asm.test(4, Condition, Condition);
  branchIf(Cond::NE, O);
  return true;
}

void Compiler::dropDeadTemporaries(const Op &Next) {
  const Instruction &I = *Next.Source;
  Cache.dropIf([&](const RegisterCache::Half &Each) {
    return Each.LastUser && Each.Key >= Within.Start &&
           (Each.LastUser->getParent() != I.getParent() || isa<PHINode>(I) ||
            Each.LastUser->comesBefore(&I));
  });
}

bool Compiler::compileOp(const Op &O) {
  if (!Pending) {
    Undone = IsInlining ? Undone : &O;
    Cache.unpinAll();
    dropDeadTemporaries(O);
  }
  switch (O.Kind) {
  case OpKind::Other:
  case OpKind::MonitoredCall:
    return false;
  case OpKind::Zero:
    write(O, O.Result, {});
    return true;
  case OpKind::Move:
  case OpKind::MoveUnmarked:
  case OpKind::CastAddress:
    return move(O);
  case OpKind::MoveIfValid:
    return moveIfValid(O);
  case OpKind::Select:
    return select(O);
  case OpKind::Integer:
    return integer(O);
  case OpKind::Float:
    return floating(O);
  case OpKind::Compare:
    return compare(O);
  case OpKind::AddConstant:
  case OpKind::AddIndex:
    return moveAddress(O);
  case OpKind::AddConstantInBounds:
  case OpKind::AddSignedIndexInBounds:
  case OpKind::AddUnsignedIndexInBounds:
    return moveAddressInBounds(O);
  case OpKind::Load:
    return load(O);
  case OpKind::Store:
    return store(O);
  case OpKind::AllocateDead:
  case OpKind::AllocateLive:
    return allocate(O);
  case OpKind::StartLifetime:
  case OpKind::EndLifetime:
    return markLifetime(O);
  case OpKind::Branch:
    return branch(O);
  case OpKind::Switch:
    return switchOn(O);
  case OpKind::Jump:
    takeJump(O, std::nullopt, &O + 1);
    return true;
  case OpKind::DirectCall:
    return inlineCall(O) || (!IsInlining && call(O));
  case OpKind::Return:
    return returnToCaller(O);
  }
  llvm_unreachable("every kind is listed");
}

/// Joins the ways to \p O, and says whether there is any.
void Compiler::beginOp(const Op &O) {
  auto Found = Targets.find(&O);
  if (Found != Targets.end()) {
    Target &Here = Found->second;
    // The jump to the block before has counted these steps too.
    if (IsReachable && Here.Steps)
      Asm.aluImmediate(Alu::Add, 8, FuelReg, int32_t(Here.Steps));
    Asm.bind(Here.Enter);
    countSteps(Here.Steps, O);
    Cache = Here.Inherited.value_or(RegisterCache());
    IsReachable = true;
    if (std::exchange(Here.Inherited, std::nullopt) || O.Kind == OpKind::Other)
      return;
    return addSideEntry(O);
  }
  if (O.Kind == OpKind::Other)
    return;
  if (IsReachable) {
    if (!Pending && O.Kind != OpKind::Jump && Undone->fallsBackOften()) {
      dropDeadTemporaries(O);
      storeAll(Cache.unstored());
      Cache = {};
      addSideEntry(O);
    }
    return;
  }
  // A terminator has taken its jumps, or its handler will. So has a comparison
  // that took the branch after it.
  if (&O == LastBranch)
    return;
  if (O.Kind == OpKind::Jump && &O != Lowered.Ops.data() &&
      (&O)[-1].Source == O.Source && !isa<InvokeInst>(O.Source))
    return;
  Cache = {};
  addEntry(O);
  IsReachable = true;
}

MachineCode Compiler::run() {
  findTargets();
  for (const Op &O : Lowered.Ops) {
    beginOp(O);
    if (!IsReachable || compileOp(O))
      continue;
    storeAll(Cache.unstored());
    leaveFor(*Undone, Undone->Run);
    Pending.reset();
    IsReachable = false;
  }
  // One may add another.
  for (size_t Index = 0; Index != OutOfLine.size(); ++Index)
    std::exchange(OutOfLine[Index], nullptr)();
  return {std::move(Asm).finish(), std::move(Entries)};
}

} // namespace irwhy::exec::jit
