// One kind of mistake. The walk tells each rule what happens, with all that is
// known just before it does, and a rule tells the walk what it suspects.

#ifndef IRWHY_CHECK_RULE_H
#define IRWHY_CHECK_RULE_H

#include "check/AbstractValue.h"
#include "exec/memory/Faults.h"

namespace llvm {
class ReturnInst;
} // namespace llvm

namespace irwhy::check {

class AbstractInterpreter;

/// A load, a store, an atomic, or one side of a memory intrinsic.
struct Access {
  const Instruction &By;
  /// It has a target.
  const AbstractValue &Address;
  bool Writes;
  std::optional<uint64_t> Size;
  llvm::Align Alignment;
  /// Null for a memory intrinsic.
  Type *Ty = nullptr;

  const Object &target() const { return *Address.Target; }
  /// Whether it surely leaves its object.
  bool isOutOfBounds() const;
};

/// An uninitialized or poison value that an instruction needs or hands out.
struct BadUse {
  const Instruction &By;
  const AbstractValue &Used;
  /// Such as "the condition of the branch".
  std::string Role;
  /// Unset, it only leaves the function.
  bool IsUndefined;
};

class Rule {
public:
  explicit Rule(AbstractInterpreter &Interp) : Interp(Interp) {}
  virtual ~Rule() = default;

  virtual void onAccess(const Access &) {}
  /// \p Callee is null if it is not known.
  virtual void onCall(const CallBase &, const Function * /*Callee*/) {}
  /// May make poison of what \p Operand passes to a call, or returns.
  virtual void onPass(const llvm::Use & /*Operand*/,
                      const Function * /*Callee*/, AbstractValue & /*Given*/) {}
  /// At a `ret`, a `resume` or `unreachable`.
  virtual void onExit(const Instruction &) {}
  virtual void onBadUse(const BadUse &) {}
  /// May make poison of what an instruction gives.
  virtual void onResult(const Instruction &, AbstractValue & /*Result*/) {}

protected:
  AbstractInterpreter &Interp;
};

#define RULE(Name)                                                             \
  std::unique_ptr<Rule> make##Name##Rule(AbstractInterpreter &Interp);
#include "check/Rules.def"

} // namespace irwhy::check

#endif
