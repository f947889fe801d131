#include "reduce/Printing.h"
#include "reduce/TestCase.h"
#include "reduce/text/Outline.h"
#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/Support/FormattedStream.h"

using namespace llvm;

namespace irwhy::reduce {

void tagOrigin(const LoadedModule &IR) {
  size_t At = IR.asGiven().find(OriginMark);
  if (At == StringRef::npos)
    return;
  size_t Line = IR.asGiven().take_front(At).count('\n') + 2;
  for (Function &F : IR.module())
    for (Instruction &I : instructions(F))
      if (IR.lineOf(I) == Line)
        return I.setMetadata(OriginKind, MDNode::get(I.getContext(), {}));
}

namespace {

struct OriginWriter final : AssemblyAnnotationWriter {
  void emitInstructionAnnot(const Instruction *I,
                            formatted_raw_ostream &OS) override {
    if (I == Origin)
      OS << OriginMark << '\n';
  }

  const Instruction *Origin = nullptr;
};

/// The dot says that no one chose the name.
void nameIfUnnamed(Value &V) {
  if (!V.hasName() && !V.getType()->isVoidTy())
    V.setName("t.");
}

} // namespace

std::string printModule(Module &M, bool KeepsUseOrder) {
  M.setModuleIdentifier("");
  M.setSourceFileName("");
  for_each(M.global_values(), nameIfUnnamed);
  OriginWriter Writer;
  unsigned Kind = M.getContext().getMDKindID(OriginKind);
  SmallVector<std::pair<Function *, AttributeList>> Implied;
  for (Function &F : M) {
    // Each release gives an intrinsic its own attributes as it reads it.
    if (F.getIntrinsicID() != Intrinsic::not_intrinsic) {
      Implied.emplace_back(&F, F.getAttributes());
      F.setAttributes({});
    }
    if (F.isDeclaration())
      continue;
    for_each(F.args(), nameIfUnnamed);
    for_each(F, nameIfUnnamed);
    for (Instruction &I : instructions(F)) {
      nameIfUnnamed(I);
      if (I.hasMetadata(Kind)) {
        Writer.Origin = &I;
        I.setMetadata(Kind, nullptr);
      }
    }
  }
  std::string Text;
  raw_string_ostream OS(Text);
  M.print(OS, Writer.Origin ? &Writer : nullptr, KeepsUseOrder);
  for (auto [Intrinsic, Attributes] : Implied)
    Intrinsic->setAttributes(Attributes);
  return withoutComments(Text);
}

std::string printModuleFor(const OptFlags &Flags, const LoadedModule &IR) {
  if (!Flags.Opt)
    return printModule(IR.module());
  std::vector<std::string> Words = Flags.Others;
  Words.emplace_back(Flags.Opt->legacyPasses().contains("instnamer")
                         ? "-instnamer"
                         : "-passes=instnamer");
  return withoutComments(
      Flags.Opt->print(Words, IR.asGiven()).value_or(IR.asGiven().str()));
}

} // namespace irwhy::reduce
