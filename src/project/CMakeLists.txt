irwhy_library(irwhyProject
  Causes.cpp
  ProjectFiles.cpp
  Project.cpp
  Shard.cpp
  USES irwhyCheck)
