#include "fields/Address.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/GlobalAlias.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
#include <numeric>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace irwhy::fields {

/// These keep the work for each access constant.
static constexpr unsigned MaxOrigins = 16, MaxLoopSteps = 64, MaxTerms = 4,
                          MaxStrides = 4;

static int64_t clamped(const APInt &Bytes) {
  return std::clamp(Bytes.trySExtValue().value_or(MaxOffset), -MaxOffset,
                    MaxOffset);
}

Offset &Offset::operator+=(const Offset &Other) {
  Bytes = std::clamp(Bytes + Other.Bytes, -MaxOffset, MaxOffset);
  for (uint64_t Each : Other.Strides) {
    if (Each == 0 || is_contained(Strides, Each))
      continue;
    if (Strides.size() == MaxStrides)
      Strides.back() = std::gcd(Strides.back(), Each);
    else
      Strides.push_back(Each);
  }
  return *this;
}

namespace {

/// A multiple of Factor, plus Rest. With no factor it is a constant.
struct Linear {
  int64_t Factor = 1, Rest = 0;

  Linear times(int64_t By) const {
    int64_t Limit = MaxOffset / std::max<int64_t>(std::abs(By), 1);
    if (Factor > Limit || std::abs(Rest) > Limit)
      return {};
    return {Factor * std::abs(By), Rest * By};
  }
};

} // namespace

static Linear linearForm(const Value &V, unsigned Depth = 0) {
  const APInt *Constant = nullptr;
  const Value *A = nullptr, *B = nullptr;
  if (match(&V, m_APInt(Constant)))
    return {0, clamped(*Constant)};
  if (Depth++ == MaxTerms)
    return {};
  if (match(&V, m_ZExtOrSExt(m_Value(A))))
    return linearForm(*A, Depth);
  if (match(&V, m_c_Mul(m_Value(A), m_APInt(Constant))))
    return linearForm(*A, Depth).times(clamped(*Constant));
  if (match(&V, m_Shl(m_Value(A), m_APInt(Constant))) && Constant->ult(32))
    return linearForm(*A, Depth).times(int64_t(1) << Constant->getZExtValue());
  if (match(&V, m_And(m_Value(), m_APInt(Constant))))
    return {int64_t(1) << std::min(Constant->countr_zero(), 32U)};
  if (bool Subtracts = match(&V, m_Sub(m_Value(A), m_Value(B)));
      Subtracts || match(&V, m_AddLike(m_Value(A), m_Value(B)))) {
    Linear Left = linearForm(*A, Depth),
           Right = linearForm(*B, Depth).times(Subtracts ? -1 : 1);
    return {std::gcd(Left.Factor, Right.Factor), Left.Rest + Right.Rest};
  }
  // A counter that a loop steps by a constant.
  if (const auto *Phi = dyn_cast<PHINode>(&V);
      Phi && Phi->getNumIncomingValues() == 2)
    for (unsigned Back : {0, 1})
      if (match(Phi->getIncomingValue(Back),
                m_Add(m_Specific(Phi), m_APInt(Constant)))) {
        Linear Start = linearForm(*Phi->getIncomingValue(1 - Back), Depth);
        return {std::gcd(Start.Factor, clamped(*Constant)), Start.Rest};
      }
  return {};
}

uint64_t knownFactor(const Value &Integer) {
  Linear Form = linearForm(Integer);
  return std::max<int64_t>(std::gcd(Form.Factor, Form.Rest), 1);
}

std::optional<Address> Addresses::stripOnce(const Value &Pointer) const {
  const auto *Op = dyn_cast<Operator>(&Pointer);
  if (const auto *Alias = dyn_cast<GlobalAlias>(&Pointer))
    return Address{Alias->getAliasee()};
  if (!Op || Pointer.getType()->isVectorTy())
    return std::nullopt;
  if (const auto *GEP = dyn_cast<GEPOperator>(Op)) {
    APInt Bytes(DL.getIndexTypeSizeInBits(GEP->getType()), 0);
    if (!GEP->accumulateConstantOffset(DL, Bytes))
      return std::nullopt;
    return Address{GEP->getPointerOperand(), {clamped(Bytes)}};
  }
  const auto *Call = dyn_cast<IntrinsicInst>(Op);
  if (is_contained({Instruction::AddrSpaceCast, Instruction::IntToPtr,
                    Instruction::PtrToInt},
                   Op->getOpcode()) ||
      isa<FreezeInst>(Op) ||
      (Call && (Call->isLaunderOrStripInvariantGroup() ||
                Call->getIntrinsicID() == Intrinsic::threadlocal_address)))
    return Address{Op->getOperand(0)};
  return std::nullopt;
}

Address Addresses::strip(const Value &Pointer) {
  SmallVector<std::pair<const Value *, int64_t>> Steps;
  const Value *At = &Pointer;
  // Each is entered first, since unreachable code may be made of itself.
  while (Stripped.try_emplace(At, At, 0).second) {
    std::optional<Address> Next = stripOnce(*At);
    if (!Next)
      break;
    Steps.emplace_back(At, Next->From.Bytes);
    At = Next->Base;
  }
  Address Result{Stripped[At].first, {Stripped[At].second}};
  for (auto [Step, Bytes] : reverse(Steps)) {
    Result.From += {Bytes};
    Stripped[Step] = {Result.Base, Result.From.Bytes};
  }
  return Result;
}

std::optional<Address> Addresses::stripIndex(const Value &Base) const {
  const auto *GEP = dyn_cast<GEPOperator>(&Base);
  if (!GEP)
    return std::nullopt;
  APInt Bytes(DL.getIndexTypeSizeInBits(GEP->getType()->getScalarType()), 0);
  SmallMapVector<Value *, APInt, 4> Indices;
  if (!GEP->collectOffset(DL, Bytes.getBitWidth(), Indices, Bytes))
    return std::nullopt;
  Address Result{GEP->getPointerOperand(), {clamped(Bytes)}};
  for (const auto &[Index, Scale] : Indices) {
    Linear Form = linearForm(*Index).times(clamped(Scale));
    // Whole strides are left out, so that `a[i - 1]` still starts within `a`.
    Result.From += {Form.Factor ? mod(Form.Rest, Form.Factor) : Form.Rest,
                    {uint64_t(Form.Factor)}};
  }
  return Result;
}

/// The stores to a variable whose address goes nowhere else.
static void addStoredValues(const AllocaInst &Variable, MergePoint &Found) {
  for (const User *By : Variable.users()) {
    const auto *Store = dyn_cast<StoreInst>(By);
    if (Store && Store->getValueOperand() != &Variable) {
      Found.Origins.push_back({{Store->getValueOperand()}, Store});
    } else if (!isa<LoadInst, LifetimeIntrinsic>(By)) {
      Found.Origins.clear();
      return;
    }
  }
}

static void addPassedValues(const Argument &Parameter, MergePoint &Found) {
  const Function &F = *Parameter.getParent();
  if (!F.hasLocalLinkage() || Parameter.hasPassPointeeByValueCopyAttr() ||
      F.hasNUsesOrMore(MaxOrigins + 1) || F.hasAddressTaken())
    return;
  for (const User *By : F.users())
    if (const auto *Call = dyn_cast<CallBase>(By);
        Call && Call->getCalledFunction() == &F)
      Found.Origins.push_back(
          {{Call->getArgOperand(Parameter.getArgNo())}, Call});
}

MergePoint Addresses::findMergePoint(const Value &Base) const {
  MergePoint Found{&Base};
  const Value *Pointer = nullptr;
  const APInt *One = nullptr, *Other = nullptr;
  if (const auto *Phi = dyn_cast<PHINode>(&Base)) {
    for (auto [In, From] : zip_equal(Phi->incoming_values(), Phi->blocks()))
      Found.Origins.push_back({{In}, From->getTerminator()});
  } else if (const auto *Select = dyn_cast<SelectInst>(&Base)) {
    for (const Value *Arm : drop_begin(Select->operands()))
      Found.Origins.push_back({{Arm}, Select});
  } else if (isa<Instruction>(Base) &&
             match(&Base,
                   m_PtrAdd(m_Value(Pointer), m_Select(m_Value(), m_APInt(One),
                                                       m_APInt(Other))))) {
    for (const APInt *Arm : {One, Other})
      Found.Origins.push_back(
          {{Pointer, {clamped(*Arm)}}, cast<Instruction>(&Base)});
  } else {
    Found.IsFlowInsensitive = true;
    if (const auto *Variable = dyn_cast<AllocaInst>(&Base))
      addStoredValues(*Variable, Found);
    else if (const auto *Parameter = dyn_cast<Argument>(&Base))
      addPassedValues(*Parameter, Found);
    else if (const auto *Callee = dyn_cast<Function>(&Base))
      for (const BasicBlock &Block : *Callee)
        if (const auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
          Found.Origins.push_back({{Return->getReturnValue()}, Return});
  }
  erase_if(Found.Origins, [](const Origin &Each) {
    return isa<ConstantPointerNull, UndefValue>(Each.Is.Base);
  });
  if (Found.Origins.size() > MaxOrigins)
    Found.Origins.clear();
  return Found;
}

const MergePoint &Addresses::mergePointOf(const Value &Base) {
  static const MergePoint None;
  const Value *Identity = &Base;
  if (const auto *Load = dyn_cast<LoadInst>(&Base))
    Identity = dyn_cast<AllocaInst>(Load->getPointerOperand());
  else if (const auto *Call = dyn_cast<CallBase>(&Base))
    Identity = Call->getCalledFunction();
  else if (!isa<PHINode, SelectInst, GetElementPtrInst, Argument>(Base))
    return None;
  if (!Identity)
    return None;
  std::unique_ptr<MergePoint> &Known = MergePoints[Identity];
  if (!Known)
    Known = std::make_unique<MergePoint>(findMergePoint(*Identity));
  return *Known;
}

Offset Addresses::stridesOf(const Value &Base) {
  const MergePoint &Start = mergePointOf(Base);
  if (auto Known = Loops.find(Start.Identity); Known != Loops.end())
    return Known->second;
  Offset Found;
  SmallVector<Address> Pending;
  for (const Origin &Each : Start.Origins)
    Pending.push_back(Each.Is);
  // Breadth first, so that the shortest ways round are the ones that are seen.
  for (size_t Next = 0; Next != std::min<size_t>(Pending.size(), MaxLoopSteps);
       ++Next) {
    Address At = strip(*Pending[Next].Base);
    At.From += Pending[Next].From;
    const MergePoint &Inner = mergePointOf(*At.Base);
    if (&Inner == &Start) {
      At.From.Strides.push_back(std::abs(std::exchange(At.From.Bytes, 0)));
      Found += At.From;
    } else if (!Inner.Origins.empty()) {
      for (const Origin &Each : Inner.Origins)
        Pending.push_back({Each.Is.Base, At.From + Each.Is.From});
    } else if (std::optional<Address> Indexed = stripIndex(*At.Base)) {
      Pending.push_back({Indexed->Base, At.From + Indexed->From});
    }
  }
  return Loops[Start.Identity] = Found;
}

} // namespace irwhy::fields
