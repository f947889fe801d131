#include "exec/monitor/Scopes.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/IR/Instruction.h"
#include "llvm/IR/Metadata.h"

using namespace llvm;

namespace irwhy::exec {

/// LLVM's loop versioning declares no scopes, yet means its own to hold only
/// for one run of the loop.
static bool isFromLoopVersioning(const MDOperand &Scope) {
  const MDNode *Domain = AliasScopeNode(cast<MDNode>(Scope)).getDomain();
  return Domain && Domain->getNumOperands() > 1 &&
         Domain->getOperand(1).equalsStr("LVerDomain");
}

static bool areKeptApart(const MDNode *In, const MDNode *ApartFrom) {
  return !ScopedNoAliasAAResult::mayAliasInScopes(In, ApartFrom) &&
         none_of(In->operands(), isFromLoopVersioning);
}

void Scopes::declare(const MDNode &List) {
  DeclaredAt[List.getOperand(0)] = ++Clock;
}

void Scopes::forgetIfStale(Record &Old) const {
  auto HasNewInstance = [&](const MDNode *List) {
    return List && any_of(List->operands(), [&](const Metadata *Scope) {
             return DeclaredAt.lookup(Scope) > Old.Since;
           });
  };
  if (Old.Since != Clock &&
      (HasNewInstance(Old.In) || HasNewInstance(Old.ApartFrom)))
    Old.Bytes = {};
  Old.Since = Clock;
}

std::optional<Violation> Scopes::admit(const Instruction &Tagged,
                                       const MonitoredAccess &Access,
                                       uint64_t WatchedAddress) {
  const MDNode *In = Tagged.getMetadata(LLVMContext::MD_alias_scope);
  const MDNode *ApartFrom = Tagged.getMetadata(LLVMContext::MD_noalias);
  if (!In && !ApartFrom)
    return std::nullopt;

  // In the replay, a clash names the instruction that has the metadata.
  MonitoredAccess Seen{Access.Target, Access.Through, Access.Bytes,
                       Access.Writes, &Tagged};
  // Most of so many will be of objects that are gone.
  constexpr size_t MaxObjects = 1 << 14;
  if (ByObjectBase.size() > MaxObjects)
    ByObjectBase.clear();
  SmallVector<Record, 0> &Records = ByObjectBase[Access.Target.Base];
  Record *Own = nullptr;
  for (Record &Old : Records) {
    if (Old.In == In && Old.ApartFrom == ApartFrom) {
      Own = &Old;
      continue;
    }
    if (!Old.Bytes.findClash(Seen, Code::BrokenAliasScope) ||
        !(areKeptApart(In, Old.ApartFrom) || areKeptApart(Old.In, ApartFrom)))
      continue;
    forgetIfStale(Old);
    if (auto Clash = Old.Bytes.findClash(Seen, Code::BrokenAliasScope)) {
      Clash->Holder = &Tagged;
      Clash->Word =
          areKeptApart(Old.In, ApartFrom) ? "!noalias" : "!alias.scope";
      return Clash;
    }
  }
  if (!Own)
    Own = &Records.emplace_back(Record{In, ApartFrom, Clock});
  forgetIfStale(*Own);
  Own->Bytes.add(Seen, WatchedAddress);
  return std::nullopt;
}

} // namespace irwhy::exec
