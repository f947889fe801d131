# What libstdc++, glibc and compiler-rt keep out of their headers. Each source is
# compiled to bitcode for the host's target, as one member of an archive that irwhy
# carries and interprets. A program pays only for the members that it needs, and
# their constructors run in the order of this list.
set(sources
  Strings.cpp
  CharConv.cpp
  Clocks.cpp
  Containers.cpp
  DebugMode.cpp
  Exceptions.cpp
  Handlers.cpp
  Hashing.cpp
  MemoryResources.cpp
  Numeric.cpp
  Placeholders.cpp
  SystemError.cpp
  Threads.cpp
  Utilities.cpp
  locale/Locale.cpp
  locale/Codecvt.cpp
  locale/Ctype.cpp
  locale/Money.cpp
  locale/Numbers.cpp
  locale/Text.cpp
  locale/Time.cpp
  locale/Unicode.cpp
  streams/IosBase.cpp
  streams/Streams.cpp
  streams/FileStreams.cpp
  streams/StringStreams.cpp
  streams/Standard.cpp
  filesystem/Path.cpp
  filesystem/Changes.cpp
  filesystem/Iterators.cpp
  filesystem/Queries.cpp)
set(c_sources
  libc/Addresses.c
  libc/Calendar.c
  libc/Complex.c
  libc/Environment.c
  libc/Errors.c
  libc/Fenv.c
  libc/Fnmatch.c
  libc/Folders.c
  libc/Fortified.c
  libc/Glob.c
  libc/Iconv.c
  libc/Math.c
  libc/Messages.c
  libc/Multibyte.c
  libc/Obstack.c
  libc/Options.c
  libc/Process.c
  libc/Random.c
  libc/RegexCompile.c
  libc/RegexMatch.c
  libc/Search.c
  libc/Strings.c
  libc/WideStrings.c)

find_program(IRWHY_CLANGXX clang++ PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
find_program(IRWHY_LLVM_AR llvm-ar PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
set(archive ${CMAKE_CURRENT_BINARY_DIR}/Library.a)
set(flags -std=c++20 -O1 -fno-strict-aliasing -fno-access-control -fno-c++-static-destructors
  -I${PROJECT_SOURCE_DIR}/src -Wall -Wextra -Wno-deprecated-declarations)
# An exception may pass through these. They define what the headers would inline.
set(c_flags -xc -std=gnu23 -O1 -fno-strict-aliasing -fexceptions
  -D_GNU_SOURCE -D__NO_INLINE__ -U_FORTIFY_SOURCE -Wall -Wextra)
if(IRWHY_WERROR)
  list(APPEND flags -Werror)
  list(APPEND c_flags -Werror)
endif()

# add_member(<source> <flag>...)
function(add_member source)
  string(MAKE_C_IDENTIFIER "${source}${ARGN}" name)
  set(member ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
  if(source IN_LIST c_sources)
    set(flags ${c_flags})
  endif()
  # A source that does not compile with the host's headers gives an empty member.
  # Only the programs that need it are then inconclusive.
  if(NOT IRWHY_WERROR)
    set(otherwise || cp /dev/null ${member})
  endif()
  add_custom_command(OUTPUT ${member} DEPENDS ${source} DEPFILE ${member}.d VERBATIM
    COMMAND ${IRWHY_CLANGXX} ${flags} ${ARGN} -emit-llvm -MD -MF ${member}.d
      -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${member} ${otherwise})
  set(members ${members} ${member} PARENT_SCOPE)
endfunction()

if(IRWHY_CLANGXX AND IRWHY_LLVM_AR)
  foreach(source ${sources} ${c_sources})
    add_member(${source})
  endforeach()
  foreach(source ${sources})
    file(STRINGS ${source} is_for_each_character REGEX "include .*Char.h")
    if(is_for_each_character)
      add_member(${source} -DIRWHY_WIDE)
    endif()
  endforeach()
  # Before C++20, `str()` is another function.
  add_member(streams/StringStreams.cpp -std=c++17)
  add_member(streams/StringStreams.cpp -std=c++17 -DIRWHY_WIDE)
  add_custom_command(OUTPUT ${archive} DEPENDS ${members} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E rm -f ${archive}
    COMMAND ${IRWHY_LLVM_AR} qcs ${archive} ${members})

  # Never built: it tells clang-tidy and editors how these are compiled.
  add_library(irwhyCxxLibrarySources OBJECT EXCLUDE_FROM_ALL ${sources} ${c_sources})
  target_compile_options(irwhyCxxLibrarySources PRIVATE
    "$<IF:$<COMPILE_LANGUAGE:C>,${c_flags},${flags}>")
else()
  message(WARNING "LLVM 22's clang++ or llvm-ar is missing. "
    "irwhy will not run programs that call into the C++ library.")
  file(WRITE ${archive} "!<arch>\n")
endif()

irwhy_library(irwhyCxxLibrary Embedded.cpp ${archive})
set_source_files_properties(Embedded.cpp PROPERTIES
  OBJECT_DEPENDS ${archive}
  COMPILE_DEFINITIONS "IRWHY_ARCHIVE=\"${archive}\"")
