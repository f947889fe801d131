irwhy_library(irwhyPipeline
  Alterations.cpp
  Changes.cpp
  Checkpoint.cpp
  ExternalNames.cpp
  ExternalOpt.cpp
  ExternalPipeline.cpp
  FreshAnalyses.cpp
  IRUnit.cpp
  InstructionTracker.cpp
  LinkedPipeline.cpp
  OptFlags.cpp
  OptLog.cpp
  OptProgram.cpp
  Optimizer.cpp
  PassText.cpp
  PassTracker.cpp
  Pipeline.cpp
  Preconditions.cpp
  RefusedFlags.cpp
  Requirements.cpp
  ValueNames.cpp
  USES irwhyIR)

set_source_files_properties(OptProgram.cpp PROPERTIES
  COMPILE_DEFINITIONS IRWHY_TOOLS="${LLVM_TOOLS_BINARY_DIR}")
