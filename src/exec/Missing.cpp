#include "exec/Missing.h"
#include "exec/Linker.h"
#include "exec/Machine.h"
#include "exec/cxxlib/Embedded.h"
#include "exec/libc/Library.h"
#include "exec/native/NativeCalls.h"
#include "ir/DebugInfo.h"
#include "ir/Print.h"
#include "ir/Rust.h"
#include "support/Demangle.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/DynamicLibrary.h"

using namespace llvm;

namespace irwhy::exec {

StringRef findSystemLibrary(StringRef Name) {
  // A search also covers what the library depends on, as libm does on libc.
  static auto C = sys::DynamicLibrary::getLibrary("libm.so.6");
  static auto Cxx = sys::DynamicLibrary::getLibrary("libstdc++.so.6");
  std::string Symbol = Name.str();
  // These are linked statically.
  if (C.getAddressOfSymbol(Symbol.c_str()) ||
      is_contained({"at_quick_exit", "pthread_atfork"}, Name))
    return "libc";
  return Cxx.getAddressOfSymbol(Symbol.c_str()) ? "the C++ library" : "";
}

static bool isFromLinker(const GlobalValue &Symbol) {
  StringRef Name = Symbol.getName();
  if (Name.consume_front("__start_") || Name.consume_front("__stop_"))
    return any_of(
        Symbol.getParent()->global_objects(),
        [&](const GlobalObject &Each) { return Each.getSection() == Name; });
  return Name.ends_with("_array_start") || Name.ends_with("_array_end") ||
         is_contained({"DYNAMIC", "GLOBAL_OFFSET_TABLE_", "bss_start",
                       "data_start", "edata", "ehdr_start", "end", "etext",
                       "executable_start"},
                      Name.ltrim('_'));
}

bool isUndefinedWeak(const GlobalValue &Symbol) {
  return Symbol.hasExternalWeakLinkage() && !libc::hasModel(Symbol.getName()) &&
         findSystemLibrary(Symbol.getName()).empty() && !isFromLinker(Symbol);
}

/// Where the definition of \p Symbol belongs, or nothing if in the program. If
/// irwhy has a C function of that name, this may be another with another type.
static StringRef libraryOf(const GlobalValue &Symbol) {
  StringRef Name = Symbol.getName();
  bool IsKnown = libc::hasModel(Name) || findLibraryMember(Name);
  return IsKnown && !Name.starts_with("_") ? "" : findSystemLibrary(Name);
}

/// The models of exceptions and casts use only the addresses of these.
static bool isLibrarysTypeInfo(const GlobalValue &Symbol) {
  StringRef Name = Symbol.getName();
  return Name.starts_with("_ZTVN10__cxxabiv1") || Name == "_ZTVSt9type_info" ||
         (Name.starts_with("_ZTI") && !findSystemLibrary(Name).empty());
}

static bool isMissing(Machine &M, const GlobalValue &Symbol) {
  if (M.Native && M.Native->addressOf(Symbol))
    return false;
  if (const auto *Variable = dyn_cast<GlobalVariable>(&Symbol))
    return Variable->isDeclaration() && M.Symbols.isMissing(*Variable);
  return Symbol.isDeclaration() && !Symbol.getName().starts_with("llvm.") &&
         !libc::hasModel(Symbol.getName()) && !isUndefinedWeak(Symbol);
}

/// Those that the entry function and the constructors refer to, nearest first.
static SmallVector<const GlobalValue *> listMissing(Machine &M) {
  const Module &IR = M.Program.module();
  SetVector<const Constant *> Reached;
  auto Reach = [&](const Value *Used) {
    if (const auto *Symbol = dyn_cast_or_null<GlobalValue>(Used))
      Reached.insert(&M.Linked.resolve(*Symbol));
    else if (isa_and_present<ConstantAggregate, ConstantExpr>(Used))
      Reached.insert(cast<Constant>(Used));
  };
  Reach(IR.getNamedValue(M.options().Entry));
  Reach(IR.getNamedValue("llvm.global_ctors"));
  Reach(IR.getNamedValue("llvm.global_dtors"));

  SmallVector<const GlobalValue *> Missing;
  for (size_t Next = 0; Next != Reached.size(); ++Next) {
    const auto *Symbol = dyn_cast<GlobalValue>(Reached[Next]);
    // Rust's `std` imports much that hardly any program gets to.
    if (const auto *F = dyn_cast_or_null<Function>(Symbol);
        F && F->getParent() != &IR && isRustLibraryCode(*F))
      continue;
    if (Symbol && isLibrarysTypeInfo(*Symbol))
      continue;
    // A run never calls a function's personality, which is its operand.
    if (Symbol && isMissing(M, *Symbol))
      Missing.push_back(Symbol);
    else if (const auto *F = dyn_cast<Function>(Reached[Next]))
      for (const Instruction &I : instructions(*F))
        for_each(I.operand_values(), Reach);
    else
      for_each(Reached[Next]->operand_values(), Reach);
  }
  return Missing;
}

static void noteOthers(Machine &M, const Value &Reported) {
  constexpr size_t MaxListed = 30;
  MapVector<StringRef, SmallVector<std::string>> ByLibrary;
  // A constructor or a destructor has several symbols.
  StringSet<> Listed = {demangledName(Reported.getName())};
  for (const GlobalValue *Each : listMissing(M))
    if (Listed.insert(demangledName(Each->getName())).second)
      ByLibrary[libraryOf(*Each)].push_back(operandName(*Each));
  for (auto &[Library, Names] : ByLibrary) {
    std::string List = join(ArrayRef(Names).take_front(MaxListed), ", ");
    if (Names.size() > MaxListed)
      List += " and " + utostr(Names.size() - MaxListed) + " more";
    M.addNote("the program may also need, " +
              (Library.empty() ? "from a file that was not given"
                               : "from " + Library.str() +
                                     ", which irwhy has only in part") +
              ": " + List);
  }
}

void reportMissing(Machine &M, const Value &Site) {
  if (M.stopped())
    return;
  const auto *Symbol = dyn_cast<GlobalValue>(&Site);
  const auto *Callee = dyn_cast<Function>(&Site);
  StringRef Library = Symbol && !M.Harness ? libraryOf(*Symbol) : "";
  std::string What =
      Callee ? operandName(Site) : "an access to " + objectName(Site);
  if (!Library.empty())
    What += ", which is part of " + Library.str();
  else if (Callee)
    What += ", which has no body in this module";
  else
    What += ", which is defined outside this module";

  bool IsUsers = Symbol && Library.empty() &&
                 !(Callee && Callee->isIntrinsic()) && !isFromLinker(*Symbol);
  M.unsupported(
      What,
      !IsUsers ? ""
      : M.Program.isFromSource()
          ? "also pass the file or the library that defines it; or "
      : isFromRustc(M.Program.module())
          ? "give irwhy the .rs file or the Cargo.toml, and it links `std`; or "
          : "also pass the library that defines it, as a `.a`, a `.so` or with "
            "`-l`; or ");
  if (M.Harness)
    return;
  if (Symbol && findLibraryMember(Symbol->getName()))
    M.addNote("irwhy has the library's " + operandName(Site) +
              ", but only with the library's own type, and for a module with "
              "the host's target triple");
  noteOthers(M, Site);
}

} // namespace irwhy::exec
