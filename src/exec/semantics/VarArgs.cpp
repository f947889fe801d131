// Variable arguments.
//
// Clang compiles va_arg to code that reads the target's va_list, so ours is
// laid out as the target's is. One object holds the arguments: on x86-64 the
// saved registers and then the stack, and elsewhere only the stack, with a
// va_list that says that the registers are used up.

#include "exec/HarnessCallbacks.h"
#include "exec/Machine.h"
#include "exec/memory/Access.h"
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

} // namespace

Provenance packVarArgs(Machine &M, const CallBase &Site, const Function &Callee,
                       Operands Arguments) {
  auto Variable = seq<size_t>(Callee.arg_size(), Arguments.size());
  Registers Used = Registers::afterParameters(M, Callee);
  SmallVector<uint64_t> Offsets;
  uint64_t End = isSystemV(M) ? VectorsEnd : 0;
  Align Largest(16);
  for (size_t Index : Variable) {
    Type *ByValue = Site.getParamByValType(Index);
    Type *Ty = ByValue ? ByValue : Site.getArgOperand(Index)->getType();
    if (std::optional<uint64_t> Saved =
            ByValue ? std::nullopt : Used.take(M, Ty)) {
      Offsets.push_back(*Saved);
      continue;
    }
    Align Alignment = alignmentOnStack(M, Ty);
    if (ByValue)
      Alignment = std::max(Alignment, Site.getParamAlign(Index).valueOrOne());
    Offsets.push_back(alignTo(End, Alignment));
    End = alignTo(Offsets.back() + M.Layout.getTypeAllocSize(Ty),
                  M.Layout.getPointerSize());
    Largest = std::max(Largest, Alignment);
  }

  Scalar Area = M.allocate(
      {Object::Kind::Stack, &Site, End, Largest, mark::Uninitialized});
  for (auto [Index, Offset] : zip_equal(Variable, Offsets)) {
    if (Type *ByValue = Site.getParamByValType(Index))
      copyMemory(M, offsetBy(Area, Offset), Arguments[Index].front(),
                 M.Layout.getTypeAllocSize(ByValue), Overlap::Allowed);
    else
      store(M, offsetBy(Area, Offset), Site.getArgOperand(Index)->getType(),
            Arguments[Index]);
  }
  return Area.Object;
}

void startVarArgs(Machine &M, const Scalar &List) {
  if (!M.Top->Call && !M.Harness)
    return M.unsupported(
        "variable arguments that come from outside the module");
  Scalar Area = M.Top->Call ? M.pointerTo(M.Objects.entry(M.Top->VarArgs))
                            : M.Harness->variableArguments();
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
      return load(M, offsetBy(Area, *Saved), Ty);
    }
  }
  Scalar Field = offsetBy(List, isSystemV(M) ? StackField : 0);
  Scalar Cursor = load(M, Field, pointerType(M)).front();
  Cursor = offsetBy(Cursor,
                    offsetToAlignment(Cursor.low(), alignmentOnStack(M, Ty)));
  store(M, Field, pointerType(M),
        {offsetBy(Cursor, M.Layout.getTypeAllocSize(Ty))});
  return load(M, Cursor, Ty);
}

} // namespace irwhy::exec
