// The life of a C++ exception. semantics/Unwind.cpp carries it to its handler.

#include "exec/libc/Model.h"
#include "exec/semantics/Semantics.h"

using namespace llvm;

namespace irwhy::exec::libc {

static Scalar allocateException(const Call &C) {
  return C.M.allocate({Object::Kind::Heap, &C.Site, C.size(0), HeapAlignment,
                       mark::Uninitialized});
}

static Scalar freeException(const Call &C, const Scalar &Thrown) {
  if (Object *Block = findBlockToFree(C.M, Thrown))
    C.M.Objects.free(*Block, &C.Site);
  return number(0);
}

static Scalar raise(const Call &C, uint64_t Address) {
  Machine &M = C.M;
  ++M.Libc.Changes;
  M.Libc.Transfer = [&M, Address, Site = M.PC - 1] {
    throwException(M, Address, Site);
  };
  return number(0);
}

static Scalar throwNew(const Call &C) {
  C.M.Libc.Exceptions.insert_or_assign(
      C[0].low(),
      Exception{Loans::untraced(C[0]), Loans::untraced(C[1]), C[2]});
  return raise(C, C[0].low());
}

static Scalar rethrow(const Call &C) {
  if (!C.M.Libc.Caught.empty())
    return raise(C, C.M.Libc.Caught.back());
  C.M.abort();
  return number(0);
}

static Scalar caughtObject(const Call &C) {
  Exception *Found = findException(C.M, C[0]);
  return Found ? Found->Adjusted : C.null();
}

static Scalar beginCatch(const Call &C) {
  if (Exception *Found = findException(C.M, C[0])) {
    ++C.M.Libc.Changes;
    ++Found->Handlers;
    Found->IsInFlight = false;
    C.M.Libc.Caught.push_back(C[0].low());
  }
  return caughtObject(C);
}

static Scalar endCatch(const Call &C) {
  State &Libc = C.M.Libc;
  if (Libc.Caught.empty())
    return number(0);
  ++Libc.Changes;
  auto Found = Libc.Exceptions.find(Libc.Caught.pop_back_val());
  if (--Found->second.Handlers != 0 || Found->second.IsInFlight)
    return number(0);

  Exception Done = std::move(Libc.Exceptions.extract(Found).mapped());
  if (!Done.Destructor.Bits.isZero())
    if (const Function *Destructor = C.callbackAt(Done.Destructor, 1))
      C.M.callFromHost(*Destructor, {Lanes{Done.Thrown}});
  return freeException(C, Done.Thrown);
}

static Scalar countInFlight(const Call &C) {
  return number(count_if(C.M.Libc.Exceptions, [](const auto &Each) {
    return Each.second.IsInFlight;
  }));
}

ArrayRef<Model> exceptionModels() {
  using In = const Call &;
  static constexpr Model Table[] = {
      {"__cxa_allocate_exception", "p:z", allocateException},
      {"__cxa_free_exception", "v:p",
       [](In C) { return freeException(C, C[0]); }},
      {"__cxa_throw", "v:ppp", throwNew},
      {"__cxa_rethrow", "v:", rethrow},
      {"__cxa_begin_catch", "p:p", beginCatch},
      {"__cxa_get_exception_ptr", "p:p", caughtObject},
      {"__cxa_end_catch", "v:", endCatch},
      {"_ZSt19uncaught_exceptionsv", "i:", countInFlight},
  };
  return Table;
}

} // namespace irwhy::exec::libc
