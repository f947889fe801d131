// What the interpreter asks of the harness when it runs one function without
// the program around it: about the caller's memory, and about the functions
// that it calls and does not define. refine/harness/ implements this.
//
// Objects that the harness provides are marked IsFromHarness. Each has a size
// that is only an upper bound, and no contents until they are accessed, so the
// machine asks here before it relies on either.

#ifndef IRWHY_EXEC_HARNESSCALLBACKS_H
#define IRWHY_EXEC_HARNESSCALLBACKS_H

#include "exec/ValueAttributes.h"
#include "exec/memory/Faults.h"

namespace llvm {
class GlobalValue;
class GlobalVariable;
} // namespace llvm

namespace irwhy::exec {

/// What holds of a module's globals for every input.
class SymbolPlan {
public:
  /// An array of no elements stands for one whose length is not known.
  static constexpr uint64_t UnknownSize = 1024;
  static uint64_t sizeOf(const llvm::GlobalVariable &Global);

  virtual ~SymbolPlan() = default;

  /// Whether the harness decides what \p Global holds.
  virtual bool isFromHarness(const llvm::GlobalVariable &Global) const = 0;
  /// Its address in both the source and the target, or zero if it may lie
  /// anywhere.
  virtual uint64_t addressOf(const llvm::GlobalValue &Global) const = 0;
  /// No such address is as high as this.
  virtual uint64_t endOfAddresses() const = 0;
};

class HarnessCallbacks {
public:
  virtual ~HarnessCallbacks() = default;

  /// Whether \p Given has these bytes. With no bytes, its end counts too.
  virtual bool encloses(const Object &Given, uint64_t Address,
                        uint64_t Size) = 0;
  /// Tells that the program relies on this alignment.
  virtual void expectAlignment(const Object &Given, uint64_t Address,
                               llvm::Align Alignment) = 0;
  /// Precedes each access that is allowed. It moves no Object.
  virtual void touch(Object &Given, const Access &Attempt) = 0;
  /// Whether \p Address is the start of a block from malloc.
  virtual bool mayFree(const Object &Given, uint64_t Address) = 0;
  /// Tells what attributes or metadata say of a pointer.
  virtual void noteAnnotation(const Object &Given, uint64_t Address,
                              const ValueAttributes &Attrs) = 0;
  /// Reports an access that encloses() did not allow.
  virtual void refuse(const Object &Given, const Access &Attempt) = 0;
  /// The provenance of \p Pointer, which a getelementptr has made from null.
  virtual Provenance offsetFromNull(const Scalar &Pointer) = 0;

  /// Whether \p Global is a weak symbol that nothing defines. It is asked once
  /// in the life of a machine.
  virtual bool isUndefinedWeak(const llvm::GlobalValue &Global) = 0;
  /// Whether \p Stream is the one that `stdout` holds.
  virtual bool isStdout(const Scalar &Stream) = 0;
  /// Where the variable arguments of the outermost call lie.
  virtual Scalar variableArguments() = 0;
  /// Whether \p Callee is an allocator, and is to give null this time.
  virtual bool failsToAllocate(const Function &Callee) = 0;
  /// Whether denormal inputs count as zero where the mode is `dynamic`.
  virtual bool flushesDenormals() = 0;
  /// Whether a NaN that arithmetic is making from numbers is to be negative.
  virtual bool choosesNegativeNaN() = 0;
  /// Whether `nsz` may flip the sign of a zero result, as it may an operand's.
  virtual bool flipsZeroResults() = 0;

  /// Runs a call to something that has no body and no model. \p Callee is null
  /// for assembly, and for a call through the pointer \p Target.
  virtual Lanes call(const CallBase &Call, const Function *Callee,
                     const Scalar *Target, ArrayRef<Lanes> Arguments) = 0;
};

} // namespace irwhy::exec

#endif
