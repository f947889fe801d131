// Putting an input on which two versions differ into words, or into a program.

#ifndef IRWHY_REFINE_COUNTEREXAMPLE_PRESENT_H
#define IRWHY_REFINE_COUNTEREXAMPLE_PRESENT_H

#include "finding/Diagnosis.h"
#include "refine/RefinementChecker.h"

namespace irwhy::refine {

// Describe.cpp

CounterexampleText describeEnvironment(const Environment &In,
                                       const Function &Root);

// FirstDivergence.cpp

/// Adds to \p Problem the first value in which the two runs of \p Wrong differ.
/// The note is a label on a line of \p UsersFile, if that has the value under
/// the same name. It is the checker's source, or what passes made that from.
void noteFirstDivergence(RefinementChecker &Checker, Experiment &Wrong,
                         const LoadedModule &UsersFile, Finding &Problem);

// Tags.cpp

/// Whether \p Root, run in the environment of \p Wrong, surely keeps its TBAA
/// tags and invariant loads in every way that passes rely on.
bool keepsTags(FunctionHarness &On, const Function &Root, Experiment &Wrong,
               exec::Limits Limit);

// TestSide.cpp

/// Rewrites the module of \p Root, a copy, so that all it exports is
/// `irwhy.run.SIDE`, which ends by giving `irwhy.report` the value that
/// differs.
void buildSide(Function &Root, const Experiment &Wrong, StringRef Side);

// TestProgram.cpp

/// The text of a module whose main runs both versions in the environment of
/// \p Wrong, prints the value that differs, and fails. It has been seen to do
/// so.
Expected<std::string> writeTestProgram(const RefinementChecker &Checker,
                                       const Experiment &Wrong);

/// The same for a target that is machine code. The program has only the source,
/// and the value that it must give, so it succeeds when it is interpreted.
Expected<std::string> writeMachineTest(const RefinementChecker &Checker,
                                       Experiment Wrong);

} // namespace irwhy::refine

#endif
