file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/codes/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page ${pages})
  cmake_path(GET page STEM name)
  file(READ ${page} text)
  string(APPEND rows "{\"${name}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT Pages.inc CONTENT "@rows@" @ONLY)

irwhy_library(irwhyReport
  BugReport.cpp
  CoverageWords.cpp
  FieldsCsv.cpp
  FieldsJson.cpp
  FieldsText.cpp
  FieldsWords.cpp
  FuzzWords.cpp
  JsonReport.cpp
  JsonWriter.cpp
  Markdown.cpp
  Marks.cpp
  MistakeWords.cpp
  Pages.cpp
  ProjectReport.cpp
  SarifReport.cpp
  Summary.cpp
  TextFinding.cpp
  TextReport.cpp
  TriageReport.cpp
  html/Commands.cpp
  html/Finding.cpp
  html/Page.cpp
  html/Structs.cpp
  html/Verdict.cpp
  USES irwhyFields irwhyProject irwhyTriage)
irwhy_embed(irwhyReport html/Page.css html/Page.html html/Timeline.js
  ${PROJECT_SOURCE_DIR}/docs/reasons.md)
set_source_files_properties(SarifReport.cpp html/Page.cpp PROPERTIES
  COMPILE_DEFINITIONS IRWHY_VERSION="${PROJECT_VERSION}")
