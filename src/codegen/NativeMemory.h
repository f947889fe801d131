// The memory of an Environment, in the process that runs the machine code.
//
// A region lies at the very address that it has in the interpreter, so a
// pointer to it has the same bits in both. A global lies where the linker put
// it, and a pointer to one is translated.

#ifndef IRWHY_CODEGEN_NATIVEMEMORY_H
#define IRWHY_CODEGEN_NATIVEMEMORY_H

#include "codegen/Runner.h"
#include "refine/harness/Regions.h"

namespace irwhy::codegen {

class NativeMemory {
public:
  /// \p Interpreted has just run the source in \p In.
  NativeMemory(Runner &Process, const Executable &Image, const Module &Src,
               const refine::Environment &In, refine::Regions &Interpreted)
      : Process(Process), Image(Image), Src(Src), In(In),
        Interpreted(Interpreted) {}

  /// Writes what the regions hold at the start. It returns what stands in the
  /// way, if anything does.
  std::string setUp();

  /// Zero if it has no symbol.
  uint64_t addressOf(const llvm::GlobalValue &Global) const;
  uint64_t anchorOf(refine::Key Region) const;
  APInt bitsOf(const refine::EnvValue &Given) const;
  void write(uint64_t Address, const refine::EnvValue &Given);

  /// Bytes that the source accesses, with a margin for stray stores.
  struct Extent {
    unsigned Region;
    int64_t Begin;
    std::string Initial;
  };
  ArrayRef<Extent> extents() const { return Extents; }

private:
  std::string place(unsigned Index);
  std::string fill(unsigned Index);

  Runner &Process;
  const Executable &Image;
  const Module &Src;
  const refine::Environment &In;
  refine::Regions &Interpreted;
  SmallVector<uint64_t> Anchors;
  std::vector<Extent> Extents;
};

/// Each lane in whole words, as Wrappers.h has them.
std::string packLanes(ArrayRef<APInt> Lanes);

/// The lowest \p Width bits of these little-endian bytes.
APInt unpackBits(StringRef Bytes, unsigned Width);

} // namespace irwhy::codegen

#endif
