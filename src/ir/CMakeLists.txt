irwhy_library(irwhyIR
  Load.cpp
  LoadedModule.cpp
  Locate.cpp
  Nesting.cpp
  ParseError.cpp
  Positions.cpp
  Print.cpp
  SourceFiles.cpp
  Verify.cpp
  USES irwhyFinding)
