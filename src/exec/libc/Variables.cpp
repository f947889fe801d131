#include "exec/libc/Variables.h"
#include "exec/libc/State.h"
#include "exec/memory/Encoding.h"
#include "exec/semantics/x86/Processor.h"

using namespace llvm;

namespace irwhy::exec::libc {

void initialize(Machine &M, const Scalar &At, Type *Ty, const Scalar &Value) {
  if (M.stopped())
    return;
  Object &Target = M.Objects.entry(At.Object);
  encode(M, {&Target, At.low() - Target.Base}, Ty, {Value});
}

/// An array of \p Elements, which are all of type \p Ty.
static Scalar makeArray(Machine &M, const Value &Site, Type *Ty,
                        ArrayRef<Scalar> Elements) {
  uint64_t Stride = M.Layout.getTypeAllocSize(Ty);
  Scalar Array = M.allocate(
      {Object::Kind::Variable, &Site, Elements.size() * Stride, HeapAlignment});
  for (auto [Index, Each] : enumerate(Elements))
    initialize(M, offsetBy(Array, Index * Stride), Ty, Each);
  return Array;
}

static Scalar makeIntegers(Machine &M, const Value &Site, unsigned Width,
                           auto &&Numbers) {
  SmallVector<Scalar, 0> Elements;
  for (auto Each : Numbers)
    Elements.push_back(Scalar::integer(Width, Each));
  return makeArray(M, Site, Type::getIntNTy(Site.getContext(), Width),
                   Elements);
}

static Scalar makeString(Machine &M, const Value &Site, StringRef Text) {
  return makeIntegers(M, Site, 8, Text.str() + '\0');
}

Scalar makePointers(Machine &M, const Value &Site, ArrayRef<Scalar> Pointers) {
  return makeArray(M, Site, PointerType::getUnqual(Site.getContext()),
                   Pointers);
}

Scalar makeStringArray(Machine &M, const Value &Site,
                       ArrayRef<std::string> Strings) {
  SmallVector<Scalar> Pointers;
  for (StringRef Each : Strings)
    Pointers.push_back(makeString(M, Site, Each));
  Pointers.push_back(Scalar::integer(M.pointerWidth(), 0));
  return makePointers(M, Site, Pointers);
}

static std::optional<Scalar> makeVariable(Machine &M, const Value &Site,
                                          StringRef Name) {
  ArrayRef<std::string> Argv = M.options().Arguments;
  StringRef Program = Argv.empty() ? StringRef() : Argv.front();
  auto Zero = [&](unsigned Width) {
    return makeIntegers(M, Site, Width, std::array{0});
  };
  if (Name == "environ")
    return makePointers(M, Site,
                        makeStringArray(M, Site, M.options().Environment));
  if (Name == "program_invocation_name")
    return makePointers(M, Site, makeString(M, Site, Program));
  if (Name == "program_invocation_short_name")
    return makePointers(
        M, Site, makeString(M, Site, Program.substr(Program.rfind('/') + 1)));
  if (Name == "tzname") {
    Scalar Initial = makeString(M, Site, "GMT");
    return makePointers(M, Site, {Initial, Initial});
  }
  if (Name == "timezone" || Name == "__dso_handle")
    return Zero(M.pointerWidth());
  if (Name == "daylight" || Name == "signgam")
    return Zero(32);
  if (Name == "__cpu_model")
    return makeIntegers(M, Site, 32,
                        ArrayRef(x86::describeProcessor()).take_front(4));
  if (Name == "__cpu_features2")
    return makeIntegers(M, Site, 32,
                        ArrayRef(x86::describeProcessor()).drop_front(4));
  return std::nullopt;
}

std::optional<Scalar> findVariable(Machine &M, const Value &Site,
                                   StringRef Name) {
  // What a function that runs alone finds in them is up to its harness.
  if (M.Harness)
    return std::nullopt;
  Name = StringSwitch<StringRef>(Name)
             .Cases({"__environ", "_environ"}, "environ")
             .Cases({"__daylight", "__timezone", "__tzname"}, Name.ltrim('_'))
             .Case("__progname", "program_invocation_short_name")
             .Case("__progname_full", "program_invocation_name")
             .Default(Name);
  if (auto Found = M.Libc.Statics.find(Name); Found != M.Libc.Statics.end())
    return Found->second;
  std::optional<Scalar> New = makeVariable(M, Site, Name);
  if (New)
    M.Libc.Statics[Name] = *New;
  return New;
}

std::optional<Scalar> defineVariable(Machine &M, const GlobalVariable &Global) {
  if (Global.getName() == "__libc_single_threaded")
    return M.Libc.Threading.SingleThreaded =
               makeIntegers(M, Global, 8, std::array{1});
  std::optional<Scalar> Stream = defineStream(M, Global);
  return Stream ? Stream : findVariable(M, Global, Global.getName());
}

} // namespace irwhy::exec::libc
