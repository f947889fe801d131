// What a program can look up by name: its environment, and symbols. setenv and
// the others that change `environ` are in cxxlib/libc/.

#include "exec/Missing.h"
#include "exec/libc/Variables.h"
#include "support/Text.h"

using namespace llvm;

namespace irwhy::exec::libc {

Scalar environment(Machine &M, const Value &Site) {
  // A native link would make that one the variable that libc fills.
  if (const GlobalVariable *Own =
          M.Program.module().getGlobalVariable("environ");
      Own && Own->hasInitializer())
    M.unsupported("the environment of a program that defines @environ");
  std::optional<Scalar> Variable = findVariable(M, Site, "environ");
  if (!Variable)
    return Scalar::integer(M.pointerWidth(), 0);
  return load(M, *Variable, PointerType::getUnqual(Site.getContext())).front();
}

Scalar findInEnvironment(const Call &C, StringRef Name) {
  std::string Start = Name.str() + '=';
  Scalar Next = environment(C.M, C.Site);
  C.M.settle(Next, "the value of `environ`");
  for (; !Name.empty() && !Next.Bits.isZero() && !C.M.stopped();
       Next = offsetBy(Next, C.M.Layout.getPointerSize())) {
    C.M.spendStep();
    Scalar Entry = C.pointerAt(Next);
    if (Entry.Bits.isZero())
      break;
    if (C.stringAt(Entry, Start.size()) == Start)
      return offsetBy(Entry, Start.size());
  }
  return C.null();
}

static Scalar getVariable(const Call &C) {
  return findInEnvironment(C, C.stringAt(C[0]));
}

/// It can only show that a symbol is nowhere, as passes may delete a
/// declaration.
static Scalar findSymbol(const Call &C) {
  std::string Name = C.stringAt(C[1]);
  const GlobalValue *Own = C.M.Program.module().getNamedValue(Name);
  // Rust's threads ask for this private function of glibc, and do without it.
  if (Name != "__pthread_get_minstack" &&
      (!findSystemLibrary(Name).empty() || (Own && !Own->isDeclaration())))
    C.M.unsupported("looking up " + quote(Name) + " with dlsym");
  return C.null();
}

ArrayRef<Model> environmentModels() {
  static constexpr Model Table[] = {
      {"getenv", "p:p", getVariable},
      {"secure_getenv", "p:p", getVariable},
      {"dlsym", "p:pp", findSymbol},
      // It fills __cpu_model, which is full from the start.
      {"__cpu_indicator_init", "v:", [](const Call &) { return number(0); }},
  };
  return Table;
}

} // namespace irwhy::exec::libc
