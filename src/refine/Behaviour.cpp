#include "refine/Behaviour.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <csignal>

using namespace llvm;

namespace irwhy {

using exec::Outcome;
using exec::Scalar;

/// Quotes the first line in which two outputs differ.
static std::string describeOutputs(StringRef Src, StringRef Tgt,
                                   StringRef Stream) {
  constexpr size_t LeadIn = 40;
  size_t Common = std::ranges::mismatch(Src, Tgt).in1 - Src.begin();
  StringRef Shared = Src.take_front(Common);
  size_t Start =
      std::max(Shared.rfind('\n') + 1, Common - std::min(Common, LeadIn));
  auto Line = [&](StringRef Output) {
    StringRef Rest = Output.drop_front(Start);
    return Rest.empty() ? "nothing"
                        : quote(Rest.substr(
                              0, std::min(Rest.find('\n'), Rest.size()) + 1));
  };
  return formatv("prints {0} in place of {1} (line {2} of {3})", Line(Tgt),
                 Line(Src), Shared.count('\n') + 1, Stream);
}

static std::string describeEnd(const Outcome &Run) {
  if (Run.How == Outcome::Ending::Undefined)
    return "a crash";
  if (Run.How != Outcome::Ending::Aborted)
    return "exit status " + itostr(Run.Status);
  int Signal = Run.Status - 128;
  return Signal == SIGABRT ? "an abort" : "signal " + itostr(Signal);
}

static bool crashesInLibrary(const Outcome &Run) {
  return Run.Problem && Run.Problem->Kind == Code::LibraryCrash;
}

static std::string describeScalar(const Scalar &Value) {
  if (Value.has(exec::mark::IllDefined))
    return Value.has(exec::mark::Poison) ? "poison" : "undef";
  return toString(Value.Bits, 10, /*Signed=*/Value.width() > 1);
}

static Comparison compareResults(const Outcome &Src, const Outcome &Tgt) {
  using namespace exec::mark;
  for (auto [Before, After] : zip(Src.Result, Tgt.Result)) {
    if (Before.has(Poison) || Before.width() != After.width())
      continue;
    APInt Fixed = ~Before.undefMask();
    bool Differs =
        After.has(Poison) || (Before.Bits ^ After.Bits).intersects(Fixed);
    if (!Differs && !After.undefMask().intersects(Fixed))
      continue;
    if (Before.has(Undef) || (!Differs && After.has(Approximate)))
      return {Comparison::Kind::Unknown};
    return {Comparison::Kind::Differs,
            formatv("returns {0} in place of {1}", describeScalar(After),
                    describeScalar(Before))};
  }
  return {};
}

std::optional<std::string> compareOutput(const Outcome &Src,
                                         const Outcome &Tgt) {
  for (auto [Before, After, Stream] :
       {std::tuple<StringRef, StringRef, StringRef>{Src.Stdout, Tgt.Stdout,
                                                    "stdout"},
        {Src.Stderr, Tgt.Stderr, "stderr"}})
    if (Tgt.finished() ? Before != After : !Before.starts_with(After))
      return describeOutputs(Before, After, Stream);
  return std::nullopt;
}

Comparison compareBehaviour(const Outcome &Src, const Outcome &Tgt) {
  using enum Comparison::Kind;
  if (Tgt.How == Outcome::Ending::Undefined)
    return {Differs, "has undefined behaviour"};
  // What was printed stands, even if the run stopped before its end.
  if (std::optional<std::string> Change = compareOutput(Src, Tgt))
    return {Differs, *Change};
  if (Tgt.NeverEnds)
    return {Differs, "never ends"};
  if (crashesInLibrary(Tgt))
    return {Differs, "crashes in a library"};
  if (!Tgt.finished())
    return {Unknown};
  if (Src.How != Tgt.How || Src.Status != Tgt.Status)
    return {Differs, formatv("ends with {0} in place of {1}", describeEnd(Tgt),
                             describeEnd(Src))};
  for (const Outcome *Each : {&Src, &Tgt})
    for (const std::string &Path : make_first_range(Each->Files))
      if (!Src.Files.contains(Path) || !Tgt.Files.contains(Path) ||
          Src.Files.at(Path) != Tgt.Files.at(Path))
        return {Differs, "writes different contents to the file " +
                             quote(sys::path::filename(Path))};
  return compareResults(Src, Tgt);
}

bool scheduleMayExplain(const Outcome &Src, const Outcome &Tgt) {
  const exec::ScheduleSummary &A = Src.Schedule, &B = Tgt.Schedule;
  if (!A.Matters && !B.Matters)
    return false;
  // A pass may delete an atomic operation that no other thread can see, which
  // moves every later preemption.
  return A.Seed != B.Seed || A.Threads != B.Threads || A.PreemptsBySteps ||
         B.PreemptsBySteps ||
         ((A.PreemptsByOperations || B.PreemptsByOperations) &&
          A.Operations != B.Operations);
}

bool choiceMayExplain(const Outcome &Recorded, const Outcome &Tgt) {
  if (!Recorded.Decided)
    return false;
  auto Keeps = [](StringRef Before, size_t Settled, StringRef After) {
    return After.starts_with(Before.take_front(Settled));
  };
  return Keeps(Recorded.Stdout, Recorded.Decided->StdoutSize, Tgt.Stdout) &&
         Keeps(Recorded.Stderr, Recorded.Decided->StderrSize, Tgt.Stderr);
}

Comparison comparePastUndefined(const Outcome &Src, const Outcome &Tgt) {
  using enum Comparison::Kind;
  auto IsCutOff = [](const Outcome &Run) {
    return Run.How == Outcome::Ending::GaveUp;
  };
  for (auto [Before, After, Stream] :
       {std::tuple<StringRef, StringRef, StringRef>{Src.Stdout, Tgt.Stdout,
                                                    "stdout"},
        {Src.Stderr, Tgt.Stderr, "stderr"}})
    if (Before != After && !(IsCutOff(Src) && After.starts_with(Before)) &&
        !(!Tgt.finished() && Src.finished() && Before.starts_with(After)) &&
        !(IsCutOff(Tgt) && Before.starts_with(After)))
      return {Differs, describeOutputs(Before, After, Stream)};

  if (Src.NeverEnds && Tgt.NeverEnds)
    return {Same};
  if (Tgt.NeverEnds && !IsCutOff(Src))
    return {Differs, "never ends"};
  if (Src.NeverEnds && !IsCutOff(Tgt))
    return {Differs, "leaves a loop that never ends in the original"};
  if (crashesInLibrary(Tgt) && Src.finished())
    return {Differs, "crashes in a library"};
  if (IsCutOff(Src) || IsCutOff(Tgt))
    return {Unknown};
  if (Src.How != Tgt.How || Src.Status != Tgt.Status)
    return {Differs, formatv("ends with {0} in place of {1}", describeEnd(Tgt),
                             describeEnd(Src))};
  if (Src.Files != Tgt.Files)
    return {Differs, "writes different files"};
  for (auto [Before, After] : zip(Src.Result, Tgt.Result))
    if (!APInt::isSameValue(Before.Bits, After.Bits))
      return {Differs, formatv("returns {0} in place of {1}",
                               describeScalar(After), describeScalar(Before))};
  return {Same};
}

} // namespace irwhy
