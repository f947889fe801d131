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
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace irwhy::refine::smt {

using Operands = ArrayRef<Symbols>;
/// One lane of each operand.
using LaneOperands = ArrayRef<Symbol>;

/// Where some paths have got to.
struct State {
  Term Path;
  Memory::Moment Moment = nullptr;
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
  Encoder(SymbolicEnvironment &Shared, const Subject &Asked, Encoding &Out);

  SymbolicEnvironment &Shared;
  const Context Z;
  const Subject &Asked;
  Encoding &Out;
  const DataLayout &Layout;
  exec::Shapes Types;
  exec::ValueAttributeCache ValueAttrs;
  exec::Contracts Watched;
  exec::FloatHints Hints;

  State Now;
  Activation *Top = nullptr;
  /// The rest of Subject::Path.
  ArrayRef<const BasicBlock *> Ahead;
  llvm::DenseSet<unsigned> UsedLocals;
  /// The float that some bits were made from, by their id.
  llvm::DenseMap<unsigned, Term> Floats;

  bool isTgt() const { return &Asked.F != &Asked.Original; }
  bool stopped() const { return Now.Path.isFalse(); }

  // Each of these holds on the current path only.
  void undefined(const Term &When);
  /// From here on the encoding is a guess.
  void approximate(const Term &When, const Twine &What);
  void approximate(const Twine &What) { approximate(Z.truth(true), What); }
  /// The path is followed no further.
  void cut(const Term &When, const Twine &What);
  /// Returns a dummy of type \p Ty.
  Symbols unsupported(const Twine &What, Type *Ty = nullptr);
  /// A promise that may be broken unseen. The earlier version is then taken to
  /// be better defined than it is, which harms no proof.
  void mayBreak(const Term &When, const Twine &What);
  void mayBreak(const Twine &What) { mayBreak(Z.truth(true), What); }
  void unfaithful(const Term &When);

  /// It is undefined behaviour unless \p Value is well defined, and so the
  /// result is.
  Symbol settle(const Symbol &Value);
  /// Counts work. Returns whether the path goes on.
  bool spend(uint64_t Operations);
  /// Ends the path if not.
  bool supports(Type *Ty);
  Symbols evaluate(const Constant &C);
  /// Poison of type \p Ty.
  Symbols poison(Type *Ty);

private:
  Symbol addressOf(const llvm::GlobalValue &Global);

  uint64_t Spent = 0;
  unsigned Undefs = 0;
  llvm::DenseSet<const llvm::GlobalValue *> Initialized;
};

/// \p Bits, which is poison if any of \p In is.
Symbol derive(const Term &Bits, LaneOperands In);
/// Applies \p Compute lane by lane. A scalar operand serves every lane.
Symbols mapLanes(Operands In, function_ref<Symbol(LaneOperands)> Compute);

/// The same, unless \p Compute gives nothing.
std::optional<Symbols>
tryMapLanes(Operands In,
            function_ref<std::optional<Symbol>(LaneOperands)> Compute);

// Control.cpp

/// Runs the body of the top activation.
Symbols runBody(Encoder &E, Operands Arguments);

// Operators.cpp

/// An instruction or a constant expression that only computes a value.
Symbols evaluateOperator(Encoder &E, const llvm::Operator &Op, Operands In);
/// The same bits, cut into lanes of \p Width.
Symbols regroupBits(Encoder &E, LaneOperands In, unsigned Width);

// Integer.cpp

Symbol integerBinary(Encoder &E, unsigned Opcode, LaneOperands In,
                     const Value *Flags = nullptr);
Term integerCompare(llvm::CmpInst::Predicate Predicate, const Term &A,
                    const Term &B);
/// Narrows \p Wide, which is signed, to the nearest number that fits.
Term saturate(const Term &Wide, unsigned Width, bool Signed);

// Float.cpp

Symbol floatOperator(Encoder &E, const llvm::Operator &Op, LaneOperands In);
/// Applies the fast-math flags of a phi, a select or a call to its result.
void applyFastMathFlags(Encoder &E, const Instruction &I, Symbols &Result,
                        Operands Arguments = {});
Term isOfClass(const Term &Bits, Type *Ty, llvm::FPClassTest Classes);

// Pointer.cpp

Symbol computeAddress(Encoder &E, const llvm::GEPOperator &GEP,
                      LaneOperands In);
/// Tells what is known of the places of the objects that \p Compare looks at.
void notePointerComparison(Encoder &E, const llvm::ICmpInst &Compare,
                           const Symbol &Left, const Symbol &Right);

// Access.cpp

Symbols accessMemory(Encoder &E, const Instruction &I, Operands In);
/// Makes an object of the top activation's.
Symbol allocate(Encoder &E, const SymbolicEnvironment::Local &Wanted,
                Life State);
void copyMemory(Encoder &E, Symbol To, Symbol From, const Term &Length,
                bool MayOverlap);
/// Writes with no checks.
Memory::Moment writeValue(Encoder &E, Memory::Moment Before, const Symbol &To,
                          llvm::Align Alignment, Type *Ty,
                          const Symbols &Value);

// Call.cpp

Symbols call(Encoder &E, const CallBase &Site,
             llvm::MutableArrayRef<Symbols> In);
/// \p Site is null for the function that is being compared.
Symbols enter(Encoder &E, const Function &Callee, const CallBase *Site,
              llvm::MutableArrayRef<Symbols> In);

// ExternalCall.cpp

/// \p In ends with the called pointer, if the call is indirect.
Symbols callOutside(Encoder &E, const CallBase &Site, Operands In);

// Annotations.cpp

void enforce(Encoder &E, const exec::ValueAttributes &Kept, Symbols &Value,
             Type *Ty);
void checkMetadata(Encoder &E, const Instruction &I);
/// Looks at the attributes of the top activation, as it starts and as it ends.
void checkAttributes(Encoder &E);
void checkOnReturn(Encoder &E, Operands Arguments, const Symbols &Result,
                   size_t FirstTouch);
bool saysMoreThanCallee(const CallBase &Site);
std::set<std::string> claimsOf(Encoder &E, const CallBase &Site);

// Each of these returns nothing for an intrinsic that is not of its family.
// Integer.cpp, Float.cpp, Operators.cpp, Access.cpp and X86.cpp

using Intrinsics = std::optional<Symbols>(Encoder &E, const CallBase &Site,
                                          llvm::Intrinsic::ID Which,
                                          Operands In);
Intrinsics integerIntrinsic, floatIntrinsic, vectorIntrinsic, memoryIntrinsic,
    targetIntrinsic;

} // namespace irwhy::refine::smt

#endif
