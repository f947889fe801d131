// A JIT that checks whether its own rewrite keeps the module's meaning. The
// rewrite is wrong for negative numbers.

#include "irwhy/irwhy.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::PatternMatch;

static void halveByShifting(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (Value *Whole = nullptr;
        match(&I, m_SDiv(m_Value(Whole), m_SpecificInt(2)))) {
      I.replaceAllUsesWith(IRBuilder<>(&I).CreateAShr(Whole, 1));
      I.eraseFromParent();
    }
  }
}

int main() {
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseAssemblyString(R"(
    @halves = global [4 x i32] zeroinitializer

    define void @record(i32 %x) {
      %half = sdiv i32 %x, 2
      store i32 %half, ptr getelementptr (i8, ptr @halves, i64 8)
      ret void
    })",
                                                  Problem, Context);
  std::unique_ptr<Module> Before = CloneModule(*M);

  irwhy::flattenModule(*M);
  outs() << *M->getFunction("record")
         << "flattened: " << irwhy::compareModules(*Before, *M).Verdict << '\n';

  halveByShifting(*M->getFunction("record"));
  outs() << "checked: " << irwhy::checkModule(*M).Verdict << '\n';
  irwhy::Result Compared = irwhy::compareModules(*Before, *M);
  if (!Compared.isOk())
    outs() << Compared.Text;
}
