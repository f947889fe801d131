// The abstract interpreter behind `irwhy check`. It walks a function as if it
// ran on all its paths at once, and tells each Rule (see Rule.h) what happens.
//
// For each SSA value and each part of a local object, it keeps an
// AbstractValue: a number, an address in a known object, uninitialized, poison,
// or unknown. Where paths join, it keeps what they agree on, and also remembers
// what is uninitialized on only some of them.
//
//   entry:
//     %x = alloca i32                  ; the bytes of %x are uninitialized
//     br i1 %c, label %set, label %use
//   set:
//     store i32 1, ptr %x              ; they hold 1
//     br label %use
//   use:                               ; uninitialized on some paths
//     %v = load i32, ptr %x
//     call void @f(i32 noundef %v)     ; a warning; without the store, an error
//
// By the LangRef, a load of uninitialized memory gives undef and a violated
// flag gives poison, and neither is undefined behaviour until the value reaches
// a use such as a branch or a `noundef` argument. So such a value carries its
// origin, and is reported at that origin once it reaches such a use.
//
// The walk skips branches that a known condition rules out, repeats a loop
// until nothing changes, and enters direct calls while it has fuel. So it sees
// through the allocas of unoptimized IR, and through a constant argument. Where
// it cannot tell, it forgets, so it errs toward reporting nothing.
//
// The "root" is the function that analyze() was given. A point is "inevitable"
// if every call of the root reaches it.

#ifndef IRWHY_CHECK_ABSTRACTINTERPRETER_H
#define IRWHY_CHECK_ABSTRACTINTERPRETER_H

#include "check/BlockOrder.h"
#include "check/Memory.h"
#include "check/PendingFindings.h"
#include "check/Rule.h"
#include <deque>
#include <set>

namespace llvm {
class GEPOperator;
class MemIntrinsic;
class PostDominatorTree;
} // namespace llvm

namespace irwhy::check {

/// How sure a rule is of a finding. With whether the instruction is inevitable,
/// it decides between an error, a warning and nothing. No finding is made
/// inside a callee unless the call always reaches it.
enum class Certainty : uint8_t {
  /// The instruction is wrong as it is written, whatever the values. An error.
  AsWritten,
  /// It is wrong on any path that reaches it. An error; but passes leave such
  /// code where no run goes, so in optimized IR it is dropped unless it is
  /// inevitable.
  IfReached,
  /// It is wrong for the values that were computed, which a condition that the
  /// walk cannot decide may rule out. An error if it is inevitable; otherwise a
  /// warning, or in optimized IR dropped.
  ValueDependent,
  /// Correct programs have such paths too. An error if it is inevitable, and
  /// otherwise dropped.
  OnlyIfInevitable,
  /// It may be intended, or be wrong on only some paths. Always a warning.
  WarningOnly,
};

/// IfReached for a load or a store whose address is a constant offset from its
/// object as written, and otherwise ValueDependent.
Certainty certaintyOf(const Access &Attempt);

class AbstractInterpreter {
public:
  explicit AbstractInterpreter(const LoadedModule &Program);
  ~AbstractInterpreter();

  /// Walks \p F with nothing known of its arguments.
  void analyze(const Function &F);

  const LoadedModule &Program;
  const DataLayout &Layout;
  const bool IsOptimized;
  PendingFindings Found;

  // The rest is for the rules.

  /// The function that is being analyzed.
  const Function &root() const { return Frames.front().F; }
  /// How many calls the walk has gone into from there.
  unsigned depth() const { return Frames.size() - 1; }
  AbstractValue valueOf(const Value &V);
  const ObjectState &stateOf(const Object &Which) const {
    return Mem.of(Which);
  }
  /// Whether every call of the root comes here, as far as is known.
  bool isInevitable() const;
  /// The same from the outermost call that the walk has entered. True in the
  /// root.
  bool isInevitableInCallee() const;
  /// Whether each path that joins in \p JoinBlock can go on to \p Use: no
  /// branch in between may be correlated with the path taken. Both blocks are
  /// the root's.
  bool isReachedFromJoin(const BasicBlock &Use, const BasicBlock &JoinBlock);

  /// Returns a copy that lives as long as this interpreter.
  const exec::Origin &record(const exec::Origin &MadeBy) {
    return *Origins.insert(MadeBy).first;
  }
  /// What \p Given becomes where an attribute or the like makes it poison.
  AbstractValue poison(const AbstractValue &Given, const exec::Origin &MadeBy);
  /// Reports a finding at \p At. \p Describe fills in its message, help and
  /// notes. It runs after the whole module is analyzed, so it may capture the
  /// rule and the IR, but no local by reference, and no Object or Access.
  void report(Code Kind, const Instruction &At, Certainty How,
              std::function<void(Finding &)> Describe);
  /// For a bad access that a run can find too, such as out-of-bounds,
  /// misaligned-access, write-to-constant, use-after-free or overlapping-copy.
  /// exec::describeBadAccess() in exec/memory/Faults.cpp words it.
  void reportAccess(Code Kind, const Access &Attempt, Certainty How);
  /// Reports at the instruction that the value comes from, with a note at its
  /// use.
  void reportOrigin(const BadUse &Use, Certainty How);

private:
  /// What is known on all the paths that have come to one block.
  struct PathState {
    Memory Known;
    /// The block's phis, or what is returned.
    SmallVector<AbstractValue, 1> Values;
  };
  /// Collects the paths that lead to a block, until it is walked.
  struct BlockInput {
    std::optional<PathState> Incoming;
    /// The memory of the last path, which the next is likely to share most of.
    Memory Latest;
    bool IsWaiting = false;

    /// Returns whether less is known than before.
    bool add(PathState New, JoinPoint &At);
    /// Has \p Block, whose input this is, start with nothing known.
    void forget(const BasicBlock &Block);
  };
  struct Loop {
    unsigned Begin, End, Round = 0;
    /// The edges out of it, from its latest round.
    std::vector<std::pair<unsigned, PathState>> Exits = {};
    bool NeedsAnotherRound = false;
    /// It cannot be left before its first round.
    bool RunsOnce = false;
  };
  struct Frame {
    Frame(const Function &F, const BlockOrder &Schedule, const CallBase *Caller)
        : F(F), Schedule(Schedule), Caller(Caller),
          Inputs(Schedule.Nodes.size()) {}

    const Function &F;
    const BlockOrder &Schedule;
    const CallBase *Caller;
    llvm::DenseMap<const Value *, AbstractValue> Values;
    std::vector<BlockInput> Inputs;
    BlockInput Returned;
    SmallVector<const Object *> Locals;
    /// The index in Schedule of the block that is being walked, and the
    /// innermost loop around it.
    unsigned Index = 0;
    Loop *Within = nullptr;
    /// How many of the loops round it are past their first round.
    unsigned Repeats = 0;
    /// How many paths have gone another way than the one being walked. While
    /// there are none, the current point is inevitable in this frame.
    unsigned OtherPaths = 0;
    /// How many of those have returned.
    unsigned Returns = 0;

    bool hasOnePath() const { return OtherPaths == 0 && Repeats == 0; }
  };

  // AbstractInterpreter.cpp
  const BlockOrder &orderOf(const Function &F);
  void walk();
  void walkRange(unsigned Begin, unsigned End);
  void walkLoop(unsigned Begin, unsigned End);
  void walkBlock(unsigned Index);
  void branch(const Instruction &End);
  void followEdge(const BasicBlock &To);
  void propagate(unsigned Index, PathState New);

  void finish(const Instruction &End);
  void setValue(const Value &V, const AbstractValue &Known);
  void notifyRules(auto Hook, auto &&...Arguments) {
    for (const std::unique_ptr<Rule> &Each : Rules)
      ((*Each).*Hook)(Arguments...);
  }

  // Values.cpp
  AbstractValue valueOfConstant(const Constant &C);
  AbstractValue compute(const Instruction &I);
  AbstractValue offset(const llvm::GEPOperator &Address);
  AbstractValue compareAddresses(const Instruction &I,
                                 const AbstractValue &Left,
                                 const AbstractValue &Right);
  /// For a use that is undefined behaviour unless \p Used is well defined.
  void requireDefined(const Instruction &By, const AbstractValue &Used,
                      const Twine &Role, bool IsUndefined = true);
  void requireDefined(const Instruction &By, const Value &Operand,
                      const Twine &Role) {
    requireDefined(By, valueOf(Operand), Role);
  }
  /// For a use that takes \p Given where it cannot be tracked.
  void escapeValue(const Instruction &By, const AbstractValue &Given);

  // Accesses.cpp
  AbstractValue allocate(Object Obj, AbstractValue Initially);
  void endLife(const Object &Which, const Instruction &At);
  /// Tells the rules of an access, and returns its address.
  AbstractValue noteAccess(const Instruction &By, const Value &Pointer,
                           bool Writes, std::optional<uint64_t> Size,
                           llvm::MaybeAlign Alignment, Type *Ty = nullptr);
  std::optional<uint64_t> sizeOf(Type *Ty) const;
  AbstractValue load(const Instruction &I);
  AbstractValue read(const Instruction &I, const AbstractValue &Address,
                     Type *Ty);
  void store(const Instruction &I);
  void write(const AbstractValue &Address, std::optional<uint64_t> Size,
             ArrayRef<Contents::Cell> Cells);
  void fillOrCopy(const llvm::MemIntrinsic &Call);
  void clobber(const Object &Which);

  // Calls.cpp
  /// Returns nothing if the call never returns.
  std::optional<AbstractValue> call(const CallBase &Call);
  /// Returns what the callee gets for each argument, and for each bundle.
  SmallVector<AbstractValue> passOperands(const CallBase &Call,
                                          const Function *Callee);
  std::optional<AbstractValue> callKnown(const CallBase &Call,
                                         const Function &Callee);
  bool mayEndProgram(const CallBase &Call, const Function *Callee);
  AbstractValue callUnknown(const CallBase &Call, const Function *Callee,
                            ArrayRef<AbstractValue> Operands);
  bool isWorthEntering(const CallBase &Call, const Function &Callee);
  std::optional<AbstractValue> enter(const CallBase &Call,
                                     const Function &Callee,
                                     ArrayRef<AbstractValue> Arguments);

  std::vector<std::unique_ptr<Rule>> Rules;
  const Object Null{Object::Kind::Null};
  llvm::DenseMap<const Function *, std::unique_ptr<BlockOrder>> Orders;
  llvm::DenseMap<const Constant *, AbstractValue> Constants;
  std::deque<Object> Globals;
  std::set<exec::Origin> Origins;
  /// The fuel that each function gets beyond what is in proportion to its size.
  int64_t SpareFuel;

  // The state for the current root.
  std::deque<Frame> Frames;
  std::deque<Object> Objects;
  std::unique_ptr<llvm::PostDominatorTree> PostDominators;
  Memory Mem;
  /// How many more instructions of callees may be walked.
  int64_t Fuel = 0;
  /// How many more may be walked in all, before what paths disagree on is
  /// forgotten.
  int64_t Budget = 0;
};

} // namespace irwhy::check

#endif
