// What x86-64 makes of a call whose type is not its callee's, for a run that
// goes on past that mistake.
//
// Integers and pointers take one sequence of registers, and floats another. So
// a parameter gets the next argument of its own class, wherever that stands:
//
//   define void @f(double %x, i64 %n, ptr %p)
//   call void @f(i32 7, double 1.0)      ; %x is 1.0, %n is 7, and %p is null
//
// A register that nobody set holds zero here.

#include "exec/Machine.h"
#include "exec/semantics/Semantics.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace irwhy::exec {
namespace {

enum class RegisterClass : uint8_t { Integer, Float, Other };

RegisterClass registerClassOf(Type *Ty) {
  if (Ty->isIntOrPtrTy() && Ty->getScalarSizeInBits() <= 64)
    return RegisterClass::Integer;
  return Ty->isFloatingPointTy() && Ty->getScalarSizeInBits() <= 64
             ? RegisterClass::Float
             : RegisterClass::Other;
}

bool isVoidOrInRegister(Type *Ty) {
  return Ty->isVoidTy() || registerClassOf(Ty) != RegisterClass::Other;
}

/// One side of a call.
struct Signature {
  SmallVector<Type *> Types;
  AttributeList Attrs;

  static Signature of(const CallBase &Call) {
    return {map_to_vector(Call.args(),
                          [](const Value *Each) { return Each->getType(); }),
            Call.getAttributes()};
  }
  static Signature of(const Function &F) {
    return {to_vector(F.getFunctionType()->params()), F.getAttributes()};
  }

  RegisterClass classOf(unsigned Index) const {
    return Attrs.hasParamAttr(Index, Attribute::ByVal) ||
                   Attrs.hasParamAttr(Index, Attribute::StructRet)
               ? RegisterClass::Other
               : registerClassOf(Types[Index]);
  }

  SmallVector<unsigned> indicesOf(RegisterClass Class) const {
    return to_vector(
        make_filter_range(seq<unsigned>(Types.size()), [&](unsigned Index) {
          return classOf(Index) == Class;
        }));
  }
};

} // namespace

bool travelsInRegisters(const CallBase &Call, const Function &Callee) {
  Type *Expected = Call.getType(), *Returned = Callee.getReturnType();
  if (Expected != Returned &&
      !(isVoidOrInRegister(Expected) && isVoidOrInRegister(Returned)))
    return false;
  Signature Sent = Signature::of(Call), Own = Signature::of(Callee);
  if (Callee.isVarArg()) {
    // The variable arguments must start at the same place for both sides.
    Sent.Types.truncate(std::min(Sent.Types.size(), Own.Types.size()));
    for (unsigned Index : seq<unsigned>(Sent.Types.size()))
      if (Sent.classOf(Index) != Own.classOf(Index))
        return false;
  }
  auto IsPassedAlike = [&](unsigned From, unsigned To) {
    auto Agree = [&](Attribute::AttrKind Kind) {
      return Sent.Attrs.getParamAttr(From, Kind) ==
             Own.Attrs.getParamAttr(To, Kind);
    };
    return Sent.Types[From] == Own.Types[To] && Agree(Attribute::ByVal) &&
           Agree(Attribute::StructRet) && Agree(Attribute::Alignment);
  };
  return std::ranges::equal(Sent.indicesOf(RegisterClass::Other),
                            Own.indicesOf(RegisterClass::Other), IsPassedAlike);
}

Lanes reinterpretRegister(Machine &M, const Lanes &Sent, Type *From, Type *To,
                          bool IsSignExtended) {
  if (From == To)
    return Sent;
  if (To->isVoidTy())
    return {};
  unsigned Width = M.Types.of(To).Leaves.front().Width;
  if (registerClassOf(From) != registerClassOf(To) || !isVoidOrInRegister(To))
    return {Scalar::integer(Width, 0)};
  // An extension fills 32 bits, and writing those clears the rest.
  Scalar Bits = Sent.front();
  if (IsSignExtended && Bits.width() < 32)
    Bits = resize(M, Bits, 32, /*Signed=*/true);
  if (To->isPointerTy())
    return {integerToPointer(M, Bits, Width)};
  Bits = resize(M, Bits, Width, /*Signed=*/false);
  Bits.Object = 0;
  return {Bits};
}

SmallVector<Lanes, 4> receiveArguments(Machine &M, const CallBase &Call,
                                       const Function &Callee, Operands In) {
  Signature Sent = Signature::of(Call), Own = Signature::of(Callee);
  SmallVector<Lanes, 4> Received(Own.Types.size());
  for (RegisterClass Class :
       {RegisterClass::Integer, RegisterClass::Float, RegisterClass::Other}) {
    SmallVector<unsigned> Senders = Sent.indicesOf(Class);
    for (auto [Register, To] : enumerate(Own.indicesOf(Class))) {
      if (Register >= Senders.size()) {
        Received[To] = reinterpretRegister(
            M, {}, Type::getVoidTy(Call.getContext()), Own.Types[To]);
        continue;
      }
      unsigned From = Senders[Register];
      Received[To] =
          reinterpretRegister(M, In[From], Sent.Types[From], Own.Types[To],
                              Sent.Attrs.hasParamAttr(From, Attribute::SExt));
    }
  }
  if (Callee.isVarArg() && In.size() > Received.size())
    append_range(Received, In.drop_front(Received.size()));
  return Received;
}

} // namespace irwhy::exec
