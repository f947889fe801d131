// The life of a C++ exception. semantics/Unwind.cpp carries it to its handler.

#include "exec/libc/Model.h"
#include "exec/libc/State.h"
#include "exec/lower/Code.h"
#include "exec/semantics/Semantics.h"
#include "exec/threads/RaceDetector.h"
#include "exec/threads/Scheduler.h"

using namespace llvm;

namespace irwhy::exec::libc {

static Scalar allocateException(const Call &C) {
  return C.M.allocate({Object::Kind::Heap, &C.Site, C.size(0), HeapAlignment,
                       mark::Uninitialized});
}

static Scalar raise(const Call &C, uint64_t Address) {
  Machine &M = C.M;
  findException(M, number(int64_t(Address)));
  ++M.HiddenChanges;
  M.Transfer = [&M, Address, Site = M.PC - 1] {
    throwException(M, Address, Site);
  };
  return number(0);
}

static Scalar describe(const Call &C) {
  C.M.Libc.Exceptions.insert_or_assign(
      C[0].low(),
      Exception{withUnknownBase(C[0]), withUnknownBase(C[1]), C[2]});
  return C[0];
}

static Scalar raisePanic(const Call &C) {
  Exception Panic{withUnknownBase(C[0]), C.null(), C.null()};
  Panic.IsPanic = true;
  C.M.Libc.Exceptions.insert_or_assign(C[0].low(), std::move(Panic));
  return raise(C, C[0].low());
}

static Scalar rethrow(const Call &C) {
  if (!C.M.Libc.Caught.empty())
    return raise(C, C.M.Libc.Caught.back());
  terminate(C.M);
  return number(0);
}

static Scalar caughtObject(const Call &C) {
  Exception *Found = findException(C.M, C[0]);
  return Found ? Found->Adjusted : C.null();
}

static Scalar beginCatch(const Call &C) {
  if (Exception *Found = findException(C.M, C[0])) {
    ++C.M.HiddenChanges;
    ++Found->Holders;
    Found->InFlight -= Found->InFlight != 0;
    C.M.Libc.Caught.push_back(C[0].low());
  }
  return caughtObject(C);
}

static Scalar releaseException(const Call &C, Exception *Held) {
  ++C.M.HiddenChanges;
  // Threads that share it through exception_ptr count it atomically.
  if (Held)
    C.M.Races.release(Held->Thrown.low());
  if (!Held || --Held->Holders != 0 || Held->InFlight != 0)
    return number(0);
  C.M.Races.acquire(Held->Thrown.low());
  Exception Done = std::move(*Held);
  C.M.Libc.Exceptions.erase(Done.Thrown.low());
  if (!Done.Destructor.Bits.isZero())
    if (const Function *Destructor = C.callbackAt(Done.Destructor, 1))
      C.M.callFromHost(*Destructor, {Lanes{Done.Thrown}});
  freeBlock(C.M, Done.Thrown);
  return number(0);
}

static Scalar endCatch(const Call &C) {
  auto &Caught = C.M.Libc.Caught;
  return releaseException(
      C, Caught.empty()
             ? nullptr
             : findException(C.M, number(int64_t(Caught.pop_back_val()))));
}

static Scalar hold(const Call &C, const Scalar &Thrown) {
  ++C.M.HiddenChanges;
  Exception *Found = findException(C.M, Thrown);
  if (Found)
    ++Found->Holders;
  return Found ? Found->Thrown : C.null();
}

static Scalar holdCurrent(const Call &C) {
  auto &Caught = C.M.Libc.Caught;
  return Caught.empty() ? C.null() : hold(C, number(int64_t(Caught.back())));
}

static Scalar countInFlight(const Call &C) {
  int64_t Count = 0;
  for (const auto &Each : C.M.Libc.Exceptions)
    if (Each.second.Thrower == C.M.Threads.current().Number)
      Count += Each.second.InFlight;
  return number(Count);
}

ArrayRef<Model> exceptionModels() {
  using In = const Call &;
  static constexpr Model Table[] = {
      {"__cxa_allocate_exception", "p:z", allocateException},
      {"__cxa_free_exception", "v:p", releaseBlock},
      {"__cxa_throw", "v:ppp",
       [](In C) { return raise(C, describe(C).low()); }},
      {"__cxa_init_primary_exception", "p:ppp", describe},
      // std::exception_ptr is built on these, which are named as in libc++abi.
      {"__cxa_current_primary_exception", "p:", holdCurrent},
      {"__cxa_rethrow_primary_exception", "v:p",
       [](In C) { return raise(C, C[0].low()); }},
      {"__cxa_increment_exception_refcount", "v:p",
       [](In C) { return hold(C, C[0]); }},
      {"__cxa_decrement_exception_refcount", "v:p",
       [](In C) { return releaseException(C, findException(C.M, C[0])); }},
      {"_Unwind_RaiseException", "i:p", raisePanic},
      {"__irwhy_exception_type", "p:p",
       [](In C) {
         Exception *Found = findException(C.M, C[0]);
         return Found ? Found->TypeInfo : C.null();
       }},
      {"__cxa_rethrow", "v:", rethrow},
      {"__cxa_begin_catch", "p:p", beginCatch},
      {"__cxa_get_exception_ptr", "p:p", caughtObject},
      {"__cxa_end_catch", "v:", endCatch},
      {"_ZSt19uncaught_exceptionsv", "i:", countInFlight},
  };
  return Table;
}

} // namespace irwhy::exec::libc
