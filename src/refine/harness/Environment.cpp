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

static bool isNameless(const Region &Each) {
  return Each.Id != key::Absolute && Each.Symbol.empty() && !Each.Argument;
}

bool namesByPath(const Environment &In) {
  constexpr int MaxNumbered = 3;
  return count_if(In.Regions, isNameless) > MaxNumbered;
}

std::string regionName(const Environment &In, const Function &Root, Key Id) {
  // The key of a cell is made from its region's, so these have no cycle.
  DenseMap<Key, std::pair<Key, int64_t>> Paths;
  if (namesByPath(In))
    for (const Region &Each : In.Regions)
      for (const auto &[Offset, Held] : Each.Cells)
        if (isPath(Held))
          Paths[Held.Source] = {Each.Id, Offset};

  unsigned Number = 0;
  for (const Region &Each : drop_begin(In.Regions)) {
    auto Path = Paths.find(Each.Id);
    Number += isNameless(Each) && Path == Paths.end();
    if (Each.Id != Id)
      continue;
    if (!isNameless(Each))
      return Each.Argument ? operandName(*Root.getArg(*Each.Argument))
                           : "@" + Each.Symbol;
    if (Path == Paths.end())
      return "obj" + utostr(Number);
    auto [Holder, Offset] = Path->second;
    return "[" + placeName(In, Root, Holder, Offset) + "]";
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
