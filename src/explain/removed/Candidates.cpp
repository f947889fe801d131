// Pairs each test with the assumptions that bear on it: those of the arithmetic
// that it compares, and those of earlier uses of the value that it tests.
//
// This only proposes, so it may be rough about memory. But an assumption must
// be in the test's own function. That leaves out the tests that only inlining
// or a caller decides.

#include "explain/removed/Candidate.h"
#include "ir/Print.h"
#include "support/Demangle.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace irwhy::removed {
namespace {

using namespace PatternMatch;

/// "isnan" for a call of `std::isnan(double)`. Empty for all but a direct call
/// to a library, with that many arguments.
std::string libraryCalleeOf(const Value &V, unsigned NumArguments) {
  const auto *Call = dyn_cast<CallInst>(&V);
  if (!Call || Call->arg_size() != NumArguments || !Call->getCalledFunction())
    return "";
  StringRef Symbol = Call->getCalledFunction()->getName();
  if (!isStandardLibrarySymbol(Symbol))
    return Call->getCalledFunction()->isDeclaration() ? Symbol.str() : "";
  std::string Name = demangledBaseName(Symbol);
  return Name.substr(Name.rfind(':') + 1);
}

bool isAbs(const Instruction &I) {
  return match(&I, m_Intrinsic<Intrinsic::abs>(m_Value(), m_One())) ||
         (is_contained({"abs", "labs", "llabs"}, libraryCalleeOf(I, 1)) &&
          I.getType()->isIntegerTy() &&
          I.getType() == I.getOperand(0)->getType());
}

bool isInfinityOrLargest(const Value *V) {
  if (const auto *Known = dyn_cast<ConstantFP>(V))
    return Known->isInfinity() || Known->getValue().isLargest();
  return libraryCalleeOf(*V, 0) == "infinity";
}

/// Whether \p V says of itself, or of its operand, that it is not in \p Class.
bool rulesOut(const Value &V, FPClassTest Class) {
  if (const auto *Parameter = dyn_cast<Argument>(&V))
    return Parameter->getNoFPClass() & Class;
  if (const auto *Call = dyn_cast<CallBase>(&V))
    if ((Call->getRetNoFPClass() & Class) ||
        (!Call->arg_empty() && (Call->getParamNoFPClass(0) & Class)))
      return true;
  const auto *Operation = dyn_cast<FPMathOperator>(&V);
  return Operation &&
         (Class == fcNan ? Operation->hasNoNaNs() : Operation->hasNoInfs());
}

/// The value that \p I compares with zero or null, if that is all it does.
Value *comparedWithZero(Instruction &I) {
  Value *Tested = nullptr;
  if (CmpPredicate Predicate;
      match(&I, m_c_ICmp(Predicate, m_Value(Tested), m_Zero())))
    return ICmpInst::isEquality(Predicate) ? Tested : nullptr;
  return libraryCalleeOf(I, 1) == "is_null" ? I.getOperand(0) : nullptr;
}

/// Through the casts that keep zero apart from all else.
Value *stripWidening(Value *V) {
  while (isa<ZExtInst, SExtInst, PtrToIntInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  return V->stripPointerCasts();
}

/// Whether \p Test is a guard such as `if (!p) return`: its `then` branch is
/// for null, and goes straight on to return, or to a call that does not.
bool isGuard(const Instruction &Test) {
  const auto *Branch =
      Test.hasOneUse() ? dyn_cast<BranchInst>(Test.user_back()) : nullptr;
  if (!Branch)
    return true;
  bool IsNotEqual =
      match(&Test, m_SpecificICmp(ICmpInst::ICMP_NE, m_Value(), m_Value()));
  const BasicBlock *Block = Branch->getSuccessor(IsNotEqual);
  // clang writes `!p` as `ne` too. A `then` block follows its condition's last
  // branch.
  if (const BasicBlock *Previous = Block->getPrevNode();
      IsNotEqual &&
      (succ_size(Previous) != 2 || !is_contained(successors(Previous), Block)))
    return false;
  constexpr unsigned MaxBlocks = 8;
  for (unsigned Left = MaxBlocks; Block && Left != 0; --Left) {
    const Instruction *End = Block->getTerminator();
    // clang leaves a scope through a switch on where to go next.
    if (succ_empty(End) ||
        (isa<SwitchInst>(End) && isa<PHINode>(End->getOperand(0))))
      return true;
    Block = isa<InvokeInst>(End) ? End->getSuccessor(0)
                                 : Block->getUniqueSuccessor();
  }
  return false;
}

/// For one function, whose variables are in registers.
class CandidateFinder {
public:
  CandidateFinder(const DominatorTree &Dominators,
                  const TargetLibraryInfoImpl &Library,
                  std::vector<Candidate> &All)
      : Dominators(Dominators), Library(Library), All(All) {}

  /// Each instruction must come after those that dominate it.
  void visit(Instruction &I);

private:
  /// A use of a value that is undefined if that is zero or null.
  struct NonZeroUse {
    Hazard What;
    Instruction *User;
    const Value *Used;
  };

  size_t numberOf(const Value *V) const;
  void number(const Instruction &I);
  void noteUses(Instruction &I);
  Value *findStored(const LoadInst &Load) const;
  SmallVector<Value *> computationOf(Instruction &Test) const;
  std::optional<unsigned> findCancelled(const ICmpInst &Test) const;
  bool comparesWithItsBase(const ICmpInst &Test,
                           const Instruction &Offset) const;
  std::optional<Hazard> classifyFloatTest(const Instruction &I) const;
  void addEarlierUse(Instruction &Test, Value &Tested);
  void addArithmetic(ICmpInst &Test);
  void addFastMath(Instruction &Test, Hazard What);

  const DominatorTree &Dominators;
  const TargetLibraryInfoImpl &Library;
  std::vector<Candidate> &All;
  /// Expressions that are spelt alike, as is `s->next` twice, share a number.
  DenseMap<const Value *, size_t> Numbers;
  /// By the number of the address.
  DenseMap<size_t, SmallVector<StoreInst *, 2>> Stores;
  DenseMap<size_t, SmallVector<NonZeroUse, 2>> Uses;
};

size_t CandidateFinder::numberOf(const Value *V) const {
  return Numbers.lookup_or(V, reinterpret_cast<uintptr_t>(V));
}

void CandidateFinder::number(const Instruction &I) {
  if (!isa<LoadInst, GetElementPtrInst, CastInst, BinaryOperator>(I))
    return;
  hash_code Hash = hash_combine(I.getOpcode(), I.getType());
  for (const Value *Operand : I.operands())
    Hash = hash_combine(Hash, numberOf(Operand));
  // DenseMap reserves the highest keys.
  Numbers[&I] = Hash >> 1;
}

void CandidateFinder::noteUses(Instruction &I) {
  auto Note = [&](Hazard What, const Value *Used) {
    Uses[numberOf(Used)].push_back({What, &I, Used});
  };
  if (auto *Store = dyn_cast<StoreInst>(&I))
    Stores[numberOf(Store->getPointerOperand())].push_back(Store);

  if (I.isIntDivRem()) {
    Note(Hazard::DivisionByZero, stripWidening(I.getOperand(1)));
  } else if (const Value *Address = getLoadStorePointerOperand(&I)) {
    Note(Hazard::NullDereference, Address->stripInBoundsOffsets());
  } else if (isa<GetElementPtrInst>(I)) {
    Note(Hazard::OffsetFromNull, I.getOperand(0));
  } else if (const auto *Call = dyn_cast<CallBase>(&I)) {
    const Function *Callee = Call->getCalledFunction();
    LibFunc Known = NotLibFunc;
    bool IsKnown = isa<MemIntrinsic>(Call) ||
                   (Callee && Library.getLibFunc(*Callee, Known));
    for (auto [Index, Passed] : enumerate(Call->args()))
      if (Passed->getType()->isPointerTy() &&
          (IsKnown || Call->paramHasNonNullAttr(Index, true)))
        Note(Hazard::NullArgument, Passed->stripInBoundsOffsets());
  }
}

Value *CandidateFinder::findStored(const LoadInst &Load) const {
  auto Found = Stores.find(numberOf(Load.getPointerOperand()));
  if (Found != Stores.end())
    for (StoreInst *Store : reverse(Found->second))
      if (Dominators.dominates(Store, &Load))
        return Store->getValueOperand();
  return nullptr;
}

/// \p Test and the values that it is computed from, the nearest first.
SmallVector<Value *> CandidateFinder::computationOf(Instruction &Test) const {
  constexpr size_t MaxValues = 24;
  SmallSetVector<Value *, MaxValues> Values;
  Values.insert(&Test);
  Values.insert_range(Test.operand_values());
  for (size_t Next = 1; Next < std::min(Values.size(), MaxValues); ++Next) {
    auto *I = dyn_cast<Instruction>(Values[Next]);
    if (const auto *Load = dyn_cast_or_null<LoadInst>(I)) {
      if (Value *Stored = findStored(*Load))
        Values.insert(Stored);
    } else if (auto *Phi = dyn_cast_or_null<PHINode>(I)) {
      // Any loop's counter could overflow. Only the loop's own test, as in
      // `for (i = 1; i > 0; i *= 2)`, is likely to be about that.
      bool IsCounter = any_of(Phi->blocks(), [&](const BasicBlock *From) {
        return Dominators.dominates(Phi->getParent(), From);
      });
      if (!IsCounter || Phi->getParent() == Test.getParent())
        Values.insert_range(Phi->operand_values());
    } else if (I && (isa<BinaryOperator, UnaryOperator, CastInst, SelectInst,
                         GetElementPtrInst, IntrinsicInst>(I) ||
                     isAbs(*I))) {
      Values.insert_range(I->operand_values());
    }
  }
  return {Values.begin(), Values.end()};
}

/// Recognizes `x + y < x`, `x - y > x` and their negations. In contrast,
/// `x + y > x` is a common way to ask whether a range is empty. So is
/// `begin > end`, and `p < base` rightly tests for a negative offset, where
/// the sum is from an earlier line.
std::optional<unsigned>
CandidateFinder::findCancelled(const ICmpInst &Test) const {
  auto LineOf = [](const Instruction &I) {
    return I.getDebugLoc() ? I.getDebugLoc().getLine() : 0;
  };
  for (unsigned Side : {0, 1}) {
    const auto *Sum = dyn_cast<Instruction>(Test.getOperand(1 - Side));
    const auto *Offset = dyn_cast_or_null<GetElementPtrInst>(Sum);
    if (!Sum || ((Side == 0 || Offset) && LineOf(*Sum) != LineOf(Test)))
      continue;
    auto IsSame = [&](unsigned Index) {
      return numberOf(Sum->getOperand(Index)) ==
             numberOf(Test.getOperand(Side));
    };
    ICmpInst::Predicate Predicate =
        Side == 1 ? Test.getPredicate() : Test.getSwappedPredicate();
    if (!ICmpInst::isStrictPredicate(Predicate))
      Predicate = ICmpInst::getInversePredicate(Predicate);
    if (match(Sum, m_NSWAdd(m_Value(), m_Value())) &&
        Predicate == ICmpInst::ICMP_SLT && (IsSame(0) || IsSame(1)))
      return Side;
    if (match(Sum, m_NSWSub(m_Value(), m_Value())) &&
        Predicate == ICmpInst::ICMP_SGT && IsSame(0))
      return Side;
    if (Offset && Offset->isInBounds() && Offset->getNumIndices() == 1 &&
        Predicate == ICmpInst::ICMP_ULT && IsSame(0))
      return Side;
  }
  return std::nullopt;
}

/// Whether \p I tests a value for NaN, or for infinity.
std::optional<Hazard>
CandidateFinder::classifyFloatTest(const Instruction &I) const {
  if (const auto *Compare = dyn_cast<FCmpInst>(&I)) {
    if (is_contained({FCmpInst::FCMP_UNO, FCmpInst::FCMP_ORD},
                     Compare->getPredicate()) ||
        numberOf(I.getOperand(0)) == numberOf(I.getOperand(1)))
      return Hazard::NaN;
    if (any_of(I.operands(), isInfinityOrLargest))
      return Hazard::Infinity;
    return std::nullopt;
  }
  if (uint64_t Mask = 0; match(&I, m_Intrinsic<Intrinsic::is_fpclass>(
                                       m_Value(), m_ConstantInt(Mask))))
    return Mask == fcNan || Mask == ~fcNan ? Hazard::NaN : Hazard::Infinity;
  std::string Name = libraryCalleeOf(I, 1);
  if (Name.empty() || !I.getOperand(0)->getType()->isFloatingPointTy())
    return std::nullopt;
  if (Name == "isnan")
    return Hazard::NaN;
  if (Name == "isinf" || Name == "isfinite")
    return Hazard::Infinity;
  return std::nullopt;
}

void CandidateFinder::addEarlierUse(Instruction &Test, Value &Tested) {
  if (const auto *Parameter = dyn_cast<Argument>(&Tested);
      Parameter && Parameter->hasNonNullAttr())
    return All.push_back({&Test, Hazard::NullParameter, &Tested});
  // The address of a member is not null even where that of its struct is.
  if (isa<GetElementPtrInst, AllocaInst, Constant>(Tested))
    return;

  // The test belongs before the first use. But memory may have changed since
  // then, so of a value that is loaded anew each time, take the last.
  const NonZeroUse *Best = nullptr;
  for (const NonZeroUse &Each : Uses[numberOf(&Tested)])
    if (Dominators.dominates(Each.User->getParent(), Test.getParent()) &&
        (!Best || Best->What == Hazard::OffsetFromNull ||
         (Best->Used != &Tested && Each.What != Hazard::OffsetFromNull)))
      Best = &Each;
  // Many write `p && p->x` out of habit, long after they have relied on `p`.
  if (Best && (Best->What == Hazard::DivisionByZero ||
               Test.getParent()->isEntryBlock() || isGuard(Test)))
    All.push_back({&Test, Best->What, Best->User});
}

/// Two offsets from one base, as in `p + 2 > p + n`, are compared for the sake
/// of the offsets. Only `p + n < p` is about the address.
bool CandidateFinder::comparesWithItsBase(const ICmpInst &Test,
                                          const Instruction &Offset) const {
  return Test.isRelational() && any_of(Test.operands(), [&](Value *Operand) {
           return numberOf(stripWidening(Operand)) ==
                  numberOf(stripWidening(Offset.getOperand(0)));
         });
}

void CandidateFinder::addArithmetic(ICmpInst &Test) {
  if (std::optional<unsigned> Side = findCancelled(Test)) {
    Value *Sum = Test.getOperand(1 - *Side);
    return All.push_back({&Test,
                          isa<GetElementPtrInst>(Sum) ? Hazard::PointerOverflow
                                                      : Hazard::SignedOverflow,
                          Sum, Side});
  }
  for (Value *Each : computationOf(Test)) {
    auto *I = dyn_cast<Instruction>(Each);
    if (!I)
      continue;
    auto Add = [&](Hazard What) { All.push_back({&Test, What, I}); };
    if (isa<OverflowingBinaryOperator>(I) && I->hasPoisonGeneratingFlags())
      Add(I->hasNoSignedWrap() ? Hazard::SignedOverflow : Hazard::UnsignedWrap);
    if (I->isShift() && !isa<Constant>(I->getOperand(1)))
      Add(Hazard::OversizedShift);
    if (isa<GetElementPtrInst>(I) && I->hasPoisonGeneratingFlags() &&
        comparesWithItsBase(Test, *I))
      Add(Hazard::PointerOverflow);
    if (isAbs(*I))
      Add(Hazard::AbsOfMinimum);
  }
}

void CandidateFinder::addFastMath(Instruction &Test, Hazard What) {
  for (Value *Each : computationOf(Test))
    if (rulesOut(*Each, What == Hazard::NaN ? fcNan : fcInf))
      return All.push_back({&Test, What, Each});
}

void CandidateFinder::visit(Instruction &I) {
  if (I.getType()->isIntegerTy()) {
    if (Value *Tested = comparedWithZero(I))
      addEarlierUse(I, *stripWidening(Tested));
    if (auto *Compare = dyn_cast<ICmpInst>(&I))
      addArithmetic(*Compare);
    else if (std::optional<Hazard> What = classifyFloatTest(I))
      addFastMath(I, *What);
  }
  number(I);
  noteUses(I);
}

/// Changes \p F, but the candidates point only to what was there before.
void addCandidates(Function &F, const TargetLibraryInfoImpl &Library,
                   std::vector<Candidate> &All) {
  DominatorTree Dominators(F);
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Alloca = dyn_cast<AllocaInst>(&I);
        Alloca && isAllocaPromotable(Alloca))
      Variables.push_back(Alloca);
  PromoteMemToReg(Variables, Dominators);

  CandidateFinder Finder(Dominators, Library, All);
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      // Promotion turns `!nonnull` into a test that is only assumed.
      if (!I.hasOneUse() || !isa<AssumeInst>(I.user_back()))
        Finder.visit(I);
}

} // namespace

std::vector<Candidate> findCandidates(Module &M, ArrayRef<std::string> Names,
                                      const ChildLimits &Limits) {
  static_assert(std::is_trivially_copyable_v<Candidate>);
  std::vector<Candidate> All;
  std::optional<ChildResult> Child =
      expectedToOptional(runInChild(Limits, [&](raw_ostream &Output) {
        TargetLibraryInfoImpl Library(M.getTargetTriple());
        for (Function &F : M)
          if (!F.isDeclarationForLinker() && F.hasName() && !F.hasOptNone() &&
              (namesAll(Names) || is_contained(Names, F.getName())) &&
              !isStandardLibrarySymbol(F.getName()))
            addCandidates(F, Library, All);
        Output.write(reinterpret_cast<const char *>(All.data()),
                     All.size() * sizeof(Candidate));
      }));
  if (!Child || !Child->succeeded())
    return {};
  All.resize(Child->Output.size() / sizeof(Candidate));
  Child->Output.copy(reinterpret_cast<char *>(All.data()),
                     All.size() * sizeof(Candidate));
  return All;
}

} // namespace irwhy::removed
