irwhy_library(irwhyTriage
  Change.cpp
  Classifier.cpp
  Digest.cpp
  FailedFile.cpp
  Line.cpp
  Log.cpp
  Marker.cpp
  Rerun.cpp
  Stack.cpp
  Steps.cpp
  Stream.cpp
  Tree.cpp
  Triage.cpp
  formats/Detect.cpp
  formats/JUnit.cpp
  formats/LitJson.cpp
  formats/Results.cpp
  formats/Text.cpp
  formats/XmlInput.cpp
  USES irwhyIR)
target_link_libraries(irwhyTriage PRIVATE irwhyParsers)
irwhy_embed(irwhyTriage llvm-project.json)
