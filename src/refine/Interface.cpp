#include "refine/Interface.h"
#include "exec/Agreement.h"
#include "ir/AllowList.h"
#include "ir/Print.h"
#include "refine/ConstantMatcher.h"
#include "refine/CounterexampleReplay.h"
#include "refine/search/Search.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace irwhy::refine {

static Diagnosis changed(const Pairing &Pair, const GlobalValue &Src,
                         const Twine &Change) {
  std::string Name = operandName(Src);
  return Diagnosis::inconclusive(
      Reason::InterfaceChanged,
      {{.Kind = Code::NotCompared,
        .Message = (Name + " " + Change + " in the transformed module").str(),
        .Where = Pair.Src.locate(Src)}},
      Name);
}

/// What the linker and the loader are told of a symbol.
static std::optional<std::string> compareSymbols(const GlobalValue &Src,
                                                 const GlobalValue &Tgt) {
  if (Src.getLinkage() != Tgt.getLinkage())
    return ("has `" + spellingOf(Tgt.getLinkage()) + "` linkage").str();
  if (Src.getVisibility() != Tgt.getVisibility() ||
      Src.getDLLStorageClass() != Tgt.getDLLStorageClass())
    return "has a different visibility";
  if (Src.isThreadLocal() != Tgt.isThreadLocal())
    return Tgt.isThreadLocal() ? "is thread-local" : "is not thread-local";
  if (Src.getSection() != Tgt.getSection())
    return "is in a different section";
  if (Tgt.hasGlobalUnnamedAddr() && !Src.hasGlobalUnnamedAddr())
    return "is `unnamed_addr`";
  auto AlignmentOf = [](const GlobalValue &Each) {
    const auto *F = dyn_cast<Function>(&Each);
    return F ? F->getAlign().valueOrOne()
             : Each.getPointerAlignment(Each.getDataLayout());
  };
  if (isa<GlobalObject>(Src) && isa<GlobalObject>(Tgt) &&
      AlignmentOf(Tgt) < AlignmentOf(Src))
    return "is less aligned";
  return std::nullopt;
}

/// \p MayBeConstructed is whether a constructor may have been run on it.
static std::optional<std::string> compareContents(const GlobalValue &Src,
                                                  const GlobalValue &Tgt,
                                                  bool MayBeConstructed) {
  const DataLayout &Layout = Src.getDataLayout();
  const auto *SrcData = dyn_cast<GlobalVariable>(&Src),
             *TgtData = dyn_cast<GlobalVariable>(&Tgt);
  if (!SrcData) {
    // An alias of an internal function or variable may become it.
    const auto &Aliasee = *cast<Constant>(Src.getOperand(0));
    bool IsSame = Src.getValueID() == Tgt.getValueID()
                      ? constantRefines(Layout, Aliasee,
                                        *cast<Constant>(Tgt.getOperand(0)))
                      : !Tgt.getParent()->getNamedValue(Aliasee.getName());
    return IsSame ? std::nullopt : std::optional("aliases something else");
  }
  if (!TgtData || !isSameType(Src.getValueType(), Tgt.getValueType()))
    return "has a different type";
  if (MayBeConstructed)
    return std::nullopt;
  if (TgtData->isConstant() && !SrcData->isConstant())
    return "is constant";
  if (!constantRefines(Layout, *SrcData->getInitializer(),
                       *TgtData->getInitializer()))
    return "has a different initializer";
  return std::nullopt;
}

/// globalopt runs a constructor at compile time, and drops it. So where the
/// lists differ, an empty function is compared: the constructors run before
/// each one.
static std::optional<std::string>
compareStartup(const Pairing &Pair, const HarnessOptions &Options) {
  auto WithEmptyFunction = [](const LoadedModule &IR) {
    auto Copy = cantFail(LoadedModule::parse(moduleBitcode(IR.module()), ""));
    LLVMContext &Context = Copy->module().getContext();
    Function *Empty = Function::Create(
        FunctionType::get(Type::getVoidTy(Context), /*isVarArg=*/false),
        Function::ExternalLinkage, "irwhy.start", Copy->module());
    ReturnInst::Create(Context, BasicBlock::Create(Context, "", Empty));
    return Copy;
  };
  std::unique_ptr<LoadedModule> Src = WithEmptyFunction(Pair.Src),
                                Tgt = WithEmptyFunction(Pair.Tgt);
  HarnessPair Both(*Src, *Tgt, Options);
  RefinementChecker Checker(Both.Pair, Both.Src, Both.Tgt,
                            *Src->module().getFunction("irwhy.start"));
  constexpr Budget Few{
      .Inputs = 20, .Steps = 100'000, .StepsOfOne = 10'000'000};
  SearchResult Found = search(Checker, Few);
  if (const std::optional<Experiment> &Other =
          Found.Wrong ? Found.Wrong : Found.Undecided)
    return "starting the program " + Other->Checked->Found.Change;
  return Found.Agreed ? std::nullopt
                      : std::optional("the constructors cannot be run");
}

std::vector<Diagnosis>
Interfaces::findChangedGlobals(const HarnessOptions &Options,
                               bool IsWholeProgram) const {
  const Module &Src = Pair.Src.module(), &Tgt = Pair.Tgt.module();
  std::vector<Diagnosis> Changes;
  auto ChangedList = [&](auto List, const Twine &Change) {
    const GlobalVariable &Holder = *List(List(Src).empty() ? Tgt : Src)[0].List;
    Changes.push_back(changed(Pair, Holder, Change));
  };
  Closure Constructed;
  if (Pair.runsConstructors()) {
    for (const exec::Structor &Each : exec::listConstructors(Src))
      if (Each.Callee)
        Constructed.insert_range(closureOf(*Each.Callee));
    // The run of a whole program has been through them.
    if (std::optional<std::string> Change =
            IsWholeProgram ? std::nullopt : compareStartup(Pair, Options))
      ChangedList(exec::listConstructors, "differs, and " + *Change + ",");
  }
  if (!IsWholeProgram &&
      !areSameStructors(exec::listDestructors(Src), exec::listDestructors(Tgt)))
    ChangedList(exec::listDestructors, "lists different destructors");

  for (const GlobalValue &Own :
       concat<const GlobalValue>(Src.globals(), Src.aliases(), Src.ifuncs())) {
    // The loader reads one in a section such as `.init_array`.
    bool IsVisible = !Own.hasLocalLinkage() ||
                     (isa<GlobalVariable>(Own) && Own.hasSection() &&
                      Own.getSection() != "llvm.metadata");
    if (!IsVisible || Own.isDeclarationForLinker() || !Own.hasName() ||
        Own.getName().starts_with("llvm."))
      continue;
    const GlobalValue *Other = Tgt.getNamedValue(Own.getName());
    if ((!Other && Own.isDiscardableIfUnused()) ||
        (IsWholeProgram && (!Other || Other->hasLocalLinkage())))
      continue;
    std::optional<std::string> Change = !Other || Other->isDeclaration()
                                            ? "is not defined"
                                            : compareSymbols(Own, *Other);
    if (!Change)
      Change = compareContents(Own, *Other, Constructed.contains(&Own));
    if (Change)
      Changes.push_back(changed(Pair, Own, *Change));
  }
  return Changes;
}

/// The same for two that pass their values alike.
static std::string describeABI(CallingConv::ID Convention, AttributeList All,
                               const DataLayout &Layout) {
  std::string Text = "cc " + utostr(Convention);
  for (unsigned Index : All.indexes()) {
    AttributeSet Own = All.getAttributes(Index);
    for (Attribute::AttrKind Kind : exec::PassingAttributes)
      if (Own.hasAttribute(Kind))
        Text +=
            formatv(", {0} {1}", Index, Attribute::getNameFromAttrKind(Kind));
    if (Type *Copied = Own.getByValType())
      Text += formatv(", {0} byval {1} {2}", Index,
                      Layout.getTypeAllocSize(Copied).getKnownMinValue(),
                      encode(Own.getAlignment()));
  }
  return Text;
}

static void
forEachCallOut(const Function &F,
               function_ref<void(const Function &, std::string)> Visit) {
  for (const Instruction &I : instructions(F))
    if (const auto *Call = dyn_cast<CallBase>(&I))
      if (const Function *Callee = Call->getCalledFunction();
          Callee && Callee->isDeclaration() && !Callee->isIntrinsic()) {
        // The code generator takes what either of the two says.
        std::string ABI = describeABI(
            Call->getCallingConv(),
            AttributeList::get(F.getContext(), {Callee->getAttributes(),
                                                Call->getAttributes()}),
            F.getDataLayout());
        Visit(*Callee, std::move(ABI));
      }
}

using WaysOfCalling = StringMap<std::set<std::string>>;

static void noteCallsOut(const Function &F, WaysOfCalling &Ways) {
  forEachCallOut(F, [&](const Function &Callee, std::string ABI) {
    Ways[Callee.getName()].insert(std::move(ABI));
  });
}

/// A function that \p F calls, but in none of the \p Known ways.
static const Function *findCalledOtherwise(const Function &F,
                                           const WaysOfCalling &Known) {
  const Function *Found = nullptr;
  forEachCallOut(F, [&](const Function &Callee, const std::string &ABI) {
    if (auto Ways = Known.find(Callee.getName());
        Ways != Known.end() && !Ways->second.contains(ABI))
      Found = &Callee;
  });
  return Found;
}

Interfaces::Interfaces(const Pairing &Pair) : Pair(Pair) {
  for (const Function &F : Pair.Src.module())
    noteCallsOut(F, CallsOut);
  Suspects = Pair.TgtUses.findUsersOf([&](const GlobalValue &Each) {
    const auto *F = dyn_cast<Function>(&Each);
    return F && findCalledOtherwise(*F, CallsOut);
  });
}

std::optional<Diagnosis>
Interfaces::findChangedSignature(const Function &Src) const {
  const Function &Tgt = *Pair.counterpart(Src);
  bool IsOneFile = &Pair.Src == &Pair.Tgt;
  auto ABIOf = [](const Function &F) {
    return describeABI(F.getCallingConv(), F.getAttributes(),
                       F.getDataLayout());
  };
  if ((IsOneFile || Pairing::isRoot(Src)) && ABIOf(Src) != ABIOf(Tgt))
    return changed(Pair, Src,
                   "has a different calling convention or ABI attributes");
  // It is irwhy that makes a discardable function external.
  if (!IsOneFile && !Src.isDiscardableIfUnused())
    if (std::optional<std::string> Change = compareSymbols(Src, Tgt))
      return changed(Pair, Src, *Change);

  // In a file of pairs, the other functions are no part of this source.
  WaysOfCalling Own;
  if (IsOneFile)
    noteCallsOut(Src, Own);
  else if (!Suspects.contains(&Tgt))
    return std::nullopt;
  for (const GlobalValue *Used : Pair.TgtUses.nearestTo(Tgt, SIZE_MAX))
    if (const auto *F = dyn_cast<Function>(Used);
        F && (F == &Tgt || !Pairing::isRoot(*F)))
      if (const Function *Callee =
              findCalledOtherwise(*F, IsOneFile ? Own : CallsOut))
        return changed(
            Pair, Src,
            "calls " + operandName(*Callee) +
                " with a different calling convention or ABI attributes");
  return std::nullopt;
}

} // namespace irwhy::refine
