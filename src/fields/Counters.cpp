#include "fields/Counters.h"
#include "fields/CountFile.h"
#include "fields/CounterRegions.h"
#include "fields/UnitBuilder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace irwhy::fields {

static constexpr StringLiteral PlaceholderName = "irwhy.counters",
                               UnitName = "irwhy.unit";

/// A type that nothing else has, so that counting hinders no optimization.
static MDNode *counterTag(const Module &M) {
  for (const Function &F : M)
    for (const Instruction &I : instructions(F)) {
      MDNode *Root = I.getMetadata(LLVMContext::MD_tbaa);
      if (!Root)
        continue;
      while (Root->getNumOperands() > 1 && isa<MDNode>(Root->getOperand(1)))
        Root = cast<MDNode>(Root->getOperand(1));
      // The new format has its sizes there.
      if (Root->getNumOperands() != 1)
        return nullptr;
      MDBuilder Builder(M.getContext());
      MDNode *Type = Builder.createTBAAScalarTypeNode(PlaceholderName, Root);
      return Builder.createTBAAStructTagNode(Type, Type, 0);
    }
  return nullptr;
}

/// A pure function now writes counters, and each call of it is to count.
static void forgetPurity(Module &M) {
  for (Function &F : M) {
    if (!F.isIntrinsic())
      F.removeFnAttr(Attribute::Memory);
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I); Call && !Call->isInlineAsm())
        Call->removeFnAttr(Attribute::Memory);
  }
}

/// Makes the `IrwhyUnit` of runtime/Interface.h, and has it registered.
static void addUnit(Module &M, const Unit &Listed, size_t Counters) {
  std::string Table;
  raw_string_ostream OS(Table);
  writeTable(OS, Listed);
  IRBuilder<> Builder(M.getContext());
  Constant *Fields = ConstantStruct::getAnon(
      {Builder.CreateGlobalString(Table, "irwhy.table", 0, &M),
       Builder.getIntN(M.getDataLayout().getPointerSizeInBits(), Counters),
       ConstantPointerNull::get(Builder.getPtrTy())});
  auto *Described =
      new GlobalVariable(M, Fields->getType(), /*isConstant=*/false,
                         GlobalValue::InternalLinkage, Fields, UnitName);
  appendToCompilerUsed(M, Described);

  Function *Constructor = Function::createWithDefaultAttr(
      FunctionType::get(Builder.getVoidTy(), false),
      GlobalValue::InternalLinkage, 0, "irwhy.register", &M);
  Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Constructor));
  Builder.CreateCall(M.getOrInsertFunction("irwhyRegisterUnit1",
                                           Builder.getVoidTy(),
                                           Builder.getPtrTy()),
                     Described);
  Builder.CreateRetVoid();
  appendToGlobalCtors(M, Constructor, /*Priority=*/101);
}

void addCounters(Module &M, Basis Counts) {
  if (M.getNamedGlobal(UnitName))
    return;
  std::vector<Instruction *> Starts;
  DenseMap<const Instruction *, unsigned> Regions;
  DenseMap<unsigned, unsigned> CounterOf;
  Unit Listed = buildUnit(M, Counts, [&](const Instruction &I) {
    if (Starts.empty() || Starts.back()->getFunction() != I.getFunction()) {
      Regions = findCounterRegions(*I.getFunction());
      CounterOf.clear();
    }
    auto [Known, IsNew] =
        CounterOf.try_emplace(Regions.lookup(&I), Starts.size());
    if (IsNew)
      Starts.push_back(const_cast<Instruction *>(&I));
    return Known->second;
  });

  MDNode *Tag = counterTag(M);
  IRBuilder<> Builder(M.getContext());
  Type *Count = Builder.getInt64Ty();
  // Being thread-local keeps its addresses out of constant tables.
  auto *Counters = new GlobalVariable(
      M, ArrayType::get(Count, Starts.size()), /*isConstant=*/false,
      GlobalValue::ExternalLinkage, nullptr, PlaceholderName, nullptr,
      GlobalValue::GeneralDynamicTLSModel);
  Counters->setAlignment(Align(8));
  // A resolver runs before the runtime is relocated.
  SmallPtrSet<const Function *, 4> Resolvers;
  for (const GlobalIFunc &Each : M.ifuncs())
    Resolvers.insert(Each.getResolverFunction());
  for (auto [Index, Start] : enumerate(Starts)) {
    if (Resolvers.contains(Start->getFunction()))
      continue;
    Builder.SetInsertPoint(Start);
    Value *Counter = Builder.CreateConstInBoundsGEP1_64(Count, Counters, Index);
    Instruction *Old = Builder.CreateLoad(Count, Counter);
    Instruction *New = Builder.CreateStore(
        Builder.CreateAdd(Old, Builder.getInt64(1)), Counter);
    for (Instruction *Each : {Old, New}) {
      Each->setMetadata(LLVMContext::MD_tbaa, Tag);
      Each->setNoSanitizeMetadata();
    }
  }
  forgetPurity(M);
  addUnit(M, Listed, Starts.size());
}

/// Gives the thread's counters, for which it asks the runtime the first time.
static Value *fetchBlock(Instruction &Before, GlobalVariable &Cache) {
  Module &M = *Cache.getParent();
  IRBuilder<> Builder(&Before);
  Type *Pointer = Builder.getPtrTy();
  Value *Slot = Builder.CreateThreadLocalAddress(&Cache);
  LoadInst *Cached = Builder.CreateLoad(Pointer, Slot);
  Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      Builder.CreateIsNull(Cached), Before.getIterator(), /*Unreachable=*/false,
      MDBuilder(M.getContext()).createUnlikelyBranchWeights()));
  CallInst *Fresh = Builder.CreateCall(
      M.getOrInsertFunction("irwhyThreadCounters1", Pointer, Pointer),
      M.getNamedGlobal(UnitName));
  Fresh->setDoesNotThrow();
  Builder.CreateStore(Fresh, Slot);
  Builder.SetInsertPoint(&Before);
  PHINode *Block = Builder.CreatePHI(Pointer, 2);
  Block->addIncoming(Cached, Cached->getParent());
  Block->addIncoming(Fresh, Fresh->getParent());
  return Block;
}

/// The first place after the variables, which have to stay in the entry block.
static Instruction &startOf(Function &F) {
  Instruction &Start = *F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &I : make_early_inc_range(
           make_range(Start.getIterator(), F.getEntryBlock().end())))
    if (isa<AllocaInst>(I) && cast<AllocaInst>(I).isStaticAlloca())
      I.moveBefore(Start.getIterator());
  return Start;
}

void lowerCounters(Module &M) {
  GlobalVariable *Counters = M.getNamedGlobal(PlaceholderName);
  if (!Counters)
    return;
  auto *Pointer = PointerType::getUnqual(M.getContext());
  auto *Cache = new GlobalVariable(
      M, Pointer, /*isConstant=*/false, GlobalValue::InternalLinkage,
      ConstantPointerNull::get(Pointer), "irwhy.block", nullptr,
      GlobalValue::GeneralDynamicTLSModel);
  convertUsersOfConstantsToInstructions(Counters);
  DenseMap<Function *, Value *> Blocks;
  while (!Counters->use_empty()) {
    Use &Each = *Counters->use_begin();
    auto *User = cast<Instruction>(Each.getUser());
    Function &F = *User->getFunction();
    // A coroutine may go on in another thread.
    if (F.isPresplitCoroutine() && !isa<PHINode>(User)) {
      Each.set(fetchBlock(*User, *Cache));
      continue;
    }
    Value *&Block = Blocks[&F];
    if (!Block)
      Block = fetchBlock(startOf(F), *Cache);
    Each.set(Block);
  }
  Counters->eraseFromParent();
}

} // namespace irwhy::fields
