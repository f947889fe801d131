#include "fuzz/OldRelease.h"
#include "fuzz/Extract.h"
#include "ir/Print.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace irwhy::fuzz {

static AttributeMask attributesAfter(unsigned Release) {
  static constexpr std::pair<Attribute::AttrKind, unsigned> Since[] = {
      {Attribute::Memory, 16},       {Attribute::NoCallback, 15},
      {Attribute::NoFPClass, 17},    {Attribute::Writable, 18},
      {Attribute::DeadOnUnwind, 18}, {Attribute::Range, 19},
      {Attribute::Initializes, 19},  {Attribute::Captures, 21},
      {Attribute::DeadOnReturn, 21}, {Attribute::NoCreateUndefOrPoison, 22}};
  AttributeMask Later;
  for (auto [Kind, First] : Since)
    if (Release < First)
      Later.addAttribute(Kind);
  return Later;
}

static AttributeList without(AttributeList All, const AttributeMask &Dropped,
                             LLVMContext &Context) {
  for (unsigned Index : All.indexes())
    All = All.removeAttributesAtIndex(Context, Index, Dropped);
  return All;
}

static void dropLaterFlags(Instruction &I, unsigned Release) {
  if (auto *GEP = dyn_cast<GetElementPtrInst>(&I); GEP && Release < 19)
    GEP->setNoWrapFlags(GEP->isInBounds() ? GEPNoWrapFlags::inBounds()
                                          : GEPNoWrapFlags::none());
  unsigned First = isa<ZExtInst, PossiblyDisjointInst>(I)     ? 18
                   : isa<TruncInst, UIToFPInst>(I)            ? 19
                   : isa<ICmpInst, FPExtInst, FPTruncInst>(I) ? 20
                                                              : 0;
  if (Release < First)
    I.clearSubclassOptionalData();
}

static bool hasPointer(const Instruction &I) {
  auto IsPointer = [](const Value *V) {
    return V->getType()->isPtrOrPtrVectorTy();
  };
  const auto *Call = dyn_cast<CallInst>(&I);
  return IsPointer(&I) || (Call && Call->getCalledFunction()
                               ? any_of(Call->args(), IsPointer)
                               : any_of(I.operand_values(), IsPointer));
}

/// `splat (i8 1)` is a vector of the last type before it in its line.
static void spellOutSplats(StringRef Line, raw_ostream &OS) {
  constexpr StringLiteral Splat = "splat (";
  unsigned Lanes = 0;
  for (size_t At = 0; (At = Line.find(Splat)) != StringRef::npos;) {
    StringRef Before = Line.take_front(At);
    auto [Element, Rest] = Line.drop_front(At + Splat.size()).split(')');
    if (Before.contains(" x "))
      to_integer(Before.rsplit(" x ").first.rsplit('<').second, Lanes);
    OS << Before << '<' << join(SmallVector<StringRef>(Lanes, Element), ", ")
       << '>';
    Line = Rest;
  }
  OS << Line << '\n';
}

std::string printForRelease(Module &M, unsigned Release) {
  if (Release >= LLVM_VERSION_MAJOR)
    return moduleText(M);
  if (Release < FirstWithOpaquePointers) {
    for (Function *Root : listRoots(M))
      if (any_of(make_pointee_range(listInstructions(*Root)), hasPointer))
        erase(*Root);
    dropUnused(M);
  }
  AttributeMask Later = attributesAfter(Release);
  for (Function &F : M) {
    // Each release gives an intrinsic its own attributes as it reads it.
    F.setAttributes(F.isIntrinsic()
                        ? AttributeList()
                        : without(F.getAttributes(), Later, M.getContext()));
    for (Instruction &I : instructions(F)) {
      dropLaterFlags(I, Release);
      if (auto *Call = dyn_cast<CallBase>(&I))
        Call->setAttributes(
            without(Call->getAttributes(), Later, M.getContext()));
    }
  }
  std::string Printed = moduleText(M), Text;
  raw_string_ostream OS(Text);
  for (StringRef Line : split(Printed, '\n'))
    spellOutSplats(Line, OS);
  return Text;
}

} // namespace irwhy::fuzz
