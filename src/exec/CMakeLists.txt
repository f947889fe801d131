add_subdirectory(cxxlib)

irwhy_library(irwhyExec
  Agreement.cpp
  Examine.cpp
  Frame.cpp
  Globals.cpp
  Interpreter.cpp
  Linker.cpp
  Machine.cpp
  Marks.cpp
  Mistakes.cpp
  Origin.cpp
  Outcome.cpp
  Repetition.cpp
  RunStatus.cpp
  Shape.cpp
  Structors.cpp
  ValueAttributes.cpp
  fast/Address.cpp
  fast/Branch.cpp
  fast/Call.cpp
  fast/Float.cpp
  fast/Heap.cpp
  fast/Integer.cpp
  fast/Memory.cpp
  fast/Move.cpp
  fast/Plain.cpp
  fast/Stack.cpp
  libc/Atomic.cpp
  libc/Character.cpp
  libc/Cxx.cpp
  libc/Exception.cpp
  libc/Files.cpp
  libc/Format.cpp
  libc/Heap.cpp
  libc/Jump.cpp
  libc/Library.cpp
  libc/Math.cpp
  libc/Model.cpp
  libc/Number.cpp
  libc/Open.cpp
  libc/Print.cpp
  libc/Process.cpp
  libc/Read.cpp
  libc/Rtti.cpp
  libc/Scan.cpp
  libc/Sort.cpp
  libc/String.cpp
  libc/Time.cpp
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
  monitor/AttributeMonitor.cpp
  monitor/BasedOnTracker.cpp
  monitor/Contract.cpp
  monitor/BodySummaries.cpp
  monitor/Progress.cpp
  monitor/Scopes.cpp
  monitor/TypeTags.cpp
  monitor/Violation.cpp
  semantics/Aggregate.cpp
  semantics/Assembly.cpp
  semantics/Call.cpp
  semantics/Cast.cpp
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
  semantics/Unwind.cpp
  semantics/VarArgs.cpp
  semantics/VectorIntrinsics.cpp
  semantics/X86Intrinsics.cpp
  USES irwhyIR irwhyCxxLibrary)

# Handlers end in tail calls, which GCC makes only when it optimizes.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  get_target_property(handlers irwhyExec SOURCES)
  list(FILTER handlers INCLUDE REGEX "^fast/")
  set_source_files_properties(${handlers} PROPERTIES
    COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
endif()
