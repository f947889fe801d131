// How an exception finds its landing pad, as under the Itanium ABI: a search
// for a handler comes first, and only if there is one is any frame left.

#include "exec/Coroutines.h"
#include "exec/Machine.h"
#include "exec/libc/Library.h"
#include "exec/libc/Rtti.h"
#include "exec/libc/State.h"
#include "exec/lower/Code.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/monitor/Progress.h"
#include "exec/semantics/Semantics.h"
#include "exec/threads/Scheduler.h"
#include "ir/Print.h"

using namespace llvm;

namespace irwhy::exec {

using libc::Exception;

Exception *findException(Machine &M, const Scalar &Pointer) {
  M.settle(Pointer, "the pointer to an exception");
  auto Found = M.Libc.Exceptions.find(Pointer.low());
  if (Found != M.Libc.Exceptions.end())
    return &Found->second;
  M.unsupported("an exception that __cxa_throw did not throw");
  return nullptr;
}

int selectorFor(Machine &M, const Scalar &TypeInfo) {
  auto &Known = M.Libc.Selectors;
  if (!is_contained(Known, TypeInfo.low()))
    Known.push_back(TypeInfo.low());
  return int(find(Known, TypeInfo.low()) - Known.begin()) + 1;
}

static void dropFrame(Machine &M, Exit How) {
  Lanes NoResult;
  if (M.Monitor.isAttached(*M.Top))
    M.Monitor.leave(How, NoResult);
  M.Objects.popTo(M.Top->StackHeight, M.Current);
  M.popFrame();
  M.spendStep();
}

bool abandonFrame(Machine &M, Exit How) {
  bool ReturnsToHost = !M.Top->Call;
  dropFrame(M, How);
  if (M.stopped() || !ReturnsToHost)
    return !M.stopped();
  if (M.Harness && !M.Top)
    M.stop(Outcome::Ending::Unwound);
  else
    M.interruptModel(How);
  return false;
}

/// The selector with which the call at \p Site takes \p Raised: zero for a
/// cleanup, and nothing if it lets it pass.
static std::optional<int> selectClause(Machine &M, const Op *Site,
                                       Exception &Raised) {
  const auto *Invoke = Site ? dyn_cast<InvokeInst>(Site->Source) : nullptr;
  if (!Invoke)
    return std::nullopt;
  const LandingPadInst *Pad = Invoke->getLandingPadInst();
  const Value *Personality =
      Invoke->getFunction()->getPersonalityFn()->stripPointerCasts();
  bool IsRust = Personality->getName() == "rust_eh_personality";
  if (!Pad || !(M.Harness || IsRust ||
                is_contained({"__gxx_personality_v0", "__gcc_personality_v0"},
                             Personality->getName()))) {
    M.unsupported("the personality " + operandName(*Personality));
    return std::nullopt;
  }

  for (unsigned Index : seq(Pad->getNumClauses())) {
    Lanes Types = M.read(Pad->getOperandUse(Index));
    // A panic has no type that C++ could name, and Rust's clauses name none.
    bool IsUntyped = M.Harness || Raised.IsPanic || Raised.EndsThread;
    std::optional<Scalar> Given;
    for (const Scalar &CatchType : Types)
      if (!Given && (!IsUntyped || CatchType.Bits.isZero()))
        Given = IsUntyped ? Raised.Thrown
                          : libc::matchHandler(M, Raised.Thrown,
                                               Raised.TypeInfo, CatchType);
    // A filter takes whatever it does not list.
    if (Pad->isFilter(Index) && !Given)
      return -1;
    if (Pad->isCatch(Index) && Given) {
      if (Raised.EndsThread)
        M.unsupported("a handler that catches the end of a thread");
      if (!M.Harness && IsRust != Raised.IsPanic)
        M.unsupported("catching an exception of another language");
      Raised.Adjusted = *Given;
      return selectorFor(M, Types.front());
    }
  }
  return Pad->isCleanup() ? std::optional(0) : std::nullopt;
}

static void reportUnwinding(Machine &M, const Value &Holder) {
  M.undefined({Code::BrokenAttribute, "nounwind", nullptr, &Holder},
              [&](Finding &Problem) {
                Problem.Message =
                    "an exception leaves " +
                    (isa<Function>(Holder) ? operandName(Holder) : "a call") +
                    ", which is marked `nounwind`";
                Problem.Help = "remove `nounwind`";
                noteAnnotation(Problem, Holder, "nounwind", M.Program);
              });
}

/// Goes to the first landing pad that takes the exception.
static void unwind(Machine &M, Exception &Raised, const Op *Site) {
  // A thread may exit through any function, as if by longjmp.
  auto CheckMayUnwind = [&](const Value &Holder, bool IsNoUnwind) {
    if (IsNoUnwind && !Raised.EndsThread)
      reportUnwinding(M, Holder);
  };
  // Where the exception starts in a function with no body, no frame stands for
  // that function.
  if (const Function *Thrower =
          Site ? cast<CallBase>(Site->Source)->getCalledFunction() : nullptr;
      Thrower)
    CheckMayUnwind(*Thrower, Thrower->doesNotThrow());
  while (!M.stopped()) {
    if (const auto *Call = Site ? cast<CallBase>(Site->Source) : nullptr)
      CheckMayUnwind(*Call,
                     Call->getAttributes().hasFnAttr(Attribute::NoUnwind));
    if (std::optional<int> Selector = selectClause(M, Site, Raised)) {
      M.Libc.Landing = {Raised.Thrown, Scalar::integer(32, *Selector)};
      // The second jump after an invoke is to its landing pad.
      M.PC = Site + 2;
      // From its handler on, a panic is plain data of the program's.
      if (Raised.IsPanic && *Selector > 0)
        M.Libc.Exceptions.erase(Raised.Thrown.low());
      return;
    }
    CheckMayUnwind(*M.Top->function(), M.Top->function()->doesNotThrow());
    if (Raised.EndsThread && !M.Top->Caller) {
      M.Libc.Exceptions.erase(Raised.Thrown.low());
      dropFrame(M, Exit::Unwind);
      return M.returnToHost({});
    }
    Site = M.Top->unwindsTo();
    if (!M.stopped() && !abandonFrame(M, Exit::Unwind))
      M.Transfer = [&M, &Raised, Site] { unwind(M, Raised, Site); };
  }
}

void throwException(Machine &M, uint64_t Address, const Op *Site) {
  Exception &Raised = M.Libc.Exceptions.at(Address);
  ++Raised.InFlight;
  Raised.Thrower = M.Threads.current().Number;
  const Op *Next = Site;
  for (const Frame *F = M.Top; F && !M.stopped();
       Next = F->unwindsTo(), F = F->Caller) {
    M.spendStep();
    if (selectClause(M, Next, Raised).value_or(0) != 0)
      return unwind(M, Raised, Site);
    // A function such as `new (std::nothrow)` may have a handler of its own.
    if (!F->Call && F->Caller &&
        (!F->ModelCall || cast<CallBase>(F->ModelCall->Source)->doesNotThrow()))
      M.unsupported("an exception that leaves a callback of a library function "
                    "which does not throw");
  }

  if (Raised.IsPanic)
    return M.unsupported("_Unwind_RaiseException with no handler");
  // With no handler the program ends, and no destructor runs.
  for (const Frame *F = M.Top; F; F = F->Caller)
    if (const Value *Holder = findHolder(*F, Attribute::NoUnwind))
      reportUnwinding(M, *Holder);
  // It counts as caught, so that a terminate handler can look at it.
  --Raised.InFlight;
  ++Raised.Holders;
  M.Libc.Caught.push_back(Address);
  libc::terminate(M);
}

void unwindThread(Machine &M) {
  // Landing pads hand this address on to `resume`.
  Scalar Token = M.allocate({Object::Kind::External, M.Current});
  Exception &Raised =
      M.Libc.Exceptions
          .insert_or_assign(Token.low(), Exception{.Thrown = Token,
                                                   .TypeInfo = Token,
                                                   .Destructor = Token,
                                                   .EndsThread = true})
          .first->second;
  M.Transfer = [&M, &Raised, Site = M.PC - 1] { unwind(M, Raised, Site); };
}

void throwFromHarness(Machine &M, const Scalar &Thrown) {
  Exception &Raised =
      M.Libc.Exceptions
          .insert_or_assign(Thrown.low(), Exception{Thrown, Thrown, Thrown})
          .first->second;
  M.Transfer = [&M, &Raised, Site = M.PC - 1] { unwind(M, Raised, Site); };
}

void resumeException(Machine &M, const Lanes &Landed) {
  if (Landed.empty())
    return M.unsupported("this `resume`");
  if (Exception *Raised = findException(M, Landed.front()))
    unwind(M, *Raised, nullptr);
}

Lanes land(Machine &M, const Instruction &Pad) {
  M.Coros.cancelSave();
  ArrayRef Leaves = M.Types.of(Pad.getType()).Leaves;
  if (Leaves.size() != 2 || !Leaves[0].Ty->isPointerTy() ||
      !Leaves[1].Ty->isIntegerTy(32))
    M.unsupported("a landingpad of type " + typeName(*Pad.getType()));
  return M.Libc.Landing;
}

} // namespace irwhy::exec
