irwhy_library(irwhyIR
  Load.cpp
  LoadedModule.cpp
  Nesting.cpp
  ParseError.cpp
  Positions.cpp
  Print.cpp
  Verify.cpp
  USES irwhyFinding)
