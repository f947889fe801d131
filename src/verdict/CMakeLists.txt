irwhy_library(irwhyVerdict
  Bisection.cpp
  Confirmation.cpp
  Executor.cpp
  FailureOracle.cpp
  FunctionOracle.cpp
  PassExecutions.cpp
  RunFacts.cpp
  RunOracle.cpp
  StaleAnalysis.cpp
  Suspects.cpp
  Version.cpp
  Withhold.cpp
  USES irwhyPipeline irwhyRefine)
