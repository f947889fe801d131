#include "refine/smt/NewAccesses.h"
#include "refine/harness/Environment.h"
#include "llvm/IR/Constants.h"

using namespace llvm;

namespace irwhy::refine::smt {

/// The same for equal tags in two modules.
static Key keyOfTag(const Metadata *Tag) {
  if (const auto *Name = dyn_cast_or_null<MDString>(Tag))
    return keyOf(Name->getString());
  if (const auto *Number = mdconst::dyn_extract_or_null<ConstantInt>(Tag))
    return Number->getLimitedValue();
  Key All = 0;
  if (const auto *Node = dyn_cast_or_null<MDNode>(Tag))
    for (const Metadata *Part : Node->operands())
      All = mix(All, Part == Node ? 0 : keyOfTag(Part));
  return All;
}

std::vector<Approximation> findNewAccesses(SymbolicEnvironment &Shared,
                                           const Function &Original,
                                           ArrayRef<MemoryAccess> Src,
                                           ArrayRef<MemoryAccess> Tgt,
                                           const SymScalar &Probe) {
  bool HasNoAlias =
      any_of(Original.args(), std::mem_fn(&Argument::hasNoAliasAttr));
  DenseMap<const MDNode *, Key> Keys;
  for (const MemoryAccess &Each : concat<const MemoryAccess>(Src, Tgt))
    if (!Keys.contains(Each.Tag))
      Keys[Each.Tag] = keyOfTag(Each.Tag);
  Term No = Shared.Z.truth(false), IsNew = No, IsPunned = No, IsRetyped = No;
  for (const MemoryAccess &Other : Tgt) {
    Term IsCovered = Other.covers(Shared, Probe);
    // Given that the target's access is to the probe.
    auto SrcHas = [&](function_ref<bool(const MemoryAccess &)> IsAlike) {
      Term Found = No;
      for (const MemoryAccess &Own : make_filter_range(Src, IsAlike)) {
        Term IsOwn = Own.covers(Shared, Probe);
        if (IsOwn.is(IsCovered))
          return !No;
        Found |= IsOwn;
      }
      return Found;
    };
    if (Other.Tag || HasNoAlias)
      IsNew |= IsCovered &&
               Probe.Object.less(Shared.object(
                   Other.Tag ? object::FirstPrivate : object::FirstLocal)) &&
               !SrcHas([&](const MemoryAccess &Own) {
                 return Own.Writes >= Other.Writes &&
                        (!Other.Tag || Keys[Own.Tag] == Keys[Other.Tag]);
               });
    // By the LangRef, a load of such a type gives undef unless the same type
    // was stored. That load may be the caller's.
    IsRetyped |= IsCovered && SrcHas([&](const MemoryAccess &Own) {
                   return Own.OddWidth != Other.OddWidth;
                 });
    if (Other.OddWidth && !Other.Writes) {
      IsRetyped |= IsCovered && !SrcHas([&](const MemoryAccess &Own) {
                     return !Own.Writes && Own.OddWidth == Other.OddWidth;
                   });
      for (const MemoryAccess &Store : Tgt)
        if (Store.Writes && Store.OddWidth != Other.OddWidth)
          IsRetyped |= IsCovered && Store.covers(Shared, Probe);
    }
    if (Other.LoadsPointer)
      IsPunned |= IsCovered && !SrcHas([&](const MemoryAccess &Own) {
                    return Own.LoadsPointer == Other.LoadsPointer;
                  }) &&
                  SrcHas([&](const MemoryAccess &Own) {
                    return Own.LoadsPointer == !*Other.LoadsPointer;
                  });
  }
  std::vector<Approximation> Found = {
      {IsNew, "new accesses under `noalias` or TBAA"},
      {IsPunned, std::string(Punning)},
      {IsRetyped, "new accesses to values that do not fill whole bytes"}};
  erase_if(Found,
           [](const Approximation &Each) { return Each.When.isFalse(); });
  return Found;
}

} // namespace irwhy::refine::smt
