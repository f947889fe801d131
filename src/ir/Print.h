// Pieces of IR as they appear in messages.

#ifndef IRWHY_IR_PRINT_H
#define IRWHY_IR_PRINT_H

#include "support/LLVM.h"
#include <string>

namespace irwhy {

/// "%index", "%3" or "@main".
std::string operandName(const Value &V);

/// Its name or its number, without the `@`.
std::string functionName(const Function &F);

std::string typeName(const Type &Ty);

/// An instruction or a global on one line. Of a function, the header.
std::string oneLine(const Value &V);

std::string moduleText(const Module &M);

} // namespace irwhy

#endif
