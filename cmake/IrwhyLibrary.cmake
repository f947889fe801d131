# The options and the precompiled header that every target shares.

add_library(irwhyOptions INTERFACE)
target_include_directories(irwhyOptions INTERFACE ${PROJECT_SOURCE_DIR}/src)
# The interpreter rounds a product before it adds to it, on every host.
target_compile_options(irwhyOptions INTERFACE
  -Wall -Wextra $<$<BOOL:${IRWHY_WERROR}>:-Werror> -ffp-contract=off)
# The same objects go into the program, the library and the plugin.
target_compile_options(irwhyOptions INTERFACE -fPIC -fvisibility=hidden)
# GCC takes the value of a tested std::optional for uninitialized.
target_compile_options(irwhyOptions INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
# GCC 12 warns wrongly inside its own `"literal" + std::string`.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  target_compile_options(irwhyOptions INTERFACE
    -Wno-array-bounds -Wno-restrict -Wno-stringop-overflow -Wno-stringop-overread)
endif()
target_link_libraries(irwhyOptions INTERFACE irwhyLLVM)

# Apart from the options, since opt must be able to load the tests' plugin.
add_library(irwhySanitizers INTERFACE)
if(IRWHY_SANITIZE OR IRWHY_FUZZ)
  add_library(irwhySanitizerOptions OBJECT fuzz/SanitizerOptions.cpp)
  set_target_properties(irwhySanitizerOptions PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(irwhySanitizerOptions PRIVATE
    REPORT="${PROJECT_BINARY_DIR}/sanitizer-report")
  target_compile_options(irwhySanitizers INTERFACE -O1 -gline-tables-only -UNDEBUG
    -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all
    $<$<BOOL:${IRWHY_FUZZ}>:-fsanitize=fuzzer-no-link>)
  target_link_options(irwhySanitizers INTERFACE -fsanitize=address,undefined)
  target_link_libraries(irwhySanitizers INTERFACE $<TARGET_OBJECTS:irwhySanitizerOptions>)
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without these settings, ccache passes over users of a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
    CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
  target_compile_options(irwhyOptions INTERFACE
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(irwhyPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(irwhyPrecompiled PRIVATE irwhyOptions irwhySanitizers)
target_precompile_headers(irwhyPrecompiled PRIVATE
  <llvm/ADT/StringExtras.h>
  <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>
  <llvm/IR/Operator.h>
  <llvm/Support/Error.h>
  <llvm/Support/FormatVariadic.h>)

function(irwhy_configure target)
  target_link_libraries(${target} PUBLIC irwhyOptions irwhySanitizers)
  target_precompile_headers(${target} REUSE_FROM irwhyPrecompiled)
endfunction()

# Most of a file's compile time goes on the LLVM templates that it instantiates, so the files of
# one folder are compiled as one unit. The linter reads a whole target as one.
function(irwhy_unity_build target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    if(IRWHY_LINT OR NOT folder)
      set(folder ${target})
    endif()
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# irwhy_library(<name> <source>... [USES <library>...])
function(irwhy_library name)
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  irwhy_configure(${name})
  irwhy_unity_build(${name})
  target_link_libraries(${name} PUBLIC ${ARG_USES})
endfunction()

# irwhy_embed(<target> <file>...) makes a string literal of each, in its name with `.inc`.
function(irwhy_embed target)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(path ${ARGN})
    cmake_path(GET path FILENAME name)
    file(READ ${path} text)
    file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"file(@text@)file\"" @ONLY)
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
