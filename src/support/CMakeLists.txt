irwhy_library(irwhySupport
  Child.cpp
  Diff.cpp
  Progress.cpp
  Text.cpp)
