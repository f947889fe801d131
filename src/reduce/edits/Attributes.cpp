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
      if (!D.takes())
        continue;
      if (Each.isStringAttribute())
        Holder.removeAttributeAtIndex(Index, Each.getKindAsString());
      else
        Holder.removeAttributeAtIndex(Index, Each.getKindAsEnum());
    }
  }
}

static void offerProperties(DeltaContext &D, GlobalObject &Global) {
  if (!Global.hasExternalLinkage() && D.takes())
    Global.setLinkage(GlobalValue::ExternalLinkage);
  if (!Global.hasDefaultVisibility() && D.takes())
    Global.setVisibility(GlobalValue::DefaultVisibility);
  if (Global.isDSOLocal() && !Global.isImplicitDSOLocal() && D.takes())
    Global.setDSOLocal(false);
  if (Global.hasAtLeastLocalUnnamedAddr() && D.takes())
    Global.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  if (Global.isThreadLocal() && D.takes())
    Global.setThreadLocal(false);
  if (Global.hasSection() && D.takes())
    Global.setSection("");
  if (Global.hasComdat() && D.takes())
    Global.setComdat(nullptr);
}

void dropAttributes(DeltaContext &D) {
  for (GlobalVariable &Global : D.M.globals()) {
    offerProperties(D, Global);
    if (Global.getAlign() && D.takes())
      Global.setAlignment(MaybeAlign());
  }
  for (Function &F : D.M) {
    if (F.getIntrinsicID() != Intrinsic::not_intrinsic)
      continue;
    offerProperties(D, F);
    offerAttributes(D, F);
    if (F.getAlign() && D.takes())
      F.setAlignment(MaybeAlign());
    if (F.hasPersonalityFn() && D.takes())
      F.setPersonalityFn(nullptr);
    if (F.hasPrefixData() && D.takes())
      F.setPrefixData(nullptr);
    if (F.hasPrologueData() && D.takes())
      F.setPrologueData(nullptr);
    if (F.hasGC() && D.takes())
      F.clearGC();
    if (F.getCallingConv() != CallingConv::C && D.takes()) {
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
