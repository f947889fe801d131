// Variable arguments.
//
// Clang compiles va_arg to code that reads the target's va_list, so ours is
// laid out as the target's is. One object holds the arguments: on x86-64 the
// saved registers and then the stack, and elsewhere only the stack, with a
// va_list that says that the registers are used up.

#include "exec/HarnessCallbacks.h"
#include "exec/Machine.h"
#include "exec/memory/Access.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/monitor/Violation.h"
#include "exec/semantics/Semantics.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

// The System V ABI's va_list, and its area of saved registers.
constexpr uint64_t SystemVListSize = 24, VectorField = 4, StackField = 8,
                   SavedField = 16;
constexpr uint64_t IntegersEnd = 48, VectorsEnd = 176;

constexpr uint64_t AAPCS64ListSize = 32;

bool isSystemV(const Machine &M) {
  const Module &IR = M.Program.module();
  const Triple &Target = IR.getTargetTriple();
  if (M.pointerWidth() != 64 || Target.isOSWindows())
    return false;
  // Clang's IR may have lost its triple, but not its name for the type.
  return Target.getArch() == Triple::x86_64 ||
         (Target.getArch() == Triple::UnknownArch &&
          StructType::getTypeByName(IR.getContext(), "struct.__va_list_tag"));
}

uint64_t listSize(Machine &M) {
  const Triple &Target = M.Program.module().getTargetTriple();
  if (isSystemV(M))
    return SystemVListSize;
  if (Target.isAArch64() && !Target.isOSDarwin() && !Target.isOSWindows())
    return AAPCS64ListSize;
  if (!Target.isX86() && !Target.isAArch64() && !Target.isARM() &&
      !Target.isRISCV64() && Target.getArch() != Triple::UnknownArch)
    M.unsupported("this target's va_list");
  return M.Layout.getPointerSize();
}

Type *pointerType(Machine &M) {
  return PointerType::getUnqual(M.Current->getContext());
}

Align alignmentOnStack(Machine &M, Type *Ty) {
  return std::max(M.Layout.getABITypeAlign(Ty),
                  Align(M.Layout.getPointerSize()));
}

/// How much of each kind of register has been used.
struct Registers {
  uint64_t Integer = 0;
  uint64_t Vector = IntegersEnd;

  /// Where a value of type \p Ty is saved, or nothing if it goes on the stack.
  std::optional<uint64_t> take(Machine &M, Type *Ty) {
    if (!isSystemV(M) || Ty->isAggregateType() || Ty->isX86_FP80Ty())
      return std::nullopt;
    uint64_t Size = M.Layout.getTypeStoreSize(Ty);
    bool IsInteger = Ty->isIntOrPtrTy();
    uint64_t &Used = IsInteger ? Integer : Vector;
    uint64_t Next = Used + alignTo(Size, IsInteger ? 8 : 16);
    if (Size > 16 || Next > (IsInteger ? IntegersEnd : VectorsEnd))
      return std::nullopt;
    return std::exchange(Used, Next);
  }

  static Registers afterParameters(Machine &M, const Function &F) {
    Registers Used;
    for (const Argument &Parameter : F.args())
      if (!Parameter.hasByValAttr())
        Used.take(M, Parameter.getType());
    return Used;
  }

  void storeIn(Machine &M, const Scalar &List) const {
    Type *Field = Type::getInt32Ty(M.Current->getContext());
    store(M, List, Field, {Scalar::integer(32, Integer)});
    store(M, offsetBy(List, VectorField), Field, {Scalar::integer(32, Vector)});
  }

  static Registers loadFrom(Machine &M, const Scalar &List) {
    Type *Field = Type::getInt32Ty(M.Current->getContext());
    Scalar Integer = load(M, List, Field).front();
    M.settle(Integer, "the va_list");
    return {Integer.low(),
            load(M, offsetBy(List, VectorField), Field).front().low()};
  }
};

/// Passes narrow and merge the loads of va_arg, and a generated input may make
/// a function read any of them.
bool checksTypes(const Machine &M) {
  return !M.Built.IsOptimized && !M.Harness && M.checks(Code::VarArgMismatch);
}

/// The type of what a variable argument puts in memory.
Type *typeInMemory(const CallBase &Site, unsigned Index) {
  if (Type *ByValue = Site.getParamByValType(Index))
    return ByValue;
  Type *Ty = Site.getArgOperand(Index)->getType();
  bool IsExtended = Site.paramHasAttr(Index, Attribute::SExt) ||
                    Site.paramHasAttr(Index, Attribute::ZExt);
  return IsExtended && (Ty->isIntegerTy(1) || Ty->isIntegerTy(8) ||
                        Ty->isIntegerTy(16))
             ? Type::getInt32Ty(Site.getContext())
             : Ty;
}

Lanes loadVarArg(Machine &M, Scalar Address, Type *Ty) {
  if (Object &Area = M.Objects.entry(Address.Object);
      baseOf(Address.Object) == VarArgsBase &&
      Area.isAliveFor(Address.Object)) {
    MonitoredAccess Read{Area,
                         Address.Object,
                         {Address.low(), M.Layout.getTypeStoreSize(Ty)},
                         /*Writes=*/false,
                         M.Current};
    if (std::optional<Violation> Found = M.Monitor.VarArgs.admit(Read, Ty))
      reportViolation(M, *Found, Read);
    Address.Object = withoutBase(Address.Object);
  }
  return load(M, Address, Ty);
}

} // namespace

Provenance packVarArgs(Machine &M, const CallBase &Site, const Function &Callee,
                       Operands Arguments) {
  Registers Used = Registers::afterParameters(M, Callee);
  SmallVector<VarArgTypes::Passed, 4> All;
  uint64_t End = isSystemV(M) ? VectorsEnd : 0;
  Align Largest(16);
  for (unsigned Index : seq<unsigned>(Callee.arg_size(), Arguments.size())) {
    bool IsByValue = Site.isByValArgument(Index);
    Type *Ty = typeInMemory(Site, Index);
    std::optional<uint64_t> Offset =
        IsByValue ? std::nullopt : Used.take(M, Ty);
    if (!Offset) {
      Align Alignment = alignmentOnStack(M, Ty);
      if (IsByValue)
        Alignment = std::max(Alignment, Site.getParamAlign(Index).valueOrOne());
      Offset = alignTo(End, Alignment);
      End = alignTo(*Offset + M.Layout.getTypeAllocSize(Ty),
                    M.Layout.getPointerSize());
      Largest = std::max(Largest, Alignment);
    }
    All.push_back({Index, Ty, {*Offset, M.Layout.getTypeStoreSize(Ty)}});
  }

  // To read too many arguments, or too wide a one, is then not also an overrun
  // or an uninitialized load.
  constexpr uint64_t SpareBytes = 64;
  Scalar Area = M.allocate(
      {Object::Kind::Stack, &Site, End + (checksTypes(M) ? SpareBytes : 0),
       Largest,
       M.options().RunPastUndefined ? MarkSet(0) : mark::Uninitialized});
  for (auto &[Index, Ty, Bytes, WasRead] : All) {
    Scalar To = offsetBy(Area, Bytes.Address);
    Bytes.Address = To.low();
    if (Site.isByValArgument(Index))
      copyMemory(M, To, Arguments[Index].front(), M.Layout.getTypeAllocSize(Ty),
                 Overlap::Allowed);
    else
      store(M, To, Ty,
            reinterpretRegister(M, Arguments[Index],
                                Site.getArgOperand(Index)->getType(), Ty,
                                Site.paramHasAttr(Index, Attribute::SExt)));
  }
  if (!checksTypes(M) || M.stopped())
    return Area.Object;
  M.Monitor.VarArgs.record(M.Objects.entry(Area.Object), std::move(All));
  return withBase(Area.Object, VarArgsBase);
}

void startVarArgs(Machine &M, const Scalar &List) {
  if (!M.Top->Call && !M.Harness)
    return M.unsupported(
        "variable arguments that come from outside the module");
  Scalar Area = M.Top->Call ? M.pointerTo(M.Objects.entry(M.Top->VarArgs))
                            : M.Harness->variableArguments();
  if (M.Top->Call)
    Area.Object = M.Top->VarArgs;
  fillMemory(M, List, Scalar::integer(8, 0), listSize(M));
  if (!isSystemV(M))
    return store(M, List, pointerType(M), {Area});
  Registers::afterParameters(M, *M.Top->function()).storeIn(M, List);
  store(M, offsetBy(List, StackField), pointerType(M),
        {offsetBy(Area, VectorsEnd)});
  store(M, offsetBy(List, SavedField), pointerType(M), {Area});
}

void copyVarArgs(Machine &M, const Scalar &To, const Scalar &From) {
  copyMemory(M, To, From, listSize(M), Overlap::Allowed);
}

Lanes nextVarArg(Machine &M, const Scalar &List, Type *Ty) {
  if (isSystemV(M)) {
    Registers Used = Registers::loadFrom(M, List);
    if (std::optional<uint64_t> Saved = Used.take(M, Ty)) {
      Used.storeIn(M, List);
      Scalar Area = load(M, offsetBy(List, SavedField), pointerType(M)).front();
      return loadVarArg(M, offsetBy(Area, *Saved), Ty);
    }
  }
  Scalar Field = offsetBy(List, isSystemV(M) ? StackField : 0);
  Scalar Cursor = load(M, Field, pointerType(M)).front();
  Cursor = offsetBy(Cursor,
                    offsetToAlignment(Cursor.low(), alignmentOnStack(M, Ty)));
  store(M, Field, pointerType(M),
        {offsetBy(Cursor, M.Layout.getTypeAllocSize(Ty))});
  return loadVarArg(M, Cursor, Ty);
}

} // namespace irwhy::exec
