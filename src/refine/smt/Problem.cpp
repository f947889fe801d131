#include "refine/smt/Problem.h"
#include "refine/smt/ExistsForall.h"

using namespace llvm;

namespace irwhy::refine::smt {

Subject Problem::subject(bool IsTgt) const {
  return {IsTgt ? Checker.TgtRoot : Checker.Root, Checker.Root,
          Checker.Src.machine().Built.Follows, Within.MaxOperations,
          IsTgt ? Within.TgtPath : Within.SrcPath};
}

Problem::Problem(Context Z, RefinementChecker &Checker, const Scope &Within)
    : Shared(Z, Checker.Pair, Within.AllowsUndef), Tgt(Shared, Choices(Z)),
      Src(Shared, Choices(Z, &Tgt.Open)), Checker(Checker), Within(Within) {
  if (Within.Layout)
    pinPointers(*Within.Layout);
  encode(Shared, subject(/*IsTgt=*/true), Tgt);
  encode(Shared, subject(/*IsTgt=*/false), Src);
  Between = contrast(Shared, Checker.Root, Src, Tgt);
}

Solution Problem::find(Solver &Engine,
                       function_ref<Term(const Contrast &)> Goal,
                       bool MustBeTame) {
  auto Known = [&] {
    return MustBeTame ? Shared.Facts && Shared.IsTame : Shared.Facts;
  };
  if (Goal(Between).isFalse() || !Src.Open.madeAny())
    return Engine.solve(Known() && Goal(Between));
  if (!Free) {
    encode(Shared, subject(/*IsTgt=*/false),
           Free.emplace(Shared, Choices::independent(Shared.Z)));
    WhenFree = contrast(Shared, Checker.Root, *Free, Tgt);
  }
  ExistsForallQuery Rules{Known(),
                          Goal(WhenFree),
                          Free->Open.madeOnce(),
                          Free->Open.perUse(),
                          SmallVector<Term>(Tgt.Open.perUse()),
                          WhenFree.Shown};
  if (Symbol Probe = probeOf(Shared);
      !Tgt.Touches.empty() || Free->ChangesShared)
    Rules.Between.append({Probe.Bits, Probe.Object});
  append_range(Rules.Parts, Tgt.Arguments);
  append_range(Rules.Parts, Tgt.Open.madeOnce());
  append_range(Rules.Parts, Tgt.Open.perUse());
  return play(Engine, Rules, Goal(Between));
}

} // namespace irwhy::refine::smt
