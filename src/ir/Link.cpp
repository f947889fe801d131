#include "ir/Link.h"
#include "ir/AllowList.h"
#include "support/Child.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

namespace irwhy {

void renameClashingLocals(ArrayRef<Module *> Files) {
  StringSet<> Taken;
  for (const Module *File : Files)
    for (const GlobalValue &Each : File->global_values())
      if (!Each.hasLocalLinkage())
        Taken.insert(Each.getName());
  for (auto [Index, File] : enumerate(Files))
    for (GlobalValue &Each : File->global_values())
      while (Each.hasLocalLinkage() && Each.hasName() &&
             !Taken.insert(Each.getName()).second)
        Each.setName(Each.getName() + "." + Twine(Index + 1));
}

static void copyAnnotations(const Function &Declared, CallBase &Call) {
  AttributeList All = Declared.getAttributes();
  for (unsigned Index : All.indexes()) {
    for (Attribute Attr : All.getAttributes(Index)) {
      // A call may be speculatable only if its callee is.
      if (Attr.isStringAttribute() || !isAnnotation(classify(Attr)) ||
          Attr.hasAttribute(Attribute::Speculatable))
        continue;
      if (Attr.hasAttribute(Attribute::Memory))
        Call.setMemoryEffects(Call.getMemoryEffects());
      else if (!Call.getAttributes().hasAttributeAtIndex(Index,
                                                         Attr.getKindAsEnum()))
        Call.addAttributeAtIndex(Index, Attr);
    }
  }
}

static void annotateCalls(Module &File, const StringSet<> &Defined) {
  for (Function &F : File)
    if (F.isDeclarationForLinker() && Defined.contains(F.getName()))
      for (User *Each : F.users())
        if (auto *Call = dyn_cast<CallBase>(Each);
            Call && Call->getCalledFunction() == &F)
          copyAnnotations(F, *Call);
}

Expected<std::string> linkBitcode(ArrayRef<StringRef> Files) {
  constexpr ChildLimits Limits{.MemoryBytes = uint64_t(8) << 30,
                               .CpuSeconds = 600};
  // On an error, LLVM prints it and exits.
  Expected<ChildResult> Linked = runInChild(Limits, [&](raw_ostream &Output) {
    LLVMContext Context;
    Context.enableDebugTypeODRUniquing();
    std::vector<std::unique_ptr<Module>> Parts;
    StringSet<> Defined;
    ExitOnError Check("error: ");
    for (StringRef Bitcode : Files)
      for (BitcodeModule &Each : Check(getBitcodeModuleList({Bitcode, ""})))
        Parts.push_back(Check(Each.parseModule(Context)));
    for (const std::unique_ptr<Module> &Part : Parts)
      for (const GlobalValue &Each : Part->global_values())
        if (!Each.isDeclarationForLinker())
          Defined.insert(Each.getName());
    Module Whole(Parts.front()->getSourceFileName(), Context);
    Linker Into(Whole);
    for (std::unique_ptr<Module> &Part : Parts) {
      annotateCalls(*Part, Defined);
      if (Into.linkInModule(std::move(Part)))
        exitChild(1);
    }
    WriteBitcodeToFile(Whole, Output);
    // Taking the module apart is slow.
    Output.flush();
    exitChild(0);
  });
  if (!Linked)
    return Linked.takeError();
  if (Linked->succeeded())
    return std::move(Linked->Output);
  StringRef Complaint =
      StringRef(Linked->Log).split("error: ").second.split('\n').first;
  return createStringError(Complaint.empty()
                               ? "the linker " + Linked->describeEnd()
                               : Complaint.str());
}

} // namespace irwhy
