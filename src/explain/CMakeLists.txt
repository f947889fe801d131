irwhy_library(irwhyExplain
  Case.cpp
  Change.cpp
  Claims.cpp
  Doubt.cpp
  Explain.cpp
  Exploit.cpp
  Layout.cpp
  Miscompile.cpp
  PassFailure.cpp
  Reproduce.cpp
  Suspects.cpp
  Trial.cpp
  UserTest.cpp
  USES irwhyPipeline irwhyRefine)
