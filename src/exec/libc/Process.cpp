// The ways in which a program ends itself, and the little that it can learn of
// its surroundings.

#include "exec/libc/Files.h"
#include "exec/libc/State.h"
#include "exec/monitor/Progress.h"
#include "exec/semantics/Semantics.h"
#include "llvm/Support/FormatVariadic.h"
#include <cstring>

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
  C.M.charge(sizeof(State::HandlerList::value_type));
  return number(0);
}

static Scalar chooseLocale(const Call &C) {
  if (!C.isNull(1))
    C.interact(/*ChangesState=*/false);
  bool IsPlain = C.isNull(1) ||
                 is_contained({"", "C", "POSIX"}, StringRef(C.stringAt(C[1])));
  return IsPlain ? C.staticString("C") : C.null();
}

ArrayRef<Model> processModels() {
  static constexpr Model Table[] = {
      {"exit", "v:c", [](const Call &C) { return exitWith(C, true); }},
      {"_exit", "v:c", [](const Call &C) { return exitWith(C, false); }},
      {"_Exit", "v:c", [](const Call &C) { return exitWith(C, false); }},
      {"abort", "v:", abortNow},
      {"__assert_fail", "v:ppi", failAssertion},
      {"atexit", "i:p", addExitHandler},
      {"__cxa_atexit", "i:pp", addExitHandler},
      {"__cxa_thread_atexit", "i:pp", addExitHandler},
      {"__errno_location",
       "p:", [](const Call &C) { return C.errnoAddress(); }},
      {"__error", "p:", [](const Call &C) { return C.errnoAddress(); }},
      {"strerror", "p:i",
       [](const Call &C) {
         return C.staticString(std::strerror(int(C.signedAt(0))));
       }},
      {"getenv", "p:p", [](const Call &C) { return C.null(); }},
      {"setlocale", "p:ip", chooseLocale},
  };
  return Table;
}

} // namespace irwhy::exec::libc
