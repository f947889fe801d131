#include "ir/Nesting.h"
#include "finding/Finding.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {
namespace {

Error tooDeep(const Twine &What) {
  return inputError(Code::UnreadableInput,
                    formatv("{0} nested more than {1} deep, which is past "
                            "irwhy's limit",
                            What.str(), MaxNesting));
}

/// Measures heights, and stops descending once it is past the limit.
class DepthGauge {
public:
  bool exceeded() const { return Exceeded; }

  unsigned measure(const Type *Ty, unsigned Depth = 0) {
    return measureParts(Ty, Ty->subtypes(), Depth);
  }

  unsigned measure(const Value *V, unsigned Depth = 0) {
    measure(V->getType());
    if (const auto *Address = dyn_cast<GEPOperator>(V))
      measure(Address->getSourceElementType());
    if (!isa<ConstantExpr, ConstantAggregate>(V))
      return 0;
    return measureParts(V, cast<User>(V)->operand_values(), Depth);
  }

private:
  unsigned measureParts(const void *Whole, auto Parts, unsigned Depth) {
    Exceeded |= Depth > MaxNesting;
    if (Exceeded || Parts.empty())
      return 0;
    unsigned Height = Heights.lookup(Whole);
    if (Height == 0) {
      for (const auto *Part : Parts)
        Height = std::max(Height, 1 + measure(Part, Depth + 1));
      Heights[Whole] = Height;
    }
    Exceeded |= Height > MaxNesting;
    return Height;
  }

  DenseMap<const void *, unsigned> Heights;
  bool Exceeded = false;
};

} // namespace

Error checkNesting(StringRef Text, StringRef Name) {
  // LLVM's lexer would take a third as long as parsing does.
  unsigned Depth = 0;
  for (size_t At = 0; At < Text.size(); ++At) {
    switch (Text[At]) {
    case '"':
    case ';':
      At = std::min(
          Text[At] == ';'
              ? Text.find_if([](char C) { return C == '\n' || C == '\r'; }, At)
              : Text.find('"', At + 1),
          Text.size());
      break;
    case '(':
    case '[':
    case '{':
    case '<':
      if (++Depth > MaxNesting)
        return tooDeep(Name + ":" + Twine(Text.take_front(At).count('\n') + 1) +
                       ": brackets are");
      break;
    case ')':
    case ']':
    case '}':
    case '>':
      Depth -= Depth > 0;
    }
  }
  return Error::success();
}

Error checkNesting(const Module &M, StringRef Name) {
  DepthGauge Gauge;
  for (const GlobalValue &Global : M.global_values()) {
    Gauge.measure(Global.getValueType());
    for (const Value *Operand : Global.operand_values())
      Gauge.measure(Operand);
  }
  for (const Function &F : M) {
    for (const Instruction &I : instructions(F)) {
      Gauge.measure(&I);
      if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
        Gauge.measure(Alloca->getAllocatedType());
      for (const Value *Operand : I.operand_values())
        Gauge.measure(Operand);
    }
  }
  if (Gauge.exceeded())
    return tooDeep(Name + " has a type or a constant");
  return Error::success();
}

} // namespace irwhy
