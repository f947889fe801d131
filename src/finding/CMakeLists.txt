irwhy_library(irwhyFinding
  Finding.cpp
  Report.cpp
  USES irwhySupport)
