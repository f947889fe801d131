// The solver's counterpart of exec/semantics/, with a file for each family.
//
// It runs all paths at once. Each effect is recorded under the condition of the
// path that has it, and paths are merged where they meet.

#ifndef IRWHY_REFINE_SMT_ENCODE_ENCODER_H
#define IRWHY_REFINE_SMT_ENCODE_ENCODER_H

#include "exec/ValueAttributes.h"
#include "exec/monitor/Contract.h"
#include "exec/semantics/FloatHints.h"
#include "refine/smt/Encoding.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace irwhy::refine::smt {

using Operands = ArrayRef<SymValue>;
/// One lane of each operand.
using LaneOperands = ArrayRef<SymScalar>;

/// Where some paths have got to.
struct State {
  Term Path;
  Memory::StateRef Mem = nullptr;
  /// How many events there have been, and the bounds of that.
  Term Count = {};
  unsigned Least = 0, Most = 0;
};

/// A function that is being run, and the call that runs it.
struct Activation {
  const Function &F;
  const CallBase *Site;
  const Activation *Caller;
  /// The objects of its allocas that others may come to know.
  SmallVector<Term> Locals = {};

  bool has(llvm::Attribute::AttrKind Kind) const {
    return F.hasFnAttribute(Kind) || (Site && Site->hasFnAttr(Kind));
  }
};

class Encoder {
public:
  Encoder(SymbolicEnvironment &Shared, const EncodingRequest &Request,
          Encoding &Out);

  SymbolicEnvironment &Shared;
  const Context Z;
  const EncodingRequest &Request;
  Encoding &Out;
  const DataLayout &Layout;
  exec::Shapes Types;
  exec::ValueAttributeCache ValueAttrs;
  exec::Contracts Monitored;
  exec::FloatHints Hints;
  llvm::TargetLibraryInfoImpl Libc;

  State Now;
  Activation *Top = nullptr;
  /// The rest of EncodingRequest::Path.
  ArrayRef<const BasicBlock *> Ahead;
  llvm::DenseSet<unsigned> UsedLocals;
  /// The float that some bits were made from, by their id.
  llvm::DenseMap<unsigned, Term> Floats;
  /// The objects of blocks that the target does without. See Allocation.cpp.
  SmallVector<Term, 0> Elided;
  /// Those of locals and blocks that are not private, but are never captured.
  SmallVector<Term, 0> Uncaptured;
  /// What LLVM knows of each function of libc that is called.
  llvm::DenseMap<const Function *, llvm::AttributeList> LibcAttrs;
  /// How many calls to memcmp there have been.
  unsigned Comparisons = 0;

  bool isTgt() const { return &Request.F != &Request.Original; }
  bool stopped() const { return Now.Path.isFalse(); }

  // Each of these holds on the current path only.
  void undefined(const Term &When);
  /// From here on the encoding is a guess.
  void approximate(const Term &When, const Twine &What);
  void approximate(const Twine &What) { approximate(Z.truth(true), What); }
  /// The path is followed no further.
  void cut(const Term &When, const Twine &What);
  /// Returns a dummy of type \p Ty.
  SymValue unsupported(const Twine &What, Type *Ty = nullptr);
  /// For an annotation that is not encoded, and may be violated. In the target
  /// that is an approximation. The source is just taken to be better defined
  /// than it is, which harms no proof.
  void mayBreak(const Term &When, const Twine &What);
  void mayBreak(const Twine &What) { mayBreak(Z.truth(true), What); }
  /// The encoding is exact, but a run may not reproduce a model of it.
  void mayDifferFromInterpreter(const Term &When);

  /// It is undefined behaviour unless \p Value is well defined, and so the
  /// result is.
  SymScalar requireWellDefined(const SymScalar &Value);
  /// Counts work. Returns whether the path goes on.
  bool spend(uint64_t Operations);
  /// Ends the path if not.
  bool supports(Type *Ty);
  SymValue evaluate(const Constant &C);
  /// Poison of type \p Ty.
  SymValue poison(Type *Ty);

private:
  SymScalar addressOf(const llvm::GlobalValue &Global);

  uint64_t Spent = 0;
  unsigned Undefs = 0;
  llvm::DenseSet<const llvm::GlobalValue *> Initialized;
};

/// \p Bits, which is poison if any of \p In is.
SymScalar derive(const Term &Bits, LaneOperands In);
/// Applies \p Compute lane by lane. A scalar operand serves every lane.
SymValue mapLanes(Operands In, function_ref<SymScalar(LaneOperands)> Compute);

/// The same, unless \p Compute gives nothing.
std::optional<SymValue>
tryMapLanes(Operands In,
            function_ref<std::optional<SymScalar>(LaneOperands)> Compute);

// Control.cpp

/// The paths of both, which have none in common.
State join(Encoder &E, const State &First, const State &Second);
/// Runs \p Part on only those paths on which \p When holds.
void runIf(Encoder &E, const Term &When, function_ref<void()> Part);
/// Runs the body of the top activation.
SymValue runBody(Encoder &E, Operands Arguments);

// Operators.cpp

/// An instruction or a constant expression that only computes a value.
SymValue evaluateOperator(Encoder &E, const llvm::Operator &Op, Operands In);
/// The same bits, cut into lanes of \p Width.
SymValue regroupBits(Encoder &E, LaneOperands In, unsigned Width);

// Integer.cpp

SymScalar integerBinary(Encoder &E, unsigned Opcode, LaneOperands In,
                        const Value *Flags = nullptr);
Term integerCompare(llvm::CmpInst::Predicate Predicate, const Term &A,
                    const Term &B);
/// Whether an add, sub, mul or shl wraps.
Term overflows(unsigned Opcode, const Term &A, const Term &B, bool Signed);
/// That of zero is its width.
Term countZeros(const Term &Bits, bool FromTop);
/// Narrows \p Wide, which is signed, to the nearest number that fits.
Term saturate(const Term &Wide, unsigned Width, bool Signed);

// Float.cpp

SymScalar floatOperator(Encoder &E, const llvm::Operator &Op, LaneOperands In);
/// Applies the fast-math flags of a phi, a select or a call to its result.
void applyFastMathFlags(Encoder &E, const Instruction &I, SymValue &Result,
                        Operands Arguments = {});
Term isOfClass(const Term &Bits, Type *Ty, llvm::FPClassTest Classes);

// Pointer.cpp

SymScalar computeAddress(Encoder &E, const llvm::GEPOperator &GEP,
                         LaneOperands In);
/// Tells what is known of the places of the objects that \p Compare looks at.
void notePointerComparison(Encoder &E, const llvm::ICmpInst &Compare,
                           const SymScalar &Left, const SymScalar &Right);

// Access.cpp

SymValue accessMemory(Encoder &E, const Instruction &I, Operands In);
/// Checks an access, and returns its address, well defined. A local that is
/// outside its lifetime is left to the caller.
SymScalar reach(Encoder &E, const SymScalar &Given, const Term &Size,
                bool Writes, const Instruction *By = nullptr);
/// The same for a read that is no `load`.
SymScalar reachBytes(Encoder &E, const SymScalar &Given, const Term &Size);
/// A number of bytes that is given to \p Site, well defined.
Term lengthOf(Encoder &E, const CallBase &Site, const SymScalar &Given);
void copyMemory(Encoder &E, SymScalar To, SymScalar From, const Term &Length,
                bool MayOverlap);
void fillMemory(Encoder &E, SymScalar To, SymValue Byte, const Term &Length);
/// Writes with no checks.
Memory::StateRef writeValue(Encoder &E, Memory::StateRef Before,
                            const SymScalar &To, llvm::Align Alignment,
                            Type *Ty, const SymValue &Value);

// Allocation.cpp

/// Makes the object of \p Pointer, an alloca or a `byval` argument of the top
/// activation.
SymScalar allocateLocal(Encoder &E, const Value &Pointer, const Term &Size,
                        llvm::Align Alignment, Life State);
SymValue allocateOnStack(Encoder &E, const llvm::AllocaInst &Alloca,
                         const SymScalar &Count);
/// The object of what the next event returns. Null unless that is `noalias`.
Term freshObjectOf(Encoder &E, const CallBase &Site);
/// Applies `noalias`, `allocsize` and `allockind` to the result of an event.
void noteAllocation(Encoder &E, const CallBase &Site, Operands In,
                    const Term &Fresh, SymScalar &Result);

// Call.cpp

SymValue call(Encoder &E, const CallBase &Site,
              llvm::MutableArrayRef<SymValue> In);
/// \p Site is null for the function that is being compared.
SymValue enter(Encoder &E, const Function &Callee, const CallBase *Site,
               llvm::MutableArrayRef<SymValue> In);

// ExternalCall.cpp

/// What a call to libc comes to, spelt alike for all calls that do the same.
struct Meaning {
  std::string Name;
  SymValue Values = {};
  SmallVector<Type *> Types = {};
};
/// \p In ends with the called pointer, if the call is indirect. If there is a
/// \p Known meaning, it is compared in place of the callee and the arguments.
SymValue callUnknown(Encoder &E, const CallBase &Site, Operands In,
                     const Meaning *Known = nullptr);

// Library.cpp

/// Gives the callee, a declaration, the attributes that LLVM infers for one.
/// Returns which function of libc it is, if the call says no more than those.
llvm::LibFunc identifyCallee(Encoder &E, const CallBase &Site);

// Each of these returns nothing for a call that it has no model of, and has
// then done nothing.
// callLibrary() tries the families of Allocation.cpp, Output.cpp and
// Strings.cpp.

using LibraryCalls = std::optional<SymValue>(Encoder &E, const CallBase &Site,
                                             llvm::LibFunc Which, Operands In);
LibraryCalls callLibrary, callHeap, callOutput, callString;

// Annotations.cpp

void enforce(Encoder &E, const exec::ValueAttributes &Attrs, SymValue &Value,
             Type *Ty);
void checkMetadata(Encoder &E, const Instruction &I);
/// Looks at the attributes of the top activation, as it starts and as it ends.
void checkAttributes(Encoder &E);
void checkOnReturn(Encoder &E, Operands Arguments, const SymValue &Result,
                   size_t FirstAccess);
/// Checks an access through \p Pointer against the top activation's attributes.
void checkEffects(Encoder &E, const Value &Pointer, const SymScalar &Start,
                  const Term &Size, llvm::ModRefInfo Access);
/// Whether \p Own has an attribute that is not encoded, and not in \p Known.
bool saysMoreThan(llvm::AttributeList Own, llvm::AttributeList Known);
std::set<std::string> uncheckedAttrsOf(const Function &Callee);
std::set<std::string> uncheckedAttrsOf(Encoder &E, const CallBase &Site);

// Each of these returns nothing for an intrinsic that is not of its family.
// Integer.cpp, Float.cpp, Operators.cpp, Access.cpp and X86.cpp

using Intrinsics = std::optional<SymValue>(Encoder &E, const CallBase &Site,
                                           llvm::Intrinsic::ID Which,
                                           Operands In);
Intrinsics integerIntrinsic, floatIntrinsic, vectorIntrinsic, memoryIntrinsic,
    targetIntrinsic;

} // namespace irwhy::refine::smt

#endif
