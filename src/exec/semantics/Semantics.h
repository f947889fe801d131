// The plain path: what each instruction means, by the LangRef, for operands of
// any width and with any marks. It is written to be read, not to be fast, and
// the handlers in fast/ are tested against it.

#ifndef IRWHY_EXEC_SEMANTICS_SEMANTICS_H
#define IRWHY_EXEC_SEMANTICS_SEMANTICS_H

#include "exec/Frame.h"
#include "exec/Origin.h"
#include "exec/libc/Library.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

namespace irwhy::exec {

struct Contract;

class Machine;
namespace libc {
struct Exception;
} // namespace libc

using Operands = ArrayRef<Lanes>;
/// One lane of each operand.
using LaneOperands = ArrayRef<Scalar>;

// Execute.cpp

void execute(Machine &M, const Instruction &I);
/// An instruction or a constant expression that only computes a value.
std::optional<Lanes> evaluateOperator(Machine &M, const llvm::Operator &Op,
                                      Operands In);
/// Applies \p Compute lane by lane. A scalar operand serves every lane.
Lanes mapLanes(Operands In, function_ref<Scalar(LaneOperands)> Compute);

// Integer.cpp

/// \p Flags is the operator whose flags apply, if any.
Scalar integerBinary(Machine &M, unsigned Opcode, const Scalar &Left,
                     const Scalar &Right, const Value *Flags = nullptr);
Scalar integerCompare(Machine &M, const llvm::ICmpInst &Compare,
                      const Scalar &Left, const Scalar &Right);
/// Whether an add, sub, mul or shl wraps.
bool overflows(unsigned Opcode, const APInt &A, const APInt &B, bool Signed);
/// Of a binary operator, or nothing. A divisor is not zero.
StringRef findBrokenFlag(const Value &Op, unsigned Opcode, const APInt &A,
                         const APInt &B);
/// Makes \p Result poison for breaking \p MadeBy's rule on these operands.
void breakRule(Machine &M, Scalar &Result, Origin MadeBy, const APInt &Left,
               const APInt &Right);

// Float.cpp

/// The operands and the result of one floating-point operation.
class FloatOperation {
public:
  FloatOperation(Machine &M, const Value &Op, Type *OperandTy, LaneOperands In);

  const llvm::APFloat &operator[](size_t Index) const { return Numbers[Index]; }
  /// Arithmetic may pass one on unchanged, though here its result is quiet.
  bool mayHaveSignalingNaN() const { return MayHaveSignalingNaN; }
  /// For arithmetic, which may give any NaN.
  Scalar yield(const llvm::APFloat &Result) const;
  /// For an operation that only moves bits, or whose result is no float.
  Scalar yieldBits(APInt Bits, const llvm::APFloat *AsFloat = nullptr) const;

private:
  Machine &M;
  const Value &Op;
  Lanes In;
  SmallVector<llvm::APFloat, 3> Numbers;
  bool MayHaveSignalingNaN = false;
};

Scalar floatArithmetic(Machine &M, const Value &Op, unsigned Opcode, Type *Ty,
                       LaneOperands In);
/// With \p IsSignaling, a quiet NaN raises the invalid exception too.
Scalar floatCompare(Machine &M, const Instruction &Compare,
                    llvm::CmpInst::Predicate Predicate, LaneOperands In,
                    bool IsSignaling = false);
/// Applies the fast-math flags of a phi, a select or a call to its result.
void applyFastMathFlags(Machine &M, const Instruction &I, Lanes &Result);

// Cast.cpp

Lanes castValue(Machine &M, const llvm::Operator &Cast, const Lanes &In);
/// One lane of a cast from or to floating point. \p Cast may be a call.
Scalar castNumber(Machine &M, const llvm::Operator &Cast, unsigned Opcode,
                  const Scalar &In);
/// The same bits, cut into lanes of \p Width.
Lanes regroupBits(Machine &M, ArrayRef<Scalar> In, unsigned Width);
Scalar integerToPointer(Machine &M, const Scalar &In, unsigned Width);
/// Extends or truncates, keeping what is known of each bit.
Scalar resize(Machine &M, const Scalar &In, unsigned Width, bool Signed);

// Pointer.cpp

Scalar computeAddress(Machine &M, const llvm::GEPOperator &GEP,
                      LaneOperands In);
/// Whether the bits of \p Pointer may depend on where an object lies.
bool mayBeAddress(const Machine &M, const Scalar &Pointer);
/// Whether \p Number, a generated input, is by chance the address of an object.
bool isGuessedAddress(const Machine &M, const Scalar &Number);
/// Whether comparing these addresses gives one answer wherever objects lie.
bool comparisonIgnoresPlacement(Machine &M, const Scalar &Left,
                                const Scalar &Right, bool IsEquality);
/// Clears mark::Nondet from arithmetic on addresses where their place cancels
/// out.
void followAddress(Machine &M, unsigned Opcode, const Scalar &Left,
                   const Scalar &Right, Scalar &Result);

// Aggregate.cpp

Lanes selectValue(Machine &M, Operands In);
Lanes rearrangeLanes(Machine &M, const Instruction &I, Operands In);

// Memory.cpp

Lanes accessMemory(Machine &M, const Instruction &I, Operands In);
/// Whether lifetime markers govern \p Alloca, so that it starts dead.
bool startsDead(const llvm::AllocaInst &Alloca);

// Control.cpp

void branch(Machine &M, const Instruction &Terminator, Operands In);

// Assembly.cpp

void runAssembly(Machine &M, const CallBase &Call);

// Call.cpp

void call(Machine &M, const CallBase &Call, SmallVector<Lanes, 4> In);
/// What a handler has worked out once about a call into libc.
struct KnownModel {
  libc::Match Model = {};
  /// Where the result goes, if no attribute can object to an unmarked one.
  Slot *FreeResult = nullptr;
};
/// The rest of a call to an intrinsic, a model or the harness, once its
/// arguments are checked.
void callDeclaration(Machine &M, const CallBase &Call, const Function &Callee,
                     const Contract *Attrs, llvm::MutableArrayRef<Lanes> In,
                     KnownModel Known);
/// \p Site is null where the interpreter itself makes the call. Its attributes
/// are monitored only if it \p Agrees with \p Callee.
void enterFunction(Machine &M, const Function &Callee, Operands Arguments,
                   const CallBase *Site, bool Agrees = true);
void leaveFunction(Machine &M, Lanes Result);
/// Pops the top frame, which has no result, unless its end must be checked.
/// Returns the call that a function entered in place of \p Call returns to.
const CallBase &leaveForTailCall(Machine &M, const CallBase &Call);
/// The function that \p Pointer points to. Reports it if there is none.
const Function *resolveCallee(Machine &M, const Scalar &Pointer);

// MismatchedCall.cpp

/// Whether all that \p Call and \p Callee disagree on is passed in registers.
bool travelsInRegisters(const CallBase &Call, const Function &Callee);
/// What the callee of such a call finds as its arguments.
SmallVector<Lanes, 4> receiveArguments(Machine &M, const CallBase &Call,
                                       const Function &Callee, Operands In);
/// What is read as \p To where \p Sent, of type \p From, was passed or
/// returned. Either type may be void, and \p To is otherwise a scalar.
Lanes reinterpretRegister(Machine &M, const Lanes &Sent, Type *From, Type *To,
                          bool IsSignExtended = false);

// Unwind.cpp

/// Starts the exception at \p Address on its way from the call at \p Site.
void throwException(Machine &M, uint64_t Address, const Op *Site);
/// Has the current call throw \p Thrown, of a type that no handler names. The
/// harness is taken to catch it.
void throwFromHarness(Machine &M, const Scalar &Thrown);
/// Leaves every frame once the current call is over, and runs their cleanups.
void unwindThread(Machine &M);
void resumeException(Machine &M, const Lanes &Landed);
Lanes land(Machine &M, const Instruction &Pad);
/// Reports it if there is none.
libc::Exception *findException(Machine &M, const Scalar &Pointer);
int selectorFor(Machine &M, const Scalar &TypeInfo);
/// Pops the top frame without a result. Returns whether the run goes on. If
/// not, a model may first have to return, and M.Transfer then says how to go
/// on.
bool abandonFrame(Machine &M, Exit How);

// VarArgs.cpp

/// Copies the variable arguments of \p Site into a new stack object.
Provenance packVarArgs(Machine &M, const CallBase &Site, const Function &Callee,
                       Operands Arguments);
void startVarArgs(Machine &M, const Scalar &List);
void copyVarArgs(Machine &M, const Scalar &To, const Scalar &From);
Lanes nextVarArg(Machine &M, const Scalar &List, Type *Ty);

// Intrinsics. callDeclared() in Call.cpp asks each family below in turn, and a
// family returns nothing for an intrinsic that is not its own. To add one:
//
//   1. Add a case to its family: IntegerIntrinsics.cpp, FloatIntrinsics.cpp,
//      VectorIntrinsics.cpp, a table in x86/, or EffectIntrinsics.cpp for
//      memory, the stack and hints. In[I] has the lanes of argument I, and
//      mapLanes() makes scalar code serve vectors too. Take each operand's bits
//      with M.concrete(), and build the result with M.derive(), which passes on
//      undef and poison. If it is a plain function of two integers, a case in
//      findRule() there is enough; funnelShift() is a longer example. For the
//      LangRef's special cases, call M.makePoison(), M.makeNondet() or
//      M.undefined(); Origin.cpp words each kind of poison.
//   2. In ir/AllowList.cpp, move its name from Checking::Unknown to
//      Checking::Interpreted. Until then, no pass is blamed where it is used.
//   3. Test it with a @good.NAME function in tests/run/, and a @bad.NAME for
//      each way to misuse it; tests/tools/markers.py has the syntax.
//   4. For proofs, encode it in refine/smt/encode/ and list it in
//      unittests/Operations.cpp, which checks the encoding, the interpreter and
//      LLVM's simplifier against each other. For integers, those tests are
//      Arithmetic.Integers and Encoding.Integers.
//   5. Add it to CHANGELOG.md. The manual lists only the x86 intrinsics, in
//      docs/compare.md.
//
// It needs no handler in fast/, unless a profile shows that it is hot.

using Intrinsics = std::optional<Lanes>(Machine &M, const CallBase &Call,
                                        llvm::Intrinsic::ID Which, Operands In);
Intrinsics integerIntrinsic, floatIntrinsic, vectorIntrinsic, effectIntrinsic,
    targetIntrinsic, constrainedIntrinsic;

/// For `floor` and its like.
std::optional<llvm::RoundingMode> roundingOf(llvm::Intrinsic::ID Which);
bool doesNothing(llvm::Intrinsic::ID Which);
bool returnsFirstArgument(llvm::Intrinsic::ID Which);

} // namespace irwhy::exec

#endif
