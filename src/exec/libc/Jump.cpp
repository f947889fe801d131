// setjmp and longjmp.
//
// A jump brings back the frame's registers as they were. A local in memory
// keeps its latest value, but would not if a pass had put it in a register. So
// one that has changed is poison if it could always be put there, and otherwise
// nondeterministic.

#include "exec/kernel/Kernel.h"
#include "exec/libc/Model.h"
#include "exec/libc/State.h"
#include "exec/lower/Code.h"
#include "exec/monitor/Progress.h"
#include "exec/semantics/Semantics.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::exec::libc {

bool setsJump(StringRef Name) {
  return Name.ends_with("setjmp") && hasModel(Name);
}

/// Where the point's number is kept. The builtin's caller fills the first word.
static Scalar slotOf(const Call &C) {
  return offsetBy(
      C[0], C.Name.starts_with("llvm.") ? C.M.Layout.getPointerSize() : 0);
}

static std::string captureBytes(const Object &Local) {
  std::string Bytes;
  if (Local.Bytes.isDense() && Local.State == Object::Life::Live)
    Bytes = toStringRef(ArrayRef(Local.Bytes.bits(), 2 * Local.size()));
  return Bytes;
}

static uint64_t footprint(const JumpPoint &Point) {
  uint64_t Bytes = sizeof(Point) + (Point.Registers.size() * sizeof(Slot));
  for (const std::string &Local : Point.Locals)
    Bytes += Local.size();
  return Bytes;
}

/// Drops the points of frames that are gone, and the one that \p New replaces.
/// Returns the number for it.
static uint64_t makeRoomFor(Machine &M, const JumpPoint &New) {
  auto &Points = M.Libc.JumpPoints;
  for (auto Next = Points.end(); Next != Points.begin();) {
    const auto &[Number, Old] = *--Next;
    M.spendStep();
    if (Old.DepthLeft > New.DepthLeft)
      break;
    bool IsReplaced = Old.Serial == New.Serial && Old.Call == New.Call &&
                      Old.Buffer == New.Buffer;
    if (IsReplaced || Old.Serial != New.Serial)
      M.Objects.refund(footprint(Old));
    if (IsReplaced)
      return Number;
    if (Old.Serial != New.Serial)
      Next = Points.erase(Next);
  }
  return M.Libc.NextSerial++;
}

static Scalar setJump(const Call &C) {
  Machine &M = C.M;
  Frame &Own = *M.Top;
  C.interact();
  if (!Own.Serial)
    Own.Serial = M.Libc.NextSerial++;
  const Slot *First = &Own[FirstRegister];
  JumpPoint Point{.Buffer = C[0].low(),
                  .Call = M.PC - 1,
                  .DepthLeft = M.DepthLeft,
                  .Serial = Own.Serial,
                  .StackHeight = M.Objects.stackHeight(),
                  .Registers = {First, First + Own.Code->InitialSlots.size()},
                  .Locals = {}};
  // glibc's macro `setjmp` calls _setjmp.
  if (C.Name == "setjmp" || (C.Fixed.size() > 1 && !C.isNull(1)))
    Point.BlockedSignals = kernel::blockedSignals(M);
  uint64_t Number = makeRoomFor(M, Point);
  C.putInteger(slotOf(C), M.pointerWidth(), Number);
  for (size_t Index : seq(Own.StackHeight, Point.StackHeight))
    Point.Locals.push_back(captureBytes(M.Objects.onStack(Index)));
  M.spend(footprint(Point));
  M.charge(footprint(Point));
  M.Libc.JumpPoints[Number] = std::move(Point);
  return number(0);
}

namespace {
enum class Storage : uint8_t { Volatile, Private, Shared };
} // namespace

static Storage classify(const Value &Local) {
  Storage Result = Storage::Private;
  SmallSetVector<const Value *, 8> Addresses;
  Addresses.insert(&Local);
  for (size_t Next = 0; Next != Addresses.size(); ++Next) {
    for (const User *Each : Addresses[Next]->users()) {
      if (cast<Instruction>(Each)->isVolatile())
        return Storage::Volatile;
      if (const auto *GEP = dyn_cast<GEPOperator>(Each);
          GEP && GEP->hasAllConstantIndices())
        Addresses.insert(Each);
      else if (getLoadStorePointerOperand(Each) != Addresses[Next] &&
               !isa<LifetimeIntrinsic>(Each))
        Result = Storage::Shared;
    }
  }
  return Result;
}

static void clobber(Machine &M, Object &Local, StringRef Before) {
  std::string Now = captureBytes(Local);
  if (Now.size() != Before.size() || Now == Before ||
      !isa<AllocaInst>(Local.Site))
    return;
  Storage Kind = classify(*Local.Site);
  Scalar Stale{APInt()};
  // C says so of longjmp, and nobody does of the builtin.
  if (Kind == Storage::Private && !M.Built.IsOptimized &&
      !isa<IntrinsicInst>(M.Current))
    M.makePoison(Stale,
                 {.Kind = Code::ClobberedByLongjmp, .Subject = Local.Site});
  if (Kind != Storage::Volatile)
    M.makeNondet(Stale,
                 "the value after longjmp of a local that is not volatile");

  uint64_t Size = Local.size();
  for (uint64_t Offset = 0; Stale.Marks && Offset != Size; ++Offset) {
    if (Now[Offset] == Before[Offset] && !(Before[Size + Offset] & mark::Undef))
      continue;
    Cell Byte = Local.Bytes.get(Offset);
    if (Byte.Marks & mark::IllDefined)
      continue;
    TypeTag Tag = Local.Bytes.typeAt(Offset);
    Local.Bytes.set(Offset, {Byte.Bits, MarkSet(Byte.Marks | Stale.Marks), 0,
                             Stale.Origin});
    Local.Bytes.setType(Offset, 1, Tag);
  }
}

static void jumpTo(Machine &M, const JumpPoint &Point, const APInt &Value) {
  while (M.DepthLeft != Point.DepthLeft) {
    if (!abandonFrame(M, Exit::LongJump)) {
      M.Transfer = [&M, &Point, Value] { jumpTo(M, Point, Value); };
      return;
    }
  }
  M.Objects.popTo(Point.StackHeight, M.Current);
  for (size_t Index : seq(M.Top->StackHeight, M.Objects.stackHeight()))
    clobber(M, M.Objects.onStack(Index),
            Point.Locals[Index - M.Top->StackHeight]);
  copy(Point.Registers, &(*M.Top)[FirstRegister]);
  M.spend(footprint(Point));
  // No branch need come between two jumps, so this must see the limit.
  M.spendStep();
  M.PC = Point.Call + 1;
  if (Type *Ty = Point.Call->Source->getType(); Ty->isIntegerTy())
    M.write(*Point.Call->Source,
            {{Value.sextOrTrunc(Ty->getIntegerBitWidth())}});
}

static Scalar longJump(const Call &C) {
  Machine &M = C.M;
  C.interact();
  auto Found = M.Libc.JumpPoints.find(C.integerAt(slotOf(C), M.pointerWidth()));
  const Frame *Target = Found == M.Libc.JumpPoints.end() ? nullptr : M.Top;
  while (Target && Target->Serial != Found->second.Serial)
    Target = Target->Caller;
  if (!Target) {
    M.fatal({Code::InvalidTarget}, [](Finding &Problem) {
      Problem.Message = "longjmp goes to a setjmp that was never called, or "
                        "whose function has returned";
      Problem.Help =
          "call setjmp in a function that is still running at the jump";
    });
    return number(0);
  }
  checkWillReturn(M, "longjmp jumps out", C.Site);
  checkWillReturn(M, "longjmp jumps out", Target);
  if (Found->second.BlockedSignals)
    kernel::setBlockedSignals(M, *Found->second.BlockedSignals);
  if (M.stopped())
    return number(0);
  APInt Value = C.Fixed.size() < 2 || C.isNull(1) ? APInt(32, 1) : C[1].Bits;
  M.Transfer = [&M, Found, Value] { jumpTo(M, Found->second, Value); };
  return number(0);
}

ArrayRef<Model> jumpModels() {
  static constexpr Model Table[] = {
      {"setjmp", "i:p", setJump},
      {"_setjmp", "i:p", setJump},
      {"sigsetjmp", "i:pi", setJump},
      {"__sigsetjmp", "i:pi", setJump},
      {"llvm.eh.sjlj.setjmp", "i:p", setJump},
      {"longjmp", "v:pi", longJump},
      {"_longjmp", "v:pi", longJump},
      {"siglongjmp", "v:pi", longJump},
      {"__longjmp_chk", "v:pi", longJump},
      {"llvm.eh.sjlj.longjmp", "v:p", longJump},
  };
  return Table;
}

} // namespace irwhy::exec::libc
