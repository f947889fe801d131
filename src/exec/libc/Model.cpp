#include "exec/libc/Model.h"
#include "exec/libc/State.h"
#include "exec/memory/Faults.h"
#include "exec/monitor/AttributeMonitor.h"
#include "exec/semantics/Semantics.h"
#include "exec/threads/Scheduler.h"
#include "ir/Print.h"

using namespace llvm;

namespace irwhy::exec::libc {

uint8_t Call::byteAt(const Scalar &Pointer, uint64_t Offset) const {
  Scalar Byte = loadByte(M, Pointer, Offset);
  if (Byte.Marks)
    M.settle(Byte, "a string that is read by " + Name);
  return M.stopped() ? 0 : Byte.low();
}

std::string Call::stringAt(const Scalar &Pointer, uint64_t MaxSize) const {
  std::string Text;
  while (Text.size() < MaxSize)
    if (uint8_t Byte = byteAt(Pointer, Text.size()))
      Text += char(Byte);
    else
      break;
  if (MaxSize != 0)
    Strings.emplace_back(Pointer.low(),
                         Pointer.low() + std::min(Text.size(), MaxSize - 1));
  return Text;
}

void Call::putString(const Scalar &Pointer, StringRef Text) const {
  writeBytes(M, Pointer, Text.str() + '\0');
}

void Call::putStringApart(const Scalar &Pointer, StringRef Text) const {
  putString(Pointer, Text);
  for (auto [First, Last] : Strings)
    if (First <= Pointer.low() + Text.size() && Pointer.low() <= Last)
      reportBadAccess(M, Code::OverlappingCopy,
                      {Access::Kind::Write, Pointer, Text.size() + 1},
                      M.Objects.at(Pointer.low()));
}

int64_t Call::integerAt(const Scalar &Pointer, unsigned Width) const {
  Scalar Value =
      load(M, Pointer, Type::getIntNTy(Site.getContext(), Width)).front();
  M.settle(Value, "a value that is read by " + Name);
  return Value.Bits.getSExtValue();
}

void Call::putInteger(const Scalar &Pointer, unsigned Width,
                      uint64_t Value) const {
  store(M, Pointer, Type::getIntNTy(Site.getContext(), Width),
        {Scalar::integer(Width, Value)});
}

Scalar Call::pointerAt(const Scalar &Pointer) const {
  Scalar Value =
      load(M, Pointer, PointerType::getUnqual(Site.getContext())).front();
  M.settle(Value, "a pointer that is read by " + Name);
  return Value;
}

void Call::putPointer(const Scalar &Pointer, const Scalar &Value) const {
  store(M, Pointer, PointerType::getUnqual(Site.getContext()), {Value});
}

unsigned Call::longWidth() const {
  return M.Program.module().getTargetTriple().isOSWindows() ? 32
                                                            : M.pointerWidth();
}

unsigned Call::wideWidth() const {
  const Module &IR = M.Program.module();
  if (const auto *Stated = mdconst::dyn_extract_or_null<ConstantInt>(
          IR.getModuleFlag("wchar_size")))
    return Stated->equalsInt(2) ? 16 : 32;
  return IR.getTargetTriple().isOSWindows() ? 16 : 32;
}

const Function *Call::replacement(const Twine &Replaced) const {
  const Function *Own = M.Program.module().getFunction(Replaced.str());
  return Own && !Own->isDeclarationForLinker() && !Own->hasLocalLinkage()
             ? Own
             : nullptr;
}

Scalar Call::allocateBlock(uint64_t Size, MarkSet Initial,
                           Align Alignment) const {
  if (replacement("malloc"))
    M.unsupported("libc's own allocations in a program that replaces malloc");
  return M.allocate({Object::Kind::Heap, &Site, Size,
                     std::max(Alignment, HeapAlignment), Initial});
}

Scalar Call::staticObject(StringRef Key, StringRef Bytes,
                          Object::Kind What) const {
  auto [Known, IsNew] = M.Libc.Statics.try_emplace(Key);
  if (IsNew) {
    Known->second = M.allocate({What, &Site, Bytes.size(), HeapAlignment});
    for (auto [Offset, Byte] : enumerate(Bytes.bytes()))
      if (!M.stopped())
        M.Objects.entry(Known->second.Object).Bytes.set(Offset, {.Bits = Byte});
  }
  return Known->second;
}

Scalar Call::staticString(StringRef Text) const {
  std::string Bytes = Text.str() + '\0';
  return staticObject(Bytes, Bytes);
}

bool isErrno(const Machine &M, const Object &Target) {
  return Target.isNamedBy(M.Libc.Errno.Object);
}

Scalar Call::errnoAddress() const {
  if (!M.Libc.Errno.Object)
    M.Libc.Errno =
        M.allocate({Object::Kind::Variable, &Site, 4, HeapAlignment});
  return M.Libc.Errno;
}

Scalar Call::fail(int Errno, bool IsNondet) const {
  if (RawErrno) {
    *RawErrno = Errno;
    return number(-1);
  }
  if (!isModSet(Site.getMemoryEffects().getModRef(IRMemLocation::ErrnoMem)))
    return number(-1);
  Scalar Value = Scalar::integer(32, Errno), Address = errnoAddress();
  if (IsNondet)
    M.makeNondet(Value, "whether a math function sets errno");
  store(M, Address, Type::getInt32Ty(Site.getContext()), {Value});
  return number(-1);
}

void Call::interact(bool ChangesState) const {
  M.Monitor.changeHiddenState("does input or output, or changes libc's state");
  M.Threads.noteOrderMatters();
  ++M.Interactions;
  M.HiddenChanges += ChangesState;
}

bool Call::waitUntil(function_ref<bool()> IsReady,
                     std::optional<uint64_t> Deadline) const {
  std::string For = (Name + " to return").str();
  return M.Threads.block(
      {.IsReady = IsReady, .Deadline = Deadline, .For = For});
}

Scalar Call::fromState(int64_t Value) const {
  Scalar Result = number(Value);
  M.Monitor.readHiddenState(Result);
  return Result;
}

const Function *Call::callbackAt(const Scalar &Pointer, unsigned Count) const {
  const Function *Callee = resolveCallee(M, Pointer);
  if (!Callee || (Callee->arg_size() == Count &&
                  all_of(Callee->args(), [](const Argument &Each) {
                    return Each.getType()->isPointerTy();
                  })))
    return Callee;
  M.unsupported("a call from " + Name + " to " + operandName(*Callee) +
                ", which has another type");
  return nullptr;
}

} // namespace irwhy::exec::libc
