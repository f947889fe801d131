// Fewer blocks and edges, in an old release's text.

#include "reduce/text/Body.h"

using namespace llvm;

namespace irwhy::reduce {

using Block = Outline::Block;

void dropUnexecutedInText(DeltaContext &D) {
  const Observations &Seen = D.From.seen();
  editBodies(D, [&](Body &F) {
    auto IsSkipped = [&](StringRef Name) {
      const auto *Read = dyn_cast_or_null<BasicBlock>(F.find(Name));
      return Read && Seen.wasSkipped(*Read);
    };
    for (Block &Each : F.Blocks) {
      SmallVector<StringRef> Ways = Body::successorsOf(Each);
      bool HasSkipped = any_of(Ways, IsSkipped);
      erase_if(Ways, IsSkipped);
      if (HasSkipped && all_equal(Ways) &&
          (!IsSkipped(Each.Name) || &Each == &F.Blocks.front()) &&
          D.shouldApply())
        F.endWith(Each, Ways.empty() ? "" : Ways.front().str());
    }
  });
}

void returnEarlyInText(DeltaContext &D) {
  editBodies(D, [&](Body &F) {
    for (Block &Each : F.Blocks)
      if (!Body::successorsOf(Each).empty() && D.shouldApply())
        F.endWith(Each, "");
  });
}

void foldBranchesInText(DeltaContext &D) {
  editBodies(D, [&](Body &F) {
    // The same way out of all comes in one run, since each can take only one.
    MapVector<Block *, std::string> Taken;
    for (bool TakesLast : {false, true})
      for (Block &Each : F.Blocks)
        if (SmallVector<StringRef> Ways = Body::successorsOf(Each);
            Ways.size() > 1 && D.shouldApply())
          Taken[&Each] = TakesLast ? Ways.back() : Ways.front();
    for (auto &[From, To] : Taken)
      F.endWith(*From, To);
  });
}

void mergeBlocksInText(DeltaContext &D) {
  editBodies(D, [&](Body &F) {
    StringMap<unsigned> WaysIn;
    StringMap<Block *> ByName;
    for (Block &Each : F.Blocks) {
      ByName[Each.Name] = &Each;
      for (StringRef Successor : Body::successorsOf(Each))
        ++WaysIn[Successor];
    }
    SmallVector<std::pair<Block *, Block *>> Taken;
    for (Block &Each : F.Blocks)
      if (SmallVector<StringRef> Ways = Body::successorsOf(Each);
          Ways.size() == 1 && WaysIn[Ways[0]] == 1 && Ways[0] != Each.Name &&
          D.shouldApply())
        Taken.emplace_back(&Each, ByName[Ways[0]]);

    DenseMap<Block *, Block *> MergedInto;
    for (auto [First, Second] : Taken) {
      while (MergedInto.contains(First))
        First = MergedInto[First];
      if (First == Second)
        continue;
      MergedInto[Second] = First;
      First->Statements.pop_back();
      for (Outline::Statement &Line : std::exchange(Second->Statements, {})) {
        if (Line.operation().starts_with("phi "))
          F.replace(
              Line,
              splitList(Line.operation().split("[ ").second).front().str());
        else
          First->Statements.push_back(std::move(Line));
      }
      F.rename(Second->Name, First->Name);
    }
    std::erase_if(F.Blocks,
                  [](const Block &Each) { return Each.Statements.empty(); });
  });
}

} // namespace irwhy::reduce
