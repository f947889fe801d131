irwhy_library(irwhyFinding
  Archive.cpp
  Assumption.cpp
  Diagnosis.cpp
  Finding.cpp
  USES irwhySupport)
