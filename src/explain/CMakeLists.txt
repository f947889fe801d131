irwhy_library(irwhyExplain
  Case.cpp
  Change.cpp
  Explain.cpp
  Exploit.cpp
  Miscompile.cpp
  PassFailure.cpp
  Reproduce.cpp
  UncheckedPromises.cpp
  USES irwhyPipeline irwhyRefine)
