// How the values of a call are spread over the slots of Protocol.h.
//
// The front end has already lowered C's structs, so this only follows what the
// code generator does with IR types: each scalar takes the next register of its
// class, and `byval` goes on the stack.

#ifndef IRWHY_EXEC_NATIVE_SIGNATURE_H
#define IRWHY_EXEC_NATIVE_SIGNATURE_H

#include "exec/Scalar.h"
#include "exec/native/Protocol.h"
#include "llvm/IR/Attributes.h"

namespace irwhy::exec::native {

class Signature {
public:
  /// An error completes "the interpreter does not support".
  static Expected<Signature> of(const CallBase &Call, const Function *Callee);
  static Expected<Signature> of(const Function &Callback);

  /// With no words in them yet.
  ArrayRef<Slot> slots() const { return Slots; }
  std::array<Class, 2> result() const { return Result; }

  /// Gives a pointer its provenance.
  using PointerMaker = function_ref<Scalar(uint64_t Address)>;

  /// The lanes must have no undef bits.
  SmallVector<Slot> packArguments(ArrayRef<Lanes> Arguments) const;
  SmallVector<Lanes> unpackArguments(ArrayRef<Slot> Given, PointerMaker) const;
  /// A function with `sret` returns that one of its \p Arguments.
  Slot packResult(const Lanes &Value, ArrayRef<Lanes> Arguments) const;
  Lanes unpackResult(const Slot &Given, PointerMaker) const;

private:
  /// A scalar, or a vector that fits in one word.
  struct Part {
    Type *Ty;
    unsigned Bits;
    bool IsSigned;
  };
  using Parts = SmallVector<Part, 1>;

  static Expected<Signature> of(ArrayRef<Type *> Parameters, Type *Returned,
                                llvm::AttributeList Attrs, unsigned Convention,
                                const DataLayout &Layout);
  static bool split(Type *Ty, bool IsSigned, Parts &Into,
                    llvm::SmallVectorImpl<Class> &Classes);
  static SmallVector<uint64_t> toWords(ArrayRef<Part>, ArrayRef<Scalar>);
  static Lanes fromWords(ArrayRef<Part>, ArrayRef<uint64_t> &, PointerMaker);

  SmallVector<Parts> OfArguments;
  Parts OfResult;
  SmallVector<Slot> Slots;
  std::array<Class, 2> Result = {};
  std::optional<unsigned> StructReturn;
};

} // namespace irwhy::exec::native

#endif
