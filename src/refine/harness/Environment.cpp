#include "refine/harness/Environment.h"
#include "ir/Print.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace irwhy::refine {

bool isStandardStream(StringRef Symbol) {
  return is_contained({"stdin", "stdout", "stderr"}, Symbol);
}

std::string regionName(const Environment &In, const Function &Root, Key Id) {
  unsigned Number = 0;
  for (const Region &Each : drop_begin(In.Regions)) {
    bool IsNameless = Each.Symbol.empty() && !Each.Argument;
    Number += IsNameless;
    if (Each.Id != Id)
      continue;
    if (IsNameless)
      return "obj" + utostr(Number);
    return Each.Argument ? operandName(*Root.getArg(*Each.Argument))
                         : "@" + Each.Symbol;
  }
  return "null";
}

std::string placeName(const Environment &In, const Function &Root, Key Region,
                      int64_t Offset) {
  if (Region == key::Absolute)
    return "0x" + utohexstr(Offset);
  return regionName(In, Root, Region) + (Offset > 0 ? "+" : "") +
         (Offset ? itostr(Offset) : "");
}

static std::string formatFloat(const APFloat &Number) {
  SmallString<32> Text;
  if (Number.isNaN()) {
    Number.bitcastToAPInt().toStringUnsigned(Text, 16);
    return ("NaN (0x" + Text + ")").str();
  }
  if (Number.isInfinity())
    return Number.isNegative() ? "-inf" : "inf";
  Number.toString(Text);
  return (Text + (Text.find_first_of(".E") == StringRef::npos ? ".0" : ""))
      .str();
}

std::string formatConstant(const APInt &Bits, Type *Ty) {
  if (Ty && Ty->isFloatingPointTy())
    return formatFloat(APFloat(Ty->getFltSemantics(), Bits));
  if (Ty && Ty->isPointerTy())
    return Bits.isZero() ? "null" : toString(Bits, 16, false, true);
  if (Bits.getBitWidth() == 1)
    return Bits.isOne() ? "true" : "false";
  return toString(Bits, 10, /*Signed=*/true);
}

} // namespace irwhy::refine
