# Run with -P, -DSOURCES=<src> and -DLAYERS=<folders, lowest first, with commas>.
# It fails if a file reaches where docs/architecture.md says that it may not.

cmake_minimum_required(VERSION 3.20)
string(REPLACE "," ";" layers "${LAYERS}")

foreach(layer ${layers})
  list(APPEND allowed ${layer})
  set(usable ${allowed})
  if(layer MATCHES "^(fields|triage)$")
    list(REMOVE_ITEM usable exec refine pipeline codegen check verdict explain reduce bisect)
  elseif(layer MATCHES "^(api|plugin|runtime)$")
    list(REMOVE_ITEM usable cli)
  endif()

  file(GLOB_RECURSE files RELATIVE ${SOURCES}
    ${SOURCES}/${layer}/*.c ${SOURCES}/${layer}/*.cpp ${SOURCES}/${layer}/*.h)
  foreach(file ${files})
    file(READ ${SOURCES}/${file} text)
    string(REGEX MATCHALL "#include [\"<][a-z.]+/" includes "${text}")
    foreach(include ${includes})
      string(REGEX REPLACE ".*[\"<](.*)/" "\\1" used "${include}")
      if((used IN_LIST layers OR used STREQUAL "..") AND NOT used IN_LIST usable)
        message(SEND_ERROR "${file} may not use ${used}/")
      endif()
    endforeach()
    if(text MATCHES "#include <z3" AND NOT file MATCHES "^refine/smt/z3/")
      message(SEND_ERROR "${file} may not use Z3")
    endif()
    # A child's standard error is its log.
    if(text MATCHES "[^a-zA-Z](outs|errs)\\(\\)" AND NOT file MATCHES "^(cli/|support/Shell)")
      message(SEND_ERROR "${file} may not print")
    endif()
  endforeach()
endforeach()
