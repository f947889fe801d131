// Asks the pipeline what becomes of some tests.
//
// Passes replace, invert, merge and copy comparisons, so a test cannot be
// followed by its identity. Each gets a *probe* instead, which no pass can see
// through or remove:
//
//   %c = icmp slt i32 %sum, %total
//   call void (...) @irwhy.probe.0(i1 %c)
//
// A test is folded once all copies of its probe in its own function are given
// one constant. The copies that are inlined elsewhere do not count.

#include "explain/removed/Candidate.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace irwhy::removed {

void isolate(ArrayRef<Candidate> Kept) {
  // A larger callee is seldom inlined, and costs much to optimize.
  constexpr unsigned MaxInstructionsOfCallee = 400;
  SetVector<Function *> Needed;
  for (const Candidate &Each : Kept)
    Needed.insert(Each.Test->getFunction());
  size_t NumTested = Needed.size();
  SmallPtrSet<const Function *, 32> Seen;
  for (size_t Next = 0; Next != Needed.size(); ++Next)
    for (Instruction &I : instructions(Needed[Next]))
      if (auto *Call = dyn_cast<CallBase>(&I))
        if (Function *Callee = Call->getCalledFunction();
            Callee && Seen.insert(Callee).second &&
            Callee->getInstructionCount() <= MaxInstructionsOfCallee)
          Needed.insert(Callee);

  Module &M = *Needed.front()->getParent();
  for (Function &F : M) {
    if (F.isDeclaration() || Needed.contains(&F))
      continue;
    F.deleteBody();
    F.setComdat(nullptr);
    // An alias or an ifunc must still have a definition.
    if (any_of(F.users(), IsaPred<GlobalAlias, GlobalIFunc>)) {
      IRBuilder<>(BasicBlock::Create(M.getContext(), "", &F))
          .CreateUnreachable();
      F.setLinkage(GlobalValue::WeakAnyLinkage);
    }
  }
  // What the deleted code did with these is no longer known.
  for (GlobalObject &Global : M.global_objects())
    if (Global.hasLocalLinkage() && Global.hasName())
      Global.setLinkage(GlobalValue::ExternalLinkage);
  for (Function *F : Needed.getArrayRef().take_front(NumTested))
    if (F->hasLinkOnceLinkage())
      F->setLinkage(GlobalValue::getWeakLinkage(F->hasLinkOnceODRLinkage()));
  StripDebugInfo(M);
}

/// From the parameters of a function, or the arguments of a call.
static void dropFromParameters(auto &Holder, const AttributeMask &Dropped) {
  for (unsigned Index : seq<unsigned>(Holder.arg_size()))
    Holder.removeParamAttrs(Index, Dropped);
}

/// That a call such as `new` never returns null stays known: a test of that is
/// dead anyway.
static void allowNull(Module &M) {
  AttributeMask NotNull;
  NotNull.addAttribute(Attribute::NonNull)
      .addAttribute(Attribute::Dereferenceable);
  for (Function &F : M) {
    F.addFnAttr(Attribute::NullPointerIsValid);
    dropFromParameters(F, NotNull);
    for (Instruction &I : instructions(F)) {
      if (auto *Call = dyn_cast<CallBase>(&I))
        dropFromParameters(*Call, NotNull);
      // clang says it again each time that it reloads a reference.
      if (isa<LoadInst>(I) && isa<AllocaInst>(I.getOperand(0)))
        I.setMetadata(LLVMContext::MD_nonnull, nullptr);
    }
  }
}

static void allowNaNAndInfinity(Module &M) {
  AttributeMask NoClass;
  NoClass.addAttribute(Attribute::NoFPClass);
  for (Function &F : M) {
    dropFromParameters(F, NoClass);
    F.removeRetAttrs(NoClass);
    for (Instruction &I : instructions(F)) {
      if (isa<FPMathOperator>(I))
        I.copyFastMathFlags(FastMathFlags());
      if (auto *Call = dyn_cast<CallBase>(&I)) {
        dropFromParameters(*Call, NoClass);
        Call->removeRetAttrs(NoClass);
      }
    }
  }
}

/// Divides by one instead. The divisor may be used in several divisions.
static void allowDivisionByZero(Function &F) {
  for (Instruction &I : instructions(F))
    if (I.isIntDivRem() && !isa<Constant>(I.getOperand(1))) {
      IRBuilder<> Builder(&I);
      Value *Divisor = I.getOperand(1);
      I.setOperand(1, Builder.CreateSelect(Builder.CreateIsNull(Divisor),
                                           ConstantInt::get(I.getType(), 1),
                                           Divisor));
    }
}

static bool isSpeltAlike(const Value *A, const Value *B, unsigned Depth) {
  const auto *First = dyn_cast<Instruction>(A);
  const auto *Second = dyn_cast<Instruction>(B);
  return A == B || (First && Second && Depth != 0 && !isa<AllocaInst>(First) &&
                    First->isSameOperationAs(Second) &&
                    equal(First->operands(), Second->operands(),
                          [&](const Value *Left, const Value *Right) {
                            return isSpeltAlike(Left, Right, Depth - 1);
                          }));
}

/// In `p + n >= end || p + n < p`, either sum's flags would do for both.
static void allowOverflow(Instruction &Operation) {
  constexpr unsigned MaxDepth = 6;
  for (Instruction &I : instructions(Operation.getFunction()))
    if (isSpeltAlike(&I, &Operation, MaxDepth))
      I.dropPoisonGeneratingFlags();
}

/// All bits are shifted out, which is what a test of the result expects.
static void allowOversizedShift(Instruction &Shift) {
  IRBuilder<> Builder(Shift.getNextNode());
  Type *Ty = Shift.getType();
  Value *Fits = Builder.CreateICmpULT(
      Shift.getOperand(1), ConstantInt::get(Ty, Ty->getScalarSizeInBits()));
  Value *Defined = Builder.Insert(
      SelectInst::Create(Fits, &Shift, Constant::getNullValue(Ty)));
  Shift.replaceUsesWithIf(Defined,
                          [&](Use &Each) { return Each.getUser() != Defined; });
  Shift.dropPoisonGeneratingFlags();
}

static void allowAbsOfMinimum(Instruction &Call) {
  IRBuilder<> Builder(&Call);
  Call.replaceAllUsesWith(Builder.CreateBinaryIntrinsic(
      Intrinsic::abs, Call.getOperand(0), Builder.getFalse()));
  Call.setOperand(0, Constant::getNullValue(Call.getType()));
}

void withhold(const Candidate &Which) {
  Function &F = *Which.Test->getFunction();
  switch (Which.What) {
  case Hazard::SignedOverflow:
  case Hazard::UnsignedWrap:
  case Hazard::PointerOverflow:
    return allowOverflow(*cast<Instruction>(Which.Holder));
  case Hazard::AbsOfMinimum:
    return allowAbsOfMinimum(*cast<Instruction>(Which.Holder));
  case Hazard::OversizedShift:
    return allowOversizedShift(*cast<Instruction>(Which.Holder));
  case Hazard::DivisionByZero:
    return allowDivisionByZero(F);
  case Hazard::NullDereference:
  case Hazard::OffsetFromNull:
  case Hazard::NullArgument:
  case Hazard::NullParameter:
    return allowNull(*F.getParent());
  case Hazard::NaN:
  case Hazard::Infinity:
    return allowNaNAndInfinity(*F.getParent());
  }
}

static constexpr StringLiteral ProbePrefix = "irwhy.probe.";

static std::string probeName(size_t Index) {
  return ProbePrefix.str() + utostr(Index);
}

static void addProbe(const Candidate &Which, size_t Index) {
  IRBuilder<> Builder(Which.Test->getNextNode());
  Function *Probe = Function::Create(
      FunctionType::get(Builder.getVoidTy(), /*isVarArg=*/true),
      Function::ExternalLinkage, probeName(Index), Which.Test->getModule());
  // It must keep no fact from reaching the code after it.
  Probe->setOnlyAccessesInaccessibleMemory();
  Probe->setDoesNotThrow();
  Probe->setWillReturn();
  SmallVector<Value *, 2> Arguments = {Which.Test};
  if (Which.Cancelled)
    Arguments.push_back(Which.Test->getOperand(*Which.Cancelled));
  Builder.CreateCall(Probe, Arguments);
}

static bool isComputedFrom(const Value *V, const Value *From, unsigned Depth) {
  const auto *I = dyn_cast<Instruction>(V);
  return V == From ||
         (I && Depth != 0 && any_of(I->operands(), [&](const Value *Operand) {
            return isComputedFrom(Operand, From, Depth - 1);
          }));
}

static bool isUsedOnlyByProbes(const Value &V) {
  return all_of(V.users(), [](const User *Each) {
    const auto *Call = dyn_cast<CallBase>(Each);
    return Call ? Call->getCalledOperand()->getName().starts_with(ProbePrefix)
                : match(Each, m_Not(m_Value())) && isUsedOnlyByProbes(*Each);
  });
}

static Fate::Kind readProbe(const CallBase &Probe, Hazard What) {
  constexpr unsigned MaxDepth = 3;
  const Value *Result = Probe.getArgOperand(0);
  if (const auto *Known = dyn_cast<ConstantInt>(Result))
    return Known->isZero() ? Fate::Kind::False : Fate::Kind::True;
  if (isa<UndefValue>(Result))
    return Fate::Kind::Folded;
  if (Probe.arg_size() == 2 && !isa<Constant>(Probe.getArgOperand(1)) &&
      !isComputedFrom(Result, Probe.getArgOperand(1), MaxDepth))
    return Fate::Kind::Cancelled;
  // LazyValueInfo learns from a dereference only at the end of its block, so it
  // may settle each use of a null test, and leave the probe's.
  if (const Value *Inverted = nullptr; match(Result, m_Not(m_Value(Inverted))))
    Result = Inverted;
  if (isAboutNull(What) && isa<ICmpInst>(Result) && isUsedOnlyByProbes(*Result))
    return Fate::Kind::Unused;
  return Fate::Kind::Kept;
}

static Fate::Kind readProbes(const Module &M, size_t Index, StringRef Owner,
                             Hazard What) {
  SmallVector<Fate::Kind> Copies;
  if (const Function *Probe = M.getFunction(probeName(Index)))
    for (const User *Each : Probe->users())
      if (const auto *Call = dyn_cast<CallBase>(Each);
          Call && Call->getParent() && Call->getCaller()->getName() == Owner)
        Copies.push_back(readProbe(*Call, What));
  if (Copies.empty())
    return Fate::Kind::Unknown;
  return all_equal(Copies) ? Copies.front() : Fate::Kind::Kept;
}

DenseMap<const Instruction *, Fate>
runExperiment(Pipeline &Passes, ArrayRef<Candidate> Tried, Assumptions How) {
  if (Tried.empty())
    return DenseMap<const Instruction *, Fate>();
  const Module &M = *Tried.front().Test->getModule();
  SmallVector<Candidate> Probed(Tried);
  Probed.erase(
      unique(Probed, [](const Candidate &A,
                        const Candidate &B) { return A.Test == B.Test; }),
      Probed.end());
  StringMap<SmallVector<size_t>> ByFunction;
  for (auto [Index, Each] : enumerate(Probed))
    ByFunction[Each.Test->getFunction()->getName()].push_back(Index);

  auto Edit = [&] {
    isolate(Tried);
    for (auto [Index, Each] : enumerate(Probed))
      addProbe(Each, Index);
    if (How == Assumptions::Withheld)
      for (const Candidate &Each : Tried)
        withhold(Each);
  };
  // The child writes a line whenever a fate changes.
  std::vector Fates(Probed.size(), Fate::Kind::Unknown);
  auto Inspect = [&](const PassId &By, raw_ostream &Output) {
    auto Update = [&](const auto &Owner) {
      for (size_t Index : Owner.getValue())
        if (Fate::Kind Now =
                readProbes(M, Index, Owner.getKey(), Probed[Index].What);
            std::exchange(Fates[Index], Now) != Now)
          Output << Index << ' ' << unsigned(Now) << ' ' << By.Class << '\n';
    };
    if (By.Function.empty())
      for_each(ByFunction, Update);
    else if (auto Own = ByFunction.find(By.Function); Own != ByFunction.end())
      Update(*Own);
  };

  DenseMap<const Instruction *, Fate> Result;
  PipelineRun Run = Passes.runEdited(Edit, Inspect);
  for (StringRef Line : split(Run.Output, '\n')) {
    size_t Index = 0, Kind = 0;
    if (Run.reached() && !Line.consumeInteger(10, Index) &&
        Line.consume_front(" ") && !Line.consumeInteger(10, Kind))
      Result[Probed[Index].Test] = {Fate::Kind(Kind), Line.ltrim().str()};
  }
  return Result;
}

bool isKeptWithoutProbe(Pipeline &Passes, const Candidate &Which) {
  WeakTrackingVH Test;
  PipelineRun Run = Passes.runEdited(
      [&] {
        isolate(Which);
        Test = Which.Test;
      },
      [&](const PassId &, raw_ostream &Output) {
        bool IsKept =
            isa_and_present<Instruction>(static_cast<Value *>(Test)) &&
            !Test->use_empty();
        Output << (IsKept ? 'y' : 'n');
      });
  return !Run.reached() || !Run.Output.ends_with('n');
}

} // namespace irwhy::removed
