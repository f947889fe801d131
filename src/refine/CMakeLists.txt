irwhy_library(irwhyRefine
  Behaviour.cpp
  USES irwhyExec)
