// Calls to libc, whose meaning passes know and make use of.
//
// A function counts as libc's where TargetLibraryInfo says so: by its name and
// type, the target, and the absence of `nobuiltin`. A call that has no model
// here is an unknown call like any other, with the attributes that LLVM infers.

#include "refine/smt/encode/Encoder.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace irwhy::refine::smt {

static LibFunc libFuncOf(Encoder &E, const CallBase &Site) {
  TargetLibraryInfo Library(E.Libc, Site.getFunction());
  LibFunc Which = NotLibFunc;
  return Library.getLibFunc(Site, Which) && Library.has(Which) &&
                 Site.getCallingConv() == CallingConv::C
             ? Which
             : NotLibFunc;
}

/// Does what the pass inferattrs does, so that it does not matter whether that
/// has run. Returns the attributes of a bare declaration after the same, or
/// none if some call is not to libc.
static AttributeList inferAttributes(Encoder &E, Function &Callee) {
  if (any_of(Callee.users(), [&](const User *Each) {
        const auto *Site = dyn_cast<CallBase>(Each);
        return Site && Site->getCalledOperand() == &Callee &&
               libFuncOf(E, *Site) == NotLibFunc;
      }))
    return {};
  Module Scratch("", Callee.getContext());
  Scratch.setDataLayout(Callee.getDataLayout());
  Function *Bare =
      Function::Create(Callee.getFunctionType(), Function::ExternalLinkage,
                       Callee.getName(), Scratch);
  for (Function *Each : {&Callee, Bare}) {
    inferNonMandatoryLibFuncAttrs(*Each, TargetLibraryInfo(E.Libc));
    inferAttributesFromOthers(*Each);
  }
  return Bare->getAttributes();
}

/// The module is changed only in the solver's own process.
LibFunc identifyCallee(Encoder &E, const CallBase &Site) {
  Function &Callee = *Site.getCalledFunction();
  LibFunc Which = libFuncOf(E, Site);
  if (Which == NotLibFunc) {
    inferAttributesFromOthers(Callee);
    return NotLibFunc;
  }
  auto [Known, IsNew] = E.LibcAttrs.try_emplace(&Callee);
  if (IsNew)
    Known->second = inferAttributes(E, Callee);
  bool IsPlain = !Known->second.isEmpty() && !Site.isMustTailCall() &&
                 !E.Monitored.mayTouchCallersStack(Site) &&
                 !saysMoreThan(Site.getAttributes(), Known->second) &&
                 !saysMoreThan(Callee.getAttributes(), Known->second);
  return IsPlain ? Which : NotLibFunc;
}

static std::optional<SymValue> callArithmetic(Encoder &E, const CallBase &Site,
                                              LibFunc Which, Operands In) {
  auto Yield = [&](const Term &Bits) {
    return SymValue{
        derive(Bits.resize(Site.getType()->getIntegerBitWidth()), In[0])};
  };
  Term X = In.empty() ? Term() : In[0][0].Bits;
  switch (Which) {
  case LibFunc_ffs:
  case LibFunc_ffsl:
  case LibFunc_ffsll:
    return Yield(X.isZero().select(X, countZeros(X, /*FromTop=*/false) + 1));
  case LibFunc_fls:
  case LibFunc_flsl:
  case LibFunc_flsll:
    return Yield(X.like(X.width()) - countZeros(X, /*FromTop=*/true));
  case LibFunc_abs:
  case LibFunc_labs:
  case LibFunc_llabs:
    return integerIntrinsic(E, Site, Intrinsic::abs,
                            {In[0], {SymScalar::of(E.Z.number(1, 1))}});
  case LibFunc_toascii:
    return Yield(X & X.like(INT8_MAX));
  default:
    break;
  }
  // It names none for a function that may set errno.
  TargetLibraryInfo Library(E.Libc);
  Intrinsic::ID Same = getIntrinsicForCallSite(Site, &Library);
  return Same ? floatIntrinsic(E, Site, Same, In) : std::nullopt;
}

std::optional<SymValue> callLibrary(Encoder &E, const CallBase &Site,
                                    LibFunc Which, Operands In) {
  if (Which == NotLibFunc || E.stopped())
    return std::nullopt;
  E.mayDifferFromInterpreter(E.Z.truth(true));
  for (LibraryCalls *Family :
       {callHeap, callOutput, callString, callArithmetic})
    if (std::optional<SymValue> Result = Family(E, Site, Which, In))
      return Result;
  return std::nullopt;
}

} // namespace irwhy::refine::smt
