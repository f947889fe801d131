// With opaque pointers, LLVM drops a GEP whose offset is zero and writes the
// others in bytes. A global still has a type, from which they can be had back.

#include "ir/Flatten.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace irwhy {
namespace {

/// The way from the start of an object down to a part of it.
struct Path {
  Path(Type *Whole, const DataLayout &Layout, uint64_t Offset = 0)
      : Whole(Whole), Part(Whole), Rest(Offset), Layout(Layout) {}

  Type *Whole, *Part;
  /// How far into the part the address is.
  uint64_t Rest;
  SmallVector<Value *> Indices = {ConstantInt::get(indexType(), 0)};
  const DataLayout &Layout;

  Type *indexType() const { return Type::getInt64Ty(Whole->getContext()); }
  uint64_t sizeOf(Type *Ty) const { return Layout.getTypeAllocSize(Ty); }
  bool hasDescended() const { return Indices.size() > 1; }
  /// Goes down one level, if there is one.
  bool descend();
  void descendUntil(function_ref<bool()> IsThere) {
    while (!IsThere() && descend())
      ;
  }
};

bool Path::descend() {
  if (auto *Struct = dyn_cast<StructType>(Part);
      Struct && Rest < sizeOf(Part)) {
    const StructLayout *Members = Layout.getStructLayout(Struct);
    unsigned Index = Members->getElementContainingOffset(Rest);
    Indices.push_back(
        ConstantInt::get(Type::getInt32Ty(Part->getContext()), Index));
    Rest -= Members->getElementOffset(Index);
    Part = Struct->getElementType(Index);
    return true;
  }
  // An array of no elements stands for one whose length is not known.
  if (!Part->isArrayTy() || sizeOf(Part->getArrayElementType()) == 0 ||
      (Rest > sizeOf(Part) && sizeOf(Part) != 0))
    return false;
  Part = Part->getArrayElementType();
  Indices.push_back(ConstantInt::get(indexType(), Rest / sizeOf(Part)));
  Rest %= sizeOf(Part);
  return true;
}

class AddressTyper {
public:
  explicit AddressTyper(const DataLayout &Layout) : Layout(Layout) {}

  /// \p Pointer is to the start of a \p Ty.
  void visit(Value &Pointer, Type *Ty);

  bool Changed = false;

private:
  void retype(GetElementPtrInst &Address, Type *Ty);
  void retypeAccess(Use &Operand, Type *Ty);
  Instruction &emit(const Path &Way, Value &Base, GEPNoWrapFlags Flags,
                    Instruction &Before);

  const DataLayout &Layout;
};

Instruction &AddressTyper::emit(const Path &Way, Value &Base,
                                GEPNoWrapFlags Flags, Instruction &Before) {
  Changed = true;
  IRBuilder<> Builder(&Before);
  Instruction *Typed = Builder.Insert(
      GetElementPtrInst::Create(Way.Whole, &Base, Way.Indices, Flags));
  if (Way.Rest == 0)
    return *Typed;
  return *Builder.Insert(GetElementPtrInst::Create(
      Builder.getInt8Ty(), Typed, {Builder.getInt64(Way.Rest)}, Flags));
}

void AddressTyper::retype(GetElementPtrInst &Address, Type *Ty) {
  Type *Written = Address.getSourceElementType();
  if (!Address.getType()->isPointerTy() || Written->isScalableTy() ||
      Address.getNumIndices() == 0)
    return;
  // An initializer may give a global another type than its source gave it.
  auto *First = dyn_cast<ConstantInt>(Address.getOperand(1));
  if (Address.getNumIndices() > 1 && First && First->isZero())
    return visit(Address, Address.getResultElementType());

  Path Way(Ty, Layout);
  if (APInt Offset(Layout.getIndexTypeSizeInBits(Address.getType()), 0);
      Address.accumulateConstantOffset(Layout, Offset)) {
    if (Offset.isNegative())
      return;
    Way.Rest = Offset.getLimitedValue();
    Way.descendUntil([&] { return Way.hasDescended() && Way.Rest == 0; });
  } else {
    // Its first index counts the elements of an array that starts here.
    auto IsArray = [&] {
      Type *Element =
          Way.Part->isArrayTy() ? Way.Part->getArrayElementType() : nullptr;
      return Element && (Element == Written ||
                         (Address.getNumIndices() == 1 &&
                          Way.sizeOf(Element) == Way.sizeOf(Written)));
    };
    Way.descendUntil(IsArray);
    if (!IsArray())
      return;
    append_range(Way.Indices, Address.indices());
    Way.Part = GetElementPtrInst::getIndexedType(Ty, Way.Indices);
  }
  if (!Way.hasDescended())
    return;
  Instruction &Typed = emit(Way, *Address.getPointerOperand(),
                            Address.getNoWrapFlags(), Address);
  Typed.takeName(&Address);
  Address.replaceAllUsesWith(&Typed);
  Address.eraseFromParent();
  if (Way.Rest == 0)
    visit(Typed, Way.Part);
}

void AddressTyper::retypeAccess(Use &Operand, Type *Ty) {
  auto &I = *cast<Instruction>(Operand.getUser());
  Path Way(Ty, Layout);
  if (auto *Bulk = dyn_cast<MemIntrinsic>(&I)) {
    const auto *Length = dyn_cast<ConstantInt>(Bulk->getLength());
    Way.descendUntil(
        [&] { return Length && Length->getValue().uge(Way.sizeOf(Way.Part)); });
  } else if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(I) &&
             Operand.getOperandNo() == (isa<StoreInst>(I) ? 1 : 0)) {
    Way.descendUntil([&] { return Way.Part == I.getAccessType(); });
  }
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I);
      Call && is_contained({Intrinsic::masked_load, Intrinsic::masked_store},
                           Call->getIntrinsicID()))
    Way.descendUntil([] { return false; });
  if (Way.hasDescended())
    Operand = &emit(Way, *Operand, GEPNoWrapFlags::inBounds(), I);
}

void AddressTyper::visit(Value &Pointer, Type *Ty) {
  if (!Ty->isAggregateType() || !Ty->isSized() || Ty->isScalableTy())
    return;
  for (Use *Each : to_vector(make_pointer_range(Pointer.uses()))) {
    auto *I = dyn_cast<Instruction>(Each->getUser());
    if (auto *Address = dyn_cast_or_null<GetElementPtrInst>(I))
      retype(*Address, Ty);
    else if (auto *Call = dyn_cast_or_null<IntrinsicInst>(I);
             Call && Call->getIntrinsicID() == Intrinsic::threadlocal_address)
      visit(*Call, Ty);
    else if (isa_and_present<AddrSpaceCastInst>(I))
      visit(*I, Ty);
    else if (I)
      retypeAccess(*Each, Ty);
  }
}

/// An offset in bytes may leave the member that it starts from. Then it is
/// counted from the global.
bool rebase(GetElementPtrInst &Outer) {
  auto *Inner = dyn_cast<GetElementPtrInst>(Outer.getPointerOperand());
  if (!Inner || !Outer.getSourceElementType()->isIntegerTy(8) ||
      !Outer.getType()->isPointerTy() ||
      Inner->getResultElementType()->isScalableTy())
    return false;
  const DataLayout &Layout = Outer.getDataLayout();
  APInt Own(Layout.getIndexTypeSizeInBits(Outer.getType()), 0), Before = Own;
  Value *Base = Inner->stripAndAccumulateConstantOffsets(
      Layout, Before, /*AllowNonInbounds=*/true);
  if (!isa<GlobalVariable>(Base) || Base->getType() != Outer.getType() ||
      !Outer.accumulateConstantOffset(Layout, Own) ||
      Own.ult(Layout.getTypeAllocSize(Inner->getResultElementType())))
    return false;
  Outer.setOperand(0, Base);
  Outer.setOperand(1, ConstantInt::get(Outer.getContext(), Before + Own));
  Outer.setNoWrapFlags(GEPNoWrapFlags::none());
  RecursivelyDeleteTriviallyDeadInstructions(Inner);
  return true;
}

} // namespace

bool typeAddressesOfGlobals(Module &M) {
  AddressTyper Typer(M.getDataLayout());
  SmallVector<WeakVH> Addresses;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (isa<GetElementPtrInst>(I))
        Addresses.emplace_back(&I);
  for (Value *Each : Addresses)
    Typer.Changed |= Each && rebase(*cast<GetElementPtrInst>(Each));
  for (GlobalValue &Global : concat<GlobalValue>(M.globals(), M.aliases()))
    Typer.visit(Global, Global.getValueType());
  return Typer.Changed;
}

} // namespace irwhy
