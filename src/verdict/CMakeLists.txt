irwhy_library(irwhyVerdict
  Bisection.cpp
  Confirmation.cpp
  Executor.cpp
  FailureOracle.cpp
  FunctionOracle.cpp
  Harmless.cpp
  PassExecutions.cpp
  RedefinedBuiltins.cpp
  RunOracle.cpp
  StaleAnalysis.cpp
  Suspects.cpp
  VerifiedAnnotations.cpp
  Version.cpp
  Withhold.cpp
  USES irwhyCodeGen)
