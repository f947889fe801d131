add_subdirectory(cxxlib)

# The `main` that libraries of machine code are linked with. libLLVM needs libffi too, so the
# library is there wherever irwhy runs, though only under its versioned name.
find_path(LIBFFI_INCLUDE_DIR ffi.h)
find_library(LIBFFI_LIBRARY ffi)
if(NOT LIBFFI_INCLUDE_DIR OR NOT LIBFFI_LIBRARY)
  message(FATAL_ERROR "libffi was not found. Install its development files "
    "(Debian: libffi-dev), or add its prefix to CMAKE_PREFIX_PATH.")
endif()
file(REAL_PATH ${LIBFFI_LIBRARY} libffi)
string(REGEX MATCH "libffi\\.(so\\.[0-9]+|so|a)" libffi ${libffi})
set(process ${CMAKE_CURRENT_BINARY_DIR}/Process.embedded)
set(process_flags -std=c++20 -O2 -fPIE -fno-builtin -idirafter ${LIBFFI_INCLUDE_DIR} -Wall -Wextra)
if(IRWHY_WERROR)
  list(APPEND process_flags -Werror)
endif()
add_custom_command(OUTPUT ${process} DEPENDS native/Process.cpp native/Protocol.h VERBATIM
  COMMAND ${CMAKE_CXX_COMPILER} ${process_flags}
    -c ${CMAKE_CURRENT_SOURCE_DIR}/native/Process.cpp -o ${process})
# Never built: it tells clang-tidy and editors how that is compiled.
add_library(irwhyProcessSources OBJECT EXCLUDE_FROM_ALL native/Process.cpp)
target_compile_options(irwhyProcessSources PRIVATE ${process_flags})

irwhy_library(irwhyExec
  Agreement.cpp
  Coroutines.cpp
  Examine.cpp
  Frame.cpp
  Globals.cpp
  Interpreter.cpp
  Linker.cpp
  LoopAllocas.cpp
  Machine.cpp
  Marks.cpp
  Missing.cpp
  Mistakes.cpp
  Origin.cpp
  Outcome.cpp
  Repetition.cpp
  RunStatus.cpp
  RustStd.cpp
  Shape.cpp
  Structors.cpp
  ValueAttributes.cpp
  fast/Address.cpp
  fast/Branch.cpp
  fast/Call.cpp
  fast/Float.cpp
  fast/Integer.cpp
  fast/Library.cpp
  fast/Memory.cpp
  fast/Move.cpp
  fast/Plain.cpp
  fast/Stack.cpp
  fast/Wide.cpp
  jit/Assembler.cpp
  jit/Call.cpp
  jit/Compiler.cpp
  jit/Float.cpp
  jit/Inline.cpp
  jit/Integer.cpp
  jit/JIT.cpp
  jit/Memory.cpp
  jit/RegisterCache.cpp
  jit/Stack.cpp
  jit/Switch.cpp
  jit/Values.cpp
  kernel/ABI.cpp
  kernel/Descriptors.cpp
  kernel/Epoll.cpp
  kernel/FileMappings.cpp
  kernel/FileSystem.cpp
  kernel/HostFiles.cpp
  kernel/Mappings.cpp
  kernel/Names.cpp
  kernel/Poll.cpp
  kernel/Process.cpp
  kernel/ReadWrite.cpp
  kernel/SignalCalls.cpp
  kernel/Signals.cpp
  kernel/Status.cpp
  kernel/SystemCalls.cpp
  kernel/Transfer.cpp
  libc/Atomic.cpp
  libc/Calendar.cpp
  libc/Character.cpp
  libc/Complex.cpp
  libc/Cxx.cpp
  libc/Environment.cpp
  libc/Exception.cpp
  libc/Fenv.cpp
  libc/Files.cpp
  libc/Folders.cpp
  libc/Format.cpp
  libc/Heap.cpp
  libc/HostCxx.cpp
  libc/Jump.cpp
  libc/Library.cpp
  libc/Locale.cpp
  libc/Lock.cpp
  libc/Math.cpp
  libc/MemoryStreams.cpp
  libc/Model.cpp
  libc/Number.cpp
  libc/Open.cpp
  libc/OpenMP.cpp
  libc/Print.cpp
  libc/Process.cpp
  libc/Read.cpp
  libc/Rtti.cpp
  libc/Scan.cpp
  libc/Sort.cpp
  libc/String.cpp
  libc/Text.cpp
  libc/Thread.cpp
  libc/Time.cpp
  libc/TimeZone.cpp
  libc/Variables.cpp
  libc/Wait.cpp
  libc/Wide.cpp
  libc/WideText.cpp
  lower/Emitter.cpp
  lower/Locals.cpp
  lower/Lower.cpp
  lower/Registers.cpp
  memory/Access.cpp
  memory/Contents.cpp
  memory/Encoding.cpp
  memory/Faults.cpp
  memory/Memory.cpp
  memory/Reach.cpp
  monitor/AllocatedBlocks.cpp
  monitor/AttributeMonitor.cpp
  monitor/BasedOnTracker.cpp
  monitor/Contract.cpp
  monitor/BodySummaries.cpp
  monitor/Progress.cpp
  monitor/Scopes.cpp
  monitor/TypeTags.cpp
  monitor/VarArgTypes.cpp
  monitor/Violation.cpp
  native/Audit.cpp
  native/Callbacks.cpp
  native/NativeCalls.cpp
  native/NativeLibraries.cpp
  native/SharedMemory.cpp
  native/Signature.cpp
  semantics/Aggregate.cpp
  semantics/Assembly.cpp
  semantics/Call.cpp
  semantics/Cast.cpp
  semantics/Constrained.cpp
  semantics/Control.cpp
  semantics/EffectIntrinsics.cpp
  semantics/Execute.cpp
  semantics/Float.cpp
  semantics/FloatHints.cpp
  semantics/FloatIntrinsics.cpp
  semantics/HostMath.cpp
  semantics/Integer.cpp
  semantics/IntegerIntrinsics.cpp
  semantics/Memory.cpp
  semantics/MismatchedCall.cpp
  semantics/Pointer.cpp
  semantics/Rounding.cpp
  semantics/Unwind.cpp
  semantics/VarArgs.cpp
  semantics/VectorIntrinsics.cpp
  semantics/x86/Dispatch.cpp
  semantics/x86/Effects.cpp
  semantics/x86/Float.cpp
  semantics/x86/Integer.cpp
  semantics/x86/Polynomial.cpp
  semantics/x86/Processor.cpp
  semantics/x86/Strings.cpp
  threads/Deadlock.cpp
  threads/Fiber.cpp
  threads/RaceDetector.cpp
  threads/Scheduler.cpp
  threads/Thread.cpp
  ${process}
  USES irwhyIR irwhyCxxLibrary)
set_source_files_properties(native/NativeLibraries.cpp PROPERTIES
  OBJECT_DEPENDS ${process}
  COMPILE_DEFINITIONS
    "IRWHY_PROCESS_OBJECT=\"${process}\";IRWHY_LIBFFI=\"${libffi}\";IRWHY_TOOLS=\"${LLVM_TOOLS_BINARY_DIR}\"")

# One wide load of a slot whose halves were just stored apart stalls the processor.
target_compile_options(irwhyExec PRIVATE -fno-tree-slp-vectorize)

# Handlers end in tail calls, which GCC makes only when it optimizes.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  get_target_property(handlers irwhyExec SOURCES)
  list(FILTER handlers INCLUDE REGEX "^fast/")
  set_source_files_properties(${handlers} PROPERTIES
    COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
endif()
