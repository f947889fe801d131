#include "exec/jit/JIT.h"
#include "exec/jit/Compiler.h"
#include "support/Invariant.h"

using namespace llvm;

namespace irwhy::exec::jit {

void JIT::Progress::restoreHandlers() {
  for (auto [Entry, Original] : std::exchange(Entries, {}))
    Entry->Run = Original;
}

void JIT::discard() {
  for (Progress &Each : make_second_range(Routines))
    Each.restoreHandlers();
  Routines.clear();
  Blocks.resize(std::min<size_t>(Blocks.size(), 1));
  Used = 0;
}

bool JIT::mayCompile() const {
  return SupportsHost && !M.Built.Alone && !M.Built.Observing &&
         M.pointerWidth() == 64 && !M.options().Record &&
         M.countSteps() >= M.options().InterpretedSteps;
}

void JIT::noteSteps(Routine &Code, uint64_t Steps) {
  // To compile an op takes as long as this many steps do.
  constexpr uint64_t StepsPerOp = 200;
  if (!mayCompile() || M.MonitorAllMask)
    return;
  Progress &Known = Routines[&Code];
  Known.Steps += Steps;
  if (Known.Steps < std::max(Known.NextLook, StepsPerOp * Code.Ops.size()))
    return;
  Known.NextLook = 4 * Known.Steps;
  compile(Code);
}

void JIT::compile(Routine &Code) {
  constexpr uint64_t ManyPoisonedOps = 1000;
  if (!mayCompile())
    return;
  // Only handlers keep track of where poison comes from.
  bool PassesPoisonOn = !M.Recording && Code.PoisonedOps >= ManyPoisonedOps;
  Circumstances Now{
      PassesPoisonOn,
      size_t(count_if(Code.Calls,
                      [](const CallSite &Each) {
                        return Each.Callee && !Each.Callee->Ops.empty();
                      })),
      size_t(count_if(Code.Ops, std::mem_fn(&Op::fallsBackOften)))};
  Progress &Known = Routines[&Code];
  if (std::exchange(Known.Compiled, Now) == Now)
    return;
  Known.restoreHandlers();

  MachineCode Made = Compiler(M, Code, PassesPoisonOn).run();
  uint8_t *Start = Made.Entries.empty() ? nullptr : install(Made.Bytes);
  if (!Start)
    return;
  for (auto [Index, Offset] : Made.Entries) {
    Op &Entry = Code.Ops[Index];
    Known.Entries.emplace_back(
        &Entry,
        std::exchange(Entry.Run, reinterpret_cast<Handler>(Start + Offset)));
  }
}

uint8_t *JIT::install(ArrayRef<uint8_t> Bytes) {
  using Host = sys::Memory;
  constexpr size_t BlockSize = 1 << 20;
  constexpr unsigned Writable = Host::MF_READ | Host::MF_WRITE,
                     Executable = Host::MF_READ | Host::MF_EXEC;
  if (Blocks.empty() || Used + Bytes.size() > Blocks.back().allocatedSize()) {
    std::error_code Failure;
    sys::OwningMemoryBlock New(Host::allocateMappedMemory(
        std::max(BlockSize, Bytes.size()), nullptr, Writable, Failure));
    if (Failure || Host::protectMappedMemory(New.getMemoryBlock(), Executable))
      return nullptr;
    Blocks.push_back(std::move(New));
    Used = 0;
  }
  uint8_t *Start = static_cast<uint8_t *>(Blocks.back().base()) + Used;
  sys::MemoryBlock Pages(Start, Bytes.size());
  if (Host::protectMappedMemory(Pages, Writable))
    return nullptr;
  copy(Bytes, Start);
  bool IsRestored = !Host::protectMappedMemory(Pages, Executable);
  assertInvariant(IsRestored, "pages that were executable can be so again");
  Used += alignTo(Bytes.size(), 32);
  return Start;
}

} // namespace irwhy::exec::jit
