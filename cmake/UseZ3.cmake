# Finds Z3 and wraps it in the target irwhyZ3. Debian's has no CMake package.

find_path(Z3_INCLUDE_DIR z3.h PATH_SUFFIXES z3)
find_library(Z3_LIBRARY z3)
if(NOT Z3_INCLUDE_DIR OR NOT Z3_LIBRARY)
  message(FATAL_ERROR "Z3 was not found. Install its development files "
    "(Debian: libz3-dev), or add its prefix to CMAKE_PREFIX_PATH.")
endif()

add_library(irwhyZ3 INTERFACE)
target_include_directories(irwhyZ3 SYSTEM INTERFACE ${Z3_INCLUDE_DIR})
target_link_libraries(irwhyZ3 INTERFACE ${Z3_LIBRARY})
