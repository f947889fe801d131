irwhy_library(irwhySupport Backtrace.cpp Child.cpp Diff.cpp Files.cpp Log
                  .cpp Progress.cpp Shell.cpp Text.cpp)
