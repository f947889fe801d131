#include "support/Backtrace.h"
#include "support/Demangle.h"
#include <csignal>
#include <dlfcn.h>
#include <execinfo.h>

using namespace llvm;

namespace irwhy {

void Backtrace::recordCrashes() {
  static Backtrace *Recorded;
  Recorded = this;
  // The handler needs a stack of its own after a stack overflow.
  static std::array<char, 65536> Stack;
  stack_t Alternate{
      .ss_sp = Stack.data(), .ss_flags = 0, .ss_size = Stack.size()};
  sigaltstack(&Alternate, nullptr);

  struct sigaction Action{};
  Action.sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
  Action.sa_handler = [](int Signal) {
    Recorded->Size =
        backtrace(Recorded->Addresses.data(), Recorded->Addresses.size());
    raise(Signal);
  };
  for (int Signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP})
    sigaction(Signal, &Action, nullptr);
}

std::vector<std::string> Backtrace::names() const {
  constexpr size_t MaxNames = 6;
  std::vector<std::string> Names;
  for (void *Address : ArrayRef(Addresses).take_front(Size)) {
    Dl_info Info{};
    if (Names.size() < MaxNames && dladdr(Address, &Info) &&
        StringRef(Info.dli_sname).starts_with("_Z"))
      Names.push_back(demangledName(Info.dli_sname));
  }
  return Names;
}

std::vector<uint64_t> Backtrace::sites() const {
  auto ObjectAt = [&](int Index) {
    Dl_info Info{};
    dladdr(Addresses[Index], &Info);
    return Info.dli_fbase;
  };
  // The first is the handler, and the second libc's way back from it.
  int Index = 2;
  while (Index < Size && ObjectAt(Index) == ObjectAt(1))
    ++Index;
  std::vector<uint64_t> Sites;
  for (; Index < Size; ++Index)
    Sites.push_back(reinterpret_cast<uintptr_t>(Addresses[Index]));
  return Sites;
}

} // namespace irwhy
