#include "exec/libc/Files.h"
#include "exec/HarnessCallbacks.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::exec::libc {

Scalar makeStream(Machine &M, const Value &Site, unsigned Which) {
  Scalar Stream = M.allocate({Object::Kind::External, &Site, 0, HeapAlignment});
  M.Libc.Streams[Stream.low()] = Which;
  return Stream;
}

std::optional<Scalar> defineVariable(Machine &M, const GlobalVariable &Global) {
  auto Define = [&](Type *Ty, const Scalar &Value) {
    Scalar Variable =
        M.allocate({Object::Kind::Variable, &Global,
                    M.Layout.getTypeStoreSize(Ty), HeapAlignment});
    store(M, Variable, Ty, {Value});
    return Variable;
  };
  if (Global.getName() == "__libc_single_threaded")
    return Define(Type::getInt8Ty(Global.getContext()), Scalar::integer(8, 1));

  auto Which = StringSwitch<std::optional<unsigned>>(Global.getName())
                   .Cases({"stdin", "__stdinp"}, Stdin)
                   .Cases({"stdout", "__stdoutp"}, Stdout)
                   .Cases({"stderr", "__stderrp"}, Stderr)
                   .Default(std::nullopt);
  if (!Which)
    return std::nullopt;
  return M.Libc.StandardStreams[*Which].emplace(
      Define(PointerType::getUnqual(Global.getContext()),
             makeStream(M, Global, *Which)));
}

Descriptor descriptorOf(const Call &C, const Scalar &Stream) {
  // Reading through a null pointer reports it.
  if (Stream.Bits.isZero())
    C.byteAt(Stream, 0);
  // What matters of a write to the caller's stream is its text.
  if (C.M.Harness)
    return C.M.Harness->isStdout(Stream) ? Stdout : Stderr;
  auto Found = C.M.Objects.wasHandedOut(Stream.low())
                   ? C.M.Libc.Streams.find(Stream.low())
                   : C.M.Libc.Streams.end();
  if (Found == C.M.Libc.Streams.end())
    C.M.unsupported("a FILE that does not come from libc");
  else if (Found->second)
    return *Found->second;
  C.M.fatal({Code::UseAfterFree}, [&](Finding &Problem) {
    Problem.Message = (C.Name + " is given a file that was closed").str();
    Problem.Help = "close it after its last use";
    noteSite(Problem, *C.M.Objects.at(Stream.low())->Site, "opened here",
             C.M.Program);
  });
  return MaxOpenFiles;
}

Descriptor standardStream(const Call &C, StandardDescriptor Which) {
  const std::optional<Scalar> &Variable = C.M.Libc.StandardStreams[Which];
  if (!Variable)
    return Which;
  Place At{&C.M.Objects.entry(Variable->Object), 0};
  return descriptorOf(
      C, decode(C.M, At, PointerType::getUnqual(C.Site.getContext())).front());
}

OpenFile *findFile(const Call &C, Descriptor Which) {
  std::vector<OpenFile> &All = C.M.Libc.Descriptors;
  if (Which < All.size() && All[Which].IsOpen)
    return &All[Which];
  C.fail(EBADF);
  return nullptr;
}

OpenFile *findFile(const Call &C, Descriptor Which, bool OpenFile::*Allowed) {
  OpenFile *File = findFile(C, Which);
  if (!File || File->*Allowed)
    return File;
  File->HasError = true;
  C.fail(EBADF);
  return nullptr;
}

Scalar writeFile(const Call &C, Descriptor To, StringRef Bytes) {
  if (Bytes.empty())
    return number(0);
  OpenFile *File = findFile(C, To, &OpenFile::CanWrite);
  if (!File)
    return number(-1);
  C.interact(/*ChangesState=*/File->Bytes != nullptr);
  if (!File->Bytes) {
    if (File->Sink)
      C.M.print(*File->Sink, Bytes);
    return number(std::ssize(Bytes));
  }
  std::string &Held = *File->Bytes;
  uint64_t Start = File->Appends ? Held.size() : File->Position;
  uint64_t Size = std::max<uint64_t>(Held.size(), Start + Bytes.size());
  if (C.M.charge(Size - Held.size())) {
    Held.resize(Size);
    Held.replace(Start, Bytes.size(), Bytes);
    File->Position = Start + Bytes.size();
  }
  return number(std::ssize(Bytes));
}

std::optional<uint8_t> peekFile(const Call &C, Descriptor From,
                                uint64_t Ahead) {
  C.interact(/*ChangesState=*/false);
  C.M.spendStep();
  OpenFile *File = findFile(C, From, &OpenFile::CanRead);
  if (!File || C.M.stopped())
    return std::nullopt;
  if (Ahead < File->PushedBack.size())
    return File->PushedBack.rbegin()[Ahead];

  uint64_t Position = File->Position + Ahead - File->PushedBack.size();
  std::optional<uint8_t> Byte;
  if (File->Bytes && Position < File->Bytes->size())
    Byte = (*File->Bytes)[Position];
  // Standard input is kept for replays, so it counts as memory.
  if (uint64_t &Charged = C.M.Libc.InputCharged;
      File->IsStdin && C.M.options().Input &&
      (Position < Charged || C.M.charge(1))) {
    Byte = C.M.options().Input->at(Position);
    Charged = std::max(Charged, Position + 1);
  }
  C.M.HiddenChanges += !Byte && !std::exchange(File->AtEnd, true);
  return Byte;
}

void skipFile(const Call &C, Descriptor From, uint64_t Count) {
  OpenFile *File = Count ? findFile(C, From) : nullptr;
  if (!File)
    return;
  C.interact();
  uint64_t Pushed = std::min<uint64_t>(Count, File->PushedBack.size());
  File->PushedBack.resize(File->PushedBack.size() - Pushed);
  File->Position += Count - Pushed;
}

} // namespace irwhy::exec::libc
