# Each library may use only those before it.
set(layers support finding ir exec refine pipeline codegen check verdict explain reduce bisect
  fields triage project fuzz report cli api plugin runtime)
foreach(layer ${layers})
  add_subdirectory(${layer})
endforeach()

list(JOIN layers "," layers)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp *.h)
add_custom_command(OUTPUT layers.checked
  COMMAND ${CMAKE_COMMAND} -DSOURCES=${CMAKE_CURRENT_SOURCE_DIR} -DLAYERS=${layers}
    -P ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake
  COMMAND ${CMAKE_COMMAND} -E touch layers.checked
  DEPENDS ${sources} ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake
  COMMENT "Checking the layers")
add_custom_target(irwhyLayers DEPENDS layers.checked)
add_dependencies(irwhy irwhyLayers)
