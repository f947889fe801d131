#include "explain/Claims.h"
#include "ir/Words.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace irwhy {
namespace {

using enum Scrutiny;

/// Nothing for an attribute that is no claim, such as one of the ABI.
std::optional<Scrutiny> scrutinyOf(Attribute Attr) {
  using A = Attribute;
  if (Attr.isStringAttribute()) {
    StringRef Name = Attr.getKindAsString();
    if (Attr.getValueAsString() == OpaqueAttribute)
      return Unknown;
    if (Name.starts_with("no-") && Name.ends_with("-fp-math"))
      return Partial;
    return std::nullopt;
  }
  switch (Attr.getKindAsEnum()) {
  case A::Alignment:
  case A::NoFPClass:
  case A::NonNull:
  case A::NoReturn:
  case A::NoUndef:
  case A::NoUnwind:
  case A::Range:
  case A::Returned:
    return Full;
  case A::Dereferenceable:
  case A::DereferenceableOrNull:
    return AtOnePoint;
  case A::DeadOnReturn:
  case A::DeadOnUnwind:
  case A::Initializes:
  case A::Memory:
  case A::NoAlias:
  case A::ReadNone:
  case A::ReadOnly:
  case A::WriteOnly:
    return OfPointers;
  case A::MustProgress:
  case A::WillReturn:
    return OfProgress;
  case A::AllocAlign:
  case A::AllocatedPointer:
  case A::AllocKind:
  case A::AllocSize:
  case A::Captures:
  case A::NoCallback:
  case A::NoCreateUndefOrPoison:
  case A::NoFree:
  case A::NoRecurse:
  case A::NoSync:
  case A::Speculatable:
  case A::Writable:
    return Partial;
  default:
    return std::nullopt;
  }
}

constexpr std::pair<StringLiteral, Scrutiny> MetadataClaims[] = {
    {"align", Full},
    {"dereferenceable", AtOnePoint},
    {"dereferenceable_or_null", AtOnePoint},
    {"nonnull", Full},
    {"noundef", Full},
    {"range", Full},
    {"llvm.loop", OfProgress},
    {"alias.scope", Partial},
    {"callees", Partial},
    {"captures", Partial},
    {"invariant.group", Partial},
    {"invariant.load", Partial},
    {"llvm.access.group", Partial},
    {"llvm.mem.parallel_loop_access", Partial},
    {"noalias", Partial},
    {"nofree", Partial},
    {"tbaa", Partial},
    {"tbaa.struct", Partial},
};

class ClaimLister {
public:
  std::vector<Claim> run(Module &M);

private:
  void add(const Value &Holder, const Twine &Word, Scrutiny Checked,
           std::function<void()> Withdraw) {
    All.push_back({&Holder, Word.str(), Checked, std::move(Withdraw)});
  }
  void addAttributes(auto &Holder);
  void addFlags(Instruction &I);
  void addCall(CallBase &Call);
  void addLifetime(AllocaInst &Alloca);
  void addInstruction(Instruction &I);

  std::vector<Claim> All;
  bool ReplacesNew = false;
};

void ClaimLister::addAttributes(auto &Holder) {
  AttributeList List = Holder.getAttributes();
  auto *F = dyn_cast<Function>(static_cast<Value *>(&Holder));
  for (unsigned Index : List.indexes()) {
    unsigned Parameter = Index - AttributeList::FirstArgIndex;
    const Value *Named = &Holder;
    if (F && Parameter < F->arg_size())
      Named = F->getArg(Parameter);
    for (Attribute Attr : List.getAttributes(Index)) {
      std::optional<Scrutiny> Checked = scrutinyOf(Attr);
      // On a copy, `align` is part of the ABI.
      if (!Checked || (Attr.hasAttribute(Attribute::Alignment) &&
                       List.hasAttributeAtIndex(Index, Attribute::ByVal)))
        continue;
      if (Attr.hasAttribute(Attribute::NoAlias) &&
          Index == AttributeList::ReturnIndex)
        Checked = Partial;
      add(*Named,
          Attr.isStringAttribute()
              ? Attr.getKindAsString()
              : Attribute::getNameFromAttrKind(Attr.getKindAsEnum()),
          *Checked, [&Holder, Index, Attr] {
            Holder.setAttributes(Holder.getAttributes().removeAttributesAtIndex(
                Holder.getContext(), Index,
                AttributeMask().addAttribute(Attr)));
          });
    }
  }
}

void ClaimLister::addFlags(Instruction &I) {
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

void ClaimLister::addCall(CallBase &Call) {
  addAttributes(Call);
  // It lets a pass drop the call, and with it what the program's own new does.
  if (ReplacesNew && Call.getAttributes().hasFnAttr(Attribute::Builtin))
    add(Call, "builtin", Partial,
        [&Call] { Call.removeFnAttr(Attribute::Builtin); });
  if (auto *Plain = dyn_cast<CallInst>(&Call);
      Plain && Plain->getTailCallKind() == CallInst::TCK_Tail)
    add(Call, "tail", OfPointers, [Plain] { Plain->setTailCall(false); });
}

void ClaimLister::addLifetime(AllocaInst &Alloca) {
  SmallVector<Instruction *> Markers;
  for (User *Each : Alloca.users())
    if (auto *Marker = dyn_cast<LifetimeIntrinsic>(Each))
      Markers.push_back(Marker);
  if (!Markers.empty())
    add(Alloca, "llvm.lifetime", Full, [Markers] {
      for (Instruction *Marker : Markers)
        Marker->eraseFromParent();
    });
}

void ClaimLister::addInstruction(Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  Intrinsic::ID Which = Call ? Call->getIntrinsicID() : 0;
  // These are withdrawn whole, so nothing on them is listed.
  if (isa<LifetimeIntrinsic>(I))
    return;
  if (Which == Intrinsic::assume || Which == Intrinsic::invariant_start)
    return add(I, "@" + Intrinsic::getBaseName(Which),
               Which == Intrinsic::assume && !Call->hasOperandBundles()
                   ? Full
                   : Partial,
               [Call] {
                 if (!Call->use_empty())
                   Call->replaceAllUsesWith(Call->getArgOperand(1));
                 Call->eraseFromParent();
               });

  addFlags(I);
  if (I.hasMetadataOtherThanDebugLoc())
    for (auto [Name, Checked] : MetadataClaims)
      if (I.hasMetadata(Name))
        add(I, "!" + Name, Checked,
            [&I, Kind = Name] { I.setMetadata(Kind, nullptr); });
  if (Call)
    addCall(*Call);
  if (auto *Alloca = dyn_cast<AllocaInst>(&I))
    addLifetime(*Alloca);
  if (isa<LoadInst, StoreInst>(I) && !I.isAtomic() &&
      getLoadStoreAlignment(&I) > 1)
    add(I, "align", Full, [&I] { setLoadStoreAlignment(&I, Align(1)); });
}

std::vector<Claim> ClaimLister::run(Module &M) {
  TargetLibraryInfoImpl Library(M.getTargetTriple());
  auto IsOwnOperator = [](const Function &F) {
    return !F.isDeclarationForLinker() &&
           F.hasFnAttribute(Attribute::NoBuiltin) &&
           (F.getName().starts_with("_Zn") || F.getName().starts_with("_Zd"));
  };
  ReplacesNew = any_of(M, IsOwnOperator);
  for (GlobalVariable &Global : M.globals())
    if (Global.isConstant() && !Global.hasAppendingLinkage())
      add(Global, "constant", Full, [&Global] { Global.setConstant(false); });
  for (Function &F : M) {
    // A function with the name of one in libc claims to do what that does.
    if (LibFunc Known = NotLibFunc; !F.isDeclarationForLinker() &&
                                    !IsOwnOperator(F) &&
                                    Library.getLibFunc(F, Known))
      add(F, "@" + F.getName(), Partial,
          [&F] { F.setName(F.getName() + ".own"); });
    if (!F.isIntrinsic())
      addAttributes(F);
    for (Instruction &I : instructions(F))
      addInstruction(I);
  }
  return std::move(All);
}

} // namespace

bool mayHaveCaused(Scrutiny Checked, const std::optional<Finding> &Problem,
                   bool HadBlindSpots) {
  bool UsesEndedObject =
      Problem && is_contained({Code::UseAfterFree, Code::UseAfterReturn,
                               Code::UseOutsideLifetime},
                              Problem->Kind);
  return Checked == Partial || Checked == Unknown ||
         (Checked == AtOnePoint && UsesEndedObject) ||
         (Checked == OfPointers && HadBlindSpots);
}

std::vector<Claim> listClaims(Module &M) { return ClaimLister().run(M); }

} // namespace irwhy
