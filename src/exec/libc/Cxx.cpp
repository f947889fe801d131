// The rest of what the C++ ABI asks of a library: new and delete, guards for
// static locals, dynamic_cast and terminate.

#include "exec/Linker.h"
#include "exec/libc/Model.h"
#include "exec/libc/Rtti.h"
#include "exec/libc/Threads.h"
#include "exec/monitor/Progress.h"
#include "exec/threads/RaceDetector.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace irwhy::exec::libc {

constexpr StringLiteral FailNew = "__irwhy_fail_new",
                        CallTerminateHandler = "__irwhy_terminate";

StringRef helperOf(StringRef Name) {
  if (Name.starts_with("_Znw") || Name.starts_with("_Zna"))
    return FailNew;
  return is_contained({"_ZSt9terminatev", "__cxa_throw", "__cxa_rethrow",
                       "__cxa_rethrow_primary_exception"},
                      Name)
             ? StringRef(CallTerminateHandler)
             : "";
}

void terminate(Machine &M) {
  if (const Function *Helper = M.Linked.helper(CallTerminateHandler))
    M.callFromHost(*Helper, {});
  M.abort();
}

static Scalar terminateNow(const Call &C) {
  checkWillReturn(C.M, "the program aborts", C.Site);
  terminate(C.M);
  return number(0);
}

/// By the standard, each form of new or delete calls a plainer one, down to
/// \p Plainest. Returns the first on that way which the program has replaced.
static const Function *findReplacement(const Call &C, StringRef Plainest) {
  constexpr StringLiteral Aligned = "St11align_val_t";
  StringRef Called = C.Site.getCalledOperand()->getName();
  StringRef Tail = Called.contains(Aligned) ? StringRef(Aligned) : "";
  const Function *Found =
      C.replacement(Called.take_front(Plainest.size()) + Tail);
  if (!Found)
    Found = C.replacement(Plainest + Tail);
  return Found && Found->arg_size() == 1U + !Tail.empty() &&
                 Found->arg_size() <= C.Site.arg_size() &&
                 Found->getReturnType() == C.Site.getType() &&
                 Found->getArg(0)->getType() ==
                     C.Site.getArgOperand(0)->getType()
             ? Found
             : nullptr;
}

/// The alignment, where there is one, is the last integer argument.
static Scalar forward(const Call &C, const Function &To) {
  SmallVector<Lanes, 2> Arguments = {{C[0]}};
  for (const Use &Given : drop_begin(C.Site.args()))
    if (To.arg_size() == 2 && Given->getType() == To.getArg(1)->getType())
      Arguments.assign({Lanes{C[0]}, C.M.read(Given)});
  Lanes Result = C.M.callFromHost(To, Arguments);
  return Result.empty() ? C.null() : Result.front();
}

static Scalar allocate(const Call &C) {
  if (const Function *Own =
          findReplacement(C, C.M.pointerWidth() == 64 ? "_Znwm" : "_Znwj"))
    return forward(C, *Own);
  if (const Function *Fail = C.M.Linked.helper(FailNew);
      Fail && isTooLargeToAllocate(C, C.size(0))) {
    // A pass may remove the allocation, and its failure with it.
    Scalar Failure = C.null();
    C.M.makeNondet(Failure, "whether an allocation fails");
    C.M.dependOn(Failure, "operator new");
    C.M.callFromHost(*Fail,
                     {Lanes{Scalar::integer(1, !C.Name.contains("nothrow"))}});
    return Failure;
  }
  uint64_t Alignment = C.Fixed.size() > 1 ? C.size(1) : 1;
  if (!isPowerOf2_64(Alignment) || Alignment > Value::MaximumAlignment)
    C.M.unsupported("this alignment for operator new");
  return C.allocateBlock(C.size(0), mark::Uninitialized,
                         Align(C.M.stopped() ? 1 : Alignment));
}

static Scalar release(const Call &C) {
  const Function *Own = findReplacement(C, "_ZdlPv");
  return Own ? forward(C, *Own) : releaseBlock(C);
}

static Scalar acquireGuard(const Call &C) {
  awaitInitializer(C, C[0]);
  if (C.byteAt(C[0], 0) == 0)
    return number(1);
  endInitializer(C, C[0]);
  return number(0);
}

static Scalar abortGuard(const Call &C) {
  endInitializer(C, C[0]);
  return number(0);
}

static Scalar releaseGuard(const Call &C) {
  // The program tests it with an atomic load before it calls.
  SaveAndRestore Atomically(C.M.Races.IsAtomic, true);
  C.putInteger(C[0], 8, 1);
  return abortGuard(C);
}

ArrayRef<Model> cxxModels() {
  using In = const Call &;
  static constexpr Model Table[] = {
      // The array forms, and those for a 32-bit size, are found through these.
      {"_Znwm", "p:z", allocate},
      {"_ZnwmRKSt9nothrow_t", "p:z", allocate},
      {"_ZnwmSt11align_val_t", "p:zz", allocate},
      {"_ZnwmSt11align_val_tRKSt9nothrow_t", "p:zz", allocate},
      {"_ZdlPv", "v:p", release},
      {"__cxa_guard_acquire", "i:p", acquireGuard},
      {"__cxa_guard_release", "v:p", releaseGuard},
      {"__cxa_guard_abort", "v:p", abortGuard},
      {"__dynamic_cast", "p:ppp",
       [](In C) { return dynamicCast(C.M, C[0], C[1], C[2]); }},
      {"__cxa_pure_virtual", "v:", terminateNow},
      {"__cxa_deleted_virtual", "v:", terminateNow},
      {"__cxa_call_unexpected", "v:", terminateNow},
      {"_ZSt9terminatev", "v:", terminateNow},
  };
  return Table;
}

} // namespace irwhy::exec::libc
