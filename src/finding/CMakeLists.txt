irwhy_library(irwhyFinding
  Encode.cpp
  Finding.cpp
  Report.cpp
  USES irwhySupport)
