// Finds a function's model, and fits the call to its signature.
//
// Front ends declare libc loosely, such as malloc with an i32 or puts with no
// result, and on real targets that works. So only the kinds must agree.

#include "exec/libc/Model.h"
#include "exec/memory/Faults.h"
#include "exec/semantics/Semantics.h"
#include "ir/Print.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec::libc {

uint8_t Call::byteAt(const Scalar &Pointer, uint64_t Offset) const {
  Scalar Byte = loadByte(M, Pointer, Offset);
  M.settle(Byte, "a string that is read by " + Name);
  return M.stopped() ? 0 : Byte.low();
}

std::string Call::stringAt(const Scalar &Pointer, uint64_t MaxSize) const {
  std::string Text;
  while (Text.size() < MaxSize)
    if (uint8_t Byte = byteAt(Pointer, Text.size()))
      Text += char(Byte);
    else
      break;
  if (MaxSize != 0)
    Strings.emplace_back(Pointer.low(),
                         Pointer.low() + std::min(Text.size(), MaxSize - 1));
  return Text;
}

void Call::putString(const Scalar &Pointer, StringRef Text) const {
  writeBytes(M, Pointer, Text.str() + '\0');
}

void Call::putStringApart(const Scalar &Pointer, StringRef Text) const {
  putString(Pointer, Text);
  for (auto [First, Last] : Strings)
    if (First <= Pointer.low() + Text.size() && Pointer.low() <= Last)
      reportBadAccess(M, Code::OverlappingCopy,
                      {Access::Kind::Write, Pointer, Text.size() + 1},
                      M.Objects.at(Pointer.low()));
}

static const Model *findModel(StringRef Name) {
  static const StringMap<const Model *> ByName = [] {
    StringMap<const Model *> Table;
    for (ArrayRef<Model> Group : {heapModels(), numberModels(), stringModels(),
                                  stdioModels(), processModels()})
      for (const Model &Each : Group)
        Table[Each.Name] = &Each;
    return Table;
  }();
  return ByName.lookup(Name);
}

static bool fits(Machine &M, char Kind, Type *Ty) {
  if (Kind == 'p')
    return Ty->isPointerTy() || Ty->isIntegerTy(M.pointerWidth());
  return Ty->isIntegerTy();
}

static Scalar convertArgument(Machine &M, char Kind, const Scalar &Given,
                              Type *Ty) {
  if (Kind == 'p')
    return Ty->isPointerTy() ? Given
                             : integerToPointer(M, Given, Given.width());
  unsigned Width = Kind == 'z' ? M.pointerWidth() : Kind == 'i' ? 32 : 8;
  return resize(M, Given, Width, /*Signed=*/Kind == 'i' && Given.width() > 1);
}

static Lanes convertResult(Machine &M, char Kind, Scalar Result, Type *Ty) {
  if (Ty->isVoidTy())
    return {};
  if (Ty->isPointerTy() && Kind == 'p')
    return {Result};
  if (Kind == 'p' && !Result.Bits.isZero())
    M.makeOpen(Result, "the address of an object");
  Result.Object = 0;
  return {resize(M, Result, M.Types.of(Ty).Leaves.front().Width, Kind == 'i')};
}

/// What is wrong with the way that \p Site calls \p Wanted, if anything.
static std::string findMismatch(Machine &M, const Model &Wanted,
                                const CallBase &Site) {
  auto KindName = [](char Kind) {
    return Kind == 'p' ? "a pointer" : "an integer";
  };
  char Returns = Wanted.Signature.front();
  StringRef Parameters = Wanted.Signature.drop_front(2).rtrim('.');
  if (Site.arg_size() < Parameters.size())
    return formatv("takes {0} arguments, but is given {1}", Parameters.size(),
                   Site.arg_size());
  for (auto [Index, Kind] : enumerate(Parameters))
    if (Type *Ty = Site.getArgOperand(Index)->getType(); !fits(M, Kind, Ty))
      return formatv("takes {0} as argument {1}, but is given `{2}`",
                     KindName(Kind), Index + 1, typeName(*Ty));
  Type *Ty = Site.getType();
  if (Ty->isVoidTy() || fits(M, Returns, Ty) ||
      (Site.use_empty() && Ty->isIntOrPtrTy()))
    return "";
  return formatv("returns {0}, but is declared to return `{1}`",
                 Returns == 'v' ? "nothing" : KindName(Returns), typeName(*Ty));
}

std::optional<Lanes> call(Machine &M, const CallBase &Site,
                          const Function &Callee, ArrayRef<Lanes> Arguments) {
  const Model *Found = findModel(Callee.getName());
  if (!Found)
    return std::nullopt;
  if (std::string Mismatch = findMismatch(M, *Found, Site); !Mismatch.empty()) {
    M.fatal(Code::CallTypeMismatch, [&](Finding &Problem) {
      Problem.Message = ("libc's " + Found->Name + " " + Mismatch).str();
      Problem.Help = "declare it as libc does";
      noteSite(Problem, Callee, "declared here", M.Program);
    });
    return Lanes();
  }

  StringRef Parameters = Found->Signature.drop_front(2).rtrim('.');
  Call Made{M, Site, Found->Name, {}, Arguments.drop_front(Parameters.size())};
  for (auto [Index, Kind] : enumerate(Parameters)) {
    const Scalar &Given = Arguments[Index].front();
    Made.Fixed.push_back(
        convertArgument(M, Kind, Given, Site.getArgOperand(Index)->getType()));
    if (Kind == 'b')
      continue;
    // LLVM marks libc's parameters `noundef`, also in the bits that are not
    // used.
    M.requireDefined(Given,
                     "argument " + Twine(Index + 1) + " of " + Found->Name);
    M.dependOn(Made.Fixed.back(),
               "argument " + Twine(Index + 1) + " of " + Found->Name);
  }
  if (M.stopped())
    return Lanes();
  return convertResult(M, Found->Signature.front(), Found->Run(Made),
                       Site.getType());
}

} // namespace irwhy::exec::libc
