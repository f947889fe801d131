#include "reduce/TestCase.h"
#include "pipeline/PassText.h"
#include "refine/harness/Encode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace irwhy::reduce {

std::string TestCase::encode() const {
  std::string Encoded;
  raw_string_ostream(Encoded)
      << Passes << '\0' << Last.Function << '\0' << Last.Input << '\0'
      << Last.Steps << '\0' << int(Last.IsProgram) << '\0' << Last.Weaknesses
      << '\0' << join(Last.Remarks, "\n") << '\0' << Text;
  return Encoded;
}

TestCase TestCase::decode(StringRef Encoded) {
  auto Field = [&] {
    StringRef First;
    std::tie(First, Encoded) = Encoded.split('\0');
    return First;
  };
  TestCase Candidate{"", Field().str(), {Field().str(), Field().str()}};
  to_integer(Field(), Candidate.Last.Steps);
  Candidate.Last.IsProgram = Field() == "1";
  to_integer(Field(), Candidate.Last.Weaknesses);
  for (StringRef Line : split(Field(), '\n'))
    Candidate.Last.Remarks.push_back(Line.str());
  Candidate.Text = Encoded;
  return Candidate;
}

uint64_t TestCase::fingerprint() const {
  return xxh3_64bits(Text) + (3 * xxh3_64bits(Passes)) + Last.IsProgram;
}

bool takesPoison(StringRef Input) {
  return any_of(refine::decode(Input).Draws, [](const auto &Each) {
    return !Each.second.Value.isNumber() && !Each.second.Value.isPointer();
  });
}

/// How much a reader must look up to know what \p Operand is.
static unsigned weightOf(const Value &Operand) {
  const auto *Fixed = dyn_cast<Constant>(&Operand);
  if (!Fixed)
    return isa<Argument>(Operand) ? 3 : 6;
  if (Fixed->isNullValue())
    return 0;
  if (Fixed->isOneValue())
    return 1;
  return isa<ConstantExpr>(Fixed) ? 5 : isa<GlobalValue>(Fixed) ? 4 : 2;
}

Size sizeOf(const TestCase &Whole, const Module &M) {
  uint64_t Weight = 0, Bits = 0;
  auto AddBits = [&](const Value &Each) {
    Bits += Each.getType()->getPrimitiveSizeInBits().getKnownMinValue();
  };
  for (const Function &F : M) {
    for_each(F.args(), AddBits);
    for (const Instruction &I : instructions(F)) {
      AddBits(I);
      for (const Value *Operand : I.operand_values())
        Weight += weightOf(*Operand);
    }
  }
  return {
      countPasses(Whole.Passes),
      Whole.Last.IsProgram,
      const_cast<Module &>(M).getInstructionCount(),
      Weight,
      range_size(M.global_values()) +
          count_if(M.globals(), std::mem_fn(&GlobalVariable::hasInitializer)),
      Bits,
      Whole.Text.size() + Whole.Passes.size()};
}

} // namespace irwhy::reduce
