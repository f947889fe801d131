#include "pipeline/ValueNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace irwhy {

static constexpr StringLiteral Marker = "irwhy.slot.";

void nameValues(Function &F, StringRef Prefix) {
  unsigned Number = 0;
  auto Name = [&](Value &V) {
    if (!V.hasName() && !V.getType()->isVoidTy())
      V.setName(Prefix + Twine(Number++));
  };
  for_each(F.args(), Name);
  for (BasicBlock &Block : F) {
    Name(Block);
    for_each(Block, Name);
  }
}

void nameValues(Function &F, unsigned Executions) {
  nameValues(F,
             Executions == 0 ? Marker.str() : "new" + utostr(Executions) + ".");
}

std::string unmarked(StringRef Printed) {
  return join(split(Printed, Marker), "");
}

} // namespace irwhy
