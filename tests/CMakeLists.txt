add_library(PlantedFaults MODULE plugin/PlantedFaults.cpp)
target_link_libraries(PlantedFaults PRIVATE irwhyOptions)
set_target_properties(PlantedFaults PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

find_program(LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
add_test(NAME lit COMMAND ${LIT} --succinct --verbose
  --param irwhy=$<TARGET_FILE:irwhy>
  --param plugin=$<TARGET_FILE:PlantedFaults>
  --param sanitized=$<OR:$<BOOL:${IRWHY_SANITIZE}>,$<BOOL:${IRWHY_FUZZ}>>
  --param cmake=${CMAKE_COMMAND}
  --param llvm_tools=${LLVM_TOOLS_BINARY_DIR}
  --param scratch=${CMAKE_CURRENT_BINARY_DIR}
  ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(lit PROPERTIES TIMEOUT 1800)

# Never built: it tells clang-tidy how the examples are compiled. Their test builds them
# as a user would.
add_library(irwhyExamples OBJECT EXCLUDE_FROM_ALL
  ../examples/mask-remainder.cpp
  ../examples/library/count-stores.cpp
  ../examples/library/front-end.c
  ../examples/library/own-pass.cpp)
target_link_libraries(irwhyExamples PRIVATE irwhyLibrary)
