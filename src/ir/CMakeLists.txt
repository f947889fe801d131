irwhy_library(irwhyIR
  AllowList.cpp
  Annotations.cpp
  AnnotationsInText.cpp
  AttributeGroups.cpp
  Builtins.cpp
  ClangJobs.cpp
  Compile.cpp
  CompileCommands.cpp
  Constructs.cpp
  DebugInfo.cpp
  Dump.cpp
  Embedded.cpp
  Flatten.cpp
  Incomplete.cpp
  Layout.cpp
  Libraries.cpp
  Link.cpp
  Load.cpp
  LoadedModule.cpp
  Locate.cpp
  Markdown.cpp
  Nesting.cpp
  ParseError.cpp
  Positions.cpp
  Print.cpp
  References.cpp
  Rust.cpp
  SavedFile.cpp
  SourceFiles.cpp
  StructABI.cpp
  TypedAddresses.cpp
  Verify.cpp
  Words.cpp
  USES irwhyFinding)
set_source_files_properties(Compile.cpp PROPERTIES
  COMPILE_DEFINITIONS IRWHY_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang")
