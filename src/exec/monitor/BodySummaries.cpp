#include "exec/monitor/BodySummaries.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::exec {

static ModRefInfo accessThrough(const CallBase &Call, unsigned Index) {
  if (Call.isByValArgument(Index))
    return ModRefInfo::Ref;
  ModRefInfo Access = Call.getMemoryEffects().getModRef(IRMemLocation::ArgMem);
  if (Call.onlyReadsMemory(Index))
    Access &= ModRefInfo::Ref;
  if (Call.onlyWritesMemory(Index))
    Access &= ModRefInfo::Mod;
  return Access;
}

/// Adds the calls that are passed the pointer to \p Given, if there is one.
static PointerUses follow(const Value &Root,
                          SmallPtrSetImpl<const CallBase *> *Given = nullptr) {
  PointerUses Found;
  SmallSetVector<const Value *, 16> Copies;
  Copies.insert(&Root);
  for (size_t Next = 0; Next != Copies.size(); ++Next) {
    for (const Use &Each : Copies[Next]->uses()) {
      const User *I = Each.getUser();
      const auto *Call = dyn_cast<CallBase>(I);
      if (isa<GetElementPtrInst, PHINode, SelectInst, BitCastInst>(I)) {
        Copies.insert(I);
      } else if (isa<LoadInst>(I)) {
        Found.Access |= ModRefInfo::Ref;
      } else if (isa<StoreInst>(I) && Each.getOperandNo() == 1) {
        Found.Access |= ModRefInfo::Mod;
      } else if (isa<ReturnInst>(I)) {
        Found.IsReturned = true;
      } else if (Call && Call->isArgOperand(&Each)) {
        CaptureInfo Captured = Call->getCaptureInfo(Each.getOperandNo());
        if (capturesAnyProvenance(Captured.getOtherComponents()))
          return PointerUses::unknown();
        if (capturesAnyProvenance(Captured.getRetComponents()))
          Copies.insert(Call);
        Found.Access |= accessThrough(*Call, Each.getOperandNo());
        Found.Shown |= CaptureComponents(Captured) & CaptureComponents::Address;
        if (Given)
          Given->insert(Call);
      } else if (isa<ICmpInst, PtrToIntInst>(I)) {
        // An integer is not followed when the program runs, either.
        Found.Shown |= Next == 0 && isa<ICmpInst>(I) &&
                               isa<ConstantPointerNull>(I->getOperand(1))
                           ? CaptureComponents::AddressIsNull
                           : CaptureComponents::Address;
      } else if (!isa<AssumeInst>(I)) {
        return PointerUses::unknown();
      }
    }
  }
  return Found;
}

static MemoryEffects effectsAt(const Value *Pointer, ModRefInfo Access) {
  MemoryEffects Effects = MemoryEffects::none();
  SmallVector<const Value *, 4> Roots;
  getUnderlyingObjects(Pointer, Roots, nullptr, /*MaxLookup=*/0);
  for (const Value *Root : Roots) {
    const auto *Global = dyn_cast<GlobalVariable>(Root);
    if (isa<AllocaInst>(Root) || (Global && Global->isConstant()))
      continue;
    if (!Global)
      Effects |= MemoryEffects::argMemOnly(Access);
    if (!isa<Argument>(Root))
      Effects |= MemoryEffects(IRMemLocation::Other, Access);
  }
  return Effects;
}

static MemoryEffects effectsOf(const Instruction &I) {
  if (const Value *Pointer = getLoadStorePointerOperand(&I))
    return effectsAt(Pointer,
                     isa<LoadInst>(I) ? ModRefInfo::Ref : ModRefInfo::Mod);
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return I.mayReadOrWriteMemory() ? MemoryEffects::unknown()
                                    : MemoryEffects::none();

  MemoryEffects Effects =
      Call->getMemoryEffects().getWithoutLoc(IRMemLocation::ArgMem);
  // These are declared to have effects only so that no pass moves them.
  if (isa<AssumeInst, NoAliasScopeDeclInst>(Call))
    return MemoryEffects::none();
  // What the callee finds in memory may be one of our arguments.
  Effects |= MemoryEffects::argMemOnly(Effects.getModRef(IRMemLocation::Other));
  for (const Use &Given : Call->args())
    if (Given->getType()->isPtrOrPtrVectorTy())
      Effects |= effectsAt(Given, accessThrough(*Call, Given.getOperandNo()));
  return Effects;
}

static Summary summarize(const Function &F) {
  Summary Seen;
  Seen.StackEscapes = F.isVarArg();
  bool TakesPointers = F.isVarArg();
  for (const Argument &Parameter : F.args()) {
    bool IsPointer = Parameter.getType()->isPointerTy();
    TakesPointers |= IsPointer;
    Seen.Parameters.push_back(IsPointer ? follow(Parameter) : PointerUses());
    if (Parameter.hasByValAttr())
      Seen.StackEscapes |= follow(Parameter, &Seen.GivenStack).Escapes;
  }

  SmallPtrSet<const Value *, 2> Results;
  for (const Instruction &I : instructions(F)) {
    Seen.Effects |= effectsOf(I);
    Seen.HasScopes |= I.hasMetadata(LLVMContext::MD_alias_scope);
    if (isa<AllocaInst>(I) && !Seen.StackEscapes)
      Seen.StackEscapes = follow(I, &Seen.GivenStack).Escapes;
    if (const auto *Return = dyn_cast<ReturnInst>(&I))
      Results.insert(Return->getReturnValue());
  }
  if (Results.size() == 1)
    Seen.AlwaysReturns = *Results.begin();
  if (!TakesPointers)
    Seen.Effects = Seen.Effects.getWithoutLoc(IRMemLocation::ArgMem);
  return Seen;
}

const Summary &BodySummaries::of(const Function &F) {
  std::unique_ptr<Summary> &Seen = Known[&F];
  if (!Seen)
    Seen = std::make_unique<Summary>(summarize(F));
  return *Seen;
}

} // namespace irwhy::exec
