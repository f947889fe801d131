irwhy_library(irwhyCodeGen
  CodeGenerator.cpp
  Link.cpp
  Llc.cpp
  LlcFlags.cpp
  LlcLog.cpp
  MachineCode.cpp
  NativeMatch.cpp
  NativeMemory.cpp
  Replay.cpp
  Runner.cpp
  Targets.cpp
  Wrappers.cpp
  USES irwhyPipeline irwhyRefine)
target_compile_definitions(irwhyCodeGen PRIVATE IRWHY_TOOLS="${LLVM_TOOLS_BINARY_DIR}")

# The harness is compiled when it is needed, for the target and the ABI of the code under test.
irwhy_embed(irwhyCodeGen
  harness/AArch64.h harness/Protocol.h harness/RISCV64.h harness/Runner.c harness/X86_64.h)

# Never built: it tells clang-tidy and editors how the harness is compiled.
add_library(irwhyHarnessSources OBJECT EXCLUDE_FROM_ALL harness/Runner.c)
target_compile_options(irwhyHarnessSources PRIVATE
  -std=gnu23 -ffreestanding -Wall -Wextra $<$<BOOL:${IRWHY_WERROR}>:-Werror>
  "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/harness/Protocol.h"
  "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/harness/X86_64.h")
