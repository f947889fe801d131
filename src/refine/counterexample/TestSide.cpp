// Makes one version stand alone in the environment of a counterexample: its
// unknown functions get their stubs as bodies, and a driver sets up memory and
// calls it.

#include "exec/Examine.h"
#include "exec/libc/Library.h"
#include "refine/counterexample/Present.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::refine {
namespace {

constexpr uint64_t PageSize = 4096;

/// The stubs write to a counter, and `report` does not come back.
void dropEffectAttributes(auto &Holder) {
  using A = Attribute;
  AttributeMask Effects;
  for (A::AttrKind Kind : {A::Memory, A::WillReturn, A::Speculatable,
                           A::NoRecurse, A::NoCallback, A::NoFree, A::NoSync})
    Effects.addAttribute(Kind);
  Holder.removeFnAttrs(Effects);
}

class SideBuilder {
public:
  SideBuilder(Function &Root, const Experiment &Wrong)
      : Root(Root), M(*Root.getParent()), In(Wrong.In),
        Found(Wrong.Checked->Found), Probe(*Found.Shown), B(M.getContext()) {}

  void build(StringRef Side);

private:
  GlobalVariable *storageOf(const Region &Each);
  Value *addressOf(Key Id, int64_t Offset);
  Value *scalar(const EnvValue &Given, Type *Ty);
  Value *assemble(ArrayRef<EnvValue> &Lanes, Type *Ty);
  void flatten(Value *Whole, SmallVectorImpl<Value *> &Lanes);
  void store(const EnvValue &Given, Value *Address);
  void report(ArrayRef<Value *> Shown, uint64_t CalleeNumber);
  Function &calleeOf(const Invocation &Invoked) const {
    return Invoked.Callee.empty() ? Root : *M.getFunction(Invoked.Callee);
  }
  CallInst *call(const Invocation &Invoked);
  void emitStub(const CalleeStub &Stub, Function &Callee);
  bool needsBody(StringRef Callee) const;
  void define(Function &Callee, GlobalVariable &Calls);
  void makePrivate(const Closure &Used, StringRef Side);

  Function &Root;
  Module &M;
  const Environment &In;
  const Difference &Found;
  const Difference::Probe &Probe;
  IRBuilder<> B;
};

/// Where in its storage a region starts, so that it is aligned as in the
/// environment.
uint64_t leadOf(const Region &Each) {
  return Each.Symbol.empty() ? (Each.Skew + Each.Begin) % PageSize : 0;
}

/// The two sides share it, so that pointers into it can be compared.
GlobalVariable *SideBuilder::storageOf(const Region &Each) {
  std::string Name = Each.Symbol.empty()
                         ? "object." + utostr(&Each - In.Regions.data())
                         : Each.Symbol;
  // With a byte to spare, even an empty one has an address of its own.
  GlobalVariable *Storage = M.getOrInsertGlobal(
      Name,
      ArrayType::get(B.getInt8Ty(), leadOf(Each) + Each.End - Each.Begin + 1));
  Storage->setInitializer(Constant::getNullValue(Storage->getValueType()));
  Storage->setLinkage(GlobalValue::WeakAnyLinkage);
  Storage->setConstant(false);
  Storage->setComdat(nullptr);
  Storage->setAlignment(Align(PageSize));
  return Storage;
}

Value *SideBuilder::addressOf(Key Id, int64_t Offset) {
  if (Id == key::Absolute)
    return B.CreateIntToPtr(B.getInt64(Offset), B.getPtrTy());
  const Region &Within = *std::ranges::find(In.Regions, Id, &Region::Id);
  return B.CreateConstGEP1_64(B.getInt8Ty(), storageOf(Within),
                              leadOf(Within) - Within.Begin + Offset);
}

Value *SideBuilder::scalar(const EnvValue &Given, Type *Ty) {
  const InputValue &Drawn = Given.Value;
  if (Drawn.isPointer())
    return B.CreatePointerBitCastOrAddrSpaceCast(
        addressOf(Drawn.Region, Drawn.Bits.getSExtValue()), Ty);
  return Drawn.isNumber() ? B.CreateBitOrPointerCast(B.getInt(Drawn.Bits), Ty)
                          : PoisonValue::get(Ty);
}

uint64_t countOfParts(Type *Ty) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(Ty))
    return Vector->getNumElements();
  return Ty->isArrayTy() ? Ty->getArrayNumElements()
                         : Ty->getStructNumElements();
}

Value *SideBuilder::assemble(ArrayRef<EnvValue> &Lanes, Type *Ty) {
  if (!Ty->isAggregateType() && !Ty->isVectorTy())
    return Lanes.empty() ? Constant::getNullValue(Ty)
                         : scalar(Lanes.consume_front(), Ty);
  Value *Whole = PoisonValue::get(Ty);
  for (unsigned Index : seq(countOfParts(Ty))) {
    Value *Part = assemble(Lanes, GetElementPtrInst::getTypeAtIndex(Ty, Index));
    Whole = Ty->isVectorTy() ? B.CreateInsertElement(Whole, Part, Index)
                             : B.CreateInsertValue(Whole, Part, Index);
  }
  return Whole;
}

void SideBuilder::flatten(Value *Whole, SmallVectorImpl<Value *> &Lanes) {
  Type *Ty = Whole->getType();
  if (!Ty->isAggregateType() && !isa<FixedVectorType>(Ty))
    return Lanes.push_back(Whole);
  for (unsigned Index : seq(countOfParts(Ty)))
    flatten(Ty->isVectorTy() ? B.CreateExtractElement(Whole, Index)
                             : B.CreateExtractValue(Whole, Index),
            Lanes);
}

void SideBuilder::store(const EnvValue &Given, Value *Address) {
  B.CreateAlignedStore(
      scalar(Given, Given.Value.isPointer()
                        ? B.getPtrTy()
                        : cast<Type>(B.getIntNTy(Given.Value.width()))),
      Address, Align(1));
}

/// Ends the block. \p Shown are the arguments or the result.
void SideBuilder::report(ArrayRef<Value *> Shown, uint64_t CalleeNumber) {
  SmallVector<Value *> Lanes;
  for (Value *Each : Shown)
    flatten(Each, Lanes);
  Value *Seen = B.getInt64(CalleeNumber);
  if (Probe.Lane && *Probe.Lane < Lanes.size())
    Seen = Lanes[*Probe.Lane];
  else if (Probe.Region)
    Seen = B.CreateAlignedLoad(B.getIntNTy(8 * Probe.Size),
                               addressOf(Probe.Region, Probe.Offset), Align(1));
  Seen = B.CreateBitOrPointerCast(
      Seen, B.getIntNTy(M.getDataLayout().getTypeSizeInBits(Seen->getType())));
  constexpr unsigned WordBits = 64;
  uint64_t Count = divideCeil(Seen->getType()->getIntegerBitWidth(), WordBits);
  Seen = B.CreateIntCast(Seen, B.getIntNTy(Count * WordBits),
                         /*isSigned=*/!Seen->getType()->isIntegerTy(1));
  // This frame stays while the target runs, as `report` does not return.
  Value *Words = B.CreateAlloca(B.getInt64Ty(), B.getInt64(Count));
  for (uint64_t Index : seq(Count))
    B.CreateStore(
        B.CreateTrunc(B.CreateLShr(Seen, Index * WordBits), B.getInt64Ty()),
        B.CreateConstGEP1_64(B.getInt64Ty(), Words, Index));
  B.CreateCall(M.getOrInsertFunction("irwhy.report", B.getVoidTy(),
                                     B.getPtrTy(), B.getInt64Ty()),
               {B.CreateAddrSpaceCast(Words, B.getPtrTy()), B.getInt64(Count)});
  B.CreateUnreachable();
}

CallInst *SideBuilder::call(const Invocation &Invoked) {
  Function &Callee = calleeOf(Invoked);
  SmallVector<Value *> Arguments;
  for (auto [Parameter, Given] : zip_equal(Callee.args(), Invoked.Arguments)) {
    ArrayRef<EnvValue> Lanes = Given;
    Arguments.push_back(assemble(Lanes, Parameter.getType()));
  }
  CallInst *Call = B.CreateCall(&Callee, Arguments);
  Call->setCallingConv(Callee.getCallingConv());
  Call->setAttributes(
      Callee.getAttributes().removeFnAttributes(M.getContext()));
  return Call;
}

void SideBuilder::emitStub(const CalleeStub &Stub, Function &Callee) {
  for (const CalleeStub::Write &Each : Stub.Writes)
    if (Each.Region || Each.Argument.value_or(UINT32_MAX) < Callee.arg_size())
      store(Each.Stored,
            Each.Region ? addressOf(Each.Region, Each.Offset)
                        : B.CreateConstGEP1_64(B.getInt8Ty(),
                                               Callee.getArg(*Each.Argument),
                                               Each.Offset));
  if (Stub.CallsBack)
    call(*Stub.CallsBack);
  ArrayRef<EnvValue> Result = Stub.Result;
  if (Stub.Does == CallEffect::Throws || Stub.Does == CallEffect::NeverReturns)
    B.CreateUnreachable();
  else if (Stub.HandsBack.value_or(UINT32_MAX) < Callee.arg_size())
    B.CreateRet(Callee.getArg(*Stub.HandsBack));
  else if (Callee.getReturnType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(assemble(Result, Callee.getReturnType()));
}

/// A function with a name from libc is the user's own if it was not modelled.
bool SideBuilder::needsBody(StringRef Callee) const {
  auto IsItsOwn = [&](const CalleeStub &Stub) { return Stub.Callee == Callee; };
  const auto *Last = dyn_cast_or_null<CallBase>(Found.Tgt);
  return !exec::libc::standsAlone(Callee) || any_of(In.Calls, IsItsOwn) ||
         any_of(make_second_range(In.ReadOnlyCalls), IsItsOwn) ||
         (Probe.Call && Last && Last->getCalledOperand()->getName() == Callee);
}

void SideBuilder::define(Function &Callee, GlobalVariable &Calls) {
  auto Start = [&](const Twine &Name) {
    B.SetInsertPoint(BasicBlock::Create(M.getContext(), Name, &Callee));
    return B.GetInsertBlock();
  };
  Start("entry");
  for (const CalleeStub &Stub : make_second_range(In.ReadOnlyCalls))
    if (Stub.Callee == Callee.getName())
      return emitStub(Stub, Callee);
  Value *Number = B.CreateLoad(B.getInt32Ty(), &Calls);
  B.CreateStore(B.CreateAdd(Number, B.getInt32(1)), &Calls);
  BasicBlock *Entry = B.GetInsertBlock();
  SwitchInst *Switch = SwitchInst::Create(Number, Start("reported"), 0, Entry);
  report(to_vector_of<Value *>(make_pointer_range(Callee.args())),
         1 + (keyOf(Callee.getName()) % 1000));
  for (auto [Index, Stub] : enumerate(
           ArrayRef(In.Calls).take_front(Probe.Call.value_or(UINT32_MAX)))) {
    if (Stub.Callee == Callee.getName()) {
      Switch->addCase(B.getInt32(Index), Start("call." + Twine(Index + 1)));
      emitStub(Stub, Callee);
    }
  }
}

void SideBuilder::makePrivate(const Closure &Used, StringRef Side) {
  SmallVector<GlobalValue *> Unused;
  for (GlobalValue &Each : M.global_values()) {
    if (auto *Object = dyn_cast<GlobalObject>(&Each))
      Object->setComdat(nullptr);
    if (!Used.contains(&Each)) {
      Unused.push_back(&Each);
    } else if (!Each.isDeclaration() &&
               !(isa<GlobalVariable>(Each) && Each.hasWeakAnyLinkage() &&
                 cast<GlobalVariable>(Each).getAlign() == PageSize)) {
      Each.setLinkage(GlobalValue::InternalLinkage);
      Each.setDLLStorageClass(GlobalValue::DefaultStorageClass);
      Each.setName(Each.getName() + "." + Side);
    }
  }
  for (GlobalValue *Each : Unused)
    Each->replaceAllUsesWith(PoisonValue::get(Each->getType()));
  for (GlobalValue *Each : Unused)
    Each->eraseFromParent();
}

void SideBuilder::build(StringRef Side) {
  StripDebugInfo(M);
  Closure Used = closureOf(Root);
  for (const Invocation &Each : In.PriorCalls)
    Used.insert_range(closureOf(calleeOf(Each)));
  for (const CalleeStub &Stub :
       ArrayRef(In.Calls).take_front(Probe.Call.value_or(UINT32_MAX)))
    if (Stub.CallsBack)
      Used.insert_range(closureOf(calleeOf(*Stub.CallsBack)));
  auto *Calls =
      new GlobalVariable(M, B.getInt32Ty(), false, GlobalValue::InternalLinkage,
                         B.getInt32(0), "calls");
  for (GlobalVariable &Each : M.globals()) {
    if (Each.isDeclaration() && Each.getValueType()->isSized()) {
      Each.setInitializer(Constant::getNullValue(Each.getValueType()));
      Each.setLinkage(GlobalValue::InternalLinkage);
    }
  }
  for (Function &F : M) {
    if (F.isIntrinsic() || !Used.contains(&F))
      continue;
    dropEffectAttributes(F);
    for (Instruction &I : instructions(F)) {
      if (auto *Call = dyn_cast<CallBase>(&I))
        dropEffectAttributes(*Call);
      if (isa<IntrinsicInst>(I) &&
          cast<CallBase>(I).getCalledFunction()->getName().starts_with(
              "llvm.x86.") &&
          !F.hasFnAttribute("target-features"))
        F.addFnAttr("target-features", "+avx2,+bmi,+bmi2");
    }
    if (F.isDeclaration() && needsBody(F.getName()))
      define(F, *Calls);
  }

  auto *Driver = Function::Create(FunctionType::get(B.getVoidTy(), false),
                                  GlobalValue::ExternalLinkage, "irwhy.run", M);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "entry", Driver));
  for (const Region &Each : drop_begin(In.Regions))
    B.CreateMemSet(addressOf(Each.Id, Each.Begin), B.getInt8(0),
                   Each.End - Each.Begin, Align(1));
  for (const Region &Each : In.Regions)
    for (const auto &[Offset, Held] : Each.Cells)
      store(Held, addressOf(Each.Id, Offset));
  for (const Invocation &Each : In.PriorCalls)
    call(Each);
  CallInst *Call = call({"", In.Arguments});
  report(Call->getType()->isVoidTy() || Probe.Call ? ArrayRef<Value *>()
                                                   : ArrayRef<Value *>(Call),
         0);
  makePrivate(closureOf(*Driver), Side);
  Driver->setLinkage(GlobalValue::ExternalLinkage);
}

} // namespace

void buildSide(Function &Root, const Experiment &Wrong, StringRef Side) {
  SideBuilder(Root, Wrong).build(Side);
}

} // namespace irwhy::refine
