// The Judge's runs that rule on nothing, and are made for what they tell
// others.

#include "refine/Judge.h"

using namespace llvm;

namespace irwhy::refine {

void Judge::follow(Experiment &Tried, Trail &OfLater) {
  Later.check(LaterRoot, Tried.In, Tried.Earlier,
              optionsForLater(Tried.Earlier, 0), {.Follower = &OfLater});
}

void Judge::replay(Experiment &Tried, Trail &OfEarlier, Trail &OfLater) {
  Record Expected =
      Earlier.record(Root, Tried.In, nullptr, optionsForEarlier(false),
                     {.Follower = &OfEarlier});
  Later.check(LaterRoot, Tried.In, Expected,
              optionsForLater(Expected, Tried.Ruled->Variant),
              {.Follower = &OfLater});
}

Input Judge::takeAdvice(
    function_ref<std::optional<Pick>(Key, const Need &)> Adviser) {
  Input Made;
  auto Draw = [&](Key Name, const Need &Wanted) {
    std::optional<Pick> Advised = Adviser(Name, Wanted);
    Made.Draws[Name] = {Wanted, Advised ? *Advised : simplest(Name, Wanted)};
    return Made.Draws[Name].Value;
  };
  World In;
  Earlier.record(Root, In, Draw, optionsForEarlier(false));
  return Made;
}

std::array<std::vector<const BasicBlock *>, 2>
Judge::pathsOf(const Input &Given, size_t MaxBlocks) {
  std::array<std::vector<const BasicBlock *>, 2> Paths;
  std::vector<const BasicBlock *> *Path = &Paths.front();
  auto Note = [&](const BasicBlock &Block) {
    if (Path->size() < MaxBlocks)
      Path->push_back(&Block);
  };
  Experiment Tried = discover(Given, {.Entered = Note});
  Path = &Paths.back();
  Later.check(LaterRoot, Tried.In, Tried.Earlier,
              optionsForLater(Tried.Earlier, 0), {.Entered = Note});
  return Paths;
}

} // namespace irwhy::refine
