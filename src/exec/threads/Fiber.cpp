#include "exec/threads/Fiber.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace irwhy::exec {

std::unique_ptr<Fiber> Fiber::create(std::function<void()> Body) {
  // The program's own calls take none of it.
  constexpr size_t StackSize = 1 << 20;
  std::error_code Failure;
  sys::MemoryBlock Block = sys::Memory::allocateMappedMemory(
      StackSize, nullptr, sys::Memory::MF_READ | sys::Memory::MF_WRITE,
      Failure);
  if (Failure)
    return nullptr;
  auto New = std::make_unique<Fiber>();
  New->Stack = sys::OwningMemoryBlock(Block);
  New->Body = std::move(Body);
  // An overflow must crash, and not write to the next fiber's stack.
  if (sys::Memory::protectMappedMemory({Block.base(), 1}, sys::Memory::MF_READ))
    return nullptr;

  getcontext(&New->Context);
  New->Context.uc_stack.ss_sp = Block.base();
  New->Context.uc_stack.ss_size = StackSize;
  // Only ints can be passed.
  auto Address = reinterpret_cast<uintptr_t>(New.get());
  makecontext(&New->Context, reinterpret_cast<void (*)()>(enter), 2,
              Hi_32(Address), Lo_32(Address));
  return New;
}

void Fiber::enter(unsigned High, unsigned Low) {
  std::bit_cast<Fiber *>(uintptr_t(Make_64(High, Low)))->Body();
}

void Fiber::switchTo(Fiber &Next) { swapcontext(&Context, &Next.Context); }

} // namespace irwhy::exec
