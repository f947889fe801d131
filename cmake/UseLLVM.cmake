# Finds LLVM 22 and wraps it in the target irwhyLLVM.

# LLVM's package accepts only the exact minor version that was asked for.
find_package(LLVM 22.1 CONFIG HINTS /usr/lib/llvm-22)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "LLVM 22 was not found. Install its development files "
    "(Debian: llvm-22-dev and libzstd-dev), or pass "
    "-DLLVM_DIR=<prefix>/lib/cmake/llvm.")
endif()
# A pass plugin must find LLVM's symbols in the process that loads it.
if(NOT TARGET LLVM)
  message(FATAL_ERROR "The LLVM in ${LLVM_DIR} has no shared libLLVM. "
    "Build it with -DLLVM_LINK_LLVM_DYLIB=ON.")
endif()

add_library(irwhyLLVM INTERFACE)
target_include_directories(irwhyLLVM SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_compile_options(irwhyLLVM INTERFACE ${llvm_definitions} -fno-exceptions)
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(irwhyLLVM INTERFACE -fno-rtti)
endif()
target_link_libraries(irwhyLLVM INTERFACE LLVM)
