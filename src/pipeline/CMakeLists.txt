irwhy_library(irwhyPipeline
  OptFlags.cpp
  OptProgram.cpp
  Optimizer.cpp
  PassText.cpp
  Pipeline.cpp
  StepTracker.cpp
  USES irwhyIR)

set_source_files_properties(OptProgram.cpp PROPERTIES
  COMPILE_DEFINITIONS IRWHY_OPT="${LLVM_TOOLS_BINARY_DIR}/opt")
