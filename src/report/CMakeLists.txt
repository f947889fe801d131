irwhy_library(irwhyReport
  JsonReport.cpp
  TextReport.cpp
  USES irwhyFinding)
