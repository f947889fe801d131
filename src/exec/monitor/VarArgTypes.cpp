#include "exec/monitor/VarArgTypes.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::exec {

static bool isScalar(const Type *Ty) {
  return Ty && (Ty->isIntOrPtrTy() || Ty->isFloatingPointTy());
}

std::optional<Violation> VarArgTypes::admit(const MonitoredAccess &Access) {
  const auto *Load = dyn_cast<LoadInst>(Access.By);
  if (!Load)
    return Access.Writes ? std::nullopt : admit(Access, nullptr);
  // Clang reads a complex number part by part.
  const auto *Address = dyn_cast<GetElementPtrInst>(Load->getPointerOperand());
  bool IsPart = Address && Address->getSourceElementType()->isStructTy();
  return admit(Access, IsPart ? nullptr : Load->getType());
}

std::optional<Violation> VarArgTypes::admit(const MonitoredAccess &Access,
                                            Type *Wanted) {
  MutableArrayRef<Passed> All = ByEntry[entryOf(Access.Target.Id)];
  auto Mismatch = [&](const Passed *With) {
    return Violation{.Kind = Code::VarArgMismatch,
                     .Parameter = With == All.end()
                                      ? std::nullopt
                                      : std::optional(With->Index),
                     .Wanted = Wanted};
  };
  auto FindAt = [&](uint64_t Address) {
    return find_if(
        All, [&](const Passed &Each) { return Each.Bytes.contains(Address); });
  };
  auto [Start, Size] = Access.Bytes;
  Passed *There = FindAt(Start);
  // What was meant, if anything, is in a register of the other class.
  if (There == All.end())
    return Mismatch(
        find_if(All, [](const Passed &Each) { return !Each.WasRead; }));
  for (Passed &Each : All)
    Each.WasRead |= Each.Bytes.overlaps(Access.Bytes);
  if (!isScalar(Wanted) || !isScalar(There->Ty) || Wanted == There->Ty)
    return std::nullopt;

  // Clang passes an integer of more than 64 bits as two.
  bool IsInTwoParts =
      Size > 8 && There->Ty->isIntegerTy(64) && FindAt(Start + 8) != All.end();
  bool Fits = isa<CallBase>(Access.By) ? Size <= There->Bytes.Size
                                       : Size == There->Bytes.Size;
  if (Wanted->isIntOrPtrTy() && There->Ty->isIntOrPtrTy() &&
      (Fits || IsInTwoParts))
    return std::nullopt;
  return Mismatch(There);
}

} // namespace irwhy::exec
