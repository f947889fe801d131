#include "pipeline/InstructionTracker.h"
#include "ir/Print.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace irwhy {

void InstructionTracker::track(Function &F) {
  All.clear();
  for (Instruction &I : instructions(F))
    All.push_back({&I, &I});
}

std::string InstructionTracker::describe(const Function &F) const {
  DenseMap<const Value *, std::string> Places;
  for (const Instruction &I : instructions(F))
    Places.try_emplace(&I, utostr(Places.size()));
  std::string Lines;
  for (const auto &[Itself, Replacement] : All) {
    // What replaces a value may itself use that value.
    if (Places.contains(Itself) &&
        (Replacement == Itself || !Itself->use_empty()))
      Lines += Places.at(Itself);
    else if (Places.contains(Replacement) ||
             isa_and_present<Constant, Argument>(
                 static_cast<Value *>(Replacement)))
      Lines +=
          Places.lookup(Replacement) + " " +
          (Replacement->getType()->isVoidTy() ? "" : operandName(*Replacement));
    Lines += '\n';
  }
  return Lines;
}

std::vector<History::Counterpart>
InstructionTracker::parse(StringRef Described) {
  std::vector<History::Counterpart> Counterparts;
  while (!Described.empty()) {
    auto [Line, Rest] = Described.split('\n');
    Described = Rest;
    auto [Number, Replacement] = Line.split(' ');
    Counterparts.push_back({std::nullopt, Replacement.str()});
    if (size_t Place = 0; to_integer(Number, Place))
      Counterparts.back().Place = Place;
  }
  return Counterparts;
}

} // namespace irwhy
