#include "ir/Layout.h"
#include "ir/Print.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace irwhy {

TwoLayouts::TwoLayouts(const DataLayout &Own)
    : Own(Own),
      Host(Triple(sys::getDefaultTargetTriple()).computeDataLayout()) {}

std::optional<TwoLayouts> TwoLayouts::of(const Module &M) {
  if (!M.getDataLayout().isDefault() || !M.getTargetTriple().empty())
    return std::nullopt;
  return TwoLayouts(M.getDataLayout());
}

Type *TwoLayouts::findDifference(Type *Ty) {
  if (!Ty->isSized() || Differences.contains(Ty))
    return Differences.lookup(Ty);
  for (Type *Part : Ty->subtypes())
    if (Type *Found = findDifference(Part))
      return Differences[Ty] = Found;
  return Differences[Ty] =
             describeType(Ty, Own) == describeType(Ty, Host) ? nullptr : Ty;
}

std::string TwoLayouts::advice() const {
  return formatv("add `target datalayout = \"{0}\"`, and the `target triple`",
                 Host.getStringRepresentation());
}

std::string describeType(Type *Ty, const DataLayout &Layout) {
  std::string Text =
      formatv("{0} has {1}", typeName(*Ty),
              countOf(Layout.getTypeAllocSize(Ty).getKnownMinValue(), "byte"));
  if (auto *Struct = dyn_cast<StructType>(Ty))
    for (auto [Index, Offset] :
         enumerate(Layout.getStructLayout(Struct)->getMemberOffsets()))
      Text += (Index == 0 ? ", with members at " : ", ") +
              utostr(Offset.getKnownMinValue());
  return Text;
}

} // namespace irwhy
