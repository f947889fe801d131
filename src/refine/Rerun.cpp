// The RefinementChecker's runs that rule on nothing, and are made for what they
// tell others.

#include "refine/RefinementChecker.h"

using namespace llvm;

namespace irwhy::refine {

void RefinementChecker::follow(Experiment &Tried, Trail &OfTgt) {
  Tgt.check(TgtRoot, Tried.In, Tried.Src, optionsForTgt(Tried.Src, 0),
            {.Follower = &OfTgt});
}

void RefinementChecker::replay(Experiment &Tried, Trail &OfSrc, Trail &OfTgt) {
  Record Expected = Src.record(Root, Tried.In, nullptr, optionsForSrc(false),
                               {.Follower = &OfSrc});
  Tgt.check(TgtRoot, Tried.In, Expected,
            optionsForTgt(Expected, Tried.Checked->Variant),
            {.Follower = &OfTgt});
}

Input RefinementChecker::takeAdvice(
    function_ref<std::optional<Pick>(Key, const Need &)> Adviser) {
  Input Made;
  auto Draw = [&](Key Name, const Need &Wanted) {
    std::optional<Pick> Advised = Adviser(Name, Wanted);
    Made.Draws[Name] = {Wanted, Advised ? *Advised : simplest(Name, Wanted)};
    return Made.Draws[Name].Value;
  };
  Environment In;
  Src.record(Root, In, Draw, optionsForSrc(false));
  return Made;
}

std::array<std::vector<const BasicBlock *>, 2>
RefinementChecker::pathsOf(const Input &Given, size_t MaxBlocks) {
  std::array<std::vector<const BasicBlock *>, 2> Paths;
  std::vector<const BasicBlock *> *Path = &Paths.front();
  auto Note = [&](const BasicBlock &Block) {
    if (Path->size() < MaxBlocks)
      Path->push_back(&Block);
  };
  Experiment Tried = discover(Given, {.Entered = Note});
  Path = &Paths.back();
  Tgt.check(TgtRoot, Tried.In, Tried.Src, optionsForTgt(Tried.Src, 0),
            {.Entered = Note});
  return Paths;
}

} // namespace irwhy::refine
