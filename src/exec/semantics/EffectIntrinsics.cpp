// Intrinsics that act on memory or the stack, and those that only give hints.

#include "exec/memory/Access.h"
#include "exec/semantics/Semantics.h"

using namespace llvm;

namespace irwhy::exec {

static uint64_t lengthOf(Machine &M, const Scalar &Length) {
  M.settle(Length, "the length");
  return Length.Bits.getLimitedValue();
}

static void markLifetime(Machine &M, const Scalar &Pointer, bool Starts) {
  Object &Slot = M.Objects.entry(Pointer.Object);
  if (!Pointer.Object || Slot.Id != Pointer.Object ||
      Slot.State == Object::Life::Ended)
    return;
  if (Starts) {
    Slot.Bytes.forget();
    M.spend(Slot.Bytes.footprint());
  } else {
    Slot.EndedAt = M.Current;
  }
  Slot.setLife(Starts ? Object::Life::Live : Object::Life::OutsideLifetime);
}

static void assume(Machine &M, const Scalar &Condition) {
  M.requireDefined(Condition, "the condition of llvm.assume");
  if (Condition.Bits.isZero())
    M.undefined(Code::FalseAssumption, [](Finding &Problem) {
      Problem.Message = "the condition of llvm.assume is false";
      Problem.Help = "remove the assumption; to test a condition, branch on it";
    });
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

static Lanes answerOpenly(Machine &M, APInt Bits) {
  Scalar Answer{std::move(Bits)};
  M.makeOpen(Answer, "how much the optimizer knows about a value");
  return {Answer};
}

/// Returns whether \p Which is an intrinsic with no result.
static bool act(Machine &M, Intrinsic::ID Which, Operands In) {
  switch (Which) {
  case Intrinsic::memcpy:
  case Intrinsic::memcpy_inline:
  case Intrinsic::memmove:
    copyMemory(M, In[0][0], In[1][0], lengthOf(M, In[2][0]),
               Which == Intrinsic::memmove ? Overlap::Allowed
                                           : Overlap::OnlyIfEqual);
    return true;
  case Intrinsic::memset:
  case Intrinsic::memset_inline:
    fillMemory(M, In[0][0], In[1][0], lengthOf(M, In[2][0]));
    return true;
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
  case Intrinsic::assume:
    assume(M, In[0][0]);
    return true;
  case Intrinsic::trap:
  case Intrinsic::debugtrap:
  case Intrinsic::ubsantrap:
    M.abort();
    return true;
  default:
    return doesNothing(Which);
  }
}

bool doesNothing(Intrinsic::ID Which) {
  return is_contained({Intrinsic::donothing, Intrinsic::sideeffect,
                       Intrinsic::vaend, Intrinsic::prefetch,
                       Intrinsic::invariant_end, Intrinsic::fake_use,
                       Intrinsic::var_annotation, Intrinsic::pseudoprobe,
                       Intrinsic::experimental_noalias_scope_decl},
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
  if (act(M, Which, In))
    return Lanes();
  if (returnsFirstArgument(Which))
    return In[0];
  switch (Which) {
  case Intrinsic::stacksave:
    // Only stackrestore may use it, so it need not be an address.
    return Lanes{
        Scalar::integer(M.pointerWidth(), M.Objects.stackHeight() + 1)};
  case Intrinsic::invariant_start:
    return In[1];
  case Intrinsic::load_relative:
    return Lanes{loadRelative(M, In[0][0], In[1][0])};
  case Intrinsic::is_constant:
    return answerOpenly(M, APInt(1, isa<ConstantData>(Call.getArgOperand(0))));
  case Intrinsic::objectsize: {
    // "Unknown" is zero where the least size is asked for, and else all ones.
    APInt Unknown = APInt::getZero(Call.getType()->getIntegerBitWidth());
    return answerOpenly(M, In[1][0].Bits.isOne() ? Unknown : ~Unknown);
  }
  default:
    return std::nullopt;
  }
}

} // namespace irwhy::exec
