#include "refine/smt/Problem.h"
#include "refine/smt/Game.h"

using namespace llvm;

namespace irwhy::refine::smt {

Subject Problem::subject(bool IsLater) const {
  return {IsLater ? Hearing.LaterRoot : Hearing.Root, Hearing.Root,
          Hearing.Earlier.machine().Built.Follows, Within.MaxOperations,
          IsLater ? Within.LaterPath : Within.EarlierPath};
}

Problem::Problem(Context Z, Judge &Hearing, const Scope &Within)
    : Shared(Z, Hearing.Pair, Within.AllowsUndef), Later(Shared, Choices(Z)),
      Earlier(Shared, Choices(Z, &Later.Open)), Hearing(Hearing),
      Within(Within) {
  if (Within.Layout)
    pinPointers(*Within.Layout);
  encode(Shared, subject(/*IsLater=*/true), Later);
  encode(Shared, subject(/*IsLater=*/false), Earlier);
  Between = contrast(Shared, Hearing.Root, Earlier, Later);
}

Solution Problem::find(Solver &Engine,
                       function_ref<Term(const Contrast &)> Goal,
                       bool MustBeTame) {
  auto Known = [&] {
    return MustBeTame ? Shared.Facts && Shared.IsTame : Shared.Facts;
  };
  if (Goal(Between).isFalse() || !Earlier.Open.madeAny())
    return Engine.solve(Known() && Goal(Between));
  if (!Free) {
    encode(Shared, subject(/*IsLater=*/false),
           Free.emplace(Shared, Choices::independent(Shared.Z)));
    WhenFree = contrast(Shared, Hearing.Root, *Free, Later);
  }
  Game Rules{Known(),
             Goal(WhenFree),
             Free->Open.madeOnce(),
             Free->Open.perUse(),
             SmallVector<Term>(Later.Open.perUse()),
             WhenFree.Shown};
  if (Symbol Probe = probeOf(Shared);
      !Later.Touches.empty() || Free->ChangesShared)
    Rules.Between.append({Probe.Bits, Probe.Object});
  append_range(Rules.Parts, Later.Arguments);
  append_range(Rules.Parts, Later.Open.madeOnce());
  append_range(Rules.Parts, Later.Open.perUse());
  return play(Engine, Rules, Goal(Between));
}

} // namespace irwhy::refine::smt
