// A rule of `irwhy check` looks for one kind of mistake. The abstract
// interpreter calls its hooks while it walks a function, just before each event
// takes effect, and the rule reports what is wrong.
//
// To add a rule:
//
//   1. Write rules/NAME.cpp. rules/ConstantWrite.cpp is the shortest to copy.
//      Override the hooks below that you need, ask Interp.valueOf() about
//      operands, and report with Interp.report(). AbstractInterpreter.h
//      explains the Certainty that decides between an error and a warning.
//   2. Add RULE(NAME) to Rules.def, and the file to CMakeLists.txt. The rules
//      are compiled as one unit, so make helpers members of your class.
//   3. Use a code from finding/Codes.def. A new one also needs a row in
//      docs/findings.md and a page in docs/codes/, whose examples are tested.
//      If it is the origin of a poison value, word it in exec/Origin.cpp.
//   4. In a file of tests/check/, add a line that is reported, ending in
//      `; error: CODE` or `; warning: CODE`, and a near miss that is not.
//   5. List the rule in docs/check.md.
//
// One object of each rule serves a whole module. A hook may see an instruction
// many times: in each round of a loop, and for each call that is entered, where
// Interp.depth() is not zero. Repeated findings are merged. A rule must report
// nothing about a value that is unknown.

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
  /// Its Target is not null. The offset may be unknown.
  const AbstractValue &Address;
  bool Writes;
  /// Nothing if it is not known.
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
  /// If false, the use is allowed, and the value only leaves the function.
  bool IsUndefined;
};

class Rule {
public:
  explicit Rule(AbstractInterpreter &Interp) : Interp(Interp) {}
  virtual ~Rule() = default;

  /// Before the walk of each root, for what needs no values.
  virtual void onFunction(const Function &) {}
  /// For each access to a known object.
  virtual void onAccess(const Access &) {}
  /// For each call, intrinsics included. \p Callee is null if it is not known.
  virtual void onCall(const CallBase &, const Function * /*Callee*/) {}
  /// For each argument of a call, and the operand of a `ret`. It may replace \p
  /// Given with Interp.poison().
  virtual void onPass(const llvm::Use & /*Operand*/,
                      const Function * /*Callee*/, AbstractValue & /*Given*/) {}
  /// At a `ret`, a `resume` or `unreachable`.
  virtual void onExit(const Instruction &) {}
  /// Where an uninitialized or poison value must be well defined, or leaves the
  /// function.
  virtual void onBadUse(const BadUse &) {}
  /// For each load, arithmetic instruction, comparison, cast, getelementptr and
  /// the like; not for a call, phi, select, alloca or store. It may replace \p
  /// Result with Interp.poison(), which is reported if it reaches a bad use.
  virtual void onResult(const Instruction &, AbstractValue & /*Result*/) {}

protected:
  AbstractInterpreter &Interp;
};

#define RULE(Name)                                                             \
  std::unique_ptr<Rule> make##Name##Rule(AbstractInterpreter &Interp);
#include "check/Rules.def"

} // namespace irwhy::check

#endif
