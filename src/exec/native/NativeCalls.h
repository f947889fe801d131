// Calls between the interpreted program and libraries of machine code.
//
// The libraries run in a process of their own, which each run starts afresh. So
// one that crashes does not take irwhy with it, and every run finds their state
// as it was at first. Only what they define can be called there, and not the
// real libc. SharedMemory.h says how the two sides see one memory.
//
// Nothing is checked inside a library. But what a call has written is held
// against the attributes of its declaration, as far as that can be seen.

#ifndef IRWHY_EXEC_NATIVE_NATIVECALLS_H
#define IRWHY_EXEC_NATIVE_NATIVECALLS_H

#include "exec/native/SharedMemory.h"
#include "exec/native/Signature.h"
#include "exec/threads/VectorClock.h"

namespace irwhy {
class Subprocess;
} // namespace irwhy

namespace irwhy::exec {

class NativeLibraries;

class NativeCalls {
public:
  /// Starts the process. Null, with the run stopped, if that fails. It must
  /// precede the making of the globals.
  static std::unique_ptr<NativeCalls> start(Machine &M,
                                            const NativeLibraries &Linked);
  ~NativeCalls();

  /// Zero unless a library defines \p Symbol.
  uint64_t addressOf(const llvm::GlobalValue &Symbol) const {
    return Addresses.lookup(&Symbol);
  }
  /// The declaration of the function at \p Address, if the program has one.
  const Function *functionAt(uint64_t Address) const {
    return Declarations.lookup(Address);
  }
  /// Where \p Symbol must lie, if a library refers to it. Otherwise zero.
  uint64_t placeOf(const llvm::GlobalValue &Symbol) const;
  native::SharedMemory &memory() { return *Shared; }

  /// \p Callee is null for a pointer to a function that has no declaration.
  Lanes call(const CallBase &Site, const Function *Callee, uint64_t Address,
             ArrayRef<Lanes> Arguments);
  /// Runs the libraries' destructors.
  void finish();

private:
  struct Message {
    native::Header Head;
    SmallVector<native::Slot> Slots = {};
  };

  NativeCalls(Machine &M, const NativeLibraries &Linked);

  // NativeCalls.cpp
  void findSymbols();
  std::optional<Message> exchange(Message Out, StringRef Name = "");
  std::optional<Message> receive();
  std::optional<Message> run(Message Out);
  void mapObjects();
  void takeOutput();
  void reportEnd();
  Scalar passValue(const Scalar &Value, bool MayBeKept);
  Scalar receivePointer(uint64_t Address);
  void checkArguments(ArrayRef<Lanes> Arguments);

  // Callbacks.cpp
  void makeClosure(const Object &Code);
  std::optional<native::Slot> callBack(const Message &In);
  native::Slot callShared(const Message &In);

  // Audit.cpp
  bool startAudit(ArrayRef<Lanes> Arguments);
  void finishAudit(ArrayRef<Lanes> Arguments);
  SmallVector<Provenance> listAudited(ArrayRef<Lanes> Arguments);
  llvm::MemoryEffects effects() const;
  bool mayWriteVariables(ArrayRef<Lanes> Arguments) const;

  Machine &M;
  const NativeLibraries &Linked;
  std::unique_ptr<Subprocess> Process;
  std::optional<native::SharedMemory> Shared;
  llvm::DenseMap<const llvm::GlobalValue *, uint64_t> Addresses;
  llvm::DenseMap<uint64_t, const Function *> Declarations;
  /// The process's stdin, stdout and stderr.
  std::array<uint64_t, 3> Streams = {};
  uint64_t MappedTop = native::FirstSharedAddress;
  bool HasSharedImports = false, HasEnded = false;

  /// The innermost call in progress, and how many there are.
  const CallBase *Site = nullptr;
  const Function *Callee = nullptr;
  unsigned Depth = 0;
  /// A library may have locks of its own, so every call synchronizes.
  VectorClock Released;

  llvm::DenseMap<const Value *, uint64_t> CallCounts;
  uint64_t AuditedBytes = 0;
};

} // namespace irwhy::exec

#endif
