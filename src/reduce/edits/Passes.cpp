// Fewer passes.

#include "pipeline/PassText.h"
#include "reduce/Edit.h"
#include "reduce/Printing.h"

using namespace llvm;

namespace irwhy::reduce {

void dropPasses(DeltaContext &D) {
  if (countPasses(D.Next.Passes) > 1)
    D.Next.Passes =
        withoutPasses(D.Next.Passes, [&] { return D.shouldApply(); });
  if (D.Next.Passes.empty())
    D.Next.Passes = D.From.Whole.Passes;
}

/// Leaves only those that each pass needs, with no parameters.
void dropAdaptors(DeltaContext &D) {
  if (D.Next.Passes.starts_with('-') || D.Next.Passes.empty() ||
      !D.shouldApply())
    return;
  std::string Plain;
  bool IsInFunction = false;
  for (const WrittenPass &Pass : listPasses(D.Next.Passes)) {
    StringRef Alone = Pass.Alone;
    if (std::exchange(IsInFunction, Alone.starts_with("function(")) &&
        Alone.consume_front("function("))
      Plain.pop_back();
    Plain += (Plain.empty() ? "" : ",") + Alone.str();
  }
  D.Next.Passes = Plain;
}

/// A pass that only prepares the IR need not run once it has.
void runFirstPassAhead(DeltaContext &D) {
  if (countPasses(D.Next.Passes) < 2 || !D.shouldApply())
    return;
  auto Part = [&](bool IsFirst) {
    size_t Seen = 0;
    return withoutPasses(D.Next.Passes,
                         [&] { return (Seen++ == 0) != IsFirst; });
  };
  if (auto Optimized = D.From.Fault.optimize(D.From.IR, Part(true))) {
    D.Next.Text = printModuleFor(D.From.Fault.Flags, *Optimized);
    D.Next.Passes = Part(false);
  }
}

} // namespace irwhy::reduce
