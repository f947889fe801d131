// What an edit works on, and how it learns where to apply. It plays the part of
// llvm-reduce's `Oracle`.
//
// An edit walks the IR, and calls shouldApply() at each place that it could
// change:
//
//   for (Function &F : D.M)
//     if (F.hasGC() && D.shouldApply())
//       F.clearGC();
//
// The calls are numbered as they come, and the answer is yes for one range of
// numbers, which Schedule.h chooses. To count the places, the edit is first run
// with an empty range, and must then change nothing. It need not keep the
// meaning of the IR, since every result is tested for the fault.

#ifndef IRWHY_REDUCE_DELTACONTEXT_H
#define IRWHY_REDUCE_DELTACONTEXT_H

#include "reduce/ParsedTestCase.h"
#include "llvm/ADT/SetVector.h"

namespace irwhy::reduce {

class DeltaContext {
public:
  /// The edit applies at the places from \p Begin up to \p End.
  DeltaContext(ParsedTestCase &From, size_t Begin = 0, size_t End = 0)
      : From(From), M(From.module()), Next(From.Whole),
        KeepsUseOrder(StringRef(Next.Text).contains("uselistorder ")),
        Begin(Begin), End(End) {}

  ParsedTestCase &From;
  Module &M;
  /// Its text is made from the module, unless the edit is one of text.
  TestCase Next;
  bool KeepsUseOrder;

  bool shouldApply() {
    ++Offered;
    return Offered > Begin && Offered <= End;
  }
  size_t offered() const { return Offered; }

  /// Offers each of \p All that \p IsPlace is true of.
  auto choose(auto &&All, auto IsPlace) {
    std::vector<decltype(&*std::begin(All))> Taken;
    for (auto &Each : All)
      if (IsPlace(Each) && shouldApply())
        Taken.push_back(&Each);
    return Taken;
  }
  std::vector<Instruction *>
  chooseInstructions(function_ref<bool(Instruction &)> IsPlace);

  /// Where the run starts, or else the function with the fault. It may be null.
  Function *root() const;
  /// The functions that may show the fault alone, the likeliest first.
  std::vector<Function *> suspects() const;
  /// From now on, the fault is looked for in \p Function.
  void runAlone(StringRef Function);
  /// A program gets no arguments that could stand in for a value.
  bool mayAddArguments(const Function &F) const {
    return !Next.Last.IsProgram && !F.isVarArg();
  }

  /// Updates the counterexample after \p F has kept only the arguments that
  /// \p Keeps is true of, and gained \p Added. An empty value there is unknown.
  void moveArguments(const Function &F, function_ref<bool(unsigned)> Keeps,
                     ArrayRef<exec::Lanes> Added = {});

private:
  size_t Begin, End, Offered = 0;
};

} // namespace irwhy::reduce

#endif
