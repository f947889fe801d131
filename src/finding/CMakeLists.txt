irwhy_library(irwhyFinding
  Advice.cpp
  Archive.cpp
  Assumption.cpp
  Diagnosis.cpp
  Finding.cpp
  Settled.cpp
  UserTerms.cpp
  USES irwhySupport)
