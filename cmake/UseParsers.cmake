# Finds libxml2 and RapidJSON, with which `irwhy triage` reads XML and JSON results, and wraps
# them in the target irwhyParsers. RapidJSON is only headers.

find_path(LIBXML2_INCLUDE_DIR libxml/parser.h PATH_SUFFIXES libxml2)
find_library(LIBXML2_LIBRARY xml2)
if(NOT LIBXML2_INCLUDE_DIR OR NOT LIBXML2_LIBRARY)
  message(FATAL_ERROR "libxml2 was not found. Install its development files "
    "(Debian: libxml2-dev), or add its prefix to CMAKE_PREFIX_PATH.")
endif()

find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h)
if(NOT RAPIDJSON_INCLUDE_DIR)
  message(FATAL_ERROR "RapidJSON was not found. Install its headers "
    "(Debian: rapidjson-dev), or add their prefix to CMAKE_PREFIX_PATH.")
endif()

add_library(irwhyParsers INTERFACE)
target_include_directories(irwhyParsers SYSTEM INTERFACE
  ${LIBXML2_INCLUDE_DIR} ${RAPIDJSON_INCLUDE_DIR})
# libirwhy.so is linked from the same archives, but reads no logs and so needs no libxml2.
target_link_libraries(irwhyParsers INTERFACE
  -Wl,--push-state,--as-needed,${LIBXML2_LIBRARY},--pop-state)
