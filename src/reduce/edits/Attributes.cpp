// Fewer attributes, and less of all else that is said about a global.

#include "reduce/Edit.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::reduce {

/// \p Holder is a function or a call.
static void offerAttributes(DeltaContext &D, auto &Holder) {
  const AttributeList All = Holder.getAttributes();
  for (unsigned Index : All.indexes()) {
    for (Attribute Each : All.getAttributes(Index)) {
      if (!D.shouldApply())
        continue;
      if (Each.isStringAttribute())
        Holder.removeAttributeAtIndex(Index, Each.getKindAsString());
      else
        Holder.removeAttributeAtIndex(Index, Each.getKindAsEnum());
    }
  }
}

static void offerProperties(DeltaContext &D, GlobalObject &Global) {
  if (!Global.hasExternalLinkage() && D.shouldApply())
    Global.setLinkage(GlobalValue::ExternalLinkage);
  if (!Global.hasDefaultVisibility() && D.shouldApply())
    Global.setVisibility(GlobalValue::DefaultVisibility);
  if (Global.isDSOLocal() && !Global.isImplicitDSOLocal() && D.shouldApply())
    Global.setDSOLocal(false);
  if (Global.hasAtLeastLocalUnnamedAddr() && D.shouldApply())
    Global.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  if (Global.isThreadLocal() && D.shouldApply())
    Global.setThreadLocal(false);
  if (Global.hasSection() && D.shouldApply())
    Global.setSection("");
  if (Global.hasComdat() && D.shouldApply())
    Global.setComdat(nullptr);
}

void dropAttributes(DeltaContext &D) {
  for (GlobalVariable &Global : D.M.globals()) {
    offerProperties(D, Global);
    if (Global.getAlign() && D.shouldApply())
      Global.setAlignment(MaybeAlign());
  }
  for (Function &F : D.M) {
    if (F.getIntrinsicID() != Intrinsic::not_intrinsic)
      continue;
    offerProperties(D, F);
    offerAttributes(D, F);
    if (F.getAlign() && D.shouldApply())
      F.setAlignment(MaybeAlign());
    if (F.hasPersonalityFn() && D.shouldApply())
      F.setPersonalityFn(nullptr);
    if (F.hasPrefixData() && D.shouldApply())
      F.setPrefixData(nullptr);
    if (F.hasPrologueData() && D.shouldApply())
      F.setPrologueData(nullptr);
    if (F.hasGC() && D.shouldApply())
      F.clearGC();
    if (F.getCallingConv() != CallingConv::C && D.shouldApply()) {
      F.setCallingConv(CallingConv::C);
      for (User *Each : F.users())
        if (auto *Call = dyn_cast<CallBase>(Each);
            Call && Call->getCalledOperand() == &F)
          Call->setCallingConv(CallingConv::C);
    }
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        offerAttributes(D, *Call);
  }
}

} // namespace irwhy::reduce
