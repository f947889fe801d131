#include "codegen/Wrappers.h"
#include "exec/HarnessCallbacks.h"
#include "exec/libc/Library.h"
#include "ir/Print.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Mangler.h"
#include <map>

using namespace llvm;

namespace irwhy::codegen {

std::string symbolOf(const GlobalValue &Global) {
  return GlobalValue::dropLLVMManglingEscape(Global.getName()).str();
}

bool isFromLibc(const GlobalValue &Global) {
  // A generated `FILE` is not one that libc could use.
  StringRef Name = Global.getName().ltrim('_');
  return !is_contained({"fprintf", "vfprintf", "fputs", "fputc", "putc",
                        "fwrite", "fflush"},
                       Name.split('_').first) &&
         isa<Function>(Global) && Global.isDeclarationForLinker() &&
         exec::libc::standsAlone(Global.getName());
}

namespace {

constexpr unsigned WordBits = 64, MaxWords = 4096;

/// All that decides how a call is made.
struct Signature {
  FunctionType *Ty;
  CallingConv::ID Convention;
  AttributeList Attrs;
};

unsigned countParts(Type *Ty) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(Ty))
    return Vector->getNumElements();
  return Ty->isArrayTy() ? Ty->getArrayNumElements()
                         : Ty->getStructNumElements();
}

bool hasParts(const Type *Ty) {
  return Ty->isAggregateType() || isa<FixedVectorType>(Ty);
}

/// Nothing for a type that cannot be passed.
std::optional<uint64_t> countWords(Type *Ty) {
  if (Ty->isVoidTy())
    return 0;
  if (Ty->isPointerTy())
    return Ty->getPointerAddressSpace() == 0 ? std::optional(1) : std::nullopt;
  if (Ty->isIntegerTy() || Ty->isFloatingPointTy())
    return divideCeil(Ty->getPrimitiveSizeInBits().getFixedValue(), WordBits);
  if (!hasParts(Ty) || !Ty->isSized() || countParts(Ty) > MaxWords)
    return std::nullopt;
  uint64_t Sum = 0;
  for (unsigned Index : seq(countParts(Ty))) {
    std::optional<uint64_t> Part =
        countWords(GetElementPtrInst::getTypeAtIndex(Ty, Index));
    if (!Part || Sum + *Part > MaxWords)
      return std::nullopt;
    Sum += *Part;
  }
  return Sum;
}

/// The type in which a value of \p Called is handed over. Where the ABI leaves
/// the upper bits of a register open, it is the whole register. AArch64 extends
/// an i1 even if no attribute says so.
Type *withUpperBits(Type *Ty, AttributeSet Attrs, const Signature &Called) {
  bool IsOpen = Ty->isIntegerTy() && !Ty->isIntegerTy(1) &&
                Ty->getIntegerBitWidth() < WordBits && !Attrs.hasAttributes() &&
                (Called.Convention == CallingConv::C ||
                 Called.Convention == CallingConv::Fast);
  return IsOpen ? Type::getInt64Ty(Ty->getContext()) : Ty;
}

class WrapperBuilder {
public:
  explicit WrapperBuilder(const Module &Src);

  /// Empty if there can be none.
  std::string wrapperOf(const Function &F);
  std::string stubFor(const CallBase &Call, const TargetInfo &Target);
  void define(const GlobalValue &Declared);
  std::string text() const { return moduleText(M); }

private:
  std::optional<Signature> signatureOf(FunctionType *Ty, CallingConv::ID,
                                       AttributeList Attrs,
                                       const Function &Within);
  /// The function is empty if it is new.
  Function &functionFor(const Signature &Called, bool IsStub);
  Value *nextWord();
  Value *load(Type *Ty);
  void store(Value *Whole);

  LLVMContext &Context;
  Module M;
  IRBuilder<> B;
  GlobalVariable *Values;
  unsigned Word = 0;
  std::map<std::tuple<Type *, CallingConv::ID, void *, bool>, Function *> Known;
};

WrapperBuilder::WrapperBuilder(const Module &Src)
    : Context(Src.getContext()), M("", Context), B(Context),
      Values(M.getOrInsertGlobal(ValuesSymbol,
                                 ArrayType::get(B.getInt64Ty(), MaxWords))) {
  M.setTargetTriple(Src.getTargetTriple());
  if (Metadata *ABI = Src.getModuleFlag("target-abi"))
    M.addModuleFlag(Module::Error, "target-abi", ABI);
  Values->setInitializer(Constant::getNullValue(Values->getValueType()));
}

std::optional<Signature> WrapperBuilder::signatureOf(FunctionType *Ty,
                                                     CallingConv::ID Convention,
                                                     AttributeList Attrs,
                                                     const Function &Within) {
  using A = Attribute;
  if (!countWords(Ty->getReturnType()) ||
      !countWords(StructType::get(Context, Ty->params())) ||
      !is_contained<CallingConv::ID>(
          {CallingConv::C, CallingConv::Fast, CallingConv::Cold,
           CallingConv::Tail, CallingConv::PreserveMost,
           CallingConv::PreserveAll, CallingConv::PreserveNone,
           CallingConv::Swift, CallingConv::Win64, CallingConv::X86_64_SysV,
           CallingConv::X86_VectorCall, CallingConv::X86_RegCall,
           CallingConv::AArch64_VectorCall},
          Convention))
    return std::nullopt;
  AttributeList Kept;
  for (unsigned Index : Attrs.indexes()) {
    for (Attribute Each : Attrs.getAttributes(Index)) {
      if (Each.isStringAttribute())
        continue;
      A::AttrKind Kind = Each.getKindAsEnum();
      if (is_contained({A::InAlloca, A::Preallocated, A::SwiftError, A::ByRef,
                        A::SwiftAsync, A::Naked},
                       Kind))
        return std::nullopt;
      if (Index != AttributeList::FunctionIndex &&
          (is_contained({A::ZExt, A::SExt, A::InReg, A::ByVal, A::StructRet,
                         A::Nest, A::SwiftSelf, A::StackAlignment},
                        Kind) ||
           (Kind == A::Alignment &&
            Attrs.hasAttributeAtIndex(Index, A::ByVal))))
        Kept = Kept.addAttributeAtIndex(Context, Index, Each);
    }
  }
  for (StringRef Name : {"target-cpu", "target-features", "use-soft-float",
                         "min-legal-vector-width", "prefer-vector-width"})
    if (Within.hasFnAttribute(Name))
      Kept = Kept.addFnAttribute(Context, Within.getFnAttribute(Name));
  return Signature{Ty, Convention, Kept};
}

Function &WrapperBuilder::functionFor(const Signature &Called, bool IsStub) {
  Function *&F = Known[{Called.Ty, Called.Convention,
                        Called.Attrs.getRawPointer(), IsStub}];
  if (F)
    return *F;
  F = Function::Create(
      IsStub ? Called.Ty
             : FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
      GlobalValue::ExternalLinkage,
      (IsStub ? "irwhy_stub_" : "irwhy_wrapper_") + Twine(Known.size()), M);
  F->addFnAttrs(AttrBuilder(Context, Called.Attrs.getFnAttrs()));
  if (IsStub) {
    F->setCallingConv(Called.Convention);
    F->setAttributes(Called.Attrs);
  }
  return *F;
}

/// Old releases cannot read the constant expressions that LLVM 22 folds to.
Value *WrapperBuilder::nextWord() {
  return B.Insert(
      GetElementPtrInst::Create(B.getInt64Ty(), Values, B.getInt64(Word++)));
}

Value *WrapperBuilder::load(Type *Ty) {
  if (hasParts(Ty)) {
    Value *Whole = UndefValue::get(Ty);
    for (unsigned Index : seq(countParts(Ty))) {
      Value *Part = load(GetElementPtrInst::getTypeAtIndex(Ty, Index));
      Whole = Ty->isVectorTy() ? B.CreateInsertElement(Whole, Part, Index)
                               : B.CreateInsertValue(Whole, Part, Index);
    }
    return Whole;
  }
  unsigned Count = *countWords(Ty);
  Value *Bits = B.CreateAlignedLoad(B.getIntNTy(Count * WordBits), nextWord(),
                                    Align(8), /*isVolatile=*/true);
  Word += Count - 1;
  if (Ty->isPointerTy())
    return B.CreateIntToPtr(Bits, Ty);
  return B.CreateBitCast(
      B.CreateTrunc(Bits, B.getIntNTy(Ty->getPrimitiveSizeInBits())), Ty);
}

void WrapperBuilder::store(Value *Whole) {
  Type *Ty = Whole->getType();
  if (hasParts(Ty)) {
    for (unsigned Index : seq(countParts(Ty)))
      store(Ty->isVectorTy() ? B.CreateExtractElement(Whole, Index)
                             : B.CreateExtractValue(Whole, Index));
  } else if (unsigned Count = *countWords(Ty)) {
    if (Ty->isFloatingPointTy())
      Whole = B.CreateBitCast(Whole, B.getIntNTy(Ty->getPrimitiveSizeInBits()));
    if (!Ty->isPointerTy())
      Whole = B.CreateZExt(Whole, B.getIntNTy(Count * WordBits));
    B.CreateAlignedStore(Whole, nextWord(), Align(8));
    Word += Count - 1;
  }
}

std::string WrapperBuilder::wrapperOf(const Function &F) {
  std::optional<Signature> Called = signatureOf(
      F.getFunctionType(), F.getCallingConv(), F.getAttributes(), F);
  if (!Called)
    return "";
  SmallVector<Type *> Parameters;
  for (auto [Index, Ty] : enumerate(Called->Ty->params()))
    Parameters.push_back(
        withUpperBits(Ty, Called->Attrs.getParamAttrs(Index), *Called));
  Called->Ty = FunctionType::get(F.getReturnType(), Parameters, F.isVarArg());
  Function &Wrapper = functionFor(*Called, /*IsStub=*/false);
  if (Wrapper.empty()) {
    B.SetInsertPoint(BasicBlock::Create(Context, "", &Wrapper));
    B.CreateCall(M.getOrInsertFunction("irwhy_scramble", B.getVoidTy()));
    Word = 0;
    SmallVector<Value *> Arguments;
    for (Type *Ty : Called->Ty->params())
      Arguments.push_back(load(Ty));
    CallInst *Call = B.CreateCall(Called->Ty, Wrapper.getArg(0), Arguments);
    Call->setCallingConv(Called->Convention);
    Call->setAttributes(Called->Attrs.removeFnAttributes(Context));
    Word = 0;
    store(Call);
    B.CreateRetVoid();
  }
  return Wrapper.getName().str();
}

/// A variadic argument becomes a parameter that is passed in the same way.
std::string WrapperBuilder::stubFor(const CallBase &Call,
                                    const TargetInfo &Target) {
  AttributeList Attrs = Call.getAttributes();
  const Function *Callee = Call.getCalledFunction();
  if (Callee)
    Attrs = AttributeList::get(Context, {Callee->getAttributes(), Attrs});
  SmallVector<Type *> Parameters;
  for (const Use &Each : Call.args()) {
    Type *Ty = Each->getType();
    if (Each.getOperandNo() >= Call.getFunctionType()->getNumParams() &&
        Target.PassesVariadicFloatsAsIntegers) {
      if (hasParts(Ty) || countWords(Ty) != 1)
        return "";
      if (Ty->isFloatingPointTy())
        Ty = B.getIntNTy(Ty->getPrimitiveSizeInBits());
    }
    Parameters.push_back(Ty);
  }
  if (!all_of(Parameters, countWords))
    return "";
  std::optional<Signature> Called =
      signatureOf(FunctionType::get(Call.getType(), Parameters, false),
                  Call.getCallingConv(), Attrs, *Call.getFunction());
  if (!Called)
    return "";
  Type *Returned =
      withUpperBits(Call.getType(), Called->Attrs.getRetAttrs(), *Called);
  Called->Ty = FunctionType::get(Returned, Parameters, false);
  Function &Stub = functionFor(*Called, /*IsStub=*/true);
  if (Stub.empty()) {
    B.SetInsertPoint(BasicBlock::Create(Context, "", &Stub));
    Word = 0;
    for (Argument &Each : Stub.args())
      store(&Each);
    B.CreateCall(M.getOrInsertFunction("irwhy_in_stub", B.getVoidTy()));
    Word = 0;
    if (Call.getType()->isVoidTy())
      B.CreateRetVoid();
    else
      B.CreateRet(load(Returned));
  }
  return Stub.getName().str();
}

/// A function becomes a variable too, which cannot be executed.
void WrapperBuilder::define(const GlobalValue &Declared) {
  constexpr Align Least = Align::Constant<16>();
  const auto *Variable = dyn_cast<GlobalVariable>(&Declared);
  Type *Ty = ArrayType::get(B.getInt8Ty(),
                            Variable ? exec::SymbolPlan::sizeOf(*Variable) : 1);
  GlobalVariable *Storage =
      M.getOrInsertGlobal(TestedPrefix.str() + symbolOf(Declared), Ty);
  Storage->setInitializer(Constant::getNullValue(Ty));
  Storage->setThreadLocal(Declared.isThreadLocal());
  Storage->setAlignment(
      std::max(Least, Declared.getPointerAlignment(Declared.getDataLayout())));
}

} // namespace

Wrappers::Wrappers(const Module &Src, const TargetInfo &Target) {
  WrapperBuilder Builder(Src);
  for (const GlobalObject &Each : Src.global_objects())
    if (Each.isDeclarationForLinker() && !isFromLibc(Each) &&
        !Each.getName().starts_with("llvm."))
      Builder.define(Each);
  for (const Function &F : Src) {
    if (F.isDeclarationForLinker())
      continue;
    Symbols[&F] = Builder.wrapperOf(F);
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && !Call->isInlineAsm())
        if (const Function *Callee = Call->getCalledFunction();
            !Callee || (Callee->isDeclaration() && !Callee->isIntrinsic() &&
                        !isFromLibc(*Callee)))
          Symbols[Call] = Builder.stubFor(*Call, Target);
  }
  Text = Builder.text();
}

} // namespace irwhy::codegen
