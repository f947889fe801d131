// What an instruction does to memory.

#include "check/AbstractInterpreter.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace irwhy::check {

bool Access::isOutOfBounds() const {
  std::optional<uint64_t> Room = target().Size;
  if (!Room || Size.value_or(0) == 0)
    return false;
  return *Size > *Room ||
         (Address.Offset && uint64_t(*Address.Offset) > *Room - *Size);
}

Certainty certaintyOf(const Access &Attempt) {
  const Value *Pointer = getLoadStorePointerOperand(&Attempt.By);
  APInt Offset(Pointer ? Attempt.By.getDataLayout().getIndexTypeSizeInBits(
                             Pointer->getType())
                       : 1,
               0);
  return Pointer && Pointer->stripAndAccumulateConstantOffsets(
                        Attempt.By.getDataLayout(), Offset,
                        /*AllowNonInbounds=*/true) == Attempt.target().Site
             ? Certainty::IfReached
             : Certainty::ValueDependent;
}

AbstractValue AbstractInterpreter::allocate(Object Obj,
                                            AbstractValue Initially) {
  Obj.Id = Objects.size() + 1;
  Obj.Depth = depth();
  const Object &New = Objects.emplace_back(Obj);
  Mem.change(New) = {Contents(Initially), /*HasEscaped=*/false};
  if (New.What == Object::Kind::Stack)
    Frames.back().Locals.push_back(&New);
  return AbstractValue::address(New);
}

void AbstractInterpreter::endLife(const Object &Which, const Instruction &At) {
  ObjectState &State = Mem.change(Which);
  State.Bytes = Contents();
  State.EndedAt = &At;
}

std::optional<uint64_t> AbstractInterpreter::sizeOf(Type *Ty) const {
  TypeSize Size = Layout.getTypeStoreSize(Ty);
  return Size.isScalable() ? std::nullopt : std::optional(Size.getFixedValue());
}

AbstractValue AbstractInterpreter::noteAccess(const Instruction &By,
                                              const Value &Pointer, bool Writes,
                                              std::optional<uint64_t> Size,
                                              MaybeAlign Alignment, Type *Ty) {
  if (Size.value_or(0) != 0)
    requireDefined(By, Pointer,
                   "the address of " +
                       Twine(isa<CallBase>(By) ? "the call" : "the ") +
                       (isa<CallBase>(By) ? "" : By.getOpcodeName()));
  AbstractValue Address = valueOf(Pointer);
  if (Address.Target && Size != 0)
    notifyRules(&Rule::onAccess,
                Access{By, Address, Writes, Size, Alignment.valueOrOne(), Ty});
  // A volatile access to null is how some programs crash on purpose, so what
  // follows may not be reached.
  Frames.back().OtherPaths +=
      By.isVolatile() && Address.pointsTo(Object::Kind::Null);
  return Address;
}

void AbstractInterpreter::reportAccess(Code Kind, const Access &Attempt,
                                       Certainty How) {
  const Object &Target = Attempt.target();
  exec::BadAccess Bad{&Attempt.By,
                      Attempt.Writes ? exec::Access::Kind::Write
                                     : exec::Access::Kind::Read,
                      Attempt.Size.value_or(0),
                      Attempt.Alignment,
                      Attempt.Address.Offset.value_or(0),
                      Target.Site,
                      Target.Size.value_or(0),
                      Target.Alignment,
                      Mem.of(Target).EndedAt};
  report(Kind, Attempt.By, How, [this, Bad](Finding &Problem) {
    exec::describeBadAccess(Bad, Program, Problem);
  });
}

/// Where an access of \p Size at \p Address ends, if that is known.
static std::optional<int64_t> endOf(const AbstractValue &Address,
                                    std::optional<uint64_t> Size) {
  if (!Address.Offset || !Size || !isUInt<31>(*Size))
    return std::nullopt;
  return *Address.Offset + int64_t(*Size);
}

AbstractValue AbstractInterpreter::load(const Instruction &I) {
  const auto &Load = cast<LoadInst>(I);
  AbstractValue Address =
      noteAccess(I, *I.getOperand(0), false, sizeOf(I.getType()),
                 Load.getAlign(), I.getType());
  for (const User *Each : I.users()) {
    const auto *Member = dyn_cast<ExtractValueInst>(Each);
    if (!Member)
      continue;
    AbstractValue Part = Address;
    auto *Struct = dyn_cast<StructType>(I.getType());
    if (Struct && Part.Offset && Member->getNumIndices() == 1 &&
        !Struct->isScalableTy())
      *Part.Offset += Layout.getStructLayout(Struct)->getElementOffset(
          Member->getIndices()[0]);
    else
      Part.Offset.reset();
    setValue(*Member, read(I, Part, Member->getType()));
  }
  return read(I, Address, I.getType());
}

AbstractValue AbstractInterpreter::read(const Instruction &I,
                                        const AbstractValue &Address,
                                        Type *Ty) {
  const auto &Load = cast<LoadInst>(I);
  std::optional<uint64_t> Size = sizeOf(Ty);
  if (!Address.Target)
    return {};
  if (const auto *Global =
          dyn_cast_or_null<GlobalVariable>(Address.Target->Site);
      Global && Global->isConstant() && Global->hasDefinitiveInitializer() &&
      Address.Offset && !Load.isVolatile()) {
    Constant *Read = ConstantFoldLoadFromConst(
        const_cast<Constant *>(Global->getInitializer()), Ty,
        APInt(64, *Address.Offset), Layout);
    return Read ? valueOf(*Read) : AbstractValue();
  }

  const ObjectState &State = Mem.of(*Address.Target);
  const Instruction *Started = State.StartedAt;
  Escapes Escaped;
  std::optional<int64_t> End = endOf(Address, Size);
  AbstractValue Result =
      End ? State.Bytes.read(*Address.Offset, *End, Ty, Escaped)
          : State.Bytes.read(
                0,
                std::min<uint64_t>(Address.Target->Size.value_or(INT32_MAX),
                                   INT32_MAX),
                nullptr, Escaped);
  // What is volatile may have been set from outside, or after a setjmp.
  if (Load.isVolatile() && Result.Target)
    Escaped.push_back(Result.Target);
  Mem.escape(std::move(Escaped));
  if (Load.isVolatile() || (!End && !Result.isUninitialized()) ||
      Access{I, Address, false, Size, Load.getAlign()}.isOutOfBounds())
    return {};
  if (Result.isUninitialized() && !Result.MadeBy)
    Result.MadeBy = &record({.Kind = Code::UninitializedLoad,
                             .At = &I,
                             .Subject = Address.Target->Site,
                             .EndedAt = Started});
  return Result;
}

void AbstractInterpreter::clobber(const Object &Which) {
  if (Mem.of(Which).HasEscaped)
    return;
  Escapes Escaped;
  std::exchange(Mem.change(Which).Bytes, Contents()).expose(Escaped);
  Mem.escape(std::move(Escaped));
}

/// The cells count from \p Address.
void AbstractInterpreter::write(const AbstractValue &Address,
                                std::optional<uint64_t> Size,
                                ArrayRef<Contents::Cell> Cells) {
  bool IsFollowed = Address.Target && !Mem.of(*Address.Target).HasEscaped &&
                    endOf(Address, Size) && !Cells.empty();
  if (Address.Target && !IsFollowed)
    clobber(*Address.Target);
  Escapes Escaped;
  for (Contents::Cell Each : Cells) {
    if (IsFollowed) {
      Each.Begin += *Address.Offset;
      Each.End += *Address.Offset;
      Mem.change(*Address.Target).Bytes.write(Each, Escaped);
    } else if (Each.Held.Target) {
      Escaped.push_back(Each.Held.Target);
    }
  }
  Mem.escape(std::move(Escaped));
}

void AbstractInterpreter::store(const Instruction &I) {
  const auto *Plain = dyn_cast<StoreInst>(&I);
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  const Value &Stored = *I.getOperand(Plain ? 0 : I.getNumOperands() - 1);
  std::optional<uint64_t> Size = sizeOf(Stored.getType());
  AbstractValue Address =
      noteAccess(I, *I.getOperand(Plain ? 1 : 0), true, Size,
                 Plain    ? Plain->getAlign()
                 : Update ? Update->getAlign()
                          : cast<AtomicCmpXchgInst>(I).getAlign(),
                 Stored.getType());
  if (!Plain || !Address.Target || Mem.of(*Address.Target).HasEscaped)
    escapeValue(I, valueOf(Stored));
  if (!Plain)
    return write(Address, Size, {});
  AbstractValue Held = valueOf(Stored);
  // To set a bit-field is to load the others and put them back. That is no
  // read.
  if (Held.isUninitialized() &&
      match(&Stored, m_Or(m_And(m_Load(m_Value()), m_Constant()), m_Value())))
    Held.MadeBy = nullptr;
  write(Address, Size,
        {{0, int64_t(Size.value_or(0)), Stored.getType(), Held}});
}

void AbstractInterpreter::fillOrCopy(const MemIntrinsic &Call) {
  requireDefined(Call, *Call.getLength(), "the length of the call");
  const APInt *Length = valueOf(*Call.getLength()).integer();
  std::optional<uint64_t> Size = Length ? Length->tryZExtValue() : std::nullopt;
  AbstractValue To =
      noteAccess(Call, *Call.getRawDest(), true, Size, Call.getDestAlign());
  const auto *Copy = dyn_cast<MemTransferInst>(&Call);
  if (!Copy) {
    AbstractValue Byte = valueOf(*Call.getArgOperand(1));
    return write(
        To, Size,
        {{0, int64_t(Size.value_or(0)), nullptr,
          Byte.Number && Byte.Number->isNullValue() ? Byte : AbstractValue()}});
  }
  AbstractValue From = noteAccess(Call, *Copy->getRawSource(), false, Size,
                                  Copy->getSourceAlign());
  SmallVector<Contents::Cell> Cells = {
      {0, int64_t(Size.value_or(0)), nullptr, {}}};
  Escapes Escaped;
  if (std::optional<int64_t> End = endOf(From, Size)) {
    Cells = Mem.of(*From.Target).Bytes.slice(*From.Offset, *End, Escaped);
    for (Contents::Cell &Each : Cells) {
      Each.Begin -= *From.Offset;
      Each.End -= *From.Offset;
    }
  } else if (From.Target) {
    Mem.of(*From.Target).Bytes.expose(Escaped);
  }
  Mem.escape(std::move(Escaped));
  write(To, Size, Cells);
}

} // namespace irwhy::check
