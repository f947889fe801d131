// Any diff is refused, or is a change against which failures can be classified.

#include "Fuzzer.h"
#include "triage/Triage.h"

using namespace llvm;
using namespace irwhy::triage;

void irwhy::fuzz(StringRef Input) {
  static const Tree Project =
      cantFail(Tree::parse(Tree::builtInText(), "tree"));
  Change Patch(Project);
  if (errorToBool(Patch.addDiff(Input, "diff")))
    return;
  Log Read;
  Read.add({.Name = "LLVM :: Transforms/SROA/a.ll",
            .Is = Kind::Compile,
            .By = Runner::Lit,
            .Command = "opt -passes=sroa llvm/test/Transforms/SROA/a.ll",
            .Lines = {"lib/a.cpp:1:1: error: no member named 'countWords'"},
            .Stack = {{"llvm::SROAPass::run()"}}});
  triage::triage(Read, Patch, Project, OtherBuilds(Read), {});
}
