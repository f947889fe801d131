#include "exec/kernel/ABI.h"
#include "exec/semantics/Semantics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace irwhy::exec::kernel {

bool hasHostABI(const Machine &M) {
  static const Triple Host(sys::getProcessTriple());
  const Triple &Target = M.Program.module().getTargetTriple();
  return M.pointerWidth() == Host.getArchPointerBitWidth() &&
         M.Layout.isLittleEndian() == Host.isLittleEndian() &&
         is_contained({Host.getArch(), Triple::UnknownArch},
                      Target.getArch()) &&
         is_contained({Host.getOS(), Triple::UnknownOS}, Target.getOS());
}

bool requireHostABI(const Call &C) {
  if (!hasHostABI(C.M))
    C.M.unsupported(C.Name + " in IR for another target than the host");
  return !C.M.stopped();
}

bool requireKnownFlags(const Call &C, uint64_t Flags, uint64_t Known) {
  if (Flags & ~Known)
    C.M.unsupported(C.Name + " with the flags 0x" + utohexstr(Flags & ~Known));
  return !C.M.stopped();
}

Scalar unsupportedValue(const Call &C, StringRef What, int64_t Value) {
  C.M.unsupported(C.Name + " with the " + What + " " + Twine(Value));
  return failure();
}

Scalar optionalArgument(const Call &C) {
  if (C.Rest.empty() || C.Rest.front().empty())
    return C.null();
  const Scalar &Given = C.Rest.front().front();
  C.M.settle(Given, "the last argument of " + C.Name);
  return Given.width() == C.M.pointerWidth()
             ? Given
             : resize(C.M, Given, C.M.pointerWidth(), /*Signed=*/true);
}

} // namespace irwhy::exec::kernel
