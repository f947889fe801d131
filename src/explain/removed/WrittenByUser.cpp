// Tells the tests that the user wrote from those that a macro or the compiler
// put there. IR has no mark for that, so the evidence is the source text at the
// test's debug location, or failing that, what else has the same location.

#include "explain/removed/Candidate.h"
#include "support/Demangle.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::removed {

static bool isInName(char C) { return isAlnum(C) || C == '_'; }

static bool isFromClang(const Module &M) {
  const NamedMDNode *Producers = M.getNamedMetadata("llvm.ident");
  return Producers && any_of(Producers->operands(), [](const MDNode *Each) {
           return cast<MDString>(Each->getOperand(0))
               ->getString()
               .contains("clang");
         });
}

/// clang puts a comparison at its operator, a conversion to `bool` at the start
/// of the value, and what is in a macro's body at the macro's name.
static bool isSpeltAt(const Instruction &Test, const SourcePosition &At) {
  StringRef Before = StringRef(At.Text).take_front(At.Column - 1);
  StringRef From = StringRef(At.Text).substr(Before.size());
  if (From.find_first_of("<>=!") == 0)
    return true;

  From.consume_front("std::");
  From.consume_front("__builtin_");
  StringRef Name = From.take_while(isInName);
  // These may be macros, but their one job is to be this test.
  if (is_contained({"isnan", "isinf", "isfinite", "fpclassify"}, Name))
    return true;

  // What is left is `if (p)` and its like. The null tests of `delete` and of
  // casts are `eq`, and `FREE(p)` has the name in the wrong place.
  const auto *Compare = dyn_cast<ICmpInst>(&Test);
  bool MayBeMacro =
      !Name.empty() && (From.substr(Name.size()).ltrim().starts_with('(') ||
                        (Name.size() > 1 && Name == Name.upper()));
  Before = Before.rtrim(" \t(");
  StringRef Keyword = Before.drop_front(
      Before.size() -
      (find_if_not(reverse(Before), isInName) - Before.rbegin()));
  return Compare && Compare->getPredicate() == ICmpInst::ICMP_NE &&
         !MayBeMacro &&
         (is_contained({"if", "while", "return"}, Keyword) ||
          Before.find_last_of("!&|=") + 1 == Before.size());
}

/// A macro's body, or a check that the compiler adds, puts more at one location
/// than a test with its operands and its users.
static bool hasLocationToItself(const Instruction &Test) {
  const DILocation &Own = *Test.getDebugLoc().get();
  return none_of(instructions(Test.getFunction()), [&](const Instruction &I) {
    const DILocation *Other = I.getDebugLoc().get();
    return Other && Other->getLine() == Own.getLine() &&
           Other->getColumn() == Own.getColumn() && &I != &Test &&
           !is_contained(Test.operands(), &I) &&
           !is_contained(I.operands(), &Test);
  });
}

bool isWrittenByUser(const Candidate &Which, SourceFiles &Sources) {
  const Instruction &Test = *Which.Test;
  const Function &F = *Test.getFunction();
  if (isStandardLibrarySymbol(F.getName()) ||
      Test.hasMetadata(LLVMContext::MD_nosanitize))
    return false;

  bool IsClang = isFromClang(*F.getParent());
  // Then the IR is what the user wrote, or what their own front end did. But
  // most of the null tests that fold in clang's output are not the user's.
  if (!F.getSubprogram())
    return !IsClang || !isAboutNull(Which.What);

  std::optional<SourcePosition> At = Sources.find(Test);
  if (!At || Test.getDebugLoc().getInlinedAt())
    return false;
  if (IsClang && At->Column && !At->Text.empty())
    return isSpeltAt(Test, *At);
  return !At->Column || hasLocationToItself(Test);
}

} // namespace irwhy::removed
