irwhy_library(irwhyBisect
  Bisect.cpp
  Blame.cpp
  Build.cpp
  CargoBuild.cpp
  ClangBuild.cpp
  ClangProgram.cpp
  CommandLine.cpp
  ProgramRuns.cpp
  Recording.cpp
  Search.cpp
  StandIn.cpp
  Substitution.cpp
  Tester.cpp
  Workarounds.cpp
  USES irwhyExplain)
target_compile_definitions(irwhyBisect PRIVATE IRWHY_TOOLS="${LLVM_TOOLS_BINARY_DIR}")

# The probe is compiled when it is needed, with the path of its records in it.
irwhy_embed(irwhyBisect Probe.c)
# Never built: it tells clang-tidy and editors how that is done.
add_library(irwhyProbeSources OBJECT EXCLUDE_FROM_ALL Probe.c)
target_compile_options(irwhyProbeSources PRIVATE
  -DIRWHY_RUNS="runs" -Wall -Wextra $<$<BOOL:${IRWHY_WERROR}>:-Werror>)
