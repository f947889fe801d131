irwhy_library(irwhyReport
  BugReport.cpp
  JsonReport.cpp
  TextReport.cpp
  USES irwhyFinding)
