// Tells the tests that the user wrote from those that a macro or the compiler
// put there. IR has no mark for that, so the evidence is the source text at the
// test's debug location, or failing that, what else has the same location.

#include "explain/removed/Candidate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy::removed {

static bool isInName(char C) { return isAlnum(C) || C == '_'; }

static bool startsWithCall(StringRef Text) {
  StringRef Rest = Text.drop_while(isInName);
  return Rest != Text && Rest.ltrim().starts_with('(');
}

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
      startsWithCall(From) || (Name.size() > 1 && Name == Name.upper());
  Before = Before.rtrim(" \t(");
  StringRef Keyword = Before.drop_front(
      Before.size() -
      (find_if_not(reverse(Before), isInName) - Before.rbegin()));
  return Compare && Compare->getPredicate() == ICmpInst::ICMP_NE &&
         !MayBeMacro &&
         (is_contained({"if", "while", "return"}, Keyword) ||
          Before.find_last_of("!&|=") + 1 == Before.size());
}

/// Whether \p Use is at what looks like a call, but is not that call.
static bool isInMacro(const Value &Use, const SourcePosition &At) {
  StringRef Before = StringRef(At.Text).take_front(At.Column - 1);
  StringRef From = StringRef(At.Text).substr(Before.size());
  From.consume_front("__builtin_");
  StringRef Name = From.take_while(isInName);
  const auto *Call = dyn_cast<CallBase>(&Use);
  return startsWithCall(From) && !Before.ends_with("->") &&
         !Before.ends_with(".") &&
         !(Call && Call->getCalledOperand()->getName().contains(Name));
}

/// A macro's body, or a check that the compiler adds, puts more at one location
/// than a test with its operands and its users.
static bool hasLocationToItself(const Instruction &Test) {
  const DILocation &Own = *Test.getDebugLoc();
  auto SharesIt = [&](const Instruction &I) {
    const DILocation *Other = I.getDebugLoc();
    return Other && Other->getLine() == Own.getLine() &&
           Other->getColumn() == Own.getColumn() && &I != &Test &&
           !isa<BranchInst>(I) && !is_contained(Test.operands(), &I) &&
           !is_contained(I.operands(), &Test);
  };
  return none_of(*Test.getParent(), SharesIt) &&
         none_of(successors(Test.getParent()), [&](const BasicBlock *Next) {
           return any_of(*Next, SharesIt);
         });
}

bool isWrittenByUser(const Candidate &Which, SourceFiles &Sources) {
  const Instruction &Test = *Which.Test;
  const Function &F = *Test.getFunction();
  if (Test.hasMetadata(LLVMContext::MD_nosanitize))
    return false;

  bool IsClang = isFromClang(*F.getParent());
  // Then the IR is what the user wrote, or what their own front end did. But
  // most of the null tests that fold in clang's output are not the user's.
  if (!F.getSubprogram())
    return !IsClang || !isAboutNull(Which.What);

  std::optional<SourcePosition> At = Sources.find(Test);
  if (!At || Test.getDebugLoc().getInlinedAt())
    return false;
  if (!At->Column)
    return true;
  if (!IsClang || At->Text.empty())
    return hasLocationToItself(Test);
  // Nor can the user be expected to know what a macro does with a pointer.
  std::optional<SourcePosition> Use = Sources.find(*Which.Holder);
  return isSpeltAt(Test, *At) &&
         !(isAboutNull(Which.What) && Use && isInMacro(*Which.Holder, *Use));
}

} // namespace irwhy::removed
