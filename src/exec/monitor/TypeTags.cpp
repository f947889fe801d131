#include "exec/monitor/TypeTags.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec {

static const MDNode *tagOf(const Value &Access) {
  if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(Access))
    return nullptr;
  return cast<Instruction>(Access).getMetadata(LLVMContext::MD_tbaa);
}

namespace {

/// Puts questions about tags to LLVM's own analysis, which defines them.
class TBAAQuery {
public:
  bool mayAlias(const MDNode *A, const MDNode *B) {
    return Analysis.alias(locationOf(A), locationOf(B), Query, nullptr) !=
           AliasResult::NoAlias;
  }
  bool isImmutable(const MDNode *Tag) {
    return isNoModRef(Analysis.getModRefInfoMask(locationOf(Tag), Query,
                                                 /*IgnoreLocals=*/false));
  }

  static TBAAQuery &get() {
    static TBAAQuery Shared;
    return Shared;
  }

private:
  static MemoryLocation locationOf(const MDNode *Tag) {
    MemoryLocation Anywhere;
    Anywhere.AATags.TBAA = const_cast<MDNode *>(Tag);
    return Anywhere;
  }

  TargetLibraryInfoImpl NoLibrary{Triple()};
  TargetLibraryInfo Library{NoLibrary};
  AAResults NoOthers{Library};
  SimpleAAQueryInfo Query{NoOthers};
  TypeBasedAAResult Analysis{/*UsingTypeSanitizer=*/false};
};

} // namespace

TypeTags::TypeTags(const Module *IR) {
  if (!IR)
    return;
  for (const Function &F : *IR)
    for (const Instruction &I : instructions(F))
      if (const MDNode *Tag = tagOf(I);
          Tag && Tags.size() <= std::numeric_limits<TypeTag>::max() &&
          Numbers.try_emplace(Tag, Tags.size()).second)
        Tags.push_back(Tag);
  Aliases.resize(Tags.size());
}

TypeTag TypeTags::of(const Value &Access) const {
  return empty() ? 0 : Numbers.lookup(tagOf(Access));
}

const bool *TypeTags::knownAliases(TypeTag Load) {
  std::unique_ptr<bool[]> &Row = Aliases[Load];
  if (!Row) {
    Row = std::make_unique<bool[]>(Tags.size());
    Row[0] = Row[Load] = true;
  }
  return Row.get();
}

bool TypeTags::mayAlias(TypeTag Load, TypeTag Store) {
  if (!Load || knownAliases(Load)[Store])
    return true;
  return Aliases[Load][Store] =
             TBAAQuery::get().mayAlias(Tags[Load], Tags[Store]);
}

bool TypeTags::aliasesAll(TypeTag Load) {
  return all_of(seq(Tags.size()),
                [&](size_t Store) { return mayAlias(Load, Store); });
}

std::optional<Violation> TypeTags::checkLoad(TypeTag Tag,
                                             const MonitoredAccess &Access) {
  auto [Start, Size] = Access.Bytes;
  for (uint64_t Address = Start; Tag && Address != Start + Size; ++Address)
    if (!mayAlias(Tag,
                  Access.Target.Bytes.typeAt(Address - Access.Target.Base)))
      return Violation{.Kind = Code::BrokenTBAA,
                       .Address = Address,
                       .Holder = Access.By,
                       .Word = "!tbaa"};
  return std::nullopt;
}

bool tagsMayAlias(const MDNode &A, const MDNode &B) {
  return TBAAQuery::get().mayAlias(&A, &B);
}

bool isInvariantLoad(const Value &Access) {
  const auto *Load = dyn_cast<LoadInst>(&Access);
  return Load && Load->hasMetadataOtherThanDebugLoc() &&
         (Load->hasMetadata(LLVMContext::MD_invariant_load) ||
          TBAAQuery::get().isImmutable(tagOf(*Load)));
}

std::string describeTypeTag(const MDNode &Tag) {
  // The name is the first operand of a type, or in the new format the third.
  auto Name = [&](unsigned Index) -> StringRef {
    for (const Metadata *Part : cast<MDNode>(Tag.getOperand(Index))->operands())
      if (const auto *Text = dyn_cast_or_null<MDString>(Part))
        return Text->getString();
    return "?";
  };
  if (Tag.getOperand(0) == Tag.getOperand(1))
    return formatv("`{0}`", Name(1));
  return formatv(
      "`{0}` at offset {1} of {2}", Name(1),
      mdconst::extract<ConstantInt>(Tag.getOperand(2))->getZExtValue(),
      Name(0).empty() ? "a struct" : ("`" + Name(0) + "`").str());
}

} // namespace irwhy::exec
