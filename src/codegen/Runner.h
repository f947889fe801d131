// irwhy's end of harness/Protocol.h. One process serves many inputs.
//
// The machine code can write what it likes to the socket, so a reply is only
// ever taken as numbers to compare.

#ifndef IRWHY_CODEGEN_RUNNER_H
#define IRWHY_CODEGEN_RUNNER_H

#include "codegen/Link.h"
#include "codegen/harness/Protocol.h"
#include "support/Subprocess.h"
#include "llvm/ADT/DenseSet.h"

namespace irwhy::codegen {

class Runner {
public:
  static Expected<std::unique_ptr<Runner>> start(const Executable &Image,
                                                 const Platform &On);

  struct Reply {
    IrwhyReply Kind;
    uint64_t Signal, Address;
  };

  /// Whether it can take another input.
  bool isUsable() const;
  /// Puts the variables back as they were at the start, and prefetches nothing.
  void restore() {
    Prefetched.clear();
    BytesMoved += SavedBytes;
    request(IrwhyRestore);
  }
  /// Returns whether there is memory at these addresses now.
  bool map(uint64_t Begin, uint64_t End);
  void write(uint64_t Address, StringRef Bytes);
  /// Nothing if there is no such memory, which ends any call in progress.
  std::optional<std::string> read(uint64_t Address, uint64_t Size);
  /// From now on, this memory is sent with each reply to run(). Waiting for the
  /// other process is what an input costs most.
  void prefetch(uint64_t Address, uint64_t Size);
  /// A call, a jump or a return. Nothing if the process has ended.
  std::optional<Reply> run(IrwhyRequest How, uint64_t First, uint64_t Second,
                           double CpuSeconds);

  Subprocess &process() { return *Process; }
  /// Of all that it has done since the last call, in steps of the interpreter.
  uint64_t takeCost();

private:
  void request(IrwhyRequest Kind, uint64_t First = 0, uint64_t Second = 0);
  std::optional<Reply> await(double CpuSeconds);
  bool awaitBytes(llvm::MutableArrayRef<char> Bytes);

  std::unique_ptr<Subprocess> Process;
  /// Requests are sent only when one needs a reply.
  std::string Unsent;
  /// Addresses, and the bytes that were there when the code last stopped.
  SmallVector<std::pair<uint64_t, std::string>> Prefetched;
  llvm::DenseSet<uint64_t> MappedChunks;
  uint64_t SavedBytes = 0, Waits = 0, BytesMoved = 0;
  bool HasEnded = false;
};

} // namespace irwhy::codegen

#endif
