// The `main` of the libraries' process. It is not part of irwhy's executable:
// it is embedded as an object file, and linked with the user's libraries.
//
// It makes the interpreter's calls with libffi. It also replaces malloc, so
// that a library's blocks are objects of the interpreter's heap. The program
// can then free them, and its accesses to them are checked.

#include "Protocol.h"
#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <ffi.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <string_view>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace irwhy::exec::native;

// glibc's own allocator, under the names that it keeps for this purpose.
void *libcCalloc(size_t, size_t) asm("__libc_calloc");
void *libcRealloc(void *, size_t) asm("__libc_realloc");
void *libcMemalign(size_t, size_t) asm("__libc_memalign");
void libcFree(void *) asm("__libc_free");

namespace {

constexpr int Socket = 200;
constexpr uint64_t PageBytes = 4096;

// These are per thread, so they are not among the variables that are hashed.
/// Only the main thread talks to the interpreter, and only once it has started.
thread_local bool IsConnected;
thread_local uint64_t MappedTop = FirstSharedAddress;

template <typename T> T *asPointer(uint64_t Address) {
  return reinterpret_cast<T *>(Address); // NOLINT(performance-no-int-to-ptr)
}
uint64_t asAddress(const void *Pointer) {
  return reinterpret_cast<uint64_t>(Pointer);
}

struct Message {
  Header Head;
  std::array<Slot, MaxSlots> Slots;
  std::array<char, MaxNameBytes + 1> Name;

  explicit Message(Header Head) : Head(Head) {}
};

void send(Message &Out) {
  fflush(stdout);
  static_assert(offsetof(Message, Slots) == sizeof(Header));
  if (::send(Socket, &Out, sizeof(Header) + (Out.Head.Slots * sizeof(Slot)),
             MSG_NOSIGNAL) < 0)
    _exit(1);
}

void receive(void *Bytes, size_t Size) {
  for (auto *Next = static_cast<char *>(Bytes); Size != 0;) {
    ssize_t Got = recv(Socket, Next, Size, 0);
    if (Got < 0 && errno == EINTR)
      continue;
    if (Got <= 0)
      _exit(1);
    Next += Got;
    Size -= Got;
  }
}

uint64_t mapUpTo(uint64_t Top) {
  if (mmap(asPointer<void>(MappedTop), Top - MappedTop, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE,
           -1, 0) != MAP_FAILED)
    MappedTop = Top;
  return MappedTop;
}

void serve(Message &In);

/// Sends \p Own, and puts the answer in its place.
void ask(Message &Own) {
  Own.Head.Errno = errno;
  for (;; serve(Own)) {
    send(Own);
    receive(&Own.Head, sizeof(Header));
    receive(Own.Slots.data(), Own.Head.Slots * sizeof(Slot));
    receive(Own.Name.data(), Own.Head.NameBytes);
    Own.Name[Own.Head.NameBytes] = 0;
    errno = Own.Head.Errno;
    if (Own.Head.What == Request::Answer)
      return;
  }
}

//===----------------------------------------------------------------------===//
// Calls, in both directions
//===----------------------------------------------------------------------===//

/// What libffi needs to know of a call. It points into itself.
class CallInterface {
public:
  explicit CallInterface(const Message &Like);
  CallInterface(const CallInterface &) = delete;

  ffi_cif Prepared;

private:
  static ffi_type *typeOf(Class In) {
    return In == Class::Integer ? &ffi_type_uint64
           : In == Class::SSE   ? &ffi_type_double
           : In == Class::X87   ? &ffi_type_longdouble
                                : nullptr;
  }

  /// An argument that has a long double goes on the stack, whatever its size.
  std::array<ffi_type *, 2> OnStack = {&ffi_type_longdouble, nullptr};
  std::array<ffi_type, MaxSlots> Structs;
  std::array<ffi_type *, MaxSlots> Arguments;
  std::array<ffi_type *, 3> Parts;
  ffi_type Pair;
};

CallInterface::CallInterface(const Message &Like)
    : Parts{typeOf(Like.Head.Result[0]), typeOf(Like.Head.Result[1]), nullptr},
      Pair{0, 0, FFI_TYPE_STRUCT, Parts.data()} {
  for (unsigned Index = 0; Index != Like.Head.Slots; ++Index) {
    const Slot &Each = Like.Slots[Index];
    Structs[Index] = {Each.Size, uint16_t(Each.Alignment), FFI_TYPE_STRUCT,
                      OnStack.data()};
    Arguments[Index] =
        Each.In == Class::Memory ? &Structs[Index] : typeOf(Each.In);
  }
  ffi_prep_cif(&Prepared, FFI_DEFAULT_ABI, Like.Head.Slots,
               Parts[1]   ? &Pair
               : Parts[0] ? Parts[0]
                          : &ffi_type_void,
               Arguments.data());
}

bool isSystemLibrary(std::string_view Path) {
  std::string_view Name = Path;
  Name.remove_prefix(Path.rfind('/') + 1);
  return std::ranges::any_of(
      std::array{"libc.so", "libm.so", "libstdc++.so", "libgcc_s.so",
                 "libffi.so", "ld-linux", "linux-vdso"},
      [&](std::string_view Each) { return Name.starts_with(Each); });
}

size_t hashVariables() {
  size_t Hash = 0;
  dl_iterate_phdr(
      [](dl_phdr_info *File, size_t, void *Sum) {
        if (isSystemLibrary(File->dlpi_name))
          return 0;
        for (unsigned Index = 0; Index != File->dlpi_phnum; ++Index)
          if (const ElfW(Phdr) &Each = File->dlpi_phdr[Index];
              Each.p_type == PT_LOAD && (Each.p_flags & PF_W))
            *static_cast<size_t *>(Sum) += std::hash<std::string_view>()(
                {asPointer<char>(File->dlpi_addr + Each.p_vaddr),
                 Each.p_memsz});
        return 0;
      },
      &Hash);
  return Hash;
}

/// Whether a library has started one, which may write at any time.
bool hasThreads() {
  auto *IsSingle =
      static_cast<const char *>(dlsym(RTLD_DEFAULT, "__libc_single_threaded"));
  return !IsSingle || !*IsSingle;
}

void call(Message &In) {
  CallInterface Interface(In);
  std::array<void *, MaxSlots> Values;
  for (unsigned Index = 0; Index != In.Head.Slots; ++Index) {
    Slot &Each = In.Slots[Index];
    Values[Index] = Each.In == Class::Memory ? asPointer<void>(Each.Words[0])
                                             : Each.Words.data();
  }
  bool IsWatched = In.Head.WritesVariables && !hasThreads();
  size_t Before = IsWatched ? hashVariables() : 0;
  alignas(16) std::array<uint64_t, 2> Result = {};
  errno = In.Head.Errno;
  try {
    ffi_call(&Interface.Prepared, asPointer<void()>(In.Head.Address),
             Result.data(), Values.data());
  } catch (...) {
    In.Head = {Request::Threw};
    return;
  }
  In.Head = {.What = Request::Answer, .Slots = 1, .Errno = errno};
  In.Head.WritesVariables = IsWatched && hashVariables() != Before;
  In.Slots[0].Words = Result;
}

struct Closure {
  Closure(const Message &Like, void *OfLibc)
      : Like(Like), Interface(Like), OfLibc(OfLibc) {}

  Message Like;
  CallInterface Interface;
  void *OfLibc;
};

void enterClosure(ffi_cif *Prepared, void *Result, void **Values, void *Data) {
  const Closure &Own = *static_cast<Closure *>(Data);
  if (Own.OfLibc)
    return ffi_call(Prepared, FFI_FN(Own.OfLibc), Result, Values);
  Message Out(
      {.What = IsConnected ? Request::Callback : Request::CalledBackFromThread,
       .Slots = Own.Like.Head.Slots,
       .Address = Own.Like.Head.Address});
  for (unsigned Index = 0; Index != Out.Head.Slots; ++Index) {
    Slot &Each = Out.Slots[Index] = Own.Like.Slots[Index];
    if (Each.In == Class::Memory)
      Each.Words[0] = asAddress(Values[Index]);
    else
      memcpy(Each.Words.data(), Values[Index],
             Prepared->arg_types[Index]->size);
  }
  ask(Out);
  if (Prepared->rtype != &ffi_type_void)
    memcpy(Result, Out.Slots[0].Words.data(), Prepared->rtype->size);
}

void makeClosure(const Message &In) {
  static_assert(sizeof(ffi_closure) <= ClosureBytes);
  uint64_t Address = In.Head.Address, Page = Address / PageBytes * PageBytes;
  mprotect(asPointer<void>(Page), Address + ClosureBytes - Page,
           PROT_READ | PROT_WRITE | PROT_EXEC);
  auto *New = new Closure(
      In, In.Head.NameBytes ? dlsym(RTLD_DEFAULT, In.Name.data()) : nullptr);
  ffi_prep_closure_loc(asPointer<ffi_closure>(Address),
                       &New->Interface.Prepared, enterClosure, New,
                       asPointer<void>(Address));
}

/// The executable's own symbols are read from its file.
uint64_t lookUp(const char *Name) {
  void *Found = dlsym(RTLD_NEXT, Name);
  Dl_info Where;
  return Found && dladdr(Found, &Where) && !isSystemLibrary(Where.dli_fname)
             ? asAddress(Found)
             : 0;
}

/// Puts the answer in place of \p In.
void serve(Message &In) {
  if (In.Head.What == Request::Call)
    return call(In);
  // What is allocated here is no business of the program's.
  IsConnected = false;
  uint64_t Found = 0;
  if (In.Head.What == Request::LookUp)
    Found = lookUp(In.Name.data());
  else if (In.Head.What == Request::MakeClosure)
    makeClosure(In);
  else if (In.Head.What == Request::Map)
    Found = mapUpTo(In.Head.Address);
  else
    exit(0);
  IsConnected = true;
  In.Head = {.What = Request::Answer, .Address = Found};
}

//===----------------------------------------------------------------------===//
// The heap and standard input
//===----------------------------------------------------------------------===//

uint64_t callShared(SharedFunction Which, uint64_t First, uint64_t Second = 0,
                    uint64_t Third = 0) {
  Message Out(
      {.What = Request::CallShared, .Slots = 3, .Address = uint64_t(Which)});
  Out.Slots[0].Words[0] = First;
  Out.Slots[1].Words[0] = Second;
  Out.Slots[2].Words[0] = Third;
  ask(Out);
  return Out.Slots[0].Words[0];
}

bool isShared(const void *Block) {
  // The kernel puts nothing else within a terabyte.
  return asAddress(Block) - FirstSharedAddress < uint64_t(1) << 40;
}

[[noreturn]] void endForOtherThread() {
  Message Out({Request::CalledBackFromThread});
  send(Out);
  _exit(1);
}

ssize_t readStandardInput(void *, char *Bytes, size_t Size) {
  if (!IsConnected)
    endForOtherThread();
  // The interpreter can write to its own objects only.
  void *Block = malloc(Size);
  auto Got = ssize_t(
      callShared(SharedFunction::Read, STDIN_FILENO, asAddress(Block), Size));
  memcpy(Bytes, Block, std::max<ssize_t>(Got, 0));
  free(Block);
  return Got;
}

/// It comes before the libraries' constructors, which may take `stdin`.
void takeStandardInput() {
  dup3(STDIN_FILENO, Socket, O_CLOEXEC);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  stdin = fopencookie(nullptr, "r", {readStandardInput, {}, {}, {}});
  // The program may read what follows.
  setvbuf(stdin, nullptr, _IONBF, 0);
}
[[gnu::used,
  gnu::section(".preinit_array")]] void (*const BeforeConstructors)() =
    takeStandardInput;

} // namespace

// They are weak, since a library may have its own.
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {

[[gnu::weak]] void *calloc(size_t Count, size_t Size) {
  return IsConnected
             ? asPointer<void>(callShared(SharedFunction::Calloc, Count, Size))
             : libcCalloc(Count, Size);
}

[[gnu::weak]] void *malloc(size_t Size) { return calloc(1, Size); }

[[gnu::weak]] void *realloc(void *Block, size_t Size) {
  if (!Block)
    return malloc(Size);
  if (!isShared(Block))
    return libcRealloc(Block, Size);
  if (!IsConnected)
    endForOtherThread();
  return asPointer<void>(
      callShared(SharedFunction::Realloc, asAddress(Block), Size));
}

[[gnu::weak]] void *aligned_alloc(size_t Alignment, size_t Size) {
  return IsConnected ? asPointer<void>(callShared(SharedFunction::Memalign,
                                                  Alignment, Size))
                     : libcMemalign(Alignment, Size);
}

[[gnu::weak]] int posix_memalign(void **Block, size_t Alignment, size_t Size) {
  *Block = aligned_alloc(Alignment, Size);
  return *Block ? 0 : ENOMEM;
}

/// A block that another thread frees stays allocated.
[[gnu::weak]] void free(void *Block) {
  if (!isShared(Block))
    libcFree(Block);
  else if (IsConnected)
    callShared(SharedFunction::Free, asAddress(Block));
}

[[gnu::weak]] size_t malloc_usable_size(void *Block) {
  if (!isShared(Block))
    return reinterpret_cast<size_t (*)(void *)>(
        dlsym(RTLD_NEXT, "malloc_usable_size"))(Block);
  if (!IsConnected)
    endForOtherThread();
  return callShared(SharedFunction::UsableSize, asAddress(Block));
}

[[gnu::weak]] ssize_t read(int Descriptor, void *Bytes, size_t Size) {
  return Descriptor == STDIN_FILENO && IsConnected
             ? readStandardInput(nullptr, static_cast<char *>(Bytes), Size)
             : syscall(SYS_read, Descriptor, Bytes, Size);
}

} // extern "C"
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

int main() {
  pthread_atfork(nullptr, nullptr, [] { IsConnected = false; });
  IsConnected = true;
  Message Out({.What = Request::Started, .Slots = 3});
  Out.Slots[0].Words[0] = asAddress(stdin);
  Out.Slots[1].Words[0] = asAddress(stdout);
  Out.Slots[2].Words[0] = asAddress(stderr);
  ask(Out);
}
