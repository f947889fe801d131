irwhy_library(irwhyTriage
  BuildFolder.cpp
  Change.cpp
  Classifier.cpp
  Dependencies.cpp
  Digest.cpp
  FailedFile.cpp
  Line.cpp
  Log.cpp
  Marker.cpp
  OtherBuilds.cpp
  Rerun.cpp
  Script.cpp
  Stack.cpp
  Steps.cpp
  Stream.cpp
  Targets.cpp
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
