// Builds a program from a witness. Each version becomes a private copy of its
// module, in which the unknown functions get bodies that play their scripts.
//
// The value that differs may be an argument of a call that never returns. So
// `report`, which is given it, does not return either: the first time it goes
// on to the later version, and the second time it exits.

#include "exec/Examine.h"
#include "ir/Print.h"
#include "refine/witness/Witness.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace irwhy::refine {
namespace {

constexpr uint64_t PageSize = 4096, MaxRegionBytes = uint64_t(64) << 20;

/// The scripts write to a counter, and `report` does not come back.
void withdrawClaims(auto &Holder) {
  using A = Attribute;
  AttributeMask Claims;
  for (A::AttrKind Kind : {A::Memory, A::WillReturn, A::Speculatable,
                           A::NoRecurse, A::NoCallback, A::NoFree, A::NoSync})
    Claims.addAttribute(Kind);
  Holder.removeFnAttrs(Claims);
}

class SideBuilder {
public:
  SideBuilder(Module &M, const Experiment &Wrong)
      : M(M), In(Wrong.In), Probe(*Wrong.Ruled->Found.Shown),
        B(M.getContext()) {}

  void build(Function &Root, StringRef Side);

private:
  GlobalVariable *storageOf(const Region &Each);
  Value *addressOf(Key Id, int64_t Offset);
  Value *scalar(const Datum &Given, Type *Ty);
  Value *assemble(ArrayRef<Datum> &Lanes, Type *Ty);
  void flatten(Value *Whole, SmallVectorImpl<Value *> &Lanes);
  void store(const Datum &Given, Value *Address);
  void report(ArrayRef<Value *> Shown, uint64_t CalleeNumber);
  void play(const Script &Told, Function &Callee);
  void define(Function &Callee, GlobalVariable &Calls);
  void makePrivate(const Closure &Used, StringRef Side);

  Module &M;
  const World &In;
  const Difference::Probe &Probe;
  IRBuilder<> B;
};

/// Where in its storage a region starts, so that it is aligned as in the world.
uint64_t leadOf(const Region &Each) {
  return Each.Symbol.empty() ? (Each.Skew + Each.Begin) % PageSize : 0;
}

/// The two sides share it, so that pointers into it can be compared.
GlobalVariable *SideBuilder::storageOf(const Region &Each) {
  std::string Name = Each.Symbol.empty()
                         ? "object." + utostr(&Each - In.Regions.data())
                         : Each.Symbol;
  GlobalVariable *Storage = M.getOrInsertGlobal(
      Name,
      ArrayType::get(B.getInt8Ty(), leadOf(Each) + Each.End - Each.Begin));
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
  const Region &Found = *std::ranges::find(In.Regions, Id, &Region::Id);
  return B.CreateConstGEP1_64(B.getInt8Ty(), storageOf(Found),
                              leadOf(Found) - Found.Begin + Offset);
}

Value *SideBuilder::scalar(const Datum &Given, Type *Ty) {
  const Pick &Picked = Given.Value;
  if (Picked.isPointer())
    return B.CreatePointerBitCastOrAddrSpaceCast(
        addressOf(Picked.Region, Picked.Bits.getSExtValue()), Ty);
  return Picked.isNumber() ? B.CreateBitOrPointerCast(B.getInt(Picked.Bits), Ty)
                           : PoisonValue::get(Ty);
}

uint64_t countOfParts(Type *Ty) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(Ty))
    return Vector->getNumElements();
  return Ty->isArrayTy() ? Ty->getArrayNumElements()
                         : Ty->getStructNumElements();
}

Value *SideBuilder::assemble(ArrayRef<Datum> &Lanes, Type *Ty) {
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

void SideBuilder::store(const Datum &Given, Value *Address) {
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
  B.CreateCall(
      M.getOrInsertFunction("irwhy.report", B.getVoidTy(), B.getInt64Ty()),
      B.CreateIntCast(Seen, B.getInt64Ty(),
                      /*isSigned=*/!Seen->getType()->isIntegerTy(1)));
  B.CreateUnreachable();
}

void SideBuilder::play(const Script &Told, Function &Callee) {
  for (const Script::Write &Each : Told.Writes)
    if (Each.Region || Each.Argument.value_or(UINT32_MAX) < Callee.arg_size())
      store(Each.Stored,
            Each.Region ? addressOf(Each.Region, Each.Offset)
                        : B.CreateConstGEP1_64(B.getInt8Ty(),
                                               Callee.getArg(*Each.Argument),
                                               Each.Offset));
  ArrayRef<Datum> Result = Told.Result;
  if (Told.Does == Fate::Throws || Told.Does == Fate::NeverReturns)
    B.CreateUnreachable();
  else if (Told.HandsBack.value_or(UINT32_MAX) < Callee.arg_size())
    B.CreateRet(Callee.getArg(*Told.HandsBack));
  else if (Callee.getReturnType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(assemble(Result, Callee.getReturnType()));
}

void SideBuilder::define(Function &Callee, GlobalVariable &Calls) {
  auto Start = [&](const Twine &Name) {
    B.SetInsertPoint(BasicBlock::Create(M.getContext(), Name, &Callee));
    return B.GetInsertBlock();
  };
  Start("entry");
  for (const Script &Told : make_second_range(In.Answers))
    if (Told.Callee == Callee.getName())
      return play(Told, Callee);
  Value *Number = B.CreateLoad(B.getInt32Ty(), &Calls);
  B.CreateStore(B.CreateAdd(Number, B.getInt32(1)), &Calls);
  BasicBlock *Entry = B.GetInsertBlock();
  SwitchInst *Switch = SwitchInst::Create(Number, Start("reported"), 0, Entry);
  report(to_vector_of<Value *>(make_pointer_range(Callee.args())),
         1 + (keyOf(Callee.getName()) % 1000));
  for (auto [Index, Told] : enumerate(
           ArrayRef(In.Calls).take_front(Probe.Call.value_or(UINT32_MAX)))) {
    if (Told.Callee == Callee.getName()) {
      Switch->addCase(B.getInt32(Index), Start("call." + Twine(Index + 1)));
      play(Told, Callee);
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

void SideBuilder::build(Function &Root, StringRef Side) {
  StripDebugInfo(M);
  Closure Used = closureOf(Root);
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
    withdrawClaims(F);
    for (Instruction &I : instructions(F)) {
      if (auto *Call = dyn_cast<CallBase>(&I))
        withdrawClaims(*Call);
      if (isa<IntrinsicInst>(I) &&
          cast<CallBase>(I).getCalledFunction()->getName().starts_with(
              "llvm.x86.") &&
          !F.hasFnAttribute("target-features"))
        F.addFnAttr("target-features", "+avx2,+bmi,+bmi2");
    }
    if (F.isDeclaration() && !exec::libc::standsAlone(F.getName()))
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
  SmallVector<Value *> Arguments;
  for (auto [Parameter, Given] : zip_equal(Root.args(), In.Arguments)) {
    ArrayRef<Datum> Lanes = Given;
    Arguments.push_back(assemble(Lanes, Parameter.getType()));
  }
  CallInst *Call = B.CreateCall(&Root, Arguments);
  Call->setCallingConv(Root.getCallingConv());
  Call->setAttributes(Root.getAttributes().removeFnAttributes(M.getContext()));
  report(Call->getType()->isVoidTy() || Probe.Call ? ArrayRef<Value *>()
                                                   : ArrayRef<Value *>(Call),
         0);
  makePrivate(closureOf(*Driver), Side);
  Driver->setLinkage(GlobalValue::ExternalLinkage);
}

constexpr StringLiteral Harness = R"(
@irwhy.first = internal global i64 0
@irwhy.turn = internal global i1 false
@irwhy.format = private constant [28 x i8] c"before: %lld\0Aafter:  %lld\0A\00\00"

declare void @irwhy.run.before()
declare void @irwhy.run.after()
declare i32 @printf(ptr, ...)
declare void @exit(i32)

define i32 @main() {
  call void @irwhy.run.before()
  unreachable
}

define void @irwhy.report(i64 %value) {
  %again = load i1, ptr @irwhy.turn
  br i1 %again, label %second, label %first
first:
  store i64 %value, ptr @irwhy.first
  store i1 true, ptr @irwhy.turn
  call void @irwhy.run.after()
  unreachable
second:
  %before = load i64, ptr @irwhy.first
  call i32 (ptr, ...) @printf(ptr @irwhy.format, i64 %before, i64 %value)
  %differ = icmp ne i64 %before, %value
  %status = zext i1 %differ to i32
  call void @exit(i32 %status)
  unreachable
}
)";

Error addSide(Module &Program, const Function &Root, const Experiment &Wrong,
              StringRef Side) {
  std::string Bitcode;
  raw_string_ostream OS(Bitcode);
  WriteBitcodeToFile(*Root.getParent(), OS);
  Expected<std::unique_ptr<Module>> Copy =
      parseBitcodeFile({Bitcode, ""}, Program.getContext());
  if (!Copy)
    return Copy.takeError();
  Module &M = **Copy;
  Function &Own = *std::next(
      M.begin(), std::distance(Root.getParent()->begin(), Root.getIterator()));
  SideBuilder(M, Wrong).build(Own, Side);
  while (!M.named_metadata_empty())
    M.eraseNamedMetadata(&*M.named_metadata_begin());
  Program.setDataLayout(M.getDataLayout());
  Program.setTargetTriple(M.getTargetTriple());
  if (verifyModule(M) || Linker::linkModules(Program, std::move(*Copy)))
    return createStringError("the two versions cannot be put in one module");
  return Error::success();
}

} // namespace

Expected<std::string> writeTestProgram(const Judge &Hearing,
                                       const Experiment &Wrong) {
  const Difference &Found = Wrong.Ruled->Found;
  if (!Found.Shown)
    return createStringError(
        Found.What <= Difference::Kind::Poison
            ? "native code need not show undefined behaviour, undef or poison"
            : "the difference is in no value that a program could print");
  if (any_of(drop_begin(Wrong.In.Regions), [](const Region &Each) {
        return uint64_t(Each.End - Each.Begin) > MaxRegionBytes;
      }))
    return createStringError("it would need an object of more than 64 MiB");

  std::unique_ptr<LoadedModule> Program =
      cantFail(LoadedModule::parse(Harness, ""));
  if (Error Failure = addSide(Program->module(), Hearing.Root, Wrong, "before"))
    return Failure;
  if (Error Failure =
          addSide(Program->module(), Hearing.LaterRoot, Wrong, "after"))
    return Failure;
  exec::Interpreter Trial(*Program, exec::forOutput({}, {}));
  exec::RunOptions Briefly;
  Briefly.Limit.Steps = (100 * Hearing.Limit.Steps) + MaxRegionBytes;
  if (exec::Outcome Ran = Trial.run(Briefly);
      Ran.How != exec::Outcome::Ending::Exited || Ran.Status != 1)
    return createStringError("this input needs more than a plain program can "
                             "set up, such as an exception or a fixed address");
  return moduleText(Program->module());
}

} // namespace irwhy::refine
