#include "codegen/Runner.h"
#include "finding/Finding.h"
#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::codegen {

/// For a request that runs none of the code under test.
static constexpr double SecondsToServe = 5;

Expected<std::unique_ptr<Runner>> Runner::start(const Executable &Image,
                                                const Platform &On) {
  auto New = std::make_unique<Runner>();
  if (Error Failure =
          Subprocess::start({Image.Bytes, On.Emulator}).moveInto(New->Process))
    return inputError(Code::Unsupported, toString(std::move(Failure)));
  if (!New->await(SecondsToServe))
    return inputError(Code::Unsupported,
                      formatv("the harness {0} before it was ready: {1}",
                              New->Process->wait(0).describeEnd(),
                              lastLineOf(New->Process->takeStderr())));
  New->SavedBytes = Image.DataEnd - Image.DataBegin;
  New->request(IrwhySave, Image.DataBegin, New->SavedBytes);
  return New;
}

bool Runner::isUsable() const {
  constexpr size_t MaxChunks = 4096;
  return !HasEnded && Process->isOwn() && MappedChunks.size() < MaxChunks;
}

uint64_t Runner::takeCost() {
  constexpr uint64_t StepsPerWait = 100, BytesPerStep = 512;
  return (StepsPerWait * std::exchange(Waits, 0)) +
         (std::exchange(BytesMoved, 0) / BytesPerStep);
}

void Runner::request(IrwhyRequest Kind, uint64_t First, uint64_t Second) {
  const uint64_t Words[] = {Kind, First, Second};
  Unsent.append(reinterpret_cast<const char *>(Words), sizeof Words);
}

std::optional<Runner::Reply> Runner::await(double CpuSeconds) {
  Waits += !Unsent.empty();
  BytesMoved += Unsent.size();
  uint64_t Words[3] = {};
  HasEnded = HasEnded || !Process->send(std::exchange(Unsent, {})) ||
             !Process->receive({reinterpret_cast<char *>(Words), sizeof Words},
                               CpuSeconds);
  if (HasEnded)
    return std::nullopt;
  return Reply{IrwhyReply(Words[0]), Words[1], Words[2]};
}

bool Runner::map(uint64_t Begin, uint64_t End) {
  for (uint64_t Chunk = alignDown(Begin, uint64_t(IrwhyChunkBytes));
       Chunk < End; Chunk += IrwhyChunkBytes) {
    if (MappedChunks.contains(Chunk))
      continue;
    request(IrwhyMap, Chunk, IrwhyChunkBytes);
    if (std::optional<Reply> Got = await(SecondsToServe);
        !Got || Got->Kind != IrwhyDone)
      return false;
    MappedChunks.insert(Chunk);
  }
  return Begin <= End;
}

void Runner::write(uint64_t Address, StringRef Bytes) {
  request(IrwhyWrite, Address, Bytes.size());
  Unsent += Bytes;
}

bool Runner::awaitBytes(MutableArrayRef<char> Bytes) {
  BytesMoved += Bytes.size();
  std::optional<Reply> Got = await(SecondsToServe);
  return Got && Got->Kind == IrwhyDone &&
         Process->receive(Bytes, SecondsToServe);
}

std::optional<std::string> Runner::read(uint64_t Address, uint64_t Size) {
  for (const auto &[Start, Bytes] : Prefetched)
    if (Address >= Start && Address - Start <= Bytes.size() &&
        Size <= Bytes.size() - (Address - Start))
      return Bytes.substr(Address - Start, Size);
  std::string Bytes(Size, 0);
  for (uint64_t Done = 0; Done < Size; Done += IrwhyChunkBytes) {
    uint64_t Part = std::min<uint64_t>(Size - Done, IrwhyChunkBytes);
    request(IrwhyRead, Address + Done, Part);
    if (!awaitBytes({Bytes.data() + Done, Part}))
      return std::nullopt;
  }
  return Bytes;
}

void Runner::prefetch(uint64_t Address, uint64_t Size) {
  constexpr size_t MaxPlaces = 16, MaxBytes = 1024;
  if (Prefetched.size() != MaxPlaces && Size <= MaxBytes)
    Prefetched.emplace_back(Address, std::string(Size, 0));
}

std::optional<Runner::Reply> Runner::run(IrwhyRequest How, uint64_t First,
                                         uint64_t Second, double CpuSeconds) {
  request(How, First, Second);
  for (const auto &[Address, Bytes] : Prefetched)
    request(IrwhyRead, Address, Bytes.size());
  std::optional<Reply> Got = await(CpuSeconds);
  for (auto &[Address, Bytes] : Prefetched)
    HasEnded |= !awaitBytes({Bytes.data(), Bytes.size()});
  return HasEnded ? std::nullopt : Got;
}

} // namespace irwhy::codegen
