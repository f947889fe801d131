#include "finding/Assumption.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace irwhy {

static StringRef assumedOfAnnotation(StringRef Annotation) {
  return StringSwitch<StringRef>(Annotation)
      .Case("nsw", "signed arithmetic does not overflow")
      .Case("nuw", "unsigned arithmetic does not wrap")
      .Case("nusw", "the address does not wrap")
      .Case("inbounds", "the pointer stays inside its object")
      .Case("exact", "no nonzero bits are dropped")
      .Case("disjoint", "no bit is set in both operands")
      .Case("nneg", "the operand is not negative")
      .Case("samesign", "both operands have the same sign")
      .Case("nnan", "no value is a NaN")
      .Case("ninf", "no value is infinite")
      .Case("is_zero_poison", "the operand is not zero")
      .Cases({"abs", "is_int_min_poison"},
             "the operand is not the minimum signed value")
      .Case("nonnull", "the pointer is not null")
      .Case("dereferenceable", "the pointer can be dereferenced")
      .Case("align", "the pointer is aligned")
      .Case("range", "the value is in its range")
      .Case("noreturn", "the call does not return")
      .Case("nounwind", "the call does not throw")
      .Case("willreturn", "the call returns")
      .Case("memory", "the call has only the effects that it declares")
      .Default("");
}

static StringRef assumedOfCode(Code Kind) {
  switch (Kind) {
  case Code::UninitializedLoad:
    return "uninitialized memory may hold any value";
  case Code::UndefConstant:
  case Code::PoisonConstant:
    return "any value will do there";
  case Code::OversizedShift:
    return "a shift is by less than the width";
  case Code::ConversionOutOfRange:
    return "the converted value fits";
  case Code::LaneOutOfRange:
    return "the lane exists";
  case Code::ClobberedByLongjmp:
    return "the variable is not read after the longjmp";
  case Code::DataRace:
    return "no other thread uses the variable meanwhile";
  case Code::OutOfBounds:
    return "an access stays inside its object";
  case Code::NullDereference:
    return "a pointer that is dereferenced is not null";
  case Code::MisalignedAccess:
    return "the address is aligned";
  case Code::UseAfterFree:
  case Code::UseAfterReturn:
  case Code::UseOutsideLifetime:
    return "memory is not used outside its lifetime";
  case Code::WrongProvenance:
    return "a pointer reaches only the object that it is based on";
  case Code::WriteToConstant:
    return "a constant never changes";
  case Code::OverlappingCopy:
    return "the source and the destination do not overlap";
  case Code::BoolWidthMismatch:
    return "a value is loaded with the type that it was stored with";
  case Code::DivisionByZero:
    return "the divisor is not zero";
  case Code::DivisionOverflow:
    return "the division does not overflow";
  case Code::CallConventionMismatch:
  case Code::CallTypeMismatch:
  case Code::CallABIMismatch:
  case Code::VarArgMismatch:
    return "a call agrees with its callee";
  case Code::RedefinedBuiltin:
    return "a function with that name does what the C library's does";
  case Code::FalseAssumption:
    return "the condition is true";
  case Code::BrokenNoAlias:
  case Code::BrokenAliasScope:
    return "the two pointers do not alias";
  case Code::BrokenTBAA:
    return "accesses of different types do not alias";
  case Code::BrokenCaptures:
    return "the callee keeps no copy of the pointer";
  case Code::BrokenInvariant:
    return "the memory does not change";
  case Code::BrokenTailCall:
    return "the callee does not touch its caller's stack";
  case Code::BrokenProgress:
    return "the loop ends";
  default:
    return "this never happens";
  }
}

std::string describeAssumption(Code Kind, StringRef Annotation) {
  if (StringRef Known = assumedOfAnnotation(Annotation); !Known.empty())
    return Known.str();
  if (!Annotation.empty() &&
      (Kind == Code::BrokenAttribute || Kind == Code::BrokenEffects))
    return "`" + Annotation.str() + "` holds";
  return assumedOfCode(Kind).str();
}

} // namespace irwhy
