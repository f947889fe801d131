// Finds a function's model, and fits the call to its signature.
//
// Front ends declare libc loosely, such as malloc with an i32 or puts with no
// result, and on real targets that works. So only the kinds must agree.

#include "exec/kernel/Kernel.h"
#include "exec/libc/Model.h"
#include "exec/libc/State.h"
#include "exec/semantics/Semantics.h"
#include "ir/Print.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec::libc {

char Match::result() const { return resolve(Row->Signature.front()); }

StringRef Match::parameters() const {
  return Row->Signature.drop_front(2).rtrim('.');
}

namespace {

/// Whether it is glibc's name for a function's form with a 64-bit `off_t`.
bool hasLargeFileName(StringRef Name) {
  // clang-format off
  constexpr StringLiteral Plain[] = {
      "__fxstat", "__lxstat", "__xstat", "creat", "fcntl", "fgetpos", "fopen",
      "freopen", "fseeko", "fsetpos", "fstat", "fstatat", "fstatvfs", "ftello",
      "ftruncate", "getrlimit", "lseek", "lstat", "mkostemp", "mkostemps",
      "mkstemp", "mkstemps", "mmap", "open", "openat", "posix_fadvise",
      "posix_fallocate", "pread", "preadv", "prlimit", "pwrite", "pwritev",
      "readdir", "sendfile", "setrlimit", "stat", "statvfs", "tmpfile",
      "truncate"};
  // clang-format on
  return Name.consume_back("64") && is_contained(Plain, Name);
}

Match findModel(StringRef Name) {
  static const StringMap<const Model *> ByName = [] {
    StringMap<const Model *> Table;
    for (ModelTable *Group :
         {atomicModels, calendarModels,    characterModels, complexModels,
          cxxModels,    environmentModels, exceptionModels, fenvModels,
          fileModels,   folderModels,      heapModels,      hostCxxModels,
          jumpModels,   localeModels,      mathModels,      memoryStreamModels,
          numberModels, printModels,       processModels,   readModels,
          sortModels,   stringModels,      textModels,      timeModels,
          wideModels,   wideTextModels,    lockModels,      openMPModels,
          threadModels, waitModels})
      for (const Model &Each : Group())
        Table[Each.Name] = &Each;
    for (ModelTable *Group : kernel::modelTables())
      for (const Model &Each : Group())
        Table[Each.Name] = &Each;
    return Table;
  }();
  if (const Model *Row = ByName.lookup(Name))
    return {Row};
  if (Name.ends_with("f") || Name.ends_with("l"))
    if (const Model *Row = ByName.lookup(Name.drop_back());
        Row && Row->Signature.contains('r'))
      return {Row, Name.back() == 'f' ? 'f' : 'e'};

  // The standard forms of operator delete all free their first argument.
  if (StringRef Rest = Name;
      (Rest.consume_front("_ZdlPv") || Rest.consume_front("_ZdaPv")) &&
      is_contained({"", "St11align_val_t", "RKSt9nothrow_t"}, Rest.ltrim("mj")))
    return {ByName.lookup("_ZdlPv")};
  if (is_contained({"_Znam", "_Znwj", "_Znaj"}, Name.take_front(5)))
    return {ByName.lookup(("_Znwm" + Name.drop_front(5)).str())};

  // The `_l` form of a function takes a locale after its other arguments.
  if (StringRef Plain = Name; Plain.consume_back("_l")) {
    Plain.consume_front("__isoc23_") || Plain.consume_front("__");
    if (any_of(ArrayRef<StringRef>{"is", "to", "str", "wc", "nl_"},
               [&](StringRef Start) { return Plain.starts_with(Start); }))
      return {ByName.lookup(Plain)};
  }

  // glibc's other names for a function. A fortified one ends in a size, which
  // says less than the interpreter knows.
  if (Name.consume_front("__isoc99_") || Name.consume_front("__isoc23_") ||
      (is_contained({"__mempcpy", "__stpcpy", "__stpncpy", "__strdup",
                     "__strndup", "__strtok_r"},
                    Name) &&
       Name.consume_front("__")) ||
      Name.consume_front("_IO_") || Name.consume_back("_unlocked") ||
      (hasLargeFileName(Name) && Name.consume_back("64")) ||
      ((Name.starts_with("__mem") || Name.starts_with("__st")) &&
       Name.consume_back("_chk") && Name.consume_front("__")))
    return {ByName.lookup(Name)};
  return {};
}

bool isReal(char Kind) { return is_contained({'f', 'd', 'e'}, Kind); }

/// \p Long is the type that the call first takes for a long double, if any.
bool fits(unsigned PointerWidth, char Kind, Type *Ty, Type *&Long) {
  switch (Kind) {
  case '_':
    return true;
  case 'p':
    return Ty->isPointerTy() || Ty->isIntegerTy(PointerWidth);
  case 'f':
    return Ty->isFloatTy();
  case 'd':
    return Ty->isDoubleTy();
  case 'e':
    Long = Long ? Long : Ty;
    return Ty == Long && Ty->isFloatingPointTy() &&
           Ty->getPrimitiveSizeInBits() >= 64;
  default:
    return Ty->isIntegerTy();
  }
}

Scalar convertArgument(Machine &M, char Kind, const Scalar &Given,
                       bool IsPointer) {
  if (isReal(Kind))
    return Given;
  if (Kind == 'p')
    return IsPointer ? Given : integerToPointer(M, Given, M.pointerWidth());
  unsigned Width = Kind == 'z'   ? M.pointerWidth()
                   : Kind == 'l' ? 64
                   : Kind == 'i' ? 32
                                 : 8;
  if (Given.width() == Width && !Given.Marks)
    return Given;
  return resize(M, Given, Width,
                /*Signed=*/(Kind == 'i' || Kind == 'l') && Given.width() > 1);
}

Lanes convertResult(Machine &M, char Kind, Scalar Result, Type *Ty) {
  if (Ty->isVoidTy())
    return {};
  if (Ty->isPointerTy() && Kind == 'p')
    return {Result};
  if (Kind == 'p' && !Result.Bits.isZero())
    M.makeNondet(Result, "the address of an object");
  Result.Object = 0;
  bool IsSigned = Kind == 'i' || Kind == 'l';
  if (Ty->isIntegerTy() && !Result.Marks) {
    unsigned Width = Ty->getIntegerBitWidth();
    return {{IsSigned ? Result.Bits.sextOrTrunc(Width)
                      : Result.Bits.zextOrTrunc(Width)}};
  }
  return {resize(M, Result, M.Types.of(Ty).Leaves.front().Width, IsSigned)};
}

StringRef kindName(char Kind) {
  return StringSwitch<StringRef>(StringRef(&Kind, 1))
      .Case("v", "nothing")
      .Case("p", "a pointer")
      .Case("f", "a float")
      .Case("d", "a double")
      .Case("e", "a long double")
      .Default("an integer");
}

/// What is wrong with the way that \p Site calls \p Found, if anything.
std::string findMismatch(Match Found, const CallBase &Site) {
  unsigned PointerWidth = Site.getDataLayout().getPointerSizeInBits();
  StringRef Parameters = Found.parameters();
  Type *Long = nullptr;
  if (Site.arg_size() < Parameters.size())
    return formatv("takes {0} arguments, but is given {1}", Parameters.size(),
                   Site.arg_size());
  for (auto [Index, Kind] : enumerate(Parameters))
    if (Type *Ty = Site.getArgOperand(Index)->getType();
        !fits(PointerWidth, Found.resolve(Kind), Ty, Long))
      return formatv("takes {0} as argument {1}, but is given `{2}`",
                     kindName(Found.resolve(Kind)), Index + 1, typeName(*Ty));

  Type *Ty = Site.getType();
  if (Ty->isVoidTy() || fits(PointerWidth, Found.result(), Ty, Long) ||
      (Site.use_empty() && Ty->isIntOrPtrTy()))
    return "";
  return formatv("returns {0}, but is declared to return `{1}`",
                 kindName(Found.result()), typeName(*Ty));
}

/// Whether both sides use only integer registers, so that a machine goes on
/// past a mismatch.
bool usesOnlyIntegers(Match Found, const CallBase &Site) {
  return Found.Row->Signature.find_first_of("rfde") == StringRef::npos &&
         (Site.getType()->isVoidTy() || Site.getType()->isIntOrPtrTy()) &&
         all_of(zip(Site.args(), Found.parameters()), [](const auto &Each) {
           return std::get<0>(Each)->getType()->isIntOrPtrTy();
         });
}

bool isIn(ModelTable *Group, const Model &Row) {
  return Group().begin() <= &Row && &Row < Group().end();
}

/// A language's own runtime may well have a `log` or an `open` of another type.
bool mayBeUsersOwn(Match Found, const CallBase &Site) {
  if (Found.Row->Signature.contains('r'))
    return !Site.getType()->isFloatingPointTy();
  return any_of(kernel::modelTables(),
                [&](ModelTable *Group) { return isIn(Group, *Found.Row); }) ||
         is_contained({"abs", "clock", "index", "rand", "random", "remove",
                       "rewind", "sleep", "time", "getline"},
                      Found.Row->Name);
}

/// For a function that runs alone: whether \p Row needs no state that the rest
/// of the program would have set up.
bool isSelfContained(const Model &Row) {
  for (ModelTable *Group : {characterModels, heapModels, mathModels,
                            numberModels, printModels, stringModels})
    if (isIn(Group, Row))
      return !is_contained({"__overflow", "dprintf", "vdprintf",
                            "__dprintf_chk", "__vdprintf_chk",
                            "malloc_usable_size", "perror", "strtok", "rand",
                            "random", "srand", "srandom"},
                           Row.Name);
  return Row.Name.starts_with("_Znw") || Row.Name == "_ZdlPv" ||
         Row.Name == "__errno_location";
}

/// \p Modelled has all its arguments in Rest so far.
Lanes runModel(Match Found, Call &&Modelled,
               function_ref<bool(size_t)> IsPointer, Type *ResultTy) {
  Machine &M = Modelled.M;
  StringRef Parameters = Found.parameters(), Name = Modelled.Name;
  ArrayRef<Lanes> Arguments = Modelled.Rest;
  size_t Passed = std::min(Parameters.size(), Arguments.size());
  Modelled.Rest = Arguments.drop_front(Passed);
  const Scalar Missing = Scalar::integer(M.pointerWidth(), 0);
  for (auto [Index, Letter] : enumerate(Parameters)) {
    char Kind = Found.resolve(Letter);
    if (Kind == '_')
      continue;
    const Scalar &Given = Index < Passed ? Arguments[Index].front() : Missing;
    Modelled.Fixed.push_back(
        convertArgument(M, Kind, Given, Index < Passed && IsPointer(Index)));
    // Marks on these pass into the result.
    if (Kind == 'b' || isReal(Kind) ||
        !(Given.Marks | Modelled.Fixed.back().Marks))
      continue;
    // LLVM marks libc's parameters `noundef`, also in the bits that are not
    // used.
    M.requireDefined(Given, "argument " + Twine(Index + 1) + " of " + Name);
    M.dependOn(Modelled.Fixed.back(),
               "argument " + Twine(Index + 1) + " of " + Name);
  }
  if (M.stopped())
    return Lanes();
  Scalar Result = Found.Row->Run(Modelled);
  if (M.Libc.Alarm && *M.Libc.Alarm <= M.Libc.Microseconds)
    M.unsupported("an alarm that interrupts the program");
  return convertResult(M, Found.result(), Result, ResultTy);
}

} // namespace

bool mayUseGlibc(const Module &IR) {
  const Triple &Target = IR.getTargetTriple();
  return Target.empty() ||
         (Target.isOSLinux() && Target.isOSGlibc() && !Target.isMusl());
}

bool hasModel(StringRef Name) { return findModel(Name).Row; }

bool isVariadic(StringRef Name) {
  const Model *Row = findModel(Name).Row;
  return Row && Row->Signature.ends_with(".") &&
         (Name.ends_with("printf") || Name.ends_with("scanf"));
}

bool standsAlone(StringRef Name) {
  const Model *Row = findModel(Name).Row;
  return Row && isSelfContained(*Row);
}

Match findModelFor(const CallBase &Site, const Function &Callee) {
  Match Found = findModel(Callee.getName());
  return Found.Row && findMismatch(Found, Site).empty() ? Found : Match();
}

bool isInlineCopy(const CallBase &Site, const Function &Callee) {
  return Callee.hasAvailableExternallyLinkage() &&
         findModelFor(Site, Callee).Row;
}

std::optional<Disagreement> findMisuse(const CallBase &Site,
                                       const Function &Callee) {
  Match Found = findModel(Callee.getName());
  std::string Mismatch = Found.Row ? findMismatch(Found, Site) : "";
  if (Mismatch.empty() || mayBeUsersOwn(Found, Site))
    return std::nullopt;
  return Disagreement{
      Code::CallTypeMismatch, [Mismatch, &Callee](Finding &Problem) {
        Problem.Message = ("libc's " + Callee.getName() + " " + Mismatch).str();
        Problem.Help = "declare it as libc does";
      }};
}

std::optional<Lanes> call(Machine &M, const CallBase &Site,
                          const Function &Callee, ArrayRef<Lanes> Arguments) {
  Match Found = findModel(Callee.getName());
  if (!Found.Row || (M.Harness && !isSelfContained(*Found.Row)))
    return std::nullopt;
  if (!findMismatch(Found, Site).empty()) {
    std::optional<Disagreement> Misuse = findMisuse(Site, Callee);
    if (!Misuse)
      return std::nullopt;
    Origin Cause{.Kind = Misuse->Kind, .Subject = &Callee};
    auto Describe = [&](Finding &Problem) {
      Misuse->Describe(Problem);
      noteSite(Problem, Callee, "declared here", M.Program);
    };
    if (usesOnlyIntegers(Found, Site))
      M.undefined(Cause, Describe);
    else
      M.fatal(Cause, Describe);
    if (M.stopped())
      return Lanes();
  }
  return callMatching(M, Site, Callee, Arguments, Found);
}

Lanes callMatching(Machine &M, const CallBase &Site, const Function &Callee,
                   ArrayRef<Lanes> Arguments, Match Found) {
  return runModel(
      Found, {M, Site, Found.Row->Name, Callee.getName(), {}, Arguments},
      [&](size_t Index) {
        return Site.getArgOperand(Index)->getType()->isPointerTy();
      },
      Site.getType());
}

Scalar callModel(const Call &Outer, StringRef Name,
                 ArrayRef<LooseArgument> Arguments) {
  Match Found = findModel(Name);
  SmallVector<Lanes> Values;
  for (const LooseArgument &Each : Arguments)
    Values.push_back({Each.Value});
  Call Inner{Outer.M, Outer.Site, Found.Row->Name, Outer.Symbol, {}, Values};
  Inner.RawErrno = Outer.RawErrno;
  Lanes Result = runModel(
      Found, std::move(Inner),
      [&](size_t Index) { return Arguments[Index].IsPointer; },
      Type::getInt64Ty(Outer.Site.getContext()));
  return Result.empty() ? number(0) : Result.front();
}

} // namespace irwhy::exec::libc
