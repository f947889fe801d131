#include "fuzz/Corpus.h"
#include "finding/Archive.h"
#include "fuzz/Extract.h"
#include "ir/Print.h"
#include "support/Child.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace irwhy::fuzz {

void listFields(Entry &Each, Archive &Field) {
  Field("text", Each.Text);
  Field("target", Each.Target);
  Field("focus", Each.Focus);
  Field("kind", Each.Kind);
}

std::optional<Entry> entryFor(const Function &Root) {
  std::unique_ptr<Module> Alone = extract(Root);
  if (!Alone)
    return std::nullopt;
  nameValues(*listRoots(*Alone).front());
  return Entry{moduleText(*Alone),
               refine::keyOf(Alone->getTargetTriple().str() + " " +
                             Alone->getDataLayoutStr())};
}

/// In what clang writes, each value goes through memory, and no fold sees it.
static void promoteVariables(Function &F) {
  SmallVector<AllocaInst *> Variables;
  for (Instruction &I : F.front())
    if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && isAllocaPromotable(Slot))
      Variables.push_back(Slot);
  DominatorTree Tree(F);
  PromoteMemToReg(Variables, Tree);
}

std::vector<Entry> splitIntoEntries(const LoadedModule &IR) {
  // Few inputs get far into a larger one, and a mutation seldom hits its mark.
  constexpr unsigned MaxInstructions = 400;
  StripDebugInfo(IR.module());
  auto Defined =
      make_filter_range(IR.module(), std::not_fn(&Function::isDeclaration));
  if (IR.isFromSource())
    for_each(Defined, promoteVariables);
  std::vector<Entry> All;
  for (const Function &F : Defined)
    if (F.getInstructionCount() <= MaxInstructions)
      if (std::optional<Entry> New = entryFor(F))
        All.push_back(std::move(*New));
  return All;
}

Corpus::Corpus() : Slots(makeSharedWithChild<Table>()) {}

uint32_t Corpus::count(const Change &Seen) {
  uint32_t Least = UINT32_MAX;
  for (uint64_t Feature : concat<const uint64_t>(Seen.Kinds, Seen.Details))
    Least = std::min(Least, slotOf(Feature).Count++);
  return Least;
}

std::optional<uint64_t> Corpus::claim(const Change &Seen, size_t Size) {
  std::optional<uint64_t> Rarest;
  for (auto [Kind, Detail] : zip_equal(Seen.Kinds, Seen.Details)) {
    Slot &OfKind = slotOf(Kind), &OfDetail = slotOf(Detail);
    bool IsSmallest = OfKind.Smallest == 0 || 4 * Size <= 3 * OfKind.Smallest;
    if (IsSmallest)
      OfKind.Smallest = Size;
    // For a detail alone, it must not be much larger than it has to be.
    bool IsNew = OfDetail.Smallest == 0 && Size <= 16 + (2 * OfKind.Smallest);
    if (IsNew)
      OfDetail.Smallest = Size;
    if ((IsSmallest || IsNew) &&
        (!Rarest || OfKind.Count < slotOf(*Rarest).Count))
      Rarest = Kind;
  }
  return Rarest;
}

void Corpus::add(Entry New, refine::Random &Rng) {
  constexpr size_t MaxEntries = 1 << 15, MostOfKind = 64;
  SmallVector<Entry, 0> &Alike = ByKind[New.Kind];
  if (Alike.size() <
      std::clamp<size_t>(MaxEntries / ByKind.size(), 1, MostOfKind))
    return Alike.push_back(std::move(New));
  Entry &First = Alike[Rng.below(Alike.size())],
        &Second = Alike[Rng.below(Alike.size())];
  (First.Text.size() > Second.Text.size() ? First : Second) = std::move(New);
}

const Entry &Corpus::choose(refine::Random &Rng) const {
  if (ByKind.empty() || (!Seeds.empty() && Rng.oneIn(4)))
    return Rng.among(Seeds);
  const auto *Best = &Rng.among(ByKind);
  for (unsigned Rivals = Rng.below(4); Rivals != 0; --Rivals)
    if (const auto &Rival = Rng.among(ByKind);
        slotOf(Rival.first).Count < slotOf(Best->first).Count)
      Best = &Rival;
  const Entry &First = Rng.among(Best->second),
              &Second = Rng.among(Best->second);
  return First.Text.size() < Second.Text.size() ? First : Second;
}

} // namespace irwhy::fuzz
