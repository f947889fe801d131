// Where each value of one run came from: a graph that leads from any
// instruction back to the draws that it depends on, through calls and memory.

#ifndef IRWHY_REFINE_SEARCH_VALUETRACE_H
#define IRWHY_REFINE_SEARCH_VALUETRACE_H

#include "exec/Interpreter.h"
#include "exec/Origin.h"
#include "refine/harness/Environment.h"
#include <unordered_map>

namespace irwhy::refine {

class ValueTrace {
public:
  /// Zero names a node with nothing in it.
  using Id = uint32_t;

  struct Node {
    /// Null for a constant, a draw, or an argument of several draws.
    const Instruction *I = nullptr;
    /// Not zero for a draw.
    Key Source = 0;
    /// Empty for an instruction that did not finish.
    exec::Lanes Value = {};
    SmallVector<Id, 2> Operands = {};
    /// For what only hands a value on, such as a load or a phi: where it is
    /// from.
    SmallVector<Id, 1> Origins = {};
    /// For a load, how far into its origin it starts.
    unsigned Skipped = 0;
    /// Whether any draw leads to it.
    bool IsDriven = false;
  };

  explicit ValueTrace(exec::Machine &M) : M(M) {}

  ArrayRef<Node> nodes() const { return Nodes; }
  const Node &operator[](Id Which) const { return Nodes[Which]; }
  /// Whether the rest of the run was left out.
  bool isFull() const;
  /// The last execution of \p I, or zero.
  Id findLast(const Instruction *I) const;
  /// What that was given as operand \p Index, or zero.
  Id lastOperand(const Instruction *I, std::optional<unsigned> Index) const;
  /// All that \p Start depends on and itself, in the order of the run.
  std::vector<Id> slice(Id Start) const;

  void entered(const BasicBlock &Block);
  void executing(const Instruction &I);
  void passed(ArrayRef<EnvValue> Given, const exec::Lanes &Argument);
  void returned(ArrayRef<EnvValue> Given, const exec::Lanes &Result);
  void placed(uint64_t Address, Key Source, const exec::Scalar &Value);

private:
  struct Activation {
    llvm::DenseMap<const Value *, Id> Latest;
    const BasicBlock *Block = nullptr;
    /// Its value is known only when the next instruction starts.
    Id Pending = 0;
  };

  Id add(Node New);
  Id nodeFor(const Activation &In, const llvm::Use &Operand);
  void finish(Activation &In);
  void followLoad(Node &Load);
  void followCopy(const Node &Copy);

  exec::Machine &M;
  SmallVector<Node, 0> Nodes = {Node()};
  llvm::DenseMap<const Constant *, Id> Constants;
  /// By Machine::DepthLeft.
  std::map<uint64_t, Activation> Frames;
  /// By the address of its first byte, the value that was last put there.
  std::unordered_map<uint64_t, Id> Stored;
  SmallVector<Id> Arguments;
  Id LastExecuted = 0;
};

} // namespace irwhy::refine

#endif
