// A call's contract: the attributes and metadata, of the call site and of the
// callee, that constrain everything that happens until the call ends.
//
// It holds only what must be monitored. What the callee's body evidently keeps
// to is left out (see BodySummaries.h), so most calls have none and cost
// nothing.

#ifndef IRWHY_EXEC_MONITOR_CONTRACT_H
#define IRWHY_EXEC_MONITOR_CONTRACT_H

#include "exec/monitor/BodySummaries.h"
#include "finding/Finding.h"
#include "llvm/IR/Attributes.h"
#include "llvm/IR/ConstantRange.h"

namespace irwhy::exec {

struct Contract {
  /// A pointer argument that must be tracked, and its attributes.
  struct Parameter {
    unsigned Index;
    bool IsNoAlias = false;
    bool IsReadOnly = false;
    bool IsWriteOnly = false;
    bool IsReadNone = false;
    bool IsDeadOnReturn = false;
    bool IsDeadOnUnwind = false;
    llvm::CaptureInfo Captures = llvm::CaptureInfo::all();
    ArrayRef<llvm::ConstantRange> Initializes = {};
    /// With `writable`, how many bytes a pass may load and store back on entry.
    uint64_t Writable = 0;
  };

  /// Null where the interpreter itself makes the call.
  const CallBase *Site;
  const Function &Callee;
  /// If set, only the call's own attributes count.
  bool IsCalleeTrusted = false;
  SmallVector<Parameter, 1> Tracked = {};
  llvm::MemoryEffects Effects = llvm::MemoryEffects::unknown();
  std::optional<unsigned> Returned = {};
  /// The callee may not touch the caller's stack.
  bool IsTail = false;
  /// The call has alias scopes, which cover all that the callee does.
  bool IsScoped = false;
  /// Some of the callee's instructions have alias scopes.
  bool HasScopes = false;

  bool limitsEffects() const {
    return Effects != llvm::MemoryEffects::unknown();
  }

  /// The callee, the call, or both: whichever has this attribute.
  SmallVector<const Value *, 2> holdersOf(llvm::Attribute::AttrKind Kind,
                                          std::optional<unsigned> Index) const;
  /// The attribute as the IR spells it.
  std::string spell(llvm::Attribute::AttrKind Kind,
                    std::optional<unsigned> Index) const;
};

/// Works out each contract once. What it returns stays where it is.
class Contracts {
public:
  /// With \p OnlyOf, the attributes in other modules are taken to be true.
  explicit Contracts(CodeSet Unchecked, const Module *OnlyOf = nullptr)
      : Unchecked(Unchecked), OnlyOf(OnlyOf) {}

  /// Null if there is nothing to monitor.
  const Contract *find(const CallBase *Site, const Function &Callee);
  /// Whether \p Site is marked `tail`, and it is not evident that it may be.
  bool mayTouchCallersStack(const CallBase &Site);
  bool trusts(const Function &F) const {
    return OnlyOf && F.getParent() != OnlyOf;
  }
  const Summary &bodyOf(const Function &F) { return Bodies.of(F); }

private:
  bool checks(Code Kind) const { return !Unchecked.contains(Kind); }
  std::optional<Contract> compute(const CallBase *Site, const Function &Callee);
  bool addAttributes(const Contract &Call, Contract::Parameter &Attrs);

  CodeSet Unchecked;
  const Module *OnlyOf;
  BodySummaries Bodies;
  llvm::DenseMap<std::pair<const CallBase *, const Function *>,
                 std::unique_ptr<Contract>>
      Known;
};

/// Whether \p I has `!alias.scope` or `!noalias`.
bool hasAliasScopes(const Instruction &I);

} // namespace irwhy::exec

#endif
