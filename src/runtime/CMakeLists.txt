# Users' programs link this, so it is C and needs only libc.
set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/irwhy)

add_library(irwhyRuntimeObjects OBJECT Blocks.c Entry.c Output.c)
target_include_directories(irwhyRuntimeObjects PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(irwhyRuntimeObjects PRIVATE _GNU_SOURCE)
target_compile_options(irwhyRuntimeObjects PRIVATE
  -Wall -Wextra $<$<BOOL:${IRWHY_WERROR}>:-Werror> -fPIC -fvisibility=hidden)

# Shared, so that a program and its libraries write one file. It stays when the
# last of them is unloaded, since it has their counts.
add_library(irwhyRuntime SHARED $<TARGET_OBJECTS:irwhyRuntimeObjects>)
target_link_options(irwhyRuntime PRIVATE LINKER:-z,nodelete -pthread)
add_library(irwhyStaticRuntime STATIC $<TARGET_OBJECTS:irwhyRuntimeObjects>)
set_target_properties(irwhyRuntime irwhyStaticRuntime PROPERTIES
  OUTPUT_NAME irwhy-fields
  LIBRARY_OUTPUT_DIRECTORY ${folder} ARCHIVE_OUTPUT_DIRECTORY ${folder})
install(TARGETS irwhyRuntime irwhyStaticRuntime DESTINATION lib/irwhy)

foreach(basis source optimized)
  configure_file(fields.cfg.in ${folder}/fields-${basis}.cfg @ONLY)
  install(FILES ${folder}/fields-${basis}.cfg DESTINATION lib/irwhy)
endforeach()
