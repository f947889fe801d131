file(GLOB mutations CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} mutations/*.cpp)
irwhy_library(irwhyFuzz
  Batch.cpp
  Bugs.cpp
  Change.cpp
  Constants.cpp
  Corpus.cpp
  Expressions.cpp
  Extract.cpp
  Fuzz.cpp
  Mutate.cpp
  MutationContext.cpp
  OldRelease.cpp
  Operations.cpp
  Retype.cpp
  Types.cpp
  Worker.cpp
  ${mutations}
  USES irwhyProject irwhyReduce)
