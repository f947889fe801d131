// Less metadata, and less said about the module as a whole.

#include "reduce/Edit.h"
#include "reduce/Printing.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace irwhy::reduce {

/// Debug info is most of the text of a module that has any, and other edits
/// easily make `!tbaa` false.
void dropBulkyMetadata(DeltaContext &D) {
  if (!D.M.debug_compile_units().empty() && D.shouldApply())
    StripDebugInfo(D.M);
  std::vector<Instruction *> Tagged;
  for (Function &F : D.M)
    for (Instruction &I : instructions(F))
      if (I.hasMetadata(LLVMContext::MD_tbaa))
        Tagged.push_back(&I);
  if (!Tagged.empty() && D.shouldApply())
    for (Instruction *I : Tagged)
      I->setMetadata(LLVMContext::MD_tbaa, nullptr);
}

/// For a fault that needs some: its records, and the lists by which one node
/// keeps many others alive.
void pruneDebugInfo(DeltaContext &D) {
  SetVector<MDNode *> Nodes;
  SmallVector<DbgRecord *> Records;
  Nodes.insert_range(D.M.debug_compile_units());
  for (Function &F : D.M) {
    for (Instruction &I : instructions(F)) {
      Nodes.insert(I.getDebugLoc().getAsMDNode());
      for (DbgRecord &Each : I.getDbgRecordRange()) {
        if (auto *Variable = dyn_cast<DbgVariableRecord>(&Each))
          Nodes.insert(Variable->getVariable());
        if (D.shouldApply())
          Records.push_back(&Each);
      }
    }
    Nodes.insert(F.getSubprogram());
  }
  SmallVector<std::pair<TrackingMDNodeRef, unsigned>> Lists;
  for (size_t Next = 0; Next != Nodes.size(); ++Next) {
    MDNode *Node = Nodes[Next];
    for (unsigned Index = 0; Node && Index != Node->getNumOperands(); ++Index) {
      auto *Part = dyn_cast_or_null<MDNode>(Node->getOperand(Index));
      Nodes.insert(Part);
      if (isa_and_present<MDTuple>(Part) && isa<DINode>(Node) &&
          D.shouldApply())
        Lists.emplace_back(Node, Index);
    }
  }
  for (DbgRecord *Each : Records)
    Each->eraseFromParent();
  for (auto &[Node, Index] : Lists)
    Node->replaceOperandWith(Index, nullptr);
}

/// \p Holder is an instruction or a global.
static void offerAttachments(DeltaContext &D, auto &Holder) {
  unsigned Origin = Holder.getContext().getMDKindID(OriginKind);
  SmallVector<std::pair<unsigned, MDNode *>> All;
  Holder.getAllMetadata(All);
  for (unsigned Kind : make_first_range(All))
    if (Kind != Origin && D.shouldApply())
      Holder.setMetadata(Kind, nullptr);
}

void dropMetadata(DeltaContext &D) {
  Module &M = D.M;
  // A flag that sets either would put it back, and a triple implies a layout.
  const TargetOverrides &Forced = D.From.Fault.Flags.Target;
  if (Forced.Triple.empty() && Forced.Layout.empty() &&
      M.getTargetTriple().empty() && !M.getDataLayoutStr().empty() &&
      D.shouldApply())
    M.setDataLayout("");
  if (Forced.Triple.empty() && !M.getTargetTriple().empty() && D.shouldApply())
    M.setTargetTriple({});
  if (!M.getModuleInlineAsm().empty() && D.shouldApply())
    M.setModuleInlineAsm("");
  if (D.KeepsUseOrder && D.shouldApply())
    D.KeepsUseOrder = false;
  for (NamedMDNode &Each : make_early_inc_range(M.named_metadata()))
    if (D.shouldApply())
      M.eraseNamedMetadata(&Each);
  for (GlobalObject &Global : M.global_objects())
    offerAttachments(D, Global);
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      offerAttachments(D, I);
}

} // namespace irwhy::reduce
