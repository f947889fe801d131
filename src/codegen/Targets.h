// The targets whose machine code irwhy can run, and what it runs that on.
//
// To add one, add a row in Targets.cpp and a file in harness/.

#ifndef IRWHY_CODEGEN_TARGETS_H
#define IRWHY_CODEGEN_TARGETS_H

#include "codegen/LlcFlags.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/TargetParser/Triple.h"

namespace irwhy::codegen {

/// What some function of a module may take the processor to have.
struct Processor {
  llvm::StringSet<> Features;
  unsigned VScale = 0, VectorBits = 0;
};

struct TargetInfo {
  llvm::Triple::ArchType Arch;
  /// For clang, which finds Debian's cross libraries by it.
  llvm::StringLiteral LinuxTriple;
  llvm::StringLiteral Emulator;
  /// The emulator's `-cpu`.
  std::string (*NameProcessor)(const Processor &);
  llvm::StringLiteral DebianArch;
  /// The text of its file in harness/.
  llvm::StringLiteral Harness;
  bool PassesVariadicFloatsAsIntegers = false;
};

/// Where a module's machine code runs.
struct Platform {
  /// An error says why it cannot be run here, and what to install.
  static Expected<Platform> choose(const Module &M, const LlcFlags &Flags);

  const TargetInfo *Target;
  /// The command, which is empty for the host.
  std::vector<std::string> Emulator;

  bool isEmulated() const { return !Emulator.empty(); }
  /// "x86_64", or "aarch64 under qemu-aarch64".
  std::string inWords() const;
};

} // namespace irwhy::codegen

#endif
