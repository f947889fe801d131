#include "exec/native/Signature.h"
#include "ir/Print.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::exec::native {

constexpr unsigned WordBits = 64, IntegerRegisters = 6;

/// Returns false for a type that libffi cannot pass.
bool Signature::split(Type *Ty, bool IsSigned, Parts &Into,
                      SmallVectorImpl<Class> &Classes) {
  if (Ty->isStructTy())
    return all_of(Ty->subtypes(), [&](Type *Member) {
      return split(Member, IsSigned, Into, Classes);
    });
  if (Ty->isArrayTy())
    return Ty->getArrayNumElements() <= MaxSlots &&
           all_of(seq(Ty->getArrayNumElements()), [&](uint64_t) {
             return split(Ty->getArrayElementType(), IsSigned, Into, Classes);
           });
  if (Ty->isVoidTy())
    return true;
  unsigned Bits = Ty->isPointerTy()
                      ? WordBits
                      : Ty->getPrimitiveSizeInBits().getKnownMinValue();
  Into.push_back({Ty, Bits, IsSigned});
  if (Ty->isX86_FP80Ty())
    Classes.push_back(Class::X87);
  else if (Ty->isIntOrPtrTy() && Bits <= 2 * WordBits)
    Classes.append(divideCeil(Bits, WordBits), Class::Integer);
  else if (Ty->isFPOrFPVectorTy() && !Ty->isScalableTy() && Bits <= WordBits)
    Classes.push_back(Class::SSE);
  else
    return false;
  return Classes.size() <= MaxSlots;
}

Expected<Signature> Signature::of(ArrayRef<Type *> Parameters, Type *Returned,
                                  AttributeList Attrs, unsigned Convention,
                                  const DataLayout &Layout) {
  auto Refuse = [](const Type &Ty) {
    return createStringError("passing `" + typeName(Ty) +
                             "` to or from machine code");
  };
  if (Convention != CallingConv::C && Convention != CallingConv::X86_64_SysV)
    return createStringError("this calling convention for machine code");

  Signature New;
  for (auto [Index, Ty] : enumerate(Parameters)) {
    AttributeSet Own = Attrs.getParamAttrs(Index);
    SmallVector<Class> Classes;
    Parts &Split = New.OfArguments.emplace_back();
    if (!split(Ty, Own.hasAttribute(Attribute::SExt), Split, Classes) ||
        Own.hasAttribute(Attribute::InReg) || Own.hasAttribute(Attribute::Nest))
      return Refuse(*Ty);
    if (Own.hasAttribute(Attribute::StructRet))
      New.StructReturn = Index;
    if (Type *Copied = Own.getByValType()) {
      Align Alignment =
          Own.getAlignment().value_or(Layout.getABITypeAlign(Copied));
      uint64_t Size = Layout.getTypeAllocSize(Copied);
      if (Size == 0 || !isUInt<24>(Size) || Alignment > 16)
        return Refuse(*Copied);
      New.Slots.push_back(
          {{}, Class::Memory, uint32_t(Size), uint32_t(Alignment.value())});
      continue;
    }
    for (Class Each : Classes)
      New.Slots.push_back({{}, Each, 0, 0});
    // On the stack it is aligned, and libffi sees only its halves.
    if (any_of(Split,
               [](const Part &Each) {
                 return Each.Ty->isIntegerTy() && Each.Bits > WordBits;
               }) &&
        std::ranges::count(New.Slots, Class::Integer, &Slot::In) >
            IntegerRegisters)
      return Refuse(*Ty);
  }
  if (New.Slots.size() > MaxSlots)
    return createStringError("so many arguments for machine code");

  SmallVector<Class> Classes;
  if (!split(Returned, Attrs.hasRetAttr(Attribute::SExt), New.OfResult,
             Classes) ||
      Classes.size() > (is_contained(Classes, Class::X87) ? 1 : 2))
    return Refuse(*Returned);
  if (New.StructReturn)
    Classes = {Class::Integer};
  copy(Classes, New.Result.begin());
  return New;
}

Expected<Signature> Signature::of(const CallBase &Call,
                                  const Function *Callee) {
  AttributeList Attrs = Call.getAttributes();
  if (Callee && Callee->getFunctionType() == Call.getFunctionType())
    Attrs =
        AttributeList::get(Call.getContext(), {Callee->getAttributes(), Attrs});
  return of(map_to_vector(Call.args(),
                          [](const Use &Each) { return Each->getType(); }),
            Call.getType(), Attrs, Call.getCallingConv(), Call.getDataLayout());
}

Expected<Signature> Signature::of(const Function &Callback) {
  if (Callback.isVarArg())
    return createStringError("a callback with variable arguments");
  return of(Callback.getFunctionType()->params(), Callback.getReturnType(),
            Callback.getAttributes(), Callback.getCallingConv(),
            Callback.getDataLayout());
}

static unsigned countLanes(const Type *Ty) {
  const auto *Vector = dyn_cast<FixedVectorType>(Ty);
  return Vector ? Vector->getNumElements() : 1;
}

SmallVector<uint64_t> Signature::toWords(ArrayRef<Part> All,
                                         ArrayRef<Scalar> Value) {
  SmallVector<uint64_t> Words;
  for (const Part &Each : All) {
    APInt Bits = Value.consume_front().Bits;
    while (Bits.getBitWidth() != Each.Bits)
      Bits = Value.consume_front().Bits.concat(Bits);
    unsigned Width = alignTo(Each.Bits, WordBits);
    Bits = Each.IsSigned ? Bits.sext(Width) : Bits.zext(Width);
    Words.append(Bits.getRawData(), Bits.getRawData() + Bits.getNumWords());
  }
  return Words;
}

/// It takes those \p Words that it uses.
Lanes Signature::fromWords(ArrayRef<Part> All, ArrayRef<uint64_t> &Words,
                           PointerMaker MakePointer) {
  Lanes Value;
  for (const Part &Each : All) {
    APInt Bits(Each.Bits, Words);
    Words = Words.drop_front(Bits.getNumWords());
    unsigned Count = countLanes(Each.Ty), Width = Each.Bits / Count;
    for (unsigned Lane : seq(Count))
      Value.push_back(Each.Ty->isPointerTy()
                          ? MakePointer(Bits.getZExtValue())
                          : Scalar{Bits.extractBits(Width, Lane * Width)});
  }
  return Value;
}

SmallVector<Slot> Signature::packArguments(ArrayRef<Lanes> Arguments) const {
  SmallVector<uint64_t> All;
  for (auto [Split, Value] : zip_equal(OfArguments, Arguments))
    All.append(toWords(Split, Value));
  SmallVector<Slot> Packed = Slots;
  ArrayRef<uint64_t> Words = All;
  for (Slot &Each : Packed)
    for (unsigned Index : seq(Each.In == Class::X87 ? 2 : 1))
      Each.Words[Index] = Words.consume_front();
  return Packed;
}

SmallVector<Lanes> Signature::unpackArguments(ArrayRef<Slot> Given,
                                              PointerMaker MakePointer) const {
  SmallVector<uint64_t> All;
  for (auto [Own, Each] : zip(Slots, Given))
    append_range(All,
                 ArrayRef(Each.Words).take_front(Own.In == Class::X87 ? 2 : 1));
  ArrayRef<uint64_t> Words = All;
  SmallVector<Lanes> Arguments;
  for (const Parts &Split : OfArguments)
    Arguments.push_back(fromWords(Split, Words, MakePointer));
  return Arguments;
}

Slot Signature::packResult(const Lanes &Value,
                           ArrayRef<Lanes> Arguments) const {
  Slot Packed{};
  copy(toWords(OfResult, Value), Packed.Words.begin());
  if (StructReturn)
    Packed.Words[0] = Arguments[*StructReturn].front().low();
  return Packed;
}

Lanes Signature::unpackResult(const Slot &Given,
                              PointerMaker MakePointer) const {
  ArrayRef<uint64_t> Words = Given.Words;
  return fromWords(OfResult, Words, MakePointer);
}

} // namespace irwhy::exec::native
