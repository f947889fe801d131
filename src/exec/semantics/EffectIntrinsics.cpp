// Intrinsics that act on memory or the stack, and those that only give hints.

#include "exec/HarnessCallbacks.h"
#include "exec/Machine.h"
#include "exec/libc/State.h"
#include "exec/lower/Locals.h"
#include "exec/memory/Access.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/semantics/Semantics.h"
#include "ir/Builtins.h"
#include "ir/DebugInfo.h"
#include "ir/Print.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace irwhy::exec {

static uint64_t lengthOf(Machine &M, const Scalar &Length) {
  M.settle(Length, "the length");
  return Length.Bits.getLimitedValue();
}

/// Whether the call \p Active was given \p Bits for \p Parameter. Errs toward
/// false, as a parameter may share its register with a variable that changes.
static bool wasGiven(Machine &M, Frame &Active, const Argument &Parameter,
                     const APInt &Bits) {
  const auto *Spill = Parameter.hasOneUse()
                          ? dyn_cast<StoreInst>(Parameter.user_back())
                          : nullptr;
  if (!Parameter.getType()->isIntOrPtrTy() ||
      (Spill && isa<AllocaInst>(Spill->getPointerOperand()) &&
       count_if(Spill->getPointerOperand()->users(), IsaPred<StoreInst>) != 1))
    return false;
  SaveAndRestore Top(M.Top, &Active);
  return APInt::isSameValue(M.read(Parameter).front().Bits, Bits);
}

/// The code generator turns llvm.memset into a call to memset. In the program's
/// own memset, and with the same arguments, that never ends.
static void checkOwnImplementation(Machine &M, const CallBase &Call,
                                   Operands In) {
  const Function *Own = findOwnImplementation(Call);
  Frame *Active = Own ? M.Top : nullptr;
  constexpr unsigned MaxHelpers = 8;
  for (unsigned Depth = 0; Active && Active->function() != Own; ++Depth)
    Active = Depth == MaxHelpers ? nullptr : Active->Caller;
  if (!Active || !wasGiven(M, *Active, *Own->getArg(0), In[0][0].Bits) ||
      !wasGiven(M, *Active, *Own->getArg(2), In[2][0].Bits))
    return;
  M.fatal({.Kind = Code::RedefinedBuiltin, .Subject = Own},
          [&](Finding &Problem) {
            Problem.Message = formatv(
                "the program's own {0} calls itself without end, as the code "
                "generator turns llvm.{1} into a call to it",
                operandName(*Own), Own->getName());
            noteSite(Problem, *Own, "defined here", M.Program);
            Problem.Help = formatv("rename it, or write it as a loop and "
                                   "compile it with `-fno-builtin-{0}`",
                                   Own->getName());
          });
}

static void markLifetime(Machine &M, const Scalar &Pointer, bool Starts) {
  Object &Slot = M.Objects.entry(Pointer.Object);
  if (!Pointer.Object || Slot.Id != Pointer.Object ||
      Slot.State == Object::Life::Ended)
    return;
  if (Starts) {
    Slot.Bytes.forget();
    M.spend(Slot.Bytes.footprint());
  }
  Slot.EndedAt = M.Current;
  Slot.setLife(Starts ? Object::Life::Live : Object::Life::OutsideLifetime);
}

static void failAssumption(Machine &M, const Twine &What) {
  M.undefined({Code::FalseAssumption, "@llvm.assume", nullptr, M.Current},
              [&](Finding &Problem) {
                Problem.Message = (What + " of llvm.assume is false").str();
                Problem.Help =
                    "remove the assumption; to test a condition, branch on it";
              });
}

/// Errs toward true: so is a bundle that is not known.
static bool bundleHolds(Machine &M, StringRef Tag, ArrayRef<Scalar> In) {
  if (In.empty() ||
      any_of(In, [](const Scalar &Each) { return Each.has(mark::IllDefined); }))
    return Tag != "noundef" || In.empty() || !In[0].has(mark::Poison);
  if (Tag == "nonnull")
    return !In[0].Bits.isZero();
  if (In.size() < 2)
    return true;
  uint64_t Amount = In[1].Bits.getLimitedValue();
  if (Tag == "align") {
    uint64_t Address =
        In[0].low() -
        (In.size() > 2 ? In[2].Bits.sextOrTrunc(64).getZExtValue() : 0);
    if (const Object &Target = M.Objects.entry(In[0].Object);
        Target.IsFromHarness && isPowerOf2_64(Amount) &&
        Amount <= Value::MaximumAlignment)
      M.Harness->expectAlignment(Target, Address, Align(Amount));
    return isPowerOf2_64(Amount) ? Address % Amount == 0 : In[0].Bits.isZero();
  }
  if (Tag == "dereferenceable")
    return Amount == 0 || isDereferenceable(M, In[0], Amount);
  return Tag != "separate_storage" || !In[0].Object ||
         withoutBase(In[0].Object) != withoutBase(In[1].Object);
}

static void assume(Machine &M, const CallBase &Call, const Scalar &Condition) {
  M.requireDefined(Condition, "the condition of llvm.assume");
  // A program is taken to know its addresses. A generated input does not.
  if (M.Harness)
    M.dependOn(Condition, "the condition of llvm.assume");
  if (Condition.Bits.isZero())
    failAssumption(M, "the condition");
  for (unsigned Index : seq(Call.getNumOperandBundles())) {
    OperandBundleUse Bundle = Call.getOperandBundleAt(Index);
    Lanes In;
    for (const Use &Input : Bundle.Inputs)
      In.append(M.read(Input));
    if (In.size() == Bundle.Inputs.size() &&
        !bundleHolds(M, Bundle.getTagName(), In))
      failAssumption(M, "the `" + Bundle.getTagName() + "` bundle");
  }
}

static Scalar loadRelative(Machine &M, const Scalar &Table,
                           const Scalar &Index) {
  M.settle(Index, "the offset of llvm.load.relative");
  Scalar Distance = load(M, offsetBy(Table, Index.Bits.getSExtValue()),
                         Type::getInt32Ty(M.Current->getContext()))
                        .front();
  M.requireDefined(Distance, "the result of llvm.load.relative");
  // The table's address cancels out, and the result is some other object's.
  return {Table.Bits + Distance.Bits.sextOrTrunc(Table.width())};
}

static Lanes answerNondet(Machine &M, APInt Bits) {
  Scalar Answer{std::move(Bits)};
  M.makeNondet(Answer, "the result of this intrinsic, which depends on what "
                       "the optimizer knows");
  return {Answer};
}

/// For llvm.frameaddress and llvm.returnaddress, \p Level calls out. Frames go
/// down from the top of the address space, as on a machine. Their contents are
/// not known, so the result points to an external object.
static Scalar locateFrame(Machine &M, const CallBase &Call, uint64_t Level) {
  constexpr uint64_t FrameSize = 64;
  const Frame *Asked = M.Top;
  for (uint64_t Left = Level; Asked && Left != 0; --Left)
    Asked = Asked->Caller;
  Scalar Address = Scalar::integer(M.pointerWidth(), 0);
  if (Asked) {
    auto [Stack, IsNew] = M.Libc.Statics.try_emplace("the stack");
    if (IsNew)
      Stack->second = M.allocate({Object::Kind::External, &Call});
    Address.Object = Stack->second.Object;
    uint64_t Depth = M.options().Limit.StackDepth - M.DepthLeft - Level;
    Address.Bits =
        maxUIntN(std::min(47U, M.pointerWidth())) + 1 - (Depth * FrameSize);
  }
  // Which function returns there is all that a program could tell.
  if (Asked && Asked->Caller &&
      Call.getIntrinsicID() == Intrinsic::returnaddress)
    Address = offsetBy(
        M.Symbols.evaluate(*Asked->Caller->function(), Call)->front(), 1);
  M.makeNondet(Address, "a frame's address or its return address");
  return Address;
}

static void setRounding(Machine &M, const Scalar &Mode) {
  M.settle(Mode, "the argument of llvm.set.rounding");
  if (Mode.low() > uint64_t(RoundingMode::TowardNegative))
    return M.unsupported("rounding mode " + Twine(Mode.low()));
  M.Monitor.changeHiddenState("changes the rounding mode");
  ++M.HiddenChanges;
  M.Libc.FloatEnv.Rounding = RoundingMode(Mode.low());
}

/// Returns whether \p Which is an intrinsic with no result.
static bool act(Machine &M, const CallBase &Call, Intrinsic::ID Which,
                Operands In) {
  switch (Which) {
  case Intrinsic::memcpy:
  case Intrinsic::memcpy_inline:
  case Intrinsic::memmove:
    checkOwnImplementation(M, Call, In);
    copyMemory(M, In[0][0], In[1][0], lengthOf(M, In[2][0]),
               Which == Intrinsic::memmove ? Overlap::Allowed
                                           : Overlap::OnlyIfEqual);
    return true;
  case Intrinsic::memset:
  case Intrinsic::memset_inline:
    checkOwnImplementation(M, Call, In);
    fillMemory(M, In[0][0], In[1][0], lengthOf(M, In[2][0]));
    return true;
  case Intrinsic::experimental_memset_pattern: {
    Type *Ty = Call.getArgOperand(1)->getType();
    uint64_t Count = lengthOf(M, In[2][0]),
             Stride = M.Layout.getTypeAllocSize(Ty);
    for (uint64_t Index = 0; Index != Count && !M.stopped(); ++Index) {
      M.spendStep();
      store(M, offsetBy(In[0][0], Index * Stride), Ty, In[1]);
    }
    return true;
  }
  case Intrinsic::lifetime_start:
  case Intrinsic::lifetime_end:
    markLifetime(M, In[0][0], Which == Intrinsic::lifetime_start);
    return true;
  case Intrinsic::stackrestore:
    M.settle(In[0][0], "the argument of llvm.stackrestore");
    M.Objects.popTo(std::max<size_t>(In[0][0].low() - 1, M.Top->StackHeight),
                    M.Current);
    return true;
  case Intrinsic::vastart:
    startVarArgs(M, In[0][0]);
    return true;
  case Intrinsic::vacopy:
    copyVarArgs(M, In[0][0], In[1][0]);
    return true;
  case Intrinsic::vaend:
    // A generated input must not go on to use the list.
    if (M.Harness &&
        M.Objects.entry(In[0][0].Object).What == Object::Kind::Stack)
      fillMemory(M, In[0][0],
                 {.Bits = APInt(8, 0),
                  .UndefBits = APInt(8, 0xFF),
                  .Marks = mark::Undef},
                 M.Layout.getPointerSize());
    return true;
  case Intrinsic::assume:
    assume(M, Call, In[0][0]);
    return true;
  case Intrinsic::experimental_noalias_scope_decl:
    M.Monitor.declareScope(*cast<NoAliasScopeDeclInst>(Call).getScopeList());
    return true;
  case Intrinsic::invariant_end:
    if (Object &Target = M.Objects.entry(In[2][0].Object);
        Target.isNamedBy(In[2][0].Object))
      Invariants::endAll(Target);
    return true;
  case Intrinsic::trap:
  case Intrinsic::debugtrap:
  case Intrinsic::ubsantrap:
    M.trap();
    return true;
  default:
    return doesNothing(Which);
  }
}

bool doesNothing(Intrinsic::ID Which) {
  return is_contained({Intrinsic::donothing, Intrinsic::sideeffect,
                       Intrinsic::prefetch, Intrinsic::fake_use,
                       Intrinsic::var_annotation, Intrinsic::pseudoprobe,
                       Intrinsic::clear_cache},
                      Which);
}

bool returnsFirstArgument(Intrinsic::ID Which) {
  return is_contained(
      {Intrinsic::expect, Intrinsic::expect_with_probability,
       Intrinsic::annotation, Intrinsic::ptr_annotation,
       Intrinsic::launder_invariant_group, Intrinsic::strip_invariant_group,
       Intrinsic::threadlocal_address, Intrinsic::arithmetic_fence},
      Which);
}

std::optional<Lanes> effectIntrinsic(Machine &M, const CallBase &Call,
                                     Intrinsic::ID Which, Operands In) {
  if (act(M, Call, Which, In))
    return Lanes();
  if (returnsFirstArgument(Which))
    return In[0];
  switch (Which) {
  case Intrinsic::stacksave:
    // Only stackrestore may use it, so it need not be an address.
    return Lanes{
        Scalar::integer(M.pointerWidth(), M.Objects.stackHeight() + 1)};
  case Intrinsic::invariant_start:
    startInvariant(M, In[1][0], In[0][0].low());
    return In[1];
  case Intrinsic::eh_typeid_for:
    return Lanes{Scalar::integer(32, selectorFor(M, In[0][0]))};
  case Intrinsic::frameaddress:
  case Intrinsic::returnaddress:
    if (!M.Harness)
      return Lanes{locateFrame(M, Call, In[0][0].low())};
    // __builtin_setjmp stores it for a longjmp that has no need of it.
    if (!callsSetjmp(*Call.getFunction()))
      return std::nullopt;
    return answerNondet(M, APInt::getZero(M.pointerWidth()));
  case Intrinsic::get_rounding:
    return Lanes{Scalar::integer(32, int(M.Libc.FloatEnv.Rounding))};
  case Intrinsic::set_rounding:
    if (M.Harness)
      return std::nullopt;
    setRounding(M, In[0][0]);
    return Lanes();
  case Intrinsic::allow_runtime_check:
  case Intrinsic::allow_ubsan_check:
    return answerNondet(M, APInt(1, 1));
  case Intrinsic::load_relative:
    return Lanes{loadRelative(M, In[0][0], In[1][0])};
  case Intrinsic::is_constant:
    // In Rust only `std` can ask, and a program does the same with either
    // answer. One function alone need not, as it may make other calls.
    if (!M.Harness && languageOf(Call.getFunction()->getSubprogram()) ==
                          SourcePosition::Language::Rust)
      return Lanes{Scalar::integer(1, 0)};
    return answerNondet(M, APInt(1, isa<ConstantData>(Call.getArgOperand(0))));
  case Intrinsic::objectsize: {
    // "Unknown" is zero where the least size is asked for, and else all ones.
    APInt Unknown = APInt::getZero(Call.getType()->getIntegerBitWidth());
    return answerNondet(M, In[1][0].Bits.isOne() ? Unknown : ~Unknown);
  }
  default:
    return std::nullopt;
  }
}

} // namespace irwhy::exec
