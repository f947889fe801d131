irwhy_library(irwhyFinding
  Archive.cpp
  Diagnosis.cpp
  Finding.cpp
  USES irwhySupport)
