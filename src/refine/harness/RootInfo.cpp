#include "refine/harness/RootInfo.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/ModRef.h"

using namespace llvm;

namespace irwhy::refine {

using Accessors = MapVector<const Function *, ModRefInfo>;

/// A function that lets \p Pointer go elsewhere counts as reading and writing.
static void findAccessors(const Value &Pointer, Accessors &Found) {
  for (const Use &Each : Pointer.uses()) {
    const User *By = Each.getUser();
    const auto *Call = dyn_cast<IntrinsicInst>(By);
    if (isa<GEPOperator>(By) ||
        (Call && Call->getIntrinsicID() == Intrinsic::threadlocal_address))
      findAccessors(*By, Found);
    else if (const auto *I = dyn_cast<Instruction>(By))
      Found[I->getFunction()] |= isa<LoadInst>(I) ? ModRefInfo::Ref
                                 : isa<StoreInst>(I) && Each.getOperandNo() == 1
                                     ? ModRefInfo::Mod
                                     : ModRefInfo::ModRef;
  }
}

/// Adds the functions that pass something to or from \p Used through \p Global.
static void addSharers(const GlobalVariable &Global, const Closure &Used,
                       SetVector<const Function *> &Sharers) {
  Accessors All;
  findAccessors(Global, All);
  ModRefInfo Own = ModRefInfo::NoModRef;
  for (auto [F, Access] : All)
    if (Used.contains(F))
      Own |= Access;
  for (auto [F, Access] : All)
    if ((isRefSet(Own) && isModSet(Access)) ||
        (isModSet(Own) && isRefSet(Access)))
      Sharers.insert(F);
}

/// The nearest callers of \p Reached that other code can call in any
/// version.
static SmallVector<const Function *>
findEntries(SetVector<const Function *> Reached, const Function &Root) {
  constexpr size_t MaxEntries = 8, MaxVisited = 256;
  SmallVector<const Function *> Entries;
  for (size_t Next = 0; Next != std::min(Reached.size(), MaxVisited); ++Next) {
    const Function *F = Reached[Next];
    // A program starts only once, and the source never runs beside its target.
    if (F->getName() == "main" ||
        (Root.getName().starts_with("src") && F->getName().starts_with("tgt")))
      continue;
    if (F == &Root) {
      Entries.insert(Entries.begin(), F);
    } else if (Pairing::isRoot(*F) && F->hasName() && !F->isVarArg() &&
               !F->hasLinkOnceLinkage()) {
      Entries.push_back(F);
    } else {
      for (const User *Each : F->users())
        if (const auto *Call = dyn_cast<CallBase>(Each))
          Reached.insert(Call->getFunction());
    }
  }
  Entries.truncate(std::min(Entries.size(), MaxEntries));
  return Entries;
}

static bool hasNoAliasResult(const GlobalValue &Global) {
  const auto *F = dyn_cast<Function>(&Global);
  return F && !F->isDeclaration() &&
         (F->returnDoesNotAlias() ||
          any_of(instructions(F), [](const Instruction &I) {
            const auto *Call = dyn_cast<CallBase>(&I);
            return Call && Call->returnDoesNotAlias() &&
                   Call->getCalledFunction() &&
                   !Call->getCalledFunction()->isDeclaration();
          }));
}

static bool hasCapturesMetadata(const GlobalValue &Global) {
  const auto *F = dyn_cast<Function>(&Global);
  return F && any_of(instructions(F), [](const Instruction &I) {
           return isa<StoreInst>(I) && I.hasMetadata(LLVMContext::MD_captures);
         });
}

RootScanner::RootScanner(const Pairing &Pair)
    : Pair(Pair), WithWeakSymbols(Pair.SrcUses.findUsersOf(
                      std::mem_fn(&GlobalValue::hasExternalWeakLinkage))),
      WithNoAliasResult(Pair.SrcUses.findUsersOf(hasNoAliasResult)),
      WithCapturesMetadata(Pair.SrcUses.findUsersOf(hasCapturesMetadata)) {}

RootInfo RootScanner::scan(const Function &Root) const {
  RootInfo Info{.Root = &Root,
                .UsesWeakSymbols = WithWeakSymbols.contains(&Root),
                .HasNoAliasResult = WithNoAliasResult.contains(&Root),
                .HasCapturesMetadata = WithCapturesMetadata.contains(&Root)};
  // Few inputs lead any further.
  constexpr size_t MaxSearched = 64;
  Closure Used = Pair.SrcUses.nearestTo(Root, MaxSearched);
  SetVector<const Function *> Sharers;
  for (const GlobalValue *Each : Used)
    if (const auto *Global = dyn_cast<GlobalVariable>(Each);
        Global && Global->hasLocalLinkage() && !Global->isConstant() &&
        !Pair.isFromHarness(*Global))
      addSharers(*Global, Used, Sharers);
  Info.SharingState = findEntries(std::move(Sharers), Root);
  for (const fltSemantics *Format :
       {&APFloat::IEEEsingle(), &APFloat::IEEEdouble()})
    Info.HasDynamicDenormals |=
        Root.getDenormalMode(*Format).Input == DenormalMode::Dynamic;
  return Info;
}

} // namespace irwhy::refine
