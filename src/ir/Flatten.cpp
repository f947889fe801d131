#include "ir/Flatten.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/IR/ValueHandle.h"

using namespace llvm;

namespace irwhy {
namespace {

class ExpressionFinder {
public:
  /// Whether \p V is a constant expression, or an aggregate that has one.
  bool holdsOne(const Value &V) {
    if (!isa<ConstantAggregate>(V))
      return isa<ConstantExpr>(V);
    if (!Known.contains(&V)) {
      bool Holds = any_of(cast<User>(V).operand_values(),
                          [&](const Value *Part) { return holdsOne(*Part); });
      Known[&V] = Holds;
    }
    return Known.lookup(&V);
  }

private:
  DenseMap<const Value *, bool> Known;
};

/// Empty if an instruction can stand there.
StringRef whyConstant(const Use &Operand) {
  const auto &I = *cast<Instruction>(Operand.getUser());
  if (I.isEHPad())
    return "an operand of an exception pad";
  if (isa<AllocaInst>(I))
    return "the size of an alloca, which would no longer be static";
  if (const auto *Phi = dyn_cast<PHINode>(&I))
    return isa<CatchSwitchInst>(Phi->getIncomingBlock(Operand)->getTerminator())
               ? "a value from a block that can hold no instruction"
               : "";
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return "";
  if (Call->isInlineAsm())
    return "an operand of assembly, which may need an immediate";
  if (Call->isBundleOperand(&Operand) && !isa<AssumeInst>(Call))
    return "an operand of a bundle";
  if (Call->isArgOperand(&Operand) &&
      (Call->paramHasAttr(Operand.getOperandNo(), Attribute::ImmArg) ||
       is_contained({Intrinsic::eh_typeid_for, Intrinsic::gcroot,
                     Intrinsic::coro_id, Intrinsic::is_constant},
                    Call->getIntrinsicID())))
    return "an argument that an intrinsic needs as a constant";
  return "";
}

} // namespace

bool flatten(Module &M) {
  ExpressionFinder Finder;
  // LLVM's utility expands a constant at all its uses or none. So where one
  // must stay, it is hidden meanwhile.
  SmallVector<std::pair<Use *, WeakTrackingVH>> Hidden;
  SetVector<Constant *> Expanded;
  for (Function &F : M) {
    for (Instruction &I : instructions(F)) {
      for (Use &Operand : I.operands()) {
        if (!Finder.holdsOne(*Operand))
          continue;
        if (whyConstant(Operand).empty()) {
          Expanded.insert(cast<Constant>(Operand));
        } else {
          Hidden.emplace_back(&Operand, Operand.get());
          Operand = PoisonValue::get(Operand->getType());
        }
      }
    }
  }
  // It goes from a constant to those that use it, so it needs the innermost.
  for (size_t Next = 0; Next != Expanded.size(); ++Next)
    for (Value *Part : Expanded[Next]->operand_values())
      if (Finder.holdsOne(*Part))
        Expanded.insert(cast<Constant>(Part));
  bool Changed = convertUsersOfConstantsToInstructions(
      Expanded.getArrayRef(), nullptr, /*RemoveDeadConstants=*/false,
      /*IncludeSelf=*/true);
  for (auto &[Operand, Original] : Hidden)
    *Operand = Original;
  return typeAddressesOfGlobals(M) || Changed;
}

std::vector<KeptConstant> listKeptConstants(const Module &M) {
  ExpressionFinder Finder;
  std::vector<KeptConstant> Kept;
  for (const GlobalValue &Global : M.global_values())
    if (any_of(Global.operand_values(), [&](const Value *Operand) {
          return Operand && Finder.holdsOne(*Operand);
        }))
      Kept.push_back({&Global, isa<GlobalVariable>(Global) ? "an initializer"
                               : isa<Function>(Global)
                                   ? "a function's header"
                                   : "the target of an alias"});
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      for (const Use &Operand : I.operands())
        if (Finder.holdsOne(*Operand) && !whyConstant(Operand).empty() &&
            (Kept.empty() || Kept.back().Holder != &I))
          Kept.push_back({&I, whyConstant(Operand)});
  return Kept;
}

} // namespace irwhy
