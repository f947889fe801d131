irwhy_library(irwhyTriage
  Change.cpp
  Classifier.cpp
  Digest.cpp
  Line.cpp
  Log.cpp
  Marker.cpp
  Read.cpp
  Rerun.cpp
  Results.cpp
  Stack.cpp
  Steps.cpp
  Stream.cpp
  FailedFile.cpp
  TextLog.cpp
  Tree.cpp
  Triage.cpp
  USES irwhyIR)
irwhy_embed(irwhyTriage llvm-project.json)
