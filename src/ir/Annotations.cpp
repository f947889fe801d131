#include "ir/Annotations.h"
#include "ir/Builtins.h"
#include "ir/Print.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"

using namespace llvm;

namespace irwhy {

bool Annotation::isFunctionName() const {
  return isa<Function>(Holder) && Word.starts_with('@');
}

const GlobalValue &Annotation::owner() const {
  if (const auto *Parameter = dyn_cast<Argument>(Holder))
    return *Parameter->getParent();
  if (const auto *I = dyn_cast<Instruction>(Holder))
    return *I->getFunction();
  return *cast<GlobalValue>(Holder);
}

std::string Annotation::inWords() const {
  std::string Owner = operandName(owner());
  if (const auto *Parameter = dyn_cast<Argument>(Holder))
    return formatv("`{0}` on argument {1} of {2}", Word,
                   Parameter->getArgNo() + 1, Owner);
  if (const auto *I = dyn_cast<Instruction>(Holder))
    return formatv("`{0}` on the {1} in {2}", Word, I->getOpcodeName(), Owner);
  if (isFunctionName())
    return "the name " + Word + ", by which LLVM knows what it does";
  return formatv("`{0}` on {1}", Word, Owner);
}

namespace {

void hideName(Function &F) {
  // Only an intrinsic may have this.
  auto DropImmArgs = [&](auto &Holder) {
    for (unsigned Index : seq<unsigned>(F.arg_size()))
      Holder.removeParamAttr(Index, Attribute::ImmArg);
  };
  DropImmArgs(F);
  for (User *Each : F.users())
    if (auto *Call = dyn_cast<CallBase>(Each))
      DropImmArgs(*Call);
  F.setName(HiddenNamePrefix + F.getName());
}

void dropUnknownBundles(CallBase &Call) {
  SmallVector<OperandBundleDef> Kept;
  Call.getOperandBundlesAsDefs(Kept);
  erase_if(Kept, [](const OperandBundleDef &Each) {
    return isAnnotation(classify(Feature::OperandBundle, Each.getTag()));
  });
  CallBase *Plain = CallBase::Create(&Call, Kept, Call.getIterator());
  Plain->copyMetadata(Call);
  Plain->takeName(&Call);
  Call.replaceAllUsesWith(Plain);
  Call.eraseFromParent();
}

/// For an operand bundle of llvm.assume, whose tag may be any attribute.
Checking classifyAssumption(StringRef Tag) {
  return is_contained({"align", "nonnull", "ignore"}, Tag) ? Checking::Full
                                                           : Checking::Partial;
}

class AnnotationLister {
public:
  AnnotationLister(Module &File, const Module &Program)
      : File(File), Program(Program), Library(File.getTargetTriple()),
        ReplacesNew(any_of(Program, isOwnNewOrDelete)),
        Scratch("", File.getContext()) {
    File.getMDKindNames(MetadataNames);
    Scratch.setDataLayout(File.getDataLayout());
    Scratch.setTargetTriple(File.getTargetTriple());
  }

  std::vector<Annotation> run();

private:
  void add(const Value &Holder, const Twine &Word, Checking How,
           std::function<void()> Withhold) {
    if (isAnnotation(How))
      All.push_back({&Holder, Word.str(), How, std::move(Withhold)});
  }
  bool isDefinedInProgram(const GlobalValue &Global) const;
  bool hasLibcName(const Function &F) const;
  AttributeList attributesOfLibc(const Function *F);

  void addAttributes(auto &Holder, const Function *Callee);
  void addMetadata(auto &Holder);
  void addFlags(Instruction &I);
  void addLoopHints(Instruction &I);
  void addCall(CallBase &Call);
  void addLifetime(AllocaInst &Alloca);
  void addInstruction(Instruction &I);
  void addLinkage(GlobalObject &Global);
  void addName(Function &F);

  Module &File;
  const Module &Program;
  TargetLibraryInfoImpl Library;
  bool ReplacesNew;
  SmallVector<StringRef> MetadataNames;
  /// Holds the functions of libc as LLVM would declare them.
  Module Scratch;
  std::vector<Annotation> All;
};

bool AnnotationLister::isDefinedInProgram(const GlobalValue &Global) const {
  const GlobalValue *Linked = Program.getNamedValue(Global.getName());
  return Linked && !Linked->isDeclarationForLinker();
}

bool AnnotationLister::hasLibcName(const Function &F) const {
  LibFunc Known = NotLibFunc;
  return Library.getLibFunc(F, Known);
}

/// What is true of \p F by the C standard, if it is the real one.
AttributeList AnnotationLister::attributesOfLibc(const Function *F) {
  if (!F || !F->isDeclaration() || !hasLibcName(*F) || isDefinedInProgram(*F))
    return {};
  Function *Known = Scratch.getFunction(F->getName());
  if (!Known) {
    Known = Function::Create(F->getFunctionType(), Function::ExternalLinkage,
                             F->getName(), Scratch);
    inferNonMandatoryLibFuncAttrs(*Known, TargetLibraryInfo(Library));
  }
  return Known->getAttributes();
}

void AnnotationLister::addAttributes(auto &Holder, const Function *Callee) {
  AttributeList List = Holder.getAttributes(), True = attributesOfLibc(Callee);
  auto *F = dyn_cast<Function>(static_cast<Value *>(&Holder));
  for (unsigned Index : List.indexes()) {
    unsigned Parameter = Index - AttributeList::FirstArgIndex;
    const Value *Named = &Holder;
    if (F && Parameter < F->arg_size())
      Named = F->getArg(Parameter);
    for (Attribute Attr : List.getAttributes(Index)) {
      Checking How = classify(Attr);
      // On a copy, `align` is part of the ABI. `builtin` lets a pass drop the
      // call, which shows only if the program has a `new` of its own.
      if (!isAnnotation(How) ||
          (Attr.hasAttribute(Attribute::Alignment) &&
           List.hasAttributeAtIndex(Index, Attribute::ByVal)) ||
          (Attr.hasAttribute(Attribute::Builtin) && !ReplacesNew))
        continue;
      if (is_contained(True.getAttributes(Index), Attr))
        How = Checking::Full;
      else if (Attr.hasAttribute(Attribute::NoAlias) &&
               Index == AttributeList::ReturnIndex)
        How = Checking::Partial;
      add(*Named, spellingOf(Attr), How, [&Holder, Index, Attr] {
        Holder.setAttributes(Holder.getAttributes().removeAttributesAtIndex(
            Holder.getContext(), Index, AttributeMask().addAttribute(Attr)));
      });
    }
  }
}

void AnnotationLister::addMetadata(auto &Holder) {
  SmallVector<std::pair<unsigned, MDNode *>> Attached;
  Holder.getAllMetadata(Attached);
  SmallVector<unsigned> Kinds(make_first_range(Attached));
  // Custom kinds are numbered otherwise in each context, and a global may have
  // several of one kind.
  std::ranges::sort(Kinds, {},
                    [&](unsigned Kind) { return MetadataNames[Kind]; });
  Kinds.erase(unique(Kinds), Kinds.end());
  for (unsigned Kind : Kinds)
    add(Holder, "!" + MetadataNames[Kind],
        classify(Feature::Metadata, MetadataNames[Kind]),
        [&Holder, Kind] { Holder.setMetadata(Kind, nullptr); });
}

void AnnotationLister::addFlags(Instruction &I) {
  constexpr Checking Full = Checking::Full;
  auto DropAll = [&I] { I.dropPoisonGeneratingFlags(); };
  if (isa<OverflowingBinaryOperator, TruncInst>(I)) {
    if (I.hasNoSignedWrap())
      add(I, "nsw", Full, [&I] { I.setHasNoSignedWrap(false); });
    if (I.hasNoUnsignedWrap())
      add(I, "nuw", Full, [&I] { I.setHasNoUnsignedWrap(false); });
  } else if (isa<FPMathOperator>(I)) {
    std::string Flags;
    raw_string_ostream(Flags) << I.getFastMathFlags();
    if (!Flags.empty())
      add(I, StringRef(Flags).trim(), Full,
          [&I] { I.copyFastMathFlags(FastMathFlags()); });
  } else if (!I.hasPoisonGeneratingFlags()) {
    return;
  } else if (const auto *GEP = dyn_cast<GEPOperator>(&I)) {
    add(I,
        GEP->isInBounds()          ? "inbounds"
        : GEP->hasNoUnsignedWrap() ? "nuw"
                                   : "nusw",
        Full, DropAll);
  } else {
    add(I,
        isa<PossiblyExactOperator>(I)  ? "exact"
        : isa<PossiblyDisjointInst>(I) ? "disjoint"
        : isa<ICmpInst>(I)             ? "samesign"
                                       : "nneg",
        Full, DropAll);
  }
}

void AnnotationLister::addLoopHints(Instruction &I) {
  const MDNode *Loop = I.getMetadata(LLVMContext::MD_loop);
  // LLVM ignores a node that does not begin with itself.
  if (!Loop || Loop->getNumOperands() == 0 || Loop->getOperand(0) != Loop)
    return;
  for (const Metadata *Operand : Loop->operands()) {
    // The others are the loop itself, and its places in the source.
    const auto *Hint = dyn_cast_or_null<MDTuple>(Operand);
    const auto *Name = Hint && Hint->getNumOperands() != 0
                           ? dyn_cast_or_null<MDString>(Hint->getOperand(0))
                           : nullptr;
    if (Name)
      add(I, Name->getString(), classify(Feature::LoopHint, Name->getString()),
          [&I, Name] {
            I.setMetadata(LLVMContext::MD_loop,
                          makePostTransformationMetadata(
                              I.getContext(),
                              I.getMetadata(LLVMContext::MD_loop),
                              Name->getString(), {}));
          });
  }
}

void AnnotationLister::addCall(CallBase &Call) {
  addAttributes(Call, Call.getCalledFunction());
  if (auto *Plain = dyn_cast<CallInst>(&Call);
      Plain && Plain->getTailCallKind() == CallInst::TCK_Tail)
    add(Call, "tail", Checking::OfPointers,
        [Plain] { Plain->setTailCall(false); });
  // This replaces the call, so it comes last, and once for all its bundles.
  for (unsigned Index : seq(Call.getNumOperandBundles())) {
    StringRef Tag = Call.getOperandBundleAt(Index).getTagName();
    if (Checking How = classify(Feature::OperandBundle, Tag); isAnnotation(How))
      return add(Call, "\"" + Tag + "\"", How,
                 [&Call] { dropUnknownBundles(Call); });
  }
}

void AnnotationLister::addLifetime(AllocaInst &Alloca) {
  SmallVector<Instruction *> Markers;
  for (User *Each : Alloca.users())
    if (auto *Marker = dyn_cast<LifetimeIntrinsic>(Each))
      Markers.push_back(Marker);
  if (!Markers.empty())
    add(Alloca, "llvm.lifetime",
        classify(Feature::Intrinsic, "llvm.lifetime.start"), [Markers] {
          for (Instruction *Marker : Markers)
            Marker->eraseFromParent();
        });
}

void AnnotationLister::addInstruction(Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  Intrinsic::ID Which = Call ? Call->getIntrinsicID() : 0;
  // These are withheld whole, so nothing on them is listed.
  if (isa<LifetimeIntrinsic>(I))
    return;
  if (Which == Intrinsic::assume || Which == Intrinsic::invariant_start) {
    StringRef Name = Intrinsic::getBaseName(Which);
    Checking How = classify(Feature::Intrinsic, Name);
    for (const CallBase::BundleOpInfo &Bundle : Call->bundle_op_infos())
      How = std::max(How, classifyAssumption(Bundle.Tag->getKey()));
    return add(I, "@" + Name, How, [Call] {
      if (!Call->use_empty())
        Call->replaceAllUsesWith(Call->getArgOperand(1));
      Call->eraseFromParent();
    });
  }

  addFlags(I);
  if (I.hasMetadataOtherThanDebugLoc()) {
    addMetadata(I);
    addLoopHints(I);
  }
  if (Call)
    addCall(*Call);
  if (auto *Alloca = dyn_cast<AllocaInst>(&I))
    addLifetime(*Alloca);
  if (isa<LoadInst, StoreInst>(I) && !I.isAtomic() &&
      getLoadStoreAlignment(&I) > 1)
    add(I, "align", Checking::Full,
        [&I] { setLoadStoreAlignment(&I, Align(1)); });
}

/// Only `available_externally` is an annotation. It matters where the program
/// has the real definition, since otherwise a run uses the copy.
void AnnotationLister::addLinkage(GlobalObject &Global) {
  StringRef Linkage = spellingOf(Global.getLinkage());
  if (!isDefinedInProgram(Global))
    return;
  add(Global, Linkage, classify(Feature::Linkage, Linkage), [&Global] {
    if (auto *F = dyn_cast<Function>(&Global))
      F->deleteBody();
    else
      cast<GlobalVariable>(Global).setInitializer(nullptr);
    Global.setLinkage(GlobalValue::ExternalLinkage);
  });
}

void AnnotationLister::addName(Function &F) {
  Checking How = Checking::Interpreted;
  if (F.isIntrinsic()) {
    if (!F.getIntrinsicID() ||
        classify(Feature::Intrinsic,
                 Intrinsic::getBaseName(F.getIntrinsicID())) ==
            Checking::Unknown)
      How = Checking::Unknown;
  } else if (hasLibcName(F)) {
    // LLVM assumes that the program's own `strlen` does what libc's does.
    const Function *Linked = Program.getFunction(F.getName());
    How = Linked && isDefinedInProgram(F) && !isOwnNewOrDelete(*Linked)
              ? Checking::Partial
              : Checking::Full;
  }
  if (!F.use_empty() || !F.isDeclaration())
    add(F, "@" + F.getName(), How, [&F, How] {
      // Or passes would still turn other code into calls to the program's own.
      if (How == Checking::Partial)
        disableBuiltin(*F.getParent(), F.getName());
      hideName(F);
    });
}

std::vector<Annotation> AnnotationLister::run() {
  for (GlobalVariable &Global : File.globals()) {
    // Once linked, it is the definition that says whether it is constant.
    if (Global.isConstant() && !Global.hasAppendingLinkage())
      add(Global, "constant",
          Global.isDeclaration() && isDefinedInProgram(Global)
              ? Checking::Partial
              : Checking::Full,
          [&Global] { Global.setConstant(false); });
    addMetadata(Global);
    addLinkage(Global);
  }
  for (Function &F : File) {
    if (!F.isIntrinsic())
      addAttributes(F, &F);
    addMetadata(F);
    for (Instruction &I : instructions(F))
      addInstruction(I);
    addLinkage(F);
  }
  for (Function &F : File)
    addName(F);
  return std::move(All);
}

} // namespace

std::vector<Annotation> listAnnotations(Module &File, const Module &Program) {
  return AnnotationLister(File, Program).run();
}

void restoreHiddenNames(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    StringRef Hidden = F.getName();
    if (!Hidden.consume_front(HiddenNamePrefix))
      continue;
    std::string Name = Hidden.str();
    // A pass may have brought in a call of its own to the real one.
    if (Function *Again = M.getFunction(Name);
        Again && Again->isDeclaration()) {
      Again->replaceAllUsesWith(&F);
      Again->setName("");
    }
    F.setName(Name);
  }
}

} // namespace irwhy
