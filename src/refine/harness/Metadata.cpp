// `!tbaa`, `!invariant.load` and alias scopes on accesses to the caller's
// memory.
//
// A program may give memory a new type, or fill what later is invariant. But
// passes reorder such accesses, so here the rules hold in either order. An
// input on which the source breaks them is dropped. Where only the target does,
// a pass has added metadata that is false.
//
// The interpreter's own checks of tags and scopes are off for the target, since
// correct passes keep neither exactly. So the target's run only lists what
// looks false, and Regions::confirms() leaves out what a correct pass may have
// done.

#include "exec/Machine.h"
#include "exec/monitor/Contract.h"
#include "exec/monitor/TypeTags.h"
#include "refine/harness/Regions.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

/// Records this access, unless it clashes with an earlier one.
const Regions::TagUse *Regions::findClash(Byte &Touched, const MDNode *Tag,
                                          bool Writes) {
  for (unsigned Use = Touched.Tags; Use; Use = TagUses[Use].Next) {
    const TagUse &Prior = TagUses[Use];
    if (Prior.Tag == Tag && Prior.Writes >= Writes)
      return nullptr;
    if ((Writes || Prior.Writes) && !tagsMayAlias(*Tag, *Prior.Tag))
      return &Prior;
  }
  TagUses.push_back({Tag, Writes, Touched.Tags});
  Touched.Tags = TagUses.size() - 1;
  return nullptr;
}

/// The scopes that LLVM's versioning of loops adds hold for less than a call.
static bool isFromLoopVersioning(const MDOperand &Scope) {
  const MDNode *Domain = AliasScopeNode(cast<MDNode>(Scope)).getDomain();
  return Domain && Domain->getNumOperands() > 1 &&
         (Domain->getOperand(1).equalsStr("LVerDomain") ||
          Domain->getOperand(1).equalsStr("LVDomain"));
}

static bool isKeptFrom(const Instruction &Access, const Instruction &Other) {
  const MDNode *In = Access.getMetadata(LLVMContext::MD_alias_scope);
  return !ScopedNoAliasAAResult::mayAliasInScopes(
             In, Other.getMetadata(LLVMContext::MD_noalias)) &&
         none_of(In->operands(), isFromLoopVersioning);
}

/// Like findClash(), for alias scopes.
const Regions::TagUse *Regions::findScopeClash(Byte &Touched,
                                               const Instruction &I) {
  bool Writes = isa<StoreInst>(I);
  for (unsigned Use = Touched.Scoped; Use; Use = TagUses[Use].Next) {
    const TagUse &Prior = TagUses[Use];
    if (Prior.By == &I)
      return nullptr;
    if ((Writes || Prior.Writes) &&
        (isKeptFrom(I, *Prior.By) || isKeptFrom(*Prior.By, I)))
      return &Prior;
  }
  TagUses.push_back({nullptr, Writes, Touched.Scoped, &I});
  Touched.Scoped = TagUses.size() - 1;
  return nullptr;
}

/// Whether the inliner could give the current access a scope.
static bool isUnderScopes(const Machine &M, const Object &Accessed) {
  const auto *I = dyn_cast<Instruction>(M.Current);
  bool Found = Accessed.NewestBase || (I && hasAliasScopes(*I));
  for (const Frame *F = M.Top; F && F->Call && !Found; F = F->Caller)
    Found = hasAliasScopes(*F->callSite());
  return Found;
}

static std::string describeClash(const MDNode &First, const MDNode &Second) {
  return "the caller's memory is accessed as " + describeTypeTag(First) +
         " and as " + describeTypeTag(Second) +
         ", which LLVM takes not to overlap";
}

/// The tag that `!tbaa.struct` has for the byte at \p Offset, or \p Otherwise.
static const MDNode *tagAt(const MDNode &Members, uint64_t Offset,
                           const MDNode *Otherwise) {
  for (unsigned First = 0; First + 2 < Members.getNumOperands(); First += 3) {
    const auto *Start =
        mdconst::dyn_extract_or_null<ConstantInt>(Members.getOperand(First));
    const auto *Size = mdconst::dyn_extract_or_null<ConstantInt>(
        Members.getOperand(First + 1));
    if (Start && Size &&
        Offset - Start->getLimitedValue() < Size->getLimitedValue())
      return dyn_cast_or_null<MDNode>(Members.getOperand(First + 2));
  }
  return Otherwise;
}

void Regions::checkSource(unsigned Index, int64_t Offset,
                          const Access &Attempt) {
  const auto *I = dyn_cast<Instruction>(M.Current);
  bool IsTagged =
      I && I->hasMetadataOtherThanDebugLoc() && M.checks(Code::BrokenTBAA);
  const MDNode *Whole =
      IsTagged ? I->getMetadata(LLVMContext::MD_tbaa) : nullptr;
  const MDNode *Members =
      IsTagged ? I->getMetadata(LLVMContext::MD_tbaa_struct) : nullptr;
  bool IsInvariant =
      isInvariantLoad(*M.Current) && M.checks(Code::BrokenInvariant);
  bool IsScoped = isUnderScopes(M, M.Objects.entry(Lives[Index].Id));
  for (uint64_t At = 0; At != Attempt.Size && !M.stopped(); ++At) {
    Byte &Touched = Lives[Index].Bytes[Offset + int64_t(At)];
    Touched.Epoch = Lives[Index].Epoch;
    Touched.IsLoaded |= isa<LoadInst>(M.Current);
    Touched.IsCopied |= !isa<LoadInst, StoreInst>(M.Current);
    Touched.WasScoped |= IsScoped;
    Touched.IsInvariant |= IsInvariant;
    if (Touched.IsInvariant && Touched.IsWritten)
      M.giveUp(Code::BrokenInvariant,
               "the caller's memory is written, and is loaded as invariant");
    if (const MDNode *Tag = Members ? tagAt(*Members, At, Whole) : Whole)
      if (const TagUse *Other =
              findClash(Touched, Tag, Attempt.What == Access::Kind::Write))
        M.giveUp(Code::BrokenTBAA, describeClash(*Other->Tag, *Tag));
  }
}

void Regions::checkTarget(unsigned Index, int64_t Offset,
                          const Access &Attempt) {
  constexpr size_t MaxViolations = 8;
  const auto *I = dyn_cast<Instruction>(M.Current);
  // A vector load may take in more than the loads whose metadata it has.
  if (!isa_and_present<LoadInst, StoreInst>(I) ||
      !I->hasMetadataOtherThanDebugLoc() || I->getType()->isVectorTy())
    return;
  auto Add = [&](Code Kind, std::string Message, int64_t At, bool HasLoad) {
    if (Violations.size() < MaxViolations &&
        !is_contained(map_range(Violations, std::mem_fn(&Violation::At)), I))
      Violations.push_back({{.Kind = Kind, .Message = std::move(Message)},
                            I,
                            Lives[Index].Region,
                            At,
                            HasLoad});
  };
  bool Writes = isa<StoreInst>(I);
  if (isInvariantLoad(*I) &&
      M.Objects.entry(Lives[Index].Id).What != Object::Kind::Constant)
    Add(Code::BrokenInvariant,
        "the load is marked invariant, but that memory is written", Offset,
        /*HasLoad=*/true);
  const MDNode *Tag = I->getMetadata(LLVMContext::MD_tbaa);
  // Scopes hold within one call, which is known only of the outermost.
  bool IsScoped =
      hasAliasScopes(*I) && !M.Top->Caller && Env->PriorCalls.empty();
  for (int64_t At : seq<int64_t>(Offset, Offset + int64_t(Attempt.Size))) {
    Byte &Touched = Lives[Index].Bytes[At];
    if (const TagUse *Other = Tag ? findClash(Touched, Tag, Writes) : nullptr)
      Add(Code::BrokenTBAA, describeClash(*Other->Tag, *Tag), At,
          !Writes || !Other->Writes);
    if (const TagUse *Other = IsScoped ? findScopeClash(Touched, *I) : nullptr)
      Add(Code::BrokenAliasScope,
          "two accesses overlap, though their alias scopes keep them apart", At,
          !Writes || !Other->Writes);
  }
}

/// Three things that correct passes do are ruled out here. A load may be
/// speculated with its metadata. Where the source copies through a local, the
/// target may access the original with the metadata that was for the copy. And
/// an access may move past the declaration of its scope.
bool Regions::confirms(const Violation &Found) const {
  assert(IsSrc && "only the source's run can confirm a violation");
  Code Kind = Found.Problem.Kind;
  std::optional<unsigned> Index = find(Found.Region);
  if (!Index || !M.checks(Kind))
    return false;
  Byte Touched = Lives[*Index].Bytes.lookup(Found.Offset);
  if (Found.InvolvesLoad && !Touched.IsLoaded)
    return false;
  if (Kind == Code::BrokenInvariant)
    return !Touched.IsInvariant;
  return !Touched.IsCopied &&
         (Kind == Code::BrokenTBAA ||
          (!Touched.WasScoped && M.checks(Code::BrokenNoAlias)));
}

} // namespace irwhy::refine
