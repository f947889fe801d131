#include "exec/cxxlib/Embedded.h"

asm(".pushsection .rodata\n"
    ".balign 16\n"
    "IrwhyLibraryBegin: .incbin \"" IRWHY_BITCODE "\"\n"
    "IrwhyLibraryEnd:\n"
    ".popsection");

extern "C" [[gnu::visibility("hidden")]] const char IrwhyLibraryBegin[],
    IrwhyLibraryEnd[];

llvm::StringRef irwhy::exec::embeddedLibrary() {
  return {IrwhyLibraryBegin, size_t(IrwhyLibraryEnd - IrwhyLibraryBegin)};
}
