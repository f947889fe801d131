#include "exec/libc/Rtti.h"
#include "exec/Machine.h"
#include "exec/memory/Access.h"
#include "ir/Print.h"

using namespace llvm;

namespace irwhy::exec::libc {
namespace {

struct Subobject {
  Scalar TypeInfo;
  Scalar Address;
  /// Whether every base on the way to it is public.
  bool IsPublic = true;
};

class Types {
public:
  explicit Types(Machine &M) : M(M), Word(M.Layout.getPointerSize()) {}

  std::optional<Scalar> match(const Scalar &Thrown, const Scalar &Own,
                              const Scalar &CatchType);
  Scalar cast(const Scalar &Pointer, const Scalar &From, const Scalar &To);

private:
  Scalar read(const Scalar &Start, int64_t Offset, Type *Ty);
  Scalar pointerAt(const Scalar &Start, int64_t Offset) {
    return read(Start, Offset, PointerType::getUnqual(M.Current->getContext()));
  }
  int64_t integerAt(const Scalar &Start, int64_t Offset, unsigned Bytes) {
    return read(Start, Offset,
                Type::getIntNTy(M.Current->getContext(), 8 * Bytes))
        .Bits.getSExtValue();
  }
  StringRef symbolAt(const Scalar &Pointer);
  bool isA(const Scalar &TypeInfo, StringRef Kind);
  SmallVector<Subobject> subobjects(const Subobject &Whole);
  std::optional<Scalar> upcast(const Subobject &Whole, const Scalar &Base);

  Machine &M;
  int64_t Word;
};

Scalar Types::read(const Scalar &Start, int64_t Offset, Type *Ty) {
  M.spendStep();
  Scalar Value = load(M, offsetBy(Start, Offset), Ty).front();
  M.settle(Value, "the run-time type of an object");
  return Value;
}

StringRef Types::symbolAt(const Scalar &Pointer) {
  return Pointer.Object ? M.Objects.entry(Pointer.Object).Site->getName() : "";
}

/// The class of a type_info is known by the name of its vtable.
bool Types::isA(const Scalar &TypeInfo, StringRef Kind) {
  if (M.Objects.entry(TypeInfo.Object).holdsData())
    return symbolAt(pointerAt(TypeInfo, 0)).contains(Kind);
  // The name of a fundamental type has one or two letters.
  if (StringRef Name = symbolAt(TypeInfo);
      Name.size() > StringRef("_ZTIDn").size() || Name.contains('P'))
    M.unsupported("the type @" + Name +
                  ", which is defined outside this module");
  return false;
}

/// A virtual base comes once for each path to it.
SmallVector<Subobject> Types::subobjects(const Subobject &Whole) {
  constexpr size_t MaxPaths = 1 << 16;
  constexpr int64_t VirtualFlag = 1, PublicFlag = 2, OffsetShift = 8;
  SmallVector<Subobject> All = {Whole};
  for (size_t Next = 0; Next != All.size() && !M.stopped(); ++Next) {
    auto [Info, Address, IsPublic] = All[Next];
    if (isA(Info, "__si_class_type_info"))
      All.push_back({pointerAt(Info, 2 * Word), Address, IsPublic});
    int64_t Count = isA(Info, "__vmi_class_type_info")
                        ? integerAt(Info, (2 * Word) + 4, 4)
                        : 0;
    for (int64_t Index = 0; Index < Count && !M.stopped(); ++Index) {
      int64_t Entry = (2 * Word) + 8 + (2 * Word * Index);
      int64_t Flags = integerAt(Info, Entry + Word, Word),
              Offset = Flags >> OffsetShift;
      if ((Flags & VirtualFlag) && !Address.Bits.isZero())
        Offset = integerAt(pointerAt(Address, 0), Offset, Word);
      All.push_back({pointerAt(Info, Entry),
                     offsetBy(Address, Address.Bits.isZero() ? 0 : Offset),
                     IsPublic && (Flags & PublicFlag)});
    }
    if (All.size() > MaxPaths)
      M.unsupported("a class with so many bases");
  }
  return All;
}

/// The one \p Base in \p Whole, if there is just one and it is public.
std::optional<Scalar> Types::upcast(const Subobject &Whole,
                                    const Scalar &Base) {
  std::optional<Scalar> Found;
  bool IsPublic = false;
  for (const Subobject &Each : subobjects(Whole)) {
    if (Each.TypeInfo.Bits != Base.Bits)
      continue;
    if (Found && Found->Bits != Each.Address.Bits)
      return std::nullopt;
    Found = Each.Address;
    IsPublic |= Each.IsPublic;
  }
  return IsPublic ? Found : std::nullopt;
}

std::optional<Scalar> Types::match(const Scalar &Thrown, const Scalar &Own,
                                   const Scalar &CatchType) {
  constexpr StringLiteral Pointer = "__pointer_type_info",
                          Member = "__pointer_to_member_type_info";
  if (Own.Bits == CatchType.Bits && !symbolAt(Own).starts_with("_ZTIP"))
    return Thrown;
  if (isA(CatchType, Member) && (symbolAt(Own) == "_ZTIDn" || isA(Own, Member)))
    M.unsupported(
        "catching something as a pointer to a member of another type");
  if (symbolAt(Own) == "_ZTIDn" && isA(CatchType, Pointer))
    return Scalar::integer(M.pointerWidth(), 0);
  if (Own.Bits != CatchType.Bits && !isA(Own, Pointer))
    return upcast({Own, Thrown}, CatchType);

  // A handler for a pointer is given the pointer itself.
  Scalar Value = pointerAt(Thrown, 0);
  if (Own.Bits == CatchType.Bits)
    return Value;
  if (!isA(CatchType, Pointer))
    return std::nullopt;
  // A handler may add a qualifier, and may drop `noexcept`.
  constexpr int64_t Qualifiers = 0x7, NoExcept = 0x40;
  int64_t Has = integerAt(Own, 2 * Word, 4),
          Asks = integerAt(CatchType, 2 * Word, 4);
  if ((Has & ~Asks & Qualifiers) || (Asks & ~Has & NoExcept))
    return std::nullopt;
  Scalar Pointee = pointerAt(CatchType, 3 * Word);
  if (symbolAt(Pointee) == "_ZTIv")
    return Value;
  Scalar OwnPointee = pointerAt(Own, 3 * Word);
  if (OwnPointee.Bits != Pointee.Bits && isA(Pointee, Pointer) &&
      isA(OwnPointee, Pointer))
    M.unsupported("catching a pointer to a pointer as another type");
  return upcast({OwnPointee, Value}, Pointee);
}

Scalar Types::cast(const Scalar &Pointer, const Scalar &From,
                   const Scalar &To) {
  Scalar Table = pointerAt(Pointer, 0);
  Subobject Whole{pointerAt(Table, -Word),
                  offsetBy(Pointer, integerAt(Table, -2 * Word, Word))};
  auto IsPublicBaseOf = [&](const Subobject &Derived) {
    return any_of(subobjects({Derived.TypeInfo, Derived.Address}),
                  [&](const Subobject &Each) {
                    return Each.IsPublic && Each.TypeInfo.Bits == From.Bits &&
                           Each.Address.Bits == Pointer.Bits;
                  });
  };

  // Down to the one object that derives from it, or else across.
  Scalar Null = Scalar::integer(M.pointerWidth(), 0);
  std::optional<Scalar> Below;
  for (const Subobject &Each : subobjects(Whole)) {
    if (Each.TypeInfo.Bits != To.Bits || !IsPublicBaseOf(Each))
      continue;
    if (Below && Below->Bits != Each.Address.Bits)
      return Null;
    Below = Each.Address;
  }
  if (Below || !IsPublicBaseOf(Whole))
    return Below.value_or(Null);
  return upcast(Whole, To).value_or(Null);
}

} // namespace

std::optional<Scalar> matchHandler(Machine &M, const Scalar &Thrown,
                                   const Scalar &ThrownType,
                                   const Scalar &CatchType) {
  return CatchType.Bits.isZero()
             ? Thrown
             : Types(M).match(Thrown, ThrownType, CatchType);
}

Scalar dynamicCast(Machine &M, const Scalar &Pointer, const Scalar &From,
                   const Scalar &To) {
  return Types(M).cast(Pointer, From, To);
}

} // namespace irwhy::exec::libc
