#include "fields/Attribution.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace irwhy::fields {

Attribution::Attribution(const Module &M) : Context(M) {
  // In this order, a pointer's type is recorded before its uses are visited.
  for (const Function &F : M)
    if (!F.isDeclaration())
      for (const BasicBlock *Block : ReversePostOrderTraversal(&F))
        for (const Instruction &I : *Block)
          followPointer(I);
}

/// A pointer that is loaded or stored has the type of the place where it lies.
void Attribution::followPointer(const Instruction &I) {
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return Context.addCall(*Call);
  if (!isa<LoadInst, StoreInst, AtomicRMWInst>(I))
    return;
  const Value *Pointer = isa<StoreInst>(I) ? I.getOperand(0) : &I;
  if (isa<Constant>(Pointer) ||
      (!Pointer->getType()->isPointerTy() &&
       !Pointer->getType()->isIntegerTy(Context.DL.getPointerSizeInBits())))
    return;
  Access TheAccess = accessesOf(I).front();
  TheAccess.Span.Bits.reset();
  std::optional<Coverage> Place = locate(I, TheAccess);
  if (!Place || Place->Quality < Fit::NextElement)
    return;
  // Of the pointers in a union, any may be the one.
  bool IsSure = all_equal(map_range(Place->Pointees, [&](const DIType *Each) {
    return Context.Types.of(Each);
  }));
  Validity Valid{.IsAlways = IsSure && Pointer == &I,
                 .From = IsSure ? &I : nullptr,
                 .IsHint = !IsSure || Pointer != &I};
  for (const DIType *Each : Place->Pointees)
    Context.Pointees.add(*Pointer, Context.Types.of(Each), 0, Valid);
}

/// If \p Pointer is a GEP to a member of a struct, gives \p Query that struct
/// and the member's offset.
static void addStructOfGEP(TypeContext &Context, const Value &Pointer,
                           AccessQuery &Query) {
  const auto *GEP = dyn_cast<GEPOperator>(&Pointer);
  if (!GEP || GEP->getNumIndices() != 2 || GEP->getType()->isVectorTy())
    return;
  auto *Struct = dyn_cast<StructType>(GEP->getSourceElementType());
  if (!Struct || Struct->isScalableTy())
    return;
  Query.Stated = Context.Stated.of(GEP->getSourceElementType());
  Query.InStated = Context.DL.getStructLayout(Struct)->getElementOffset(
      cast<ConstantInt>(GEP->getOperand(2))->getZExtValue());
}

std::optional<Coverage> Attribution::locate(const Instruction &I,
                                            const Access &TheAccess) {
  AccessQuery Query{TheAccess.Span};
  if (!isa<CallBase>(I))
    std::tie(Query.Stated, Query.InStated) = Context.Stated.tagOf(I);
  if (!Query.Stated)
    addStructOfGEP(Context, *TheAccess.Pointer, Query);
  return resolve(Context, *TheAccess.Pointer, &I, Query);
}

static Outcome outcomeOf(const Coverage &Found) {
  switch (Found.Quality) {
  case Fit::None:
    return Outcome::OutsideType;
  case Fit::NotConstant:
    return Outcome::NotConstant;
  case Fit::Undefined:
    return Outcome::OnlyDeclared;
  default:
    if (Found.EndsInDeclared)
      return Outcome::OnlyDeclared;
    return Found.Touches.empty() ? Outcome::Other
           : all_of(Found.Touches, std::mem_fn(&Touch::IsAmbiguous))
               ? Outcome::Ambiguous
               : Outcome::Member;
  }
}

static bool isScalarVariable(const Value &Pointer) {
  const auto *Variable = dyn_cast<AllocaInst>(&Pointer);
  return Variable && !Variable->isArrayAllocation() &&
         !Variable->getAllocatedType()->isAggregateType();
}

SmallVector<Attributed, 2> Attribution::accesses(const Instruction &I) {
  SmallVector<Attributed, 2> All;
  for (const Access &Each : accessesOf(I)) {
    if (Each.Span.Bytes == 0)
      continue;
    std::optional<Coverage> Found = locate(I, Each);
    if (!Found) {
      const DISubprogram *Described = I.getFunction()->getSubprogram();
      bool HasTypes =
          Described && Described->getUnit() &&
          Described->getUnit()->getEmissionKind() == DICompileUnit::FullDebug;
      All.push_back(
          {Each.Does, HasTypes ? Outcome::UnknownType : Outcome::NoDebugInfo});
      continue;
    }
    Outcome Is = outcomeOf(*Found);
    // The second is the load by which a bit-field is written.
    if (Is != Outcome::Other ||
        (!isScalarVariable(*Each.Pointer) && Found->Quality == Fit::Plain))
      All.push_back({Each.Does, Is, std::move(Found->Touches)});
  }
  return All;
}

void Attribution::addAddress(const Value &Pointer, const Instruction *I,
                             AccessQuery Query,
                             SmallVector<Attributed, 2> &All) {
  if (!Pointer.getType()->isPointerTy() || isa<ConstantData, Function>(Pointer))
    return;
  Query.IsAddress = true;
  // A typed address is that of a member even where it is the first.
  addStructOfGEP(Context, Pointer, Query);
  if (std::optional<Coverage> Found = resolve(Context, Pointer, I, Query);
      Found && !Found->Touches.empty())
    All.push_back({Query.CoversWholeStruct ? Action::Escape : Action::Address,
                   outcomeOf(*Found), std::move(Found->Touches)});
}

/// The `this` of a virtual call. It does not escape: the callee belongs to the
/// class.
static const Value *objectOf(const CallBase &Call) {
  const Value *At = Call.getCalledOperand();
  for (int Step = 0; Step != 2; ++Step) {
    const auto *Load = dyn_cast<LoadInst>(At);
    if (!Load)
      return nullptr;
    At = Step ? Load->getPointerOperand()
              : Load->getPointerOperand()->stripInBoundsConstantOffsets();
  }
  return At;
}

static bool isBytes(const SourceType *Pointee) {
  return !Pointee ||
         (Pointee->Is == SourceType::Kind::Integer && Pointee->Size == 1);
}

/// \p Pointer escapes to code whose accesses may not be counted. That code can
/// reach every member of the struct, and of the structs that it points to.
void Attribution::addEscape(const Value &Pointer, const Instruction &I,
                            const SourceType *Received, StringRef Receiver,
                            SmallVector<Attributed, 2> &All) {
  size_t Before = All.size();
  addAddress(Pointer, &I,
             {.Received = isBytes(Received) ? nullptr : Received,
              .CoversWholeStruct = true},
             All);
  if (All.size() == Before)
    return;
  Attributed &Escaped = All.back();
  Escaped.Receiver = Receiver;
  SmallSetVector<const SourceType *, 4> Reached;
  for (const Touch &Each : Escaped.Touches)
    if (const SourceType &Part =
            Each.Record->Parts[Each.Member]->withoutArray();
        Part.Is == SourceType::Kind::Pointer)
      Reached.insert(Context.Types.of(Part.Debug));
  for (const SourceType *Each : Reached)
    if (Each && Each->isRecord())
      append_range(Escaped.Touches, cover(*Each, {}, {{Each->Size}}).Touches);
}

void Attribution::addArguments(const CallBase &Call,
                               SmallVector<Attributed, 2> &All) {
  const Function *Callee = Call.getCalledFunction();
  StringRef Name = Callee ? Callee->getName() : "";
  bool OnlyReleases = Name.starts_with("_Zd") ||
                      is_contained({"free", "realloc", "__cxa_atexit",
                                    "__cxa_free_exception", "__cxa_throw"},
                                   Name);
  SmallVector<const SourceType *> Pointees = Context.pointeesOf(Call);
  for (auto [Index, Passed] : enumerate(Call.args())) {
    if (Call.isByValArgument(Index))
      continue;
    const SourceType *Received = Pointees[Index + 1];
    addAddress(*Passed, &Call, {.Received = Received}, All);
    if (OnlyReleases || Passed == objectOf(Call))
      continue;
    if (!Callee || Callee->isDeclaration())
      addEscape(*Passed, Call, Received,
                Received && isBytes(Received) ? "" : Name, All);
    else if (Received && isBytes(Received))
      addEscape(*Passed, Call, Received, "", All);
  }
}

SmallVector<Attributed, 2> Attribution::addresses(const Instruction &I) {
  SmallVector<Attributed, 2> All;
  if (const auto *Call = dyn_cast<CallBase>(&I)) {
    if (!isa<IntrinsicInst>(Call) &&
        !isMemoryFunction(Call->getCalledFunction()))
      addArguments(*Call, All);
  } else if (const auto *Store = dyn_cast<StoreInst>(&I)) {
    const Value &Stored = *Store->getValueOperand();
    // Copying a variable's pointer makes no new one.
    if (!isa<LoadInst, Argument>(Stored))
      addAddress(Stored, &I, {}, All);
    if (!Stored.getType()->isPointerTy() || isa<ConstantData>(Stored))
      return All;
    // Storing it in a `void *` or `char *` member lets it escape, as with the
    // buffer of a `struct iovec`.
    if (std::optional<Coverage> Place = locate(I, accessesOf(I).front());
        Place && !Place->Touches.empty() && Place->Pointees.size() == 1 &&
        isBytes(Context.Types.of(Place->Pointees.front())))
      addEscape(Stored, I, nullptr, "", All);
  } else if (isa<ReturnInst>(I) && I.getNumOperands()) {
    addAddress(*I.getOperand(0), &I, {}, All);
  }
  return All;
}

SmallVector<Attributed, 2>
Attribution::initializer(const GlobalVariable &Global) {
  SmallVector<Attributed, 2> All;
  if (!Global.hasInitializer() || Global.getInitializer()->isNullValue() ||
      Global.getName().starts_with("llvm."))
    return All;
  Extent Whole{Context.DL.getTypeAllocSize(Global.getValueType())};
  if (std::optional<Coverage> Found =
          resolve(Context, Global, nullptr, {Whole});
      Found && !Found->Touches.empty())
    All.push_back({Action::Initial, Outcome::Member, Found->Touches});
  SmallSetVector<const Value *, 8> Parts;
  Parts.insert(Global.getInitializer());
  for (size_t Next = 0; Next != Parts.size(); ++Next)
    if (const auto *Aggregate = dyn_cast<ConstantAggregate>(Parts[Next]))
      Parts.insert_range(Aggregate->operand_values());
    else if (isa<ConstantExpr>(Parts[Next]))
      addAddress(*Parts[Next], nullptr, {}, All);
  return All;
}

} // namespace irwhy::fields
