// Whether one run certainly satisfies its `!tbaa` and `!invariant.load`
// metadata.
//
// The interpreter lets a program give its own memory a new type, and fill what
// it later loads as invariant. Passes may reorder either all the same.

#include "exec/monitor/TypeTags.h"
#include "refine/counterexample/Present.h"
#include "refine/search/ValueTrace.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::refine {

bool keepsTags(FunctionHarness &On, const Function &Root, Experiment &Wrong,
               exec::Limits Limit) {
  ValueTrace Run(On.machine());
  exec::RunOptions Options;
  Options.Limit = Limit;
  On.record(Root, Wrong.In, nullptr, Options, {.Tracer = &Run});

  struct History {
    SmallVector<std::pair<const MDNode *, bool>, 1> Tags;
    bool IsWritten = false, IsInvariant = false;
  };
  std::map<std::pair<exec::Provenance, uint64_t>, History> Bytes;
  for (const ValueTrace::Node &Each : Run.nodes()) {
    if (!isa_and_present<LoadInst, StoreInst>(Each.I))
      continue;
    bool Writes = isa<StoreInst>(Each.I);
    const exec::Lanes &Pointer = Run[Each.Operands[Writes]].Value;
    const MDNode *Tag = Each.I->getMetadata(LLVMContext::MD_tbaa);
    uint64_t Size = On.machine()
                        .Layout.getTypeStoreSize(getLoadStoreType(Each.I))
                        .getKnownMinValue();
    for (uint64_t At = 0; At != Size && !Pointer.empty(); ++At) {
      History &Byte =
          Bytes[{exec::withoutBase(Pointer[0].Object), Pointer[0].low() + At}];
      Byte.IsWritten |= Writes;
      Byte.IsInvariant |= exec::isInvariantLoad(*Each.I);
      if ((Byte.IsWritten && Byte.IsInvariant) ||
          (Tag && any_of(Byte.Tags, [&](auto Use) {
             return (Writes || Use.second) &&
                    !exec::tagsMayAlias(*Tag, *Use.first);
           })))
        return false;
      if (Tag && !is_contained(Byte.Tags, std::pair(Tag, Writes)))
        Byte.Tags.emplace_back(Tag, Writes);
    }
  }
  // The trace has no addresses for a copy, nor for the end of a long run.
  return none_of(Run.nodes(), [&](const ValueTrace::Node &Each) {
    return Each.I && (Run.isFull() || !isa<LoadInst, StoreInst>(Each.I)) &&
           (Each.I->hasMetadata(LLVMContext::MD_tbaa) ||
            Each.I->hasMetadata(LLVMContext::MD_tbaa_struct));
  });
}

} // namespace irwhy::refine
