# What libstdc++ and compiler-rt keep out of their headers. These sources are
# compiled to bitcode for the host's target, which irwhy carries and interprets.
# Without clang and libstdc++'s headers it carries none, and programs that need it
# are inconclusive.
set(sources
  Clocks.cpp
  Containers.cpp
  Exceptions.cpp
  Numeric.cpp
  Streams.cpp
  Strings.cpp)

find_program(IRWHY_CLANGXX clang++ PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
find_program(IRWHY_LLVM_LINK llvm-link PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/Library.bc)
set(flags -std=c++17 -O1 -fno-strict-aliasing -fno-access-control
  -Wall -Wextra -Wno-deprecated-declarations)
if(IRWHY_WERROR)
  list(APPEND flags -Werror)
endif()

if(IRWHY_CLANGXX AND IRWHY_LLVM_LINK AND NOT IRWHY_CXXLIB_STATUS EQUAL 0)
  execute_process(COMMAND ${IRWHY_CLANGXX} ${flags} -fsyntax-only ${sources}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} RESULT_VARIABLE status)
  set(IRWHY_CXXLIB_STATUS ${status} CACHE INTERNAL "")
endif()

if(IRWHY_CXXLIB_STATUS EQUAL 0)
  foreach(source ${sources})
    add_custom_command(OUTPUT ${source}.bc DEPENDS ${source} Extract.h Insert.h VERBATIM
      COMMAND ${IRWHY_CLANGXX} ${flags} -emit-llvm -c
        ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${source}.bc)
    list(APPEND parts ${source}.bc)
  endforeach()
  add_custom_command(OUTPUT ${bitcode} DEPENDS ${parts} VERBATIM
    COMMAND ${IRWHY_LLVM_LINK} ${parts} -o ${bitcode})

  # Never built: it tells clang-tidy and editors how these are compiled.
  add_library(irwhyCxxLibrarySources OBJECT EXCLUDE_FROM_ALL ${sources})
  target_compile_options(irwhyCxxLibrarySources PRIVATE ${flags})
else()
  message(WARNING "LLVM 22's clang++ is missing, or cannot compile these "
    "sources. irwhy will not run programs that call into the C++ library.")
  file(WRITE ${bitcode} "")
endif()

irwhy_library(irwhyCxxLibrary Embedded.cpp ${bitcode})
set_source_files_properties(Embedded.cpp PROPERTIES
  OBJECT_DEPENDS ${bitcode}
  COMPILE_DEFINITIONS "IRWHY_BITCODE=\"${bitcode}\"")
