#include "ir/StructABI.h"
#include "ir/Layout.h"
#include "ir/Print.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace irwhy {
namespace {

/// The size of a general register, and of a slot on the stack.
constexpr uint64_t Eightbyte = 8;

struct ScalarMember {
  Type *Ty;
  uint64_t Offset;
};

struct RegisterCounts {
  unsigned Integers = 0, Floats = 0;

  unsigned &of(Type *Ty) { return Ty->isIntOrPtrTy() ? Integers : Floats; }
  bool fitsIn(RegisterCounts Free) const {
    return Integers <= Free.Integers && Floats <= Free.Floats;
  }
};

/// An aggregate as the scalars that the code generator splits it into.
class SplitAggregate {
public:
  SplitAggregate(Type *Ty, const DataLayout &Layout) : Ty(Ty) {
    if (!Ty->isAggregateType() || !Ty->isSized() || Ty->isScalableTy())
      return;
    Size = Layout.getTypeAllocSize(Ty);
    Alignment = Layout.getABITypeAlign(Ty);
    IsKnown = Size != 0;
    add(Ty, 0, Layout);
  }

  /// Whether LLVM's registers or stack slots hold what memory would.
  bool hasEightbyteForEachMember() const {
    return all_of(enumerate(Members), [](const auto &Each) {
      return Each.value().Offset == Each.index() * Eightbyte;
    });
  }

  Type *Ty;
  uint64_t Size = 0;
  Align Alignment;
  /// Only the first few dozen, which is more than any ABI has registers.
  SmallVector<ScalarMember> Members;
  RegisterCounts Needs;
  bool IsKnown = false;
  bool HasMisalignedMember = false;

private:
  void add(Type *Part, uint64_t Offset, const DataLayout &Layout);
};

void SplitAggregate::add(Type *Part, uint64_t Offset,
                         const DataLayout &Layout) {
  constexpr size_t MaxMembers = 32;
  uint64_t PartSize = Layout.getTypeAllocSize(Part);
  if (PartSize == 0 || Members.size() == MaxMembers)
    return;
  if (auto *Struct = dyn_cast<StructType>(Part)) {
    for (auto [Each, At] :
         zip_equal(Struct->elements(),
                   Layout.getStructLayout(Struct)->getMemberOffsets()))
      add(Each, Offset + At, Layout);
  } else if (Part->isArrayTy()) {
    Type *Each = Part->getArrayElementType();
    for (uint64_t At = 0; At != PartSize && Members.size() != MaxMembers;
         At += Layout.getTypeAllocSize(Each))
      add(Each, Offset + At, Layout);
  } else {
    IsKnown &=
        PartSize <= Eightbyte &&
        (Part->isIntOrPtrTy() || Part->isFloatTy() || Part->isDoubleTy());
    HasMisalignedMember |= Offset % PartSize != 0;
    Members.push_back({Part, Offset});
    ++Needs.of(Part);
  }
}

/// What C does with one aggregate.
struct Passing {
  enum class Kind : uint8_t { InRegisters, OnStack, ByPointer };

  Kind How;
  /// Whether LLVM happens to do the same.
  bool Agrees;
  /// The types to write in its place, unless that is a pointer.
  SmallVector<Type *, 2> Parts = {};
};

Type *integerOfBytes(const SplitAggregate &Of, uint64_t Bytes) {
  return Type::getIntNTy(Of.Ty->getContext(), 8 * Bytes);
}

/// A result that does not fit in \p Available goes through a hidden pointer in
/// LLVM too, just as C's does.
Passing throughPointer(const SplitAggregate &Passed, bool IsResult,
                       RegisterCounts Available) {
  return {Passing::Kind::ByPointer,
          IsResult && !Passed.Needs.fitsIn(Available)};
}

/// RAX, RDX and RCX; XMM0, XMM1 and two of the x87 stack.
constexpr RegisterCounts X86ResultRegisters = {3, 4};

/// The type that clang gives the eight bytes from \p Start.
Type *typeOfEightbyte(const SplitAggregate &Passed, uint64_t Start) {
  SmallVector<Type *> Within;
  for (auto [Ty, Offset] : Passed.Members)
    if (Offset - Start < Eightbyte)
      Within.push_back(Ty->isIntegerTy(1) ? integerOfBytes(Passed, 1) : Ty);
  if (Within.size() == 1)
    return Within.front();
  if (Within.size() == 2 && Within[0]->isFloatTy() && Within[1]->isFloatTy())
    return FixedVectorType::get(Within.front(), 2);
  return integerOfBytes(Passed, std::min(Eightbyte, Passed.Size - Start));
}

/// \p Free is null for a result.
Passing passOnSystemV(const SplitAggregate &Passed, RegisterCounts *Free) {
  if (Passed.Size <= 2 * Eightbyte && !Passed.HasMisalignedMember) {
    Passing Packed{Passing::Kind::InRegisters,
                   Passed.hasEightbyteForEachMember()};
    RegisterCounts Taken;
    for (uint64_t Start = 0; Start < Passed.Size; Start += Eightbyte)
      ++Taken.of(Packed.Parts.emplace_back(typeOfEightbyte(Passed, Start)));
    if (!Free)
      return Packed;
    // C never splits a struct between registers and the stack.
    if (Taken.fitsIn(*Free)) {
      *Free = {Free->Integers - Taken.Integers, Free->Floats - Taken.Floats};
      return Packed;
    }
  }
  if (!Free)
    return throughPointer(Passed, /*IsResult=*/true, X86ResultRegisters);
  Passing Copied{Passing::Kind::OnStack,
                 Passed.hasEightbyteForEachMember() &&
                     none_of(Passed.Members, [&](ScalarMember Each) {
                       return Free->of(Each.Ty) != 0;
                     })};
  // With no register left to take it, an integer is on the stack too.
  if (Free->Integers == 0 && Passed.Size <= Eightbyte)
    Copied.Parts = {integerOfBytes(Passed, Passed.Size)};
  return Copied;
}

Passing passOnWin64(const SplitAggregate &Passed, bool IsResult) {
  if (Passed.Size > Eightbyte || !isPowerOf2_64(Passed.Size))
    return throughPointer(Passed, IsResult, X86ResultRegisters);
  return {Passing::Kind::InRegisters,
          Passed.Members.size() == 1 && Passed.Needs.Integers == 1,
          {integerOfBytes(Passed, Passed.Size)}};
}

/// This takes it that there are registers to spare.
Passing passOnAArch64(const SplitAggregate &Passed, bool IsResult) {
  constexpr RegisterCounts ResultRegisters = {8, 8};
  constexpr size_t MaxHomogeneous = 4;
  Type *First = Passed.Members.front().Ty;
  bool IsHomogeneous = all_of(
      Passed.Members, [&](ScalarMember Each) { return Each.Ty == First; });
  size_t Count = Passed.Members.size();
  if (IsHomogeneous && First->isFloatingPointTy() && Count <= MaxHomogeneous)
    return {Passing::Kind::InRegisters,
            true,
            {IsResult ? Passed.Ty : ArrayType::get(First, Count)}};
  if (Passed.Size > 2 * Eightbyte)
    return throughPointer(Passed, IsResult, ResultRegisters);

  Type *Part =
      !IsResult && IsHomogeneous && First->isPointerTy()
          ? First
          : integerOfBytes(Passed, IsResult ? std::min(Eightbyte, Passed.Size)
                                            : Eightbyte);
  return {Passing::Kind::InRegisters,
          Passed.Needs.Floats == 0 && Passed.hasEightbyteForEachMember(),
          {Passed.Size > Eightbyte ? ArrayType::get(Part, 2) : Part}};
}

class SignatureLowerer {
public:
  SignatureLowerer(const Function &Named, const Triple &Target,
                   const DataLayout &Layout)
      : Named(Named), Target(Target), Layout(Layout) {}

  CSignature lower(FunctionType &Ty, AttributeList Attrs);

private:
  Passing pass(const SplitAggregate &Passed, std::optional<unsigned> Index);
  Type *lowerResult(Type *Ty);
  void lowerParameter(Type *Ty, unsigned Index, AttributeSet Attrs);
  void addParameter(Type *Ty, const Twine &Attrs = "") {
    Types.push_back(Ty);
    Words.push_back((typeName(*Ty) + Attrs).str());
  }
  void addPointer(StringRef Attr, Type *Pointee, Align Alignment) {
    addParameter(PointerType::getUnqual(Named.getContext()),
                 formatv(" {0}({1}) align {2}", Attr, typeName(*Pointee),
                         Alignment.value()));
  }

  const Function &Named;
  const Triple &Target;
  const DataLayout &Layout;
  /// Of System V.
  RegisterCounts Free = {6, 8};
  SmallVector<Type *> Types;
  SmallVector<std::string> Words;
  Type *Differing = nullptr;
  std::string Difference;
};

/// \p Index is nothing for the result.
Passing SignatureLowerer::pass(const SplitAggregate &Passed,
                               std::optional<unsigned> Index) {
  Passing InC = Target.isAArch64() ? passOnAArch64(Passed, !Index)
                : Target.isOSWindows()
                    ? passOnWin64(Passed, !Index)
                    : passOnSystemV(Passed, Index ? &Free : nullptr);
  if (InC.Agrees || Differing)
    return InC;
  Differing = Passed.Ty;
  StringRef Where = "through a pointer to a copy";
  if (InC.How == Passing::Kind::InRegisters)
    Where = Passed.Size > Eightbyte      ? "packed into two registers"
            : Passed.Members.size() == 1 ? "in an integer register"
                                         : "packed into one register";
  else if (InC.How == Passing::Kind::OnStack)
    Where = "on the stack";
  else if (!Index)
    Where = "through a hidden pointer";
  Difference = formatv(
      "{0} of {1} is `{2}`, which LLVM {3} member by member, but C {3} {4}",
      Index ? "argument " + utostr(*Index + 1) : "the result",
      operandName(Named), typeName(*Passed.Ty), Index ? "passes" : "returns",
      Where);
  return InC;
}

Type *SignatureLowerer::lowerResult(Type *Ty) {
  SplitAggregate Returned(Ty, Layout);
  if (!Returned.IsKnown)
    return Ty;
  Passing InC = pass(Returned, std::nullopt);
  if (!InC.Parts.empty())
    return InC.Parts.size() == 1 ? InC.Parts.front()
                                 : StructType::get(Ty->getContext(), InC.Parts);
  addPointer("sret", Ty, Returned.Alignment);
  --Free.Integers;
  return Type::getVoidTy(Ty->getContext());
}

void SignatureLowerer::lowerParameter(Type *Ty, unsigned Index,
                                      AttributeSet Attrs) {
  SplitAggregate Passed(Ty, Layout);
  if (!Passed.IsKnown) {
    std::string Kept;
    for (Attribute::AttrKind Kind : {Attribute::ByVal, Attribute::StructRet,
                                     Attribute::SExt, Attribute::ZExt})
      if (Attrs.hasAttribute(Kind))
        Kept += " " + Attrs.getAttribute(Kind).getAsString();
    if (!Attrs.hasAttribute(Attribute::ByVal) && !Ty->isX86_FP80Ty() &&
        !Ty->isAggregateType())
      Free.of(Ty) -= std::min(Free.of(Ty), Ty->isIntegerTy(128) ? 2U : 1U);
    return addParameter(Ty, Kept);
  }
  Passing InC = pass(Passed, Index);
  for (Type *Part : InC.Parts)
    addParameter(Part);
  if (InC.How == Passing::Kind::ByPointer)
    addParameter(PointerType::getUnqual(Ty->getContext()));
  else if (InC.Parts.empty())
    addPointer("byval", Ty, std::max(Passed.Alignment, Align(Eightbyte)));
}

CSignature SignatureLowerer::lower(FunctionType &Ty, AttributeList Attrs) {
  Type *Result = lowerResult(Ty.getReturnType());
  for (auto [Index, Parameter] : enumerate(Ty.params()))
    lowerParameter(Parameter, Index, Attrs.getParamAttrs(Index));
  if (Ty.isVarArg())
    Words.emplace_back("...");
  return {FunctionType::get(Result, Types, Ty.isVarArg()),
          formatv("{0} {1}({2})", typeName(*Result), operandName(Named),
                  join(Words, ", ")),
          Differing, std::move(Difference)};
}

} // namespace

std::string CSignature::advice() const {
  return "to agree with C, write `" + Text +
         "`, and convert between the two forms through an alloca";
}

std::optional<CSignature> lowerAsC(const Function &Named, FunctionType &Ty,
                                   AttributeList Attrs) {
  if (Named.getCallingConv() != CallingConv::C ||
      none_of(Ty.subtypes(), std::mem_fn(&Type::isAggregateType)))
    return std::nullopt;
  // clang and llc compile a module that has no triple for the host.
  const Module &M = *Named.getParent();
  Triple Target = M.getTargetTriple().empty()
                      ? Triple(sys::getDefaultTargetTriple())
                      : M.getTargetTriple();
  std::optional<TwoLayouts> Both = TwoLayouts::of(M);
  const DataLayout &Layout = Both ? Both->Host : M.getDataLayout();
  if (!is_contained({Triple::x86_64, Triple::aarch64}, Target.getArch()) ||
      Layout.getPointerSize() != Eightbyte)
    return std::nullopt;
  return SignatureLowerer(Named, Target, Layout).lower(Ty, Attrs);
}

} // namespace irwhy
