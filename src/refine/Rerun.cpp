// The runs of RefinementChecker that decide nothing. They gather traces and
// paths for the search, the solver and the report.

#include "refine/RefinementChecker.h"

using namespace llvm;

namespace irwhy::refine {

void RefinementChecker::follow(Experiment &Tried, ValueTrace &OfTgt) {
  Tgt.check(TgtRoot, Tried.In, Tried.Src, optionsForTgt(Tried.Src, 0),
            {.Tracer = &OfTgt});
}

void RefinementChecker::replay(Experiment &Tried, ValueTrace &OfSrc,
                               ValueTrace &OfTgt) {
  Record Expected = Src.record(Root, Tried.In, nullptr, optionsForSrc(false),
                               {.Tracer = &OfSrc});
  Tgt.check(TgtRoot, Tried.In, Expected,
            optionsForTgt(Expected, Tried.Checked->Variant),
            {.Tracer = &OfTgt});
}

Input RefinementChecker::buildInput(
    function_ref<std::optional<InputValue>(Key, const ValueSpec &)> Provide) {
  Input Built;
  auto Draw = [&](Key Name, const ValueSpec &Spec) {
    std::optional<InputValue> Provided = Provide(Name, Spec);
    Built.Draws[Name] = {Spec, Provided ? *Provided : simplest(Name, Spec)};
    return Built.Draws[Name].Value;
  };
  Environment In;
  Src.record(Root, In, Draw, optionsForSrc(false));
  return Built;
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
