# What libstdc++, glibc and compiler-rt keep out of their headers. Each source is
# compiled to bitcode for the host's target, as one member of an archive that irwhy
# carries and interprets. A program pays only for the members that it needs, and
# their constructors run in the order of this list.
set(sources
  Clocks.cpp
  Containers.cpp
  Exceptions.cpp
  Numeric.cpp
  Strings.cpp
  Streams.cpp)

find_program(IRWHY_CLANGXX clang++ PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
find_program(IRWHY_LLVM_AR llvm-ar PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
set(archive ${CMAKE_CURRENT_BINARY_DIR}/Library.a)
set(flags -std=c++17 -O1 -fno-strict-aliasing -fno-access-control
  -Wall -Wextra -Wno-deprecated-declarations)
if(IRWHY_WERROR)
  list(APPEND flags -Werror)
endif()

if(IRWHY_CLANGXX AND IRWHY_LLVM_AR)
  foreach(source ${sources})
    string(MAKE_C_IDENTIFIER ${source} name)
    set(member ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
    # A source that does not compile with the host's headers gives an empty member.
    # Only the programs that need it are then inconclusive.
    if(NOT IRWHY_WERROR)
      set(otherwise || cp /dev/null ${member})
    endif()
    add_custom_command(OUTPUT ${member} DEPENDS ${source} DEPFILE ${member}.d VERBATIM
      COMMAND ${IRWHY_CLANGXX} ${flags} -emit-llvm -MD -MF ${member}.d
        -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${member} ${otherwise})
    list(APPEND members ${member})
  endforeach()
  add_custom_command(OUTPUT ${archive} DEPENDS ${members} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E rm -f ${archive}
    COMMAND ${IRWHY_LLVM_AR} qcs ${archive} ${members})

  # Never built: it tells clang-tidy and editors how these are compiled.
  add_library(irwhyCxxLibrarySources OBJECT EXCLUDE_FROM_ALL ${sources})
  target_compile_options(irwhyCxxLibrarySources PRIVATE ${flags})
else()
  message(WARNING "LLVM 22's clang++ or llvm-ar is missing. "
    "irwhy will not run programs that call into the C++ library.")
  file(WRITE ${archive} "!<arch>\n")
endif()

irwhy_library(irwhyCxxLibrary Embedded.cpp ${archive})
set_source_files_properties(Embedded.cpp PROPERTIES
  OBJECT_DEPENDS ${archive}
  COMPILE_DEFINITIONS "IRWHY_ARCHIVE=\"${archive}\"")
