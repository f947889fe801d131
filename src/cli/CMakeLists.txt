irwhy_library(irwhyCommands
  Arguments.cpp
  Bisect.cpp
  CommandTable.cpp
  Compare.cpp
  CompilerFlags.cpp
  Diagnose.cpp
  Explain.cpp
  Fields.cpp
  Flatten.cpp
  Fuzz.cpp
  Help.cpp
  Html.cpp
  Inputs.cpp
  Installed.cpp
  Manual.cpp
  Options.cpp
  Outputs.cpp
  PastedClang.cpp
  PrintAnswer.cpp
  Project.cpp
  Reduce.cpp
  Run.cpp
  RunLines.cpp
  RustFlags.cpp
  Stopped.cpp
  Trace.cpp
  Triage.cpp
  Usage.cpp
  Wrap.cpp
  USES irwhyBisect irwhyFuzz irwhyReduce irwhyReport)
set_source_files_properties(Help.cpp PROPERTIES
  COMPILE_DEFINITIONS IRWHY_VERSION="${PROJECT_VERSION}")

add_executable(irwhy Main.cpp)
irwhy_configure(irwhy)
target_link_libraries(irwhy PRIVATE irwhyCommands)
install(TARGETS irwhy DESTINATION bin)

add_executable(irwhy-manual WriteManual.cpp)
irwhy_configure(irwhy-manual)
target_link_libraries(irwhy-manual PRIVATE irwhyCommands)
set_target_properties(irwhy-manual PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT irwhy.1 irwhy.bash DEPENDS irwhy-manual
  COMMAND irwhy-manual man > irwhy.1
  COMMAND irwhy-manual bash > irwhy.bash)
add_custom_target(irwhyManual DEPENDS irwhy.1 irwhy.bash)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/irwhy.1 DESTINATION share/man/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/irwhy.bash
  DESTINATION share/bash-completion/completions RENAME irwhy)

add_dependencies(irwhy irwhyManual irwhyPlugin irwhyRuntime irwhyStaticRuntime)
