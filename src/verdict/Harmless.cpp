// There are three ways to make a mistake harmless:
//
//   withhold the annotation   add nsw i32 %a, 1   ->  add i32 %a, 1
//   define the behaviour      shl i32 1, %n       ->  shl i32 1, (%n urem 32)
//   hide an operand           call i32 @f(i32 7)  ->  call i32 %opaque(i32 7)
//
// The first two remove the mistake. The third leaves it where no pass can see
// it, by taking the operand through a volatile variable.

#include "verdict/Harmless.h"
#include "ir/Annotations.h"
#include "ir/Print.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace irwhy {
namespace {

/// A mistake as it is in one file. Either value is null if the file lacks it.
struct Site {
  const exec::Origin &Cause;
  Instruction *At;
  Value *Subject;
};

/// The value of \p File that \p Original is a copy of. A file that only
/// declares a function has that function and its arguments, but none of its
/// body.
Value *findIn(Module &File, const Value *Original) {
  if (const auto *Global = dyn_cast_or_null<GlobalValue>(Original)) {
    if (Global->hasName())
      return File.getNamedValue(Global->getName());
    for (auto [Theirs, Own] :
         zip(Global->getParent()->global_values(), File.global_values()))
      if (&Theirs == Global && !Own.hasName() &&
          Own.getValueID() == Global->getValueID())
        return &Own;
  } else if (const auto *Parameter = dyn_cast_or_null<Argument>(Original)) {
    auto *F = dyn_cast_or_null<Function>(findIn(File, Parameter->getParent()));
    if (F && Parameter->getArgNo() < F->arg_size())
      return F->getArg(Parameter->getArgNo());
  } else if (const auto *I = dyn_cast_or_null<Instruction>(Original)) {
    if (auto *F = dyn_cast_or_null<Function>(findIn(File, I->getFunction())))
      for (auto [Theirs, Own] :
           zip(instructions(I->getFunction()), instructions(F)))
        if (&Theirs == I && Own.getOpcode() == I->getOpcode())
          return &Own;
  }
  return nullptr;
}

/// The spellings of the annotations that \p Cause shows to be false.
SmallVector<StringRef, 2> falseAnnotations(const exec::Origin &Cause) {
  switch (Cause.Kind) {
  case Code::BrokenAliasScope:
    return {"!noalias", "!alias.scope"};
  case Code::BrokenInvariant:
    return {"!invariant.load", "@llvm.invariant.start"};
  case Code::BrokenProgress:
    return {"willreturn", "mustprogress", "llvm.loop.mustprogress"};
  case Code::UseOutsideLifetime:
    return {"llvm.lifetime"};
  case Code::OutOfBounds:
    // The block is part of a larger object, so only these two give it an end.
    if (Cause.Reason == "allocsize")
      return {"allocsize", "noalias"};
    return {};
  case Code::BrokenFlag:
  case Code::BrokenAttribute:
  case Code::BrokenNoAlias:
  case Code::BrokenEffects:
  case Code::BrokenCaptures:
  case Code::BrokenTBAA:
  case Code::BrokenTailCall:
  case Code::MisalignedAccess:
  case Code::FalseAssumption:
    return {Cause.Reason};
  default:
    return {};
  }
}

/// The function that \p Holder is, is an argument of, or calls.
const Function *calleeOf(const Value *Holder) {
  if (const auto *Call = dyn_cast_or_null<CallBase>(Holder))
    return Call->getCalledFunction();
  if (const auto *Parameter = dyn_cast_or_null<Argument>(Holder))
    return Parameter->getParent();
  return dyn_cast_or_null<Function>(Holder);
}

bool isShownFalse(const Annotation &Each, const Site &Mistake) {
  const exec::Origin &Cause = Mistake.Cause;
  // A load spells as metadata what a call spells as an attribute.
  if (none_of(falseAnnotations(Cause), [&](StringRef Word) {
        return Each.Word == Word || Each.Word == "!" + Word.str();
      }))
    return false;
  // The run knows the store that broke an invariant, but not who declared it.
  if (Each.Holder == Mistake.At || Each.Holder == Mistake.Subject ||
      Cause.Kind == Code::BrokenInvariant)
    return true;
  if (Cause.Kind == Code::BrokenProgress && Mistake.At &&
      &Each.owner() == Mistake.At->getFunction())
    return true;

  // Front ends repeat a function's attributes on its calls. If the mistake is
  // at one call, the other calls keep theirs.
  const Function *Callee = calleeOf(Mistake.Subject);
  if (!Callee || calleeOf(Each.Holder) != Callee)
    return false;
  if (isa<CallBase>(Each.Holder))
    return calleeOf(Cause.At) != calleeOf(Cause.Subject);
  // Of two `noalias` arguments that overlap, the run names only one.
  return !isa<Argument>(Mistake.Subject) || Cause.Kind == Code::BrokenNoAlias;
}

/// Stores \p V to a new volatile variable, just before \p Next.
AllocaInst *storeVolatile(Value &V, Instruction &Next) {
  IRBuilder<> Builder(&Next.getFunction()->getEntryBlock().front());
  AllocaInst *Variable = Builder.CreateAlloca(V.getType());
  IRBuilder<>(&Next).CreateStore(&V, Variable, /*isVolatile=*/true);
  return Variable;
}

/// Takes \p Operand through a volatile variable, so no pass knows its value.
void hide(Use &Operand) {
  auto *User = cast<Instruction>(Operand.getUser());
  Operand = IRBuilder<>(User).CreateLoad(
      Operand->getType(), storeVolatile(*Operand, *User), /*isVolatile=*/true);
}

/// An instruction that crashes would be deleted if nothing needed its value.
void keep(Instruction &I) { storeVolatile(I, *I.getNextNode()); }

void hideCallee(Value *Call) {
  if (auto *Direct = dyn_cast_or_null<CallBase>(Call);
      Direct && !Direct->isInlineAsm() && !Direct->getIntrinsicID())
    hide(Direct->getCalledOperandUse());
}

/// For free and realloc, so that no pass knows that the block is gone.
void hideRelease(Value *Release) {
  if (auto *Call = dyn_cast_or_null<CallBase>(Release)) {
    Call->setAttributes({});
    hideCallee(Call);
  }
}

void hideAddresses(Instruction &Access) {
  for (Use &Operand : Access.operands()) {
    if (!Operand->getType()->isPointerTy() || isa<Function>(Operand))
      continue;
    for (auto *GEP = dyn_cast<GetElementPtrInst>(Operand); GEP;
         GEP = dyn_cast<GetElementPtrInst>(GEP->getPointerOperand()))
      GEP->dropPoisonGeneratingFlags();
    hide(Operand);
  }
  if (isa<LoadInst>(Access))
    keep(Access);
}

/// Whether it is an alloca, or a call whose one argument is the size.
bool canBeInitialized(const Value *Object) {
  const Function *Callee = calleeOf(dyn_cast_or_null<CallInst>(Object));
  return isa_and_nonnull<AllocaInst>(Object) ||
         (Callee &&
          is_contained({"malloc", "_Znwm", "_Znam"}, Callee->getName()));
}

/// Fills an object with zeros, as the interpreter's fresh memory is.
void initialize(Instruction &Object) {
  SmallVector<Instruction *> Starts;
  for (User *Each : Object.users())
    if (auto *Marker = dyn_cast<LifetimeIntrinsic>(Each);
        Marker && Marker->getIntrinsicID() == Intrinsic::lifetime_start)
      Starts.push_back(Marker);
  if (Starts.empty())
    Starts.push_back(&Object);

  for (Instruction *Start : Starts) {
    IRBuilder<> Builder(Start->getNextNode());
    auto *Alloca = dyn_cast<AllocaInst>(&Object);
    Value *Size =
        Alloca ? Builder.CreateMul(
                     Builder.CreateZExtOrTrunc(Alloca->getArraySize(),
                                               Builder.getInt64Ty()),
                     Builder.getInt64(Object.getDataLayout().getTypeAllocSize(
                         Alloca->getAllocatedType())))
               : Object.getOperand(0);
    Builder.CreateMemSet(&Object, Builder.getInt8(0), Size, Align());
  }
}

void dropFlags(Instruction &I, StringRef Flag) {
  if (Flag == "abs")
    hideCallee(&I);
  else if (Flag.starts_with("is_"))
    I.setOperand(1, ConstantInt::getFalse(I.getContext()));
  else
    I.dropPoisonGeneratingFlags();
}

void makeAccessesVolatile(Value &Variable) {
  for (User *Each : Variable.users()) {
    if (auto *Load = dyn_cast<LoadInst>(Each))
      Load->setVolatile(true);
    else if (auto *Store = dyn_cast<StoreInst>(Each))
      Store->setVolatile(true);
  }
}

bool canBeMadeAtomic(const Value *Access) {
  if (!isa_and_nonnull<LoadInst, StoreInst>(Access))
    return false;
  Type *Ty = getLoadStoreType(Access);
  uint64_t Bits = cast<Instruction>(Access)
                      ->getDataLayout()
                      .getTypeSizeInBits(Ty)
                      .getKnownMinValue();
  return (Ty->isIntOrPtrTy() || Ty->isFloatingPointTy()) && Bits >= 8 &&
         isPowerOf2_64(Bits);
}

void makeAtomic(Value *Access) {
  if (!canBeMadeAtomic(Access))
    return;
  if (auto *Load = dyn_cast<LoadInst>(Access))
    Load->setAtomic(AtomicOrdering::SequentiallyConsistent);
  else
    cast<StoreInst>(Access)->setAtomic(AtomicOrdering::SequentiallyConsistent);
}

/// For the mistakes that withholding annotations does not settle.
void edit(const Site &Mistake) {
  const auto &[Cause, At, Subject] = Mistake;
  if (Cause.Kind == Code::UninitializedLoad && canBeInitialized(Subject))
    return initialize(*cast<Instruction>(Subject));
  if (Subject && (Cause.Kind == Code::ClobberedByLongjmp ||
                  Cause.Kind == Code::UseAfterReturn))
    makeAccessesVolatile(*Subject);
  if (Cause.Kind == Code::WrongProvenance)
    return hideRelease(Subject);
  if (Cause.Kind == Code::UseAfterFree)
    hideRelease(Subject);
  if (!At)
    return;

  switch (Cause.Kind) {
  case Code::BrokenFlag:
    return dropFlags(*At, Cause.Reason);
  case Code::OversizedShift:
    if (At->isShift())
      At->setOperand(
          1, IRBuilder<>(At).CreateURem(
                 At->getOperand(1),
                 ConstantInt::get(At->getType(),
                                  At->getType()->getScalarSizeInBits())));
    return;
  case Code::ConversionOutOfRange:
    return hide(At->getOperandUse(0));
  case Code::DivisionByZero:
  case Code::DivisionOverflow:
    if (At->isIntDivRem()) {
      for_each(At->operands(), hide);
      keep(*At);
    }
    return;
  case Code::DataRace:
    makeAtomic(Subject);
    return makeAtomic(At);
  case Code::DoubleFree:
  case Code::InvalidFree:
    return hideRelease(At);
  case Code::CallConventionMismatch:
  case Code::CallTypeMismatch:
  case Code::CallABIMismatch:
    return hideCallee(At);
  case Code::OutOfBounds:
  case Code::NullDereference:
  case Code::UseAfterFree:
  case Code::UseAfterReturn:
  case Code::WriteToConstant:
  case Code::OverlappingCopy:
  case Code::BoolWidthMismatch:
    if (At->mayReadOrWriteMemory())
      hideAddresses(*At);
    return;
  default:
    return;
  }
}

std::string withholdFromText(StringRef Text, const LoadedModule &Whole,
                             ArrayRef<exec::Origin> Causes) {
  // By line. Those at zero go from the whole text.
  std::map<size_t, std::vector<Annotation>> Withheld;
  for (const exec::Origin &Cause : Causes)
    for (StringRef Word : falseAnnotations(Cause))
      Withheld[lineOfAnnotation(Cause, Whole)].push_back(
          {Cause.At, Word.str(), Checking::Full, nullptr});
  std::string Result;
  for (auto [Index, Line] : enumerate(to_vector(split(Text, '\n')))) {
    auto Own = Withheld.find(Index + 1);
    Result += Own == Withheld.end() ? Line.str() + '\n'
                                    : withholdInText(Line, Own->second);
  }
  return withholdInText(Result, Withheld[0]);
}

} // namespace

unsigned lineOfAnnotation(const exec::Origin &Cause,
                          const LoadedModule &Whole) {
  return is_contained({Code::BrokenFlag, Code::BrokenTBAA}, Cause.Kind)
             ? Whole.lineOf(*Cause.At)
             : 0;
}

bool canBeMadeHarmless(const exec::Origin &Cause, const OptFlags &Flags) {
  // In text, an access with no `align` has that of its type.
  if (Flags.Opt)
    return !falseAnnotations(Cause).empty() &&
           Cause.Kind != Code::MisalignedAccess;
  switch (Cause.Kind) {
  case Code::UninitializedLoad:
    return canBeInitialized(Cause.Subject);
  case Code::WrongProvenance:
    return Cause.Subject;
  case Code::DataRace:
    return canBeMadeAtomic(Cause.At) && canBeMadeAtomic(Cause.Subject);
  case Code::OversizedShift:
  case Code::ConversionOutOfRange:
  case Code::CallConventionMismatch:
  case Code::CallTypeMismatch:
  case Code::CallABIMismatch:
    return true;
  default:
    return !falseAnnotations(Cause).empty();
  }
}

Version makeHarmless(const Version &From, const LoadedModule &Whole,
                     ArrayRef<exec::Origin> Causes) {
  if (From.Flags->Opt)
    return From.with(0, withholdFromText(*From.Files[0], Whole, Causes));
  Version Result = From;
  for (unsigned Index : seq<unsigned>(From.Files.size())) {
    std::unique_ptr<LoadedModule> Copy = From.loadFile(Index);
    if (!Copy)
      return {};
    Module &File = Copy->module();
    // Instructions are found by their position, so before any is changed.
    SmallVector<Site> Sites;
    for (const exec::Origin &Cause : Causes)
      Sites.push_back({Cause,
                       dyn_cast_or_null<Instruction>(findIn(File, Cause.At)),
                       findIn(File, Cause.Subject)});
    std::vector<Annotation> Withheld = listAnnotations(File, File);
    erase_if(Withheld, [&](const Annotation &Each) {
      return none_of(Sites, [&](const Site &Mistake) {
        return isShownFalse(Each, Mistake);
      });
    });
    if (Withheld.empty() && none_of(Sites, [](const Site &Each) {
          return Each.At || Each.Subject;
        }))
      continue;
    for_each(Sites, edit);
    for (const Annotation &Each : Withheld)
      Each.Withhold();
    if (verifyModule(File))
      return {};
    Result = Result.with(Index, moduleBitcode(File));
  }
  return Result;
}

} // namespace irwhy
