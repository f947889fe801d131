// The ways in which a program ends itself, and the little that it can learn of
// its surroundings.

#include "exec/libc/Files.h"
#include "exec/libc/State.h"
#include "exec/monitor/Progress.h"
#include "exec/semantics/Semantics.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec::libc {

static Scalar exitWith(const Call &C, bool RunHandlers) {
  checkWillReturn(C.M, "the program exits", C.Site);
  C.M.exit(int(C[0].low()), RunHandlers);
  return number(0);
}

Scalar abortNow(const Call &C) {
  checkWillReturn(C.M, "the program aborts", C.Site);
  C.M.abort();
  return number(0);
}

static Scalar failAssertion(const Call &C) {
  std::string Condition = C.stringAt(C[0]), File = C.stringAt(C[1]);
  writeFile(
      C, standardStream(C, Stderr),
      formatv("{0}:{1}: Assertion `{2}' failed.\n", File, C[2].low(), Condition)
          .str());
  return abortNow(C);
}

static Scalar addExitHandler(const Call &C) {
  const Function *Handler = resolveCallee(C.M, C[0]);
  if (!Handler)
    return number(0);
  SmallVector<Lanes, 1> Arguments;
  if (C.Fixed.size() > 1 && Handler->arg_size() == 1 &&
      Handler->getArg(0)->getType()->isPointerTy())
    Arguments.push_back({withUnknownBase(C[1])});
  C.interact();
  (C.Name.contains("thread") ? C.M.Libc.ThreadExitHandlers
                             : C.M.Libc.ExitHandlers)
      .emplace_back(Handler, std::move(Arguments));
  C.M.charge(sizeof(HandlerList::value_type));
  return number(0);
}

/// Machine::exit() fills in the first argument.
static Scalar addStatusHandler(const Call &C) {
  const Function *Handler = resolveCallee(C.M, C[0]);
  if (!Handler)
    return number(0);
  if (Handler->arg_size() != 2 ||
      !Handler->getArg(0)->getType()->isIntegerTy(32) ||
      !Handler->getArg(1)->getType()->isPointerTy())
    C.M.unsupported("a handler of this type for on_exit");
  C.interact();
  C.M.Libc.ExitHandlers.push_back(
      {Handler, {Lanes{Scalar::integer(32, 0)}, Lanes{withUnknownBase(C[1])}}});
  C.M.charge(sizeof(HandlerList::value_type));
  return number(0);
}

ArrayRef<Model> processModels() {
  static constexpr Model Table[] = {
      {"exit", "v:i", [](const Call &C) { return exitWith(C, true); }},
      {"_exit", "v:c", [](const Call &C) { return exitWith(C, false); }},
      {"_Exit", "v:c", [](const Call &C) { return exitWith(C, false); }},
      {"abort", "v:", abortNow},
      {"__assert_fail", "v:ppi", failAssertion},
      {"atexit", "i:p", addExitHandler},
      {"__cxa_atexit", "i:pp", addExitHandler},
      {"__cxa_thread_atexit", "i:pp", addExitHandler},
      {"__cxa_thread_atexit_impl", "i:pp", addExitHandler},
      {"__errno_location",
       "p:", [](const Call &C) { return C.errnoAddress(); }},
      {"__error", "p:", [](const Call &C) { return C.errnoAddress(); }},
      {"on_exit", "i:pp", addStatusHandler},
      {"__irwhy_unsupported", "v:p",
       [](const Call &C) {
         C.M.unsupported(C.stringAt(C[0]));
         return number(0);
       }},
  };
  return Table;
}

} // namespace irwhy::exec::libc
