// Properties of the mutations, and of what `fuzz` learns from a change.

#include "fuzz/Change.h"
#include "fuzz/Extract.h"
#include "fuzz/Mutate.h"
#include "ir/Print.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace irwhy;
using namespace irwhy::fuzz;

namespace {

/// Returns how many of the \p Count mutants were valid.
unsigned generateAndMutate(Module &M, uint64_t Seed, unsigned Count) {
  Random Rng(Seed);
  MutationOptions Options;
  unsigned Valid = 0;
  while (Count-- != 0) {
    Function *Root = generate(M, Rng, Options);
    if (Root)
      Root = mutate(*copyFunction(*Root, M), {0, 1}, 3, Rng, Options);
    Valid += Root != nullptr;
    Options.Donor = Root;
  }
  dropUnused(M);
  return Valid;
}

TEST(Fuzz, MakesValidIRThatCanBeReadAgain) {
  constexpr unsigned Seeds = 200, Count = 50;
  unsigned Valid = 0;
  for (uint64_t Seed : seq(Seeds)) {
    LLVMContext Context;
    Module M("", Context);
    Valid += generateAndMutate(M, Seed, Count);
    std::string Complaint;
    raw_string_ostream OS(Complaint);
    ASSERT_FALSE(verifyModule(M, &OS)) << Seed << ": " << Complaint;
    SMDiagnostic Failure;
    ASSERT_TRUE(parseAssemblyString(moduleText(M), Failure, Context))
        << Seed << ": " << Failure.getMessage().str() << "\n"
        << Failure.getLineContents().str();
  }
  EXPECT_GT(Valid, Seeds * Count * 85 / 100);
}

TEST(Fuzz, MakesTheSameFromOneSeed) {
  auto Make = [](uint64_t Seed) {
    LLVMContext Context;
    Module M("", Context);
    generateAndMutate(M, Seed, 300);
    return moduleText(M);
  };
  EXPECT_EQ(Make(1), Make(1));
  EXPECT_NE(Make(1), Make(2));
}

Change changeBetween(StringRef Before, StringRef After) {
  LLVMContext Context;
  auto Parse = [&](StringRef Body) {
    SMDiagnostic Failure;
    return parseAssemblyString(
        ("define i8 @f(i8 %x) {\n" + Body + "\nret i8 %r\n}").str(), Failure,
        Context);
  };
  return describeChange(*Parse(Before)->getFunction("f"), Parse(After).get());
}

TEST(Fuzz, TellsKindsOfChangeFromDetails) {
  Change Plain = changeBetween("%r = mul i8 %x, 8", "%r = shl i8 %x, 3"),
         Flagged = changeBetween("%r = mul nsw i8 %x, 8", "%r = shl i8 %x, 3"),
         Other = changeBetween("%r = udiv i8 %x, 8", "%r = lshr i8 %x, 3"),
         Larger = changeBetween("%y = udiv i8 %x, 2\n%r = mul i8 %y, 8",
                                "%y = lshr i8 %x, 1\n%r = shl i8 %y, 3");
  EXPECT_EQ(Plain.Kinds, Flagged.Kinds);
  EXPECT_NE(Plain.Details, Flagged.Details);
  EXPECT_NE(Plain.Kinds, Other.Kinds);
  EXPECT_TRUE(std::ranges::includes(Larger.Parts, Plain.Parts));
  EXPECT_FALSE(std::ranges::includes(Other.Parts, Plain.Parts));
  EXPECT_EQ(Larger.Focus, (std::vector<unsigned>{0, 1}));
  EXPECT_TRUE(
      changeBetween("%r = mul i8 %x, 8", "%r = mul i8 %x, 8").Kinds.empty());
}

} // namespace
