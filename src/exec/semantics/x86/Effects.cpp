// x86's intrinsics that access memory or the processor's state.

#include "exec/memory/Access.h"
#include "exec/semantics/x86/Lane.h"
#include "exec/semantics/x86/Processor.h"

using namespace llvm;

namespace irwhy::exec::x86 {

/// A lane of a mask is on if its sign bit is set.
static bool isOn(Machine &M, const Scalar &Mask) {
  Scalar Sign = integerBinary(M, Instruction::LShr, Mask,
                              Scalar::integer(Mask.width(), Mask.width() - 1));
  M.settle(Sign, "the mask of a memory access");
  return !M.stopped() && Sign.Bits.isOne();
}

static Lanes loadMasked(Machine &M, Type *Element, const Scalar &From,
                        const Lanes &Mask) {
  Lanes Result;
  for (auto [Index, Each] : enumerate(Mask))
    Result.push_back(
        isOn(M, Each)
            ? load(M, offsetBy(From, Index * Each.width() / 8), Element).front()
            : Scalar::integer(Each.width(), 0));
  return Result;
}

static Lanes storeMasked(Machine &M, Type *Element, const Scalar &To,
                         const Lanes &Mask, const Lanes &Stored) {
  for (auto [Index, Each] : enumerate(Mask))
    if (isOn(M, Each))
      store(M, offsetBy(To, Index * Each.width() / 8), Element,
            {Stored[Index]});
  return {};
}

/// The operands are the default, the base, the indices, the mask and the scale.
static Lanes gather(Machine &M, Type *Element, Operands In) {
  Lanes Result = In[0];
  for (auto [Index, Each] : enumerate(Result)) {
    if (Index >= In[2].size()) {
      Each = Scalar::integer(Each.width(), 0);
    } else if (isOn(M, In[3][Index])) {
      M.settle(In[2][Index], "an index of the gather");
      Scalar At =
          offsetBy(In[1][0], In[2][Index].Bits.getSExtValue() * In[4][0].low());
      Each = load(M, At, Element).front();
    }
  }
  return Result;
}

/// Only the default mode is modelled. The low bits record exceptions.
static Lanes accessControlRegister(Machine &M, bool Reads, const Scalar &At) {
  constexpr uint64_t Default = 0x1F80, Exceptions = 0x3F;
  Type *Word = Type::getInt32Ty(M.Current->getContext());
  if (Reads) {
    Scalar Mode = Scalar::integer(32, Default);
    M.makeNondet(Mode, "which floating-point exceptions have been raised");
    store(M, At, Word, {Mode});
  } else if ((load(M, At, Word).front().low() & ~Exceptions) != Default) {
    M.unsupported("a change to the rounding or the denormal mode of SSE");
  }
  return {};
}

static std::optional<Lanes> accessProcessor(Machine &M, StringRef Name,
                                            Operands In) {
  if (is_contained({"pause", "sfence", "lfence", "mfence", "clflush",
                    "vzeroupper", "vzeroall"},
                   Name)) {
    ++M.Interactions;
    return Lanes();
  }
  if (Name == "rdtsc")
    return Lanes{readTimeStamp(M)};
  if (Name == "rdtscp")
    return Lanes{readTimeStamp(M), Scalar::integer(32, 0)};
  if (Name == "xgetbv")
    return Lanes{Scalar::integer(64, EnabledState)};
  if (Name == "stmxcsr" || Name == "ldmxcsr")
    return accessControlRegister(M, Name == "stmxcsr", In[0][0]);
  return std::nullopt;
}

std::optional<Lanes> runEffect(Machine &M, const CallBase &Call, StringRef Name,
                               Operands In) {
  auto ElementOf = [](const Value *Vector) {
    return Vector->getType()->getScalarType();
  };
  if (Name.starts_with("ldu.dq"))
    return load(M, In[0][0], Call.getType());
  if (Name.starts_with("maskload."))
    return loadMasked(M, ElementOf(&Call), In[0][0], In[1]);
  if (Name.starts_with("maskstore."))
    return storeMasked(M, ElementOf(Call.getArgOperand(2)), In[0][0], In[1],
                       In[2]);
  if (Name == "maskmov.dqu")
    return storeMasked(M, ElementOf(Call.getArgOperand(0)), In[2][0], In[1],
                       In[0]);
  if (Name.starts_with("gather."))
    return gather(M, ElementOf(&Call), In);
  // For a function that runs alone, these are calls that the target must keep.
  return M.Harness ? std::nullopt : accessProcessor(M, Name, In);
}

} // namespace irwhy::exec::x86
