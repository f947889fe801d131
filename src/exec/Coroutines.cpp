#include "exec/Coroutines.h"
#include "exec/Machine.h"
#include "exec/lower/Code.h"
#include "exec/memory/Access.h"
#include "exec/semantics/Semantics.h"
#include "ir/Print.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

using namespace llvm;

namespace irwhy::exec {

/// CoroSplit records the parts in llvm.coro.id. The ramp keeps that call, and
/// may be inlined with it into a coroutine that has not been split.
static bool isUnsplitId(const Value *Token) {
  const auto *Id = dyn_cast<CoroIdInst>(Token);
  return Id && Id->getFunction()->isPresplitCoroutine() &&
         isa<ConstantPointerNull>(Id->getArgOperand(3));
}

static bool isFinalSuspend(const CallBase &Suspend) {
  const auto *Flag = dyn_cast<ConstantInt>(Suspend.getArgOperand(1));
  return Flag && Flag->isOne();
}

static bool takesPointers(const FunctionType &Ty, unsigned Count) {
  return !Ty.isVarArg() && Ty.getNumParams() == Count &&
         all_of(Ty.params(), IsaPred<PointerType>);
}

/// Whether it is the signature of the two functions in a frame.
static bool isLikePart(const FunctionType &Ty, CallingConv::ID Convention) {
  return Convention == CallingConv::Fast && Ty.getReturnType()->isVoidTy() &&
         takesPointers(Ty, 1);
}

static uint64_t promiseOffset(const DataLayout &Layout, uint64_t Alignment) {
  return alignTo(2 * uint64_t(Layout.getPointerSize()),
                 std::max<uint64_t>(Alignment, 1));
}

bool isPromise(const Value &Local) {
  return isa<AllocaInst>(Local) && any_of(Local.users(), isUnsplitId);
}

bool isSymmetricTransfer(const CallBase &Call) {
  return Call.isMustTailCall() &&
         isLikePart(*Call.getFunctionType(), Call.getCallingConv()) &&
         !Call.isByValArgument(0);
}

void Coroutines::reset() {
  Live.clear();
  Active.clear();
  Entries = {};
  Noop.reset();
}

const Coroutines::FrameLayout &Coroutines::layoutOf(const Function &F) {
  auto [Known, IsNew] = Layouts.try_emplace(&F);
  FrameLayout &Found = Known->second;
  if (!IsNew)
    return Found;
  for (const Instruction &I : instructions(F)) {
    if (isa<CoroBeginInst>(I) && isUnsplitId(I.getOperand(0)))
      Found.Begin = cast<CallBase>(&I);
    if (isa<CoroSuspendInst>(I) && isFinalSuspend(cast<CallBase>(I)))
      Found.FinalSuspend = cast<CallBase>(&I);
  }
  Found.Alignment = M.Layout.getPointerABIAlignment(0);
  Found.Size = promiseOffset(M.Layout, 1);
  const auto *Promise = dyn_cast_or_null<AllocaInst>(
      Found.Begin ? cast<User>(Found.Begin->getOperand(0))->getOperand(1)
                  : nullptr);
  if (!Promise)
    return Found;

  Found.Promise = Promise;
  Found.Alignment = std::max(Found.Alignment, Promise->getAlign());
  Found.PromiseOffset = promiseOffset(M.Layout, Promise->getAlign().value());
  Found.Size =
      Found.PromiseOffset +
      M.Layout.getTypeAllocSize(Promise->getAllocatedType()).getKnownMinValue();
  DominatorTree Tree(const_cast<Function &>(F));
  Found.UsesPromiseEarly = any_of(Promise->uses(), [&](const Use &Each) {
    return !isa<CoroIdInst, LifetimeIntrinsic>(Each.getUser()) &&
           !Tree.dominates(Found.Begin, Each);
  });
  return Found;
}

Scalar Coroutines::addressOf(Entry Which) {
  std::optional<Scalar> &Known = Entries[Which];
  if (!Known)
    Known = M.allocate({Object::Kind::Code, M.Current, 0, Align(16)});
  return *Known;
}

Scalar Coroutines::loadEntry(const Scalar &Handle, uint64_t Index) {
  return load(M, offsetBy(Handle, Index * M.Layout.getPointerSize()),
              PointerType::getUnqual(M.Current->getContext()))
      .front();
}

void Coroutines::storeEntry(const Scalar &Handle, Entry Which,
                            const Scalar &Target) {
  store(M, offsetBy(Handle, uint64_t(Which) * M.Layout.getPointerSize()),
        PointerType::getUnqual(M.Current->getContext()), {Target},
        M.Layout.getPointerABIAlignment(0));
}

Scalar Coroutines::noopFrame() {
  if (Noop)
    return *Noop;
  Noop = M.allocate({Object::Kind::Variable, M.Current,
                     promiseOffset(M.Layout, 1), Align(16)});
  for (Entry Which : {Resume, Destroy})
    storeEntry(*Noop, Which, addressOf(DoNothing));
  return *Noop;
}

Scalar Coroutines::frameSize(const CallBase &Call) {
  Scalar Size = Scalar::integer(Call.getType()->getIntegerBitWidth(),
                                layoutOf(*Call.getFunction()).Size);
  // Only an allocator of the program's own can tell what passes decide.
  if (any_of(Call.users(), [](const User *Each) {
        const auto *Allocation = dyn_cast<CallBase>(Each);
        const Function *Callee =
            Allocation ? Allocation->getCalledFunction() : nullptr;
        return !Callee || !Callee->isDeclaration();
      })) {
    Scalar Choice = Size;
    M.makeNondet(Choice, "the size of a coroutine's frame, or whether it is "
                         "allocated at all");
    M.dependOn(Choice, "the program's own allocator");
  }
  return Size;
}

void Coroutines::begin(const CallBase &Call, const Scalar &Memory) {
  const FrameLayout &Shape = layoutOf(*Call.getFunction());
  if (Shape.UsesPromiseEarly)
    return M.unsupported("a promise that is used before llvm.coro.begin");
  for (Entry Which : {Resume, Destroy})
    storeEntry(Memory, Which, addressOf(Which));
  if (Shape.Promise)
    M.write(*Shape.Promise, {offsetBy(Memory, Shape.PromiseOffset)});
  auto New = std::make_shared<Coroutine>(Coroutine{Memory});
  Live[Memory.low()] = New;
  Active[M.Top] = {New};
}

void Coroutines::save(const CallBase &Point) {
  Activation Own = Active.lookup(M.Top);
  if (!Own.Of)
    return M.unsupported("a suspend point outside a `presplitcoroutine`");
  if (!Own.isLatest())
    return;
  Coroutine &Saved = *Own.Of;
  // Once it is suspended, its frame may be another thread's, or gone.
  if (!Saved.IsSuspended && isFinalSuspend(Point))
    storeEntry(Saved.Handle, Resume, Scalar::integer(M.pointerWidth(), 0));
  Saved.Point = &Point;
  Saved.IsSuspended = true;
  const Slot *First = &(*M.Top)[FirstRegister];
  Saved.Registers.assign(First, First + M.Top->Code->InitialSlots.size());
  // It may go on when the calls that track its pointers have ended.
  for (Slot &Each : Saved.Registers)
    Each.Tag = withUnknownBase({.Bits = APInt(), .Object = Each.Tag}).Object;
  M.Objects.takeOffStack(M.Top->StackHeight, [&](const Object &Local) {
    const auto *Alloca = dyn_cast<AllocaInst>(Local.Site);
    if (Alloca && Alloca->hasMetadata(LLVMContext::MD_coro_outside_frame))
      return false;
    Saved.Locals.push_back(Local.Id);
    return true;
  });
  ++M.HiddenChanges;
}

bool Coroutines::isInRamp() const { return Active.lookup(M.Top).Number == 0; }

void Coroutines::cancelSave() {
  if (Activation Own = Active.lookup(M.Top); Own.isLatest())
    Own.Of->IsSuspended = false;
}

/// An exception leaves a coroutine done, as if at its final suspend point.
void Coroutines::endByUnwinding() {
  Activation Own = Active.lookup(M.Top);
  if (!Own.isLatest() || !Live.contains(Own.Of->Handle.low()))
    return;
  storeEntry(Own.Of->Handle, Resume, Scalar::integer(M.pointerWidth(), 0));
  const CallBase *Final = layoutOf(*M.Top->function()).FinalSuspend;
  if (const CallBase *Point = Final ? Final : Own.Of->Point)
    save(*Point);
}

void Coroutines::leave(const Frame &Done) {
  auto Found = Active.find(&Done);
  if (Found == Active.end())
    return;
  // Its locals last until it is freed, and its last activation has ended.
  if (const auto &Left = Found->second.Of; Left.use_count() == 1)
    for (Provenance Local : Left->Locals)
      M.Objects.endOffStack(Local, M.Current);
  Active.erase(Found);
}

static void reportNotResumable(Machine &M, StringRef State) {
  M.fatal({Code::InvalidTarget, "coroutine"}, [&](Finding &Problem) {
    Problem.Message = ("the call goes to a coroutine that " + State).str();
    Problem.Help = "resume or destroy a coroutine only while it is suspended, "
                   "and do not resume it once llvm.coro.done is true";
  });
}

void Coroutines::resume(const Scalar &Handle, Entry How) {
  std::shared_ptr<Coroutine> Found = Live.lookup(Handle.low());
  if (!Found || !Found->IsSuspended)
    return reportNotResumable(M, Found ? "is running" : "was destroyed");
  const CallBase &Point = *Found->Point;
  Frame *New = M.pushFrame(*Point.getFunction(), M.PC - 1);
  if (!New)
    return;
  New->OfResult = &ValueAttributes::unchecked();
  copy(Found->Registers, &(*New)[FirstRegister]);
  Found->IsSuspended = false;
  Active[New] = {Found, ++Found->Resumptions};

  const Op *&Next = OpAfter[&Point];
  if (!Next)
    for (const Op &Each : New->Code->Ops)
      if (Each.Source == &Point)
        Next = &Each + 1;
  M.PC = Next;
  M.write(Point, {Scalar::integer(8, How)});
}

std::optional<Coroutines::Entry> Coroutines::entryAt(const Scalar &Target) {
  for (Entry Which : {Resume, Destroy, DoNothing})
    if (Entries[Which] && Entries[Which]->Bits == Target.Bits)
      return Which;
  // libstdc++ builds the frame of std::noop_coroutine() itself, from a function
  // whose type and calling convention are not those of the calls.
  const Object &Code = M.Objects.entry(Target.Object);
  if (Code.What == Object::Kind::Code && Code.Base == Target.low() &&
      Code.Site->getName().ends_with("22__dummy_resume_destroyEv"))
    return DoNothing;
  return std::nullopt;
}

/// Calls \p Target, which is one of the two functions of a frame.
void Coroutines::enter(const CallBase &Site, const Scalar &Target,
                       const Scalar &Handle) {
  M.settle(Target, "the target of the call");
  if (M.stopped())
    return;
  if (Target.Bits.isZero())
    return reportNotResumable(M, "is done");
  if (std::optional<Entry> Which = entryAt(Target))
    return Which == DoNothing ? void() : resume(Handle, *Which);

  const Function *Part = resolveCallee(M, Target);
  if (!Part)
    return;
  if (Part->isDeclaration() ||
      !isLikePart(*Part->getFunctionType(), Part->getCallingConv()))
    return M.unsupported(operandName(*Part) + " as a part of a coroutine");
  enterFunction(M, *Part, {Lanes{Handle}}, &Site, /*Agrees=*/false);
}

bool Coroutines::callThrough(const CallBase &Call, ArrayRef<Lanes> In) {
  const Scalar &Target = In.back().front();
  if (!isLikePart(*Call.getFunctionType(), Call.getCallingConv()) ||
      !entryAt(Target))
    return false;
  enter(isSymmetricTransfer(Call) ? leaveForTailCall(M, Call) : Call, Target,
        In[0][0]);
  return true;
}

void Coroutines::await(const CallBase &Call, ArrayRef<Lanes> In) {
  const auto *Wrapper = dyn_cast<Function>(Call.getArgOperand(2));
  Type *Result = Call.getIntrinsicID() == Intrinsic::coro_await_suspend_handle
                     ? Call.getArgOperand(1)->getType()
                     : Call.getType();
  if (!Wrapper || Wrapper->isDeclaration() ||
      !takesPointers(*Wrapper->getFunctionType(), 2) ||
      Wrapper->getReturnType() != Result)
    return M.unsupported("this wrapper of await_suspend");
  enterFunction(M, *Wrapper, In.take_front(2), &Call, /*Agrees=*/false);
}

bool Coroutines::finishAwait(const CallBase &Site, const Function &Callee,
                             const Lanes &Result) {
  if (!isa<CoroAwaitSuspendInst>(Site) || Site.getArgOperand(2) != &Callee ||
      Result.empty())
    return false;
  if (Site.getIntrinsicID() == Intrinsic::coro_await_suspend_bool) {
    if (Result[0].Bits.isZero())
      cancelSave();
    return false;
  }
  Scalar Target = loadEntry(Result[0], Resume);
  // The ramp has yet to return its result.
  enter(isInRamp() ? Site : leaveForTailCall(M, Site), Target, Result[0]);
  return true;
}

bool Coroutines::callIntrinsic(const CallBase &Call, const Function &Callee,
                               ArrayRef<Lanes> In) {
  if (!Callee.isIntrinsic() || !Callee.getName().starts_with("llvm.coro."))
    return false;
  auto Yield = [&](const Scalar &Result) { M.write(Call, {Result}); };
  switch (Callee.getIntrinsicID()) {
  case Intrinsic::coro_id:
    break;
  case Intrinsic::coro_alloc:
    Yield(Scalar::integer(1, 1));
    break;
  case Intrinsic::coro_size:
    Yield(frameSize(Call));
    break;
  case Intrinsic::coro_align:
    Yield(Scalar::integer(Call.getType()->getIntegerBitWidth(),
                          layoutOf(*Call.getFunction()).Alignment.value()));
    break;
  case Intrinsic::coro_begin:
    if (isUnsplitId(Call.getArgOperand(0)))
      begin(Call, In[1][0]);
    Yield(In[1][0]);
    break;
  case Intrinsic::coro_free:
    Live.erase(In[1][0].low());
    Yield(In[1][0]);
    break;
  case Intrinsic::coro_save:
    for (const User *Each : Call.users())
      if (const auto *Point = dyn_cast<CoroSuspendInst>(Each))
        save(*Point);
    break;
  case Intrinsic::coro_suspend:
    // There may be values by now that there were not at llvm.coro.save.
    save(Call);
    Yield({APInt::getAllOnes(8)});
    break;
  case Intrinsic::coro_await_suspend_void:
  case Intrinsic::coro_await_suspend_bool:
  case Intrinsic::coro_await_suspend_handle:
    await(Call, In);
    break;
  case Intrinsic::coro_end:
    if (In[1][0].Bits.isOne())
      endByUnwinding();
    else if (!isInRamp())
      leaveForTailCall(M, Call);
    break;
  case Intrinsic::coro_is_in_ramp:
    Yield(Scalar::integer(1, isInRamp()));
    break;
  case Intrinsic::coro_resume:
    enter(Call, loadEntry(In[0][0], Resume), In[0][0]);
    break;
  case Intrinsic::coro_destroy:
    enter(Call, loadEntry(In[0][0], Destroy), In[0][0]);
    break;
  case Intrinsic::coro_subfn_addr:
    Yield(loadEntry(In[0][0], In[1][0].low()));
    break;
  case Intrinsic::coro_done: {
    Scalar Target = loadEntry(In[0][0], Resume);
    Yield(M.derive(APInt(1, M.concrete(Target).isZero()), {&Target}));
    break;
  }
  case Intrinsic::coro_promise: {
    uint64_t Offset = promiseOffset(M.Layout, In[1][0].low());
    Yield(offsetBy(In[0][0], In[2][0].Bits.isOne() ? -Offset : Offset));
    break;
  }
  case Intrinsic::coro_noop:
    Yield(noopFrame());
    break;
  default:
    M.unsupported(operandName(Callee));
  }
  return true;
}

} // namespace irwhy::exec
