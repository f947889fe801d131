irwhy_library(irwhySupport
  Child.cpp
  Diff.cpp
  Progress.cpp
  Shell.cpp
  Text.cpp)
