#include "fuzz/Extract.h"
#include "refine/UseGraph.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace irwhy::fuzz {
namespace {

class Copier final : public ValueMaterializer {
public:
  explicit Copier(Module &Into) : Into(Into) {}

  Function *copy(const Function &Root);
  Value *materialize(Value *Old) override;

private:
  bool takesDefinition(const GlobalObject &Old);
  GlobalObject *create(const GlobalObject &Old, const Twine &Name,
                       GlobalValue::LinkageTypes Linkage);

  Module &Into;
  ValueToValueMapTy Copies;
  /// Those whose body or initializer is yet to be copied.
  SmallVector<std::pair<const GlobalObject *, GlobalObject *>> Undefined;
  /// In instructions and bytes.
  int64_t Room = 200;
  bool HasFailed = false;
};

GlobalObject *Copier::create(const GlobalObject &Old, const Twine &Name,
                             GlobalValue::LinkageTypes Linkage) {
  if (const auto *F = dyn_cast<Function>(&Old)) {
    Function *New = Function::Create(F->getFunctionType(), Linkage,
                                     F->getAddressSpace(), Name, &Into);
    New->setAttributes(F->getAttributes());
    New->setCallingConv(F->getCallingConv());
    return New;
  }
  const auto &Variable = cast<GlobalVariable>(Old);
  auto *New = new GlobalVariable(
      Into, Variable.getValueType(), Variable.isConstant(), Linkage, nullptr,
      Name, nullptr, Variable.getThreadLocalMode(), Variable.getAddressSpace());
  New->setAlignment(Variable.getAlign());
  New->setUnnamedAddr(Variable.getUnnamedAddr());
  return New;
}

bool Copier::takesDefinition(const GlobalObject &Old) {
  const auto *Variable = dyn_cast<GlobalVariable>(&Old);
  if (Old.isDeclaration() ||
      (Variable && !Variable->hasLocalLinkage() && !Variable->isConstant()))
    return false;
  constexpr int64_t BytesPerInstruction = 16;
  int64_t Size = Variable ? int64_t(Into.getDataLayout().getTypeAllocSize(
                                Variable->getValueType())) /
                                BytesPerInstruction
                          : cast<Function>(Old).getInstructionCount();
  if (Size > Room)
    return false;
  Room -= Size;
  return true;
}

Value *Copier::materialize(Value *Old) {
  if (isa<GlobalAlias, GlobalIFunc, BlockAddress>(Old)) {
    HasFailed = true;
    return PoisonValue::get(Old->getType());
  }
  const auto *Global = dyn_cast<GlobalObject>(Old);
  if (!Global)
    return nullptr;
  const auto *F = dyn_cast<Function>(Global);
  StringRef Name = Global->getName();
  // A name with a dot in it is never shared. It means nothing to a pass, unlike
  // `strlen`.
  std::string Unshared = (Name.split('.').first + ".0").str();
  if (takesDefinition(*Global))
    return Undefined
        .emplace_back(Global,
                      create(*Global, Unshared, GlobalValue::InternalLinkage))
        .second;
  if (F && F->isIntrinsic())
    return Into.getOrInsertFunction(Name, F->getFunctionType()).getCallee();
  if (Name.empty() || Name.contains('.'))
    return create(*Global, Unshared, GlobalValue::ExternalLinkage);
  if (Function *Known = Into.getFunction(Name);
      F && Known && Known->isDeclaration() &&
      Known->getFunctionType() == F->getFunctionType() &&
      Known->getAttributes() == F->getAttributes())
    return Known;
  return create(*Global, Name, GlobalValue::ExternalLinkage);
}

Function *Copier::copy(const Function &Root) {
  // The name may have been `main`, or that of a function of libc.
  auto *Result =
      cast<Function>(create(Root, "f.0", GlobalValue::ExternalLinkage));
  Copies[&Root] = Result;
  for (Undefined.emplace_back(&Root, Result); !Undefined.empty();) {
    auto [Old, New] = Undefined.pop_back_val();
    if (const auto *Variable = dyn_cast<GlobalVariable>(Old)) {
      cast<GlobalVariable>(New)->setInitializer(
          MapValue(Variable->getInitializer(), Copies, RF_None, nullptr, this));
      continue;
    }
    for (auto [From, To] :
         zip_equal(cast<Function>(Old)->args(), cast<Function>(New)->args())) {
      To.setName(From.getName());
      Copies[&From] = &To;
    }
    SmallVector<ReturnInst *> Returns;
    CloneFunctionInto(cast<Function>(New), cast<Function>(Old), Copies,
                      CloneFunctionChangeType::ClonedModule, Returns, "",
                      nullptr, nullptr, this);
    New->setVisibility(GlobalValue::DefaultVisibility);
    New->setDLLStorageClass(GlobalValue::DefaultStorageClass);
  }
  if (!HasFailed)
    return Result;
  erase(*Result);
  return nullptr;
}

} // namespace

Function *copyFunction(const Function &Root, Module &Into) {
  return Copier(Into).copy(Root);
}

std::unique_ptr<Module> emptyModule(const Module &Like) {
  auto New = std::make_unique<Module>("", Like.getContext());
  New->setTargetTriple(Like.getTargetTriple());
  New->setDataLayout(Like.getDataLayout());
  return New;
}

std::unique_ptr<Module> extract(const Function &Root) {
  std::unique_ptr<Module> Alone = emptyModule(*Root.getParent());
  Function *Copy = copyFunction(Root, *Alone);
  if (!Copy)
    return nullptr;
  Copy->setName("f");
  return Alone;
}

std::vector<Function *> listRoots(Module &M) {
  std::vector<Function *> Roots;
  for (Function &F : M)
    if (!F.isDeclaration() && !F.hasLocalLinkage())
      Roots.push_back(&F);
  return Roots;
}

SmallVector<Function *> listParts(Function &Root) {
  SmallVector<Function *> Parts;
  for (const GlobalValue *Each : refine::closureOf(Root))
    if (isa<Function>(Each) && !Each->isDeclaration())
      Parts.push_back(const_cast<Function *>(cast<Function>(Each)));
  return Parts;
}

std::vector<Instruction *> listInstructions(Function &Root) {
  std::vector<Instruction *> All;
  for (Function *Part : listParts(Root))
    append_range(All, make_pointer_range(instructions(Part)));
  return All;
}

void nameValues(Function &Root) {
  auto Name = [](Value &V, StringRef Stem) {
    if (!V.hasName() && !V.getType()->isVoidTy())
      V.setName(Stem);
  };
  for (Function *Part : listParts(Root)) {
    for (Argument &Each : Part->args())
      Name(Each, Each.getType()->isPointerTy() ? "p" : "x");
    for (BasicBlock &Block : *Part) {
      Name(Block, Block.isEntryBlock() ? "entry" : "bb");
      for (Instruction &I : Block)
        Name(I, "v");
    }
  }
}

void erase(Function &Root) {
  Root.replaceAllUsesWith(PoisonValue::get(Root.getType()));
  Root.eraseFromParent();
}

void dropUnused(Module &M) {
  refine::Closure Used;
  for (Function *Root : listRoots(M))
    Used.insert_range(refine::closureOf(*Root));
  SmallVector<GlobalValue *> Unused;
  for (GlobalValue &Each : M.global_values())
    if (!Used.contains(&Each))
      Unused.push_back(&Each);
  for (GlobalValue *Each : Unused) {
    Each->replaceAllUsesWith(PoisonValue::get(Each->getType()));
    Each->eraseFromParent();
  }
}

} // namespace irwhy::fuzz
