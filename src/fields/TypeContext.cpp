#include "fields/TypeContext.h"
#include "fields/Cover.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace irwhy::fields {
namespace {

using Kind = SourceType::Kind;

/// A debug expression that adds a constant, and may then read memory.
struct Displacement {
  int64_t Bytes = 0;
  bool IsInMemory = false;
};

constexpr Validity Always{.IsAlways = true};

} // namespace

static std::optional<Displacement> parse(const DIExpression *Expression) {
  if (!Expression)
    return std::nullopt;
  Displacement Found;
  bool IsComputed = false;
  uint64_t Constant = 0;
  for (DIExpression::ExprOperand Op : Expression->expr_ops()) {
    if (is_contained({DW_OP_stack_value, DW_OP_LLVM_fragment}, Op.getOp())) {
      IsComputed |= Op.getOp() == DW_OP_stack_value;
      continue;
    }
    if (Found.IsInMemory)
      return std::nullopt;
    switch (Op.getOp()) {
    case DW_OP_plus_uconst:
    case DW_OP_constu:
      if (Constant || Op.getArg(0) > uint64_t(MaxOffset))
        return std::nullopt;
      Constant = Op.getArg(0);
      if (Op.getOp() == DW_OP_constu)
        break;
      [[fallthrough]];
    case DW_OP_plus:
      Found.Bytes += std::exchange(Constant, 0);
      break;
    case DW_OP_minus:
      Found.Bytes -= std::exchange(Constant, 0);
      break;
    case DW_OP_deref:
      Found.IsInMemory = true;
      break;
    default:
      return std::nullopt;
    }
    if (std::abs(Found.Bytes) > MaxOffset)
      return std::nullopt;
  }
  Found.IsInMemory |= Found.Bytes != 0 && !IsComputed;
  return Found;
}

static int64_t fragmentOffset(const DIExpression &Expression) {
  std::optional<DIExpression::FragmentInfo> Part = Expression.getFragmentInfo();
  return Part ? std::min<uint64_t>(Part->OffsetInBits / 8, MaxOffset) : 0;
}

static void addRecord(TypeContext &Context, const DbgVariableRecord &Record) {
  const SourceType *Type = Context.Types.of(Record.getVariable()->getType());
  if (!Type || Record.hasArgList())
    return;
  Validity Valid{.From = Record.getInstruction(),
                 .Within = Record.getDebugLoc()};
  int64_t Start = fragmentOffset(*Record.getExpression());
  if (std::optional<Displacement> Shift =
          Record.isDbgAssign() ? parse(Record.getAddressExpression())
                               : std::nullopt;
      Shift && Record.getAddress())
    Context.Pointees.add(*Record.getAddress(), Type, Start - Shift->Bytes,
                         Valid);

  const Value *Holder = Record.getVariableLocationOp(0);
  std::optional<Displacement> Shift = parse(Record.getExpression());
  if (!Holder || !Shift ||
      (Record.isDbgDeclare() && Record.getExpression()->startsWithDeref()))
    return;
  if (Record.isDbgDeclare() || Shift->IsInMemory) {
    Valid.IsAlways =
        Record.isDbgDeclare() && Context.Pointees.about(*Holder).empty();
    Context.Pointees.add(*Holder, Type, Start - Shift->Bytes, Valid);
    return;
  }
  if (!Holder->getType()->isPointerTy() &&
      !Holder->getType()->isIntegerTy(Context.DL.getPointerSizeInBits()))
    return;
  // The variable is a pointer, or a struct of which this part may be one.
  Coverage Part = cover(*Type, {Start}, {{Context.DL.getPointerSize()}});
  if (Part.Pointees.size() == 1)
    Context.Pointees.add(*Holder, Context.Types.of(Part.Pointees[0]),
                         -Shift->Bytes, Valid);
}

/// The source type that \p Stated names, or null if it may be any of several.
static const SourceType *uniqueSourceType(const StatedType *Stated) {
  return Stated && !Stated->IsNameAmbiguous && Stated->Candidates.size() == 1
             ? Stated->Candidates.front()
             : nullptr;
}

static void addObject(TypeContext &Context, const Value &Object, Type *IRType) {
  if (!IRType)
    return;
  const SourceType *Type = uniqueSourceType(Context.Stated.of(IRType));
  if (Type && IRType->isArrayTy())
    Type = &Context.Types.arrayOf(*Type, Context.DL.getTypeAllocSize(IRType));
  while (IRType->isArrayTy())
    IRType = IRType->getArrayElementType();
  if (IRType->isSingleValueType())
    Type = &Context.Types.opaqueBytes();
  Context.Pointees.add(Object, Type, 0, {.IsAlways = true, .IsHint = true});
}

static void addGlobal(TypeContext &Context, const GlobalVariable &Global) {
  SmallVector<DIGlobalVariableExpression *, 1> Variables;
  Global.getDebugInfo(Variables);
  for (const DIGlobalVariableExpression *Each : Variables)
    if (std::optional<Displacement> Shift = parse(Each->getExpression()))
      Context.Pointees.add(
          Global, Context.Types.of(Each->getVariable()->getType()),
          fragmentOffset(*Each->getExpression()) - Shift->Bytes, Always);
  addObject(Context, Global, Global.getValueType());
}

static void addTypedAddress(TypeContext &Context,
                            const GetElementPtrInst &GEP) {
  const SourceType *Type =
      uniqueSourceType(Context.Stated.of(GEP.getSourceElementType()));
  if (!Type || GEP.getNumIndices() == 0)
    return;
  const auto *First = dyn_cast<Constant>(GEP.getOperand(1));
  if (!First || !First->isNullValue() ||
      GEP.getSourceElementType()->isArrayTy())
    Context.Pointees.setUsedInArray(*Type);
  // The optimizer may add the offset of a member first, and the index last.
  if (Context.Pointers.strip(*GEP.getPointerOperand()).From.Bytes == 0 ||
      (GEP.getNumIndices() > 1 && GEP.getSourceElementType()->isStructTy()))
    Context.Pointees.add(*GEP.getPointerOperand(), Type, 0,
                         {.From = &GEP, .IsHint = true});
}

static SmallVector<const SourceType *>
pointeesIn(SourceTypes &Types, const DISubroutineType *Signature,
           const FunctionType &IRType, std::optional<unsigned> HiddenResult) {
  SmallVector<const SourceType *> Declared(IRType.getNumParams() + 1);
  if (!Signature || Signature->getCC() == DW_CC_nocall)
    return Declared;
  unsigned Next = 0;
  for (const DIType *Each : Signature->getTypeArray()) {
    Next += Next != 0 && Next - 1 == HiddenResult;
    const SourceType *Type = Types.of(Each);
    bool IsPointer = Type && Type->Is == Kind::Pointer;
    // The ABI may split any other parameter, or leave it out.
    if (Next == Declared.size() ||
        (Next != 0 &&
         (!Type || Type->Is > Kind::Pointer || Type->Size > 8 ||
          IsPointer != IRType.getParamType(Next - 1)->isPointerTy())))
      break;
    if (IsPointer && IRType.getContainedType(Next)->isPointerTy())
      Declared[Next] = Types.of(Type->Debug);
    ++Next;
  }
  return Declared;
}

static std::optional<unsigned> hiddenResult(const AttributeList &Attributes) {
  unsigned Index = 0;
  if (!Attributes.hasAttrSomewhere(llvm::Attribute::StructRet, &Index))
    return std::nullopt;
  return Index - AttributeList::FirstArgIndex;
}

SmallVector<const SourceType *> TypeContext::pointeesOf(const CallBase &Call) {
  const DISubroutineType *Signature = nullptr;
  if (const Function *Callee = Call.getCalledFunction();
      Callee && Callee->getSubprogram())
    Signature = Callee->getSubprogram()->getType();
  else if (ArrayRef<PointeeType> About =
               Pointees.about(*Call.getCalledOperand());
           About.size() == 1 && About[0].Type->Is == Kind::Function)
    Signature = cast<DISubroutineType>(About[0].Type->Debug);
  SmallVector<const SourceType *> Declared =
      pointeesIn(Types, Signature, *Call.getFunctionType(),
                 hiddenResult(Call.getAttributes()));
  Declared.resize(Call.arg_size() + 1);
  return Declared;
}

void TypeContext::addCall(const CallBase &Call) {
  SmallVector<const SourceType *> Declared = pointeesOf(Call);
  Pointees.add(Call, Declared.front(), 0, Always);
  for (auto [Passed, Type] : zip_equal(Call.args(), drop_begin(Declared)))
    Pointees.add(*Passed, Type, 0, {.From = &Call, .IsHint = true});
}

static void addFunction(TypeContext &Context, const Function &F) {
  const DISubprogram *Described = F.getSubprogram();
  SmallVector<const SourceType *> Declared =
      pointeesIn(Context.Types, Described ? Described->getType() : nullptr,
                 *F.getFunctionType(), hiddenResult(F.getAttributes()));
  for (const Instruction &I : instructions(F))
    for (const DbgVariableRecord &Each : filterDbgVars(I.getDbgRecordRange()))
      addRecord(Context, Each);
  for (auto [Parameter, Type] : zip_equal(F.args(), drop_begin(Declared))) {
    Context.Pointees.add(Parameter, Type, 0, Always);
    addObject(Context, Parameter, Parameter.getPointeeInMemoryValueType());
  }
  for (const Instruction &I : instructions(F)) {
    if (const auto *Variable = dyn_cast<AllocaInst>(&I))
      addObject(Context, I, Variable->getAllocatedType());
    else if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I))
      addTypedAddress(Context, *GEP);
    else if (isa<ReturnInst>(I) && Declared.front())
      Context.Pointees.add(*I.getOperand(0), Declared.front(), 0,
                           {.IsHint = true});
    else if (const Value *Pointer = getLoadStorePointerOperand(&I)) {
      auto [Tagged, At] = Context.Stated.tagOf(I);
      Context.Pointees.add(*Pointer, uniqueSourceType(Tagged), At,
                           {.From = &I, .IsHint = true});
    }
  }
}

TypeContext::TypeContext(const Module &M)
    : DL(M.getDataLayout()), Types(M), Stated(M, Types), Pointers(DL),
      Pointees(Pointers) {
  for (const GlobalVariable &Each : M.globals())
    addGlobal(*this, Each);
  for (const Function &F : M)
    if (!F.isDeclaration())
      addFunction(*this, F);
}

} // namespace irwhy::fields
