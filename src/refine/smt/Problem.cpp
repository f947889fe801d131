#include "refine/smt/Problem.h"
#include "exec/Machine.h"
#include "refine/smt/ExistsForall.h"

using namespace llvm;

namespace irwhy::refine::smt {

EncodingRequest Problem::subject(bool IsTgt) const {
  return {IsTgt ? Checker.TgtRoot : Checker.Root, Checker.Root,
          Checker.Src.machine().Built.Semantics, Within.MaxOperations,
          IsTgt ? Within.TgtPath : Within.SrcPath};
}

Problem::Problem(Context Z, RefinementChecker &Checker, const Scope &Within)
    : Shared(Z, Checker.Pair, Within.AllowsUndef), Tgt(Shared, Choices(Z)),
      Src(Shared, Choices(Z, &Tgt.Nondet)), Checker(Checker), Within(Within) {
  if (Within.Layout)
    concretizePointers(*Within.Layout);
  encode(Shared, subject(/*IsTgt=*/true), Tgt);
  encode(Shared, subject(/*IsTgt=*/false), Src);
  Conditions = encodeRefinement(Shared, Checker.Root, Src, Tgt);
}

Solution Problem::find(Solver &Engine,
                       function_ref<Term(const RefinementConditions &)> Goal,
                       bool MustBeReplayable) {
  auto Known = [&] {
    return MustBeReplayable ? Shared.Axioms && Shared.IsReplayable
                            : Shared.Axioms;
  };
  if (Goal(Conditions).isFalse() || !Src.Nondet.madeAny())
    return Engine.solve(Known() && Goal(Conditions));
  if (!Free) {
    encode(Shared, subject(/*IsTgt=*/false),
           Free.emplace(Shared, Choices::independent(Shared.Z)));
    FreeConditions = encodeRefinement(Shared, Checker.Root, *Free, Tgt);
  }
  ExistsForallQuery Query{Known(),
                          Goal(FreeConditions),
                          Free->Nondet.madeOnce(),
                          Free->Nondet.perUse(),
                          SmallVector<Term>(Tgt.Nondet.perUse()),
                          FreeConditions.Shown};
  if (SymScalar Probe = probeOf(Shared);
      !Tgt.Accesses.empty() || Free->ChangesShared)
    Query.InnerVariables.append({Probe.Bits, Probe.Object});
  append_range(Query.Parts, Tgt.Arguments);
  append_range(Query.Parts, Tgt.Nondet.madeOnce());
  append_range(Query.Parts, Tgt.Nondet.perUse());
  return solveExistsForall(Engine, Query, Goal(Conditions));
}

} // namespace irwhy::refine::smt
