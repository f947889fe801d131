// The LLVM names that irwhy's headers use without qualification.

#ifndef IRWHY_SUPPORT_LLVM_H
#define IRWHY_SUPPORT_LLVM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace llvm {
class APInt;
class BasicBlock;
class CallBase;
class Constant;
class DataLayout;
class Function;
class Instruction;
class Module;
class Type;
class User;
class Value;
} // namespace llvm

namespace irwhy {
using llvm::APInt;
using llvm::ArrayRef;
using llvm::BasicBlock;
using llvm::CallBase;
using llvm::Constant;
using llvm::DataLayout;
using llvm::Error;
using llvm::Expected;
using llvm::Function;
using llvm::function_ref;
using llvm::Instruction;
using llvm::Module;
using llvm::raw_ostream;
using llvm::SmallVector;
using llvm::StringRef;
using llvm::Twine;
using llvm::Type;
using llvm::User;
using llvm::Value;
} // namespace irwhy

#endif
