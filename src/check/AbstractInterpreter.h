// Walks a function as if it ran on all its paths at once, keeping what is true
// on every one: numbers, addresses, and bytes that nothing has set.
//
// It follows only the branches that what it knows leaves open, walks a loop
// until nothing changes, and walks into direct calls while it has fuel. So it
// sees through the allocas of unoptimized IR, and a constant argument.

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

/// How much a suspicion depends on the path to it being one that is taken.
enum class Certainty : uint8_t {
  /// The instruction is wrong as it is written.
  AsWritten,
  /// It is wrong on any path to it. Passes leave such code where no run goes,
  /// so in their output it counts only if it is inevitable.
  IfReached,
  /// The same, for values that a test which the walk cannot decide may rule
  /// out. So it is an error only if it is inevitable.
  ValueDependent,
  /// Correct programs have such paths too, so it must be inevitable.
  OnlyIfInevitable,
  /// It may be meant, or be wrong on only some paths.
  WarningOnly,
};

/// Plain for a load or a store whose own operands say where it is.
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

  /// The function that is being examined.
  const Function &root() const { return Frames.front().F; }
  /// How many calls the walk has gone into from there.
  unsigned depth() const { return Frames.size() - 1; }
  AbstractValue valueOf(const Value &V);
  const ObjectState &stateOf(const Object &Which) const {
    return Mem.of(Which);
  }
  /// Whether whoever calls the root comes here, as far as is known.
  bool isInevitable() const;
  /// The same for whoever makes the outermost call that the walk is in.
  bool isInevitableInCallee() const;
  /// Whether no test that may tell apart the paths which met in \p JoinBlock
  /// comes between there and \p Use. Both are the root's.
  bool isReachedFromJoin(const BasicBlock &Use, const BasicBlock &JoinBlock);

  const exec::Origin &record(const exec::Origin &MadeBy) {
    return *Origins.insert(MadeBy).first;
  }
  /// What \p Given becomes where an attribute or the like makes it poison.
  AbstractValue poison(const AbstractValue &Given, const exec::Origin &MadeBy);
  void report(Code Kind, const Instruction &At, Certainty How,
              std::function<void(Finding &)> Describe);
  void reportAccess(Code Kind, const Access &Attempt, Certainty How);
  /// The finding is about where the value was born.
  void reportOrigin(const BadUse &Use, Certainty How);

private:
  /// All the paths that have come to one place.
  struct PathState {
    Memory Known;
    /// The block's phis, or what is returned.
    SmallVector<AbstractValue, 1> Values;
  };
  struct BlockInput {
    std::optional<PathState> Incoming;
    /// The memory of the last path, which the next is likely to share most of.
    Memory Latest;
    bool IsWaiting = false;

    /// Returns whether less is known than before.
    bool add(PathState New, JoinPoint &At);
    /// Has \p Block, whose inbox it is, start with nothing known.
    void forget(const BasicBlock &Block);
  };
  struct Loop {
    unsigned Begin, End, Round = 0;
    /// The ways out, from its latest round.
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
    /// The stop that is being walked, and the innermost loop round it.
    unsigned Index = 0;
    Loop *Within = nullptr;
    /// How many of the loops round it are past their first round.
    unsigned Repeats = 0;
    /// How many paths have gone another way than the one being walked.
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
  /// For one that takes \p Given where it cannot be followed.
  void escapeValue(const Instruction &By, const AbstractValue &Given);

  // Accesses.cpp
  AbstractValue allocate(Object Obj, AbstractValue Initially);
  void endLife(const Object &Which, const Instruction &At);
  /// Returns the address.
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
  /// For each function, on top of what its size earns it.
  int64_t SpareFuel;

  // These are of the function that is being examined.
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
