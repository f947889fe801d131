// The optimizer believes more than the interpreter checks. A program that
// breaks such a promise runs clean, and an innocent pass would then be blamed.

#include "explain/Case.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy {

static bool dropAttributes(auto &Holder) {
  static const AttributeMask Unchecked = [] {
    using A = Attribute;
    AttributeMask Mask;
    for (A::AttrKind Kind :
         {A::AllocAlign, A::AllocatedPointer, A::AllocKind,    A::AllocSize,
          A::Captures,   A::DeadOnReturn,     A::DeadOnUnwind, A::Initializes,
          A::Memory,     A::MustProgress,     A::NoAlias,      A::NoCallback,
          A::NoFree,     A::NoRecurse,        A::NoSync,       A::ReadNone,
          A::ReadOnly,   A::Returned,         A::Speculatable, A::StructRet,
          A::WillReturn, A::Writable,         A::WriteOnly})
      Mask.addAttribute(Kind);
    for (StringRef Name :
         {"no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math"})
      Mask.addAttribute(Name);
    return Mask;
  }();
  AttributeList Before = Holder.getAttributes(), After = Before;
  for (unsigned Index : Before.indexes())
    After =
        After.removeAttributesAtIndex(Holder.getContext(), Index, Unchecked);
  Holder.setAttributes(After);
  return After != Before;
}

static bool dropMetadata(Instruction &I) {
  bool Dropped = false;
  for (unsigned Kind :
       {LLVMContext::MD_access_group, LLVMContext::MD_alias_scope,
        LLVMContext::MD_callees, LLVMContext::MD_invariant_group,
        LLVMContext::MD_invariant_load,
        LLVMContext::MD_mem_parallel_loop_access, LLVMContext::MD_noalias,
        LLVMContext::MD_tbaa, LLVMContext::MD_tbaa_struct}) {
    Dropped |= I.hasMetadata(Kind);
    I.setMetadata(Kind, nullptr);
  }
  return Dropped;
}

static bool dropFromCall(CallBase &Call) {
  Intrinsic::ID Which = Call.getIntrinsicID();
  if (Which == Intrinsic::invariant_start ||
      (Which == Intrinsic::assume && Call.hasOperandBundles())) {
    if (!Call.use_empty())
      Call.replaceAllUsesWith(Call.getArgOperand(1));
    Call.eraseFromParent();
    return true;
  }
  bool Dropped = dropAttributes(Call);
  if (auto *Plain = dyn_cast<CallInst>(&Call);
      Plain && Plain->getTailCallKind() == CallInst::TCK_Tail) {
    Plain->setTailCall(false);
    Dropped = true;
  }
  return Dropped;
}

bool dropUncheckedPromises(Module &M) {
  TargetLibraryInfoImpl Library(M.getTargetTriple());
  bool Dropped = false;
  for (Function &F : M) {
    // A function with the name of one in libc promises to do what that does.
    if (LibFunc Known = NotLibFunc;
        !F.isDeclarationForLinker() && Library.getLibFunc(F, Known)) {
      F.setName(F.getName() + ".own");
      Dropped = true;
    }
    if (!F.isIntrinsic())
      Dropped |= dropAttributes(F);
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      Dropped |= dropMetadata(I);
      if (auto *Call = dyn_cast<CallBase>(&I))
        Dropped |= dropFromCall(*Call);
    }
  }
  return Dropped;
}

} // namespace irwhy
