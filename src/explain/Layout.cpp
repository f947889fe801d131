// Runs a module that states no data layout under both that it may be given.

#include "ir/Layout.h"
#include "exec/Origin.h"
#include "explain/ExplainContext.h"

#include "refine/Behaviour.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {
namespace {

using exec::Outcome;

/// The first type in a module whose size or offsets the layout decides.
class DifferenceFinder {
public:
  DifferenceFinder(const Module &M, TwoLayouts &Both) : Both(Both) {
    for (const Function &F : M)
      for (const Instruction &I : instructions(F))
        visit(I, I);
    for (const GlobalVariable &Global : M.globals())
      visit(Global, Global);
  }

  Type *Found = nullptr;
  const Value *UsedBy = nullptr;

private:
  void visit(Type *Ty, const Value &By) {
    if (!Found) {
      Found = Both.findDifference(Ty);
      UsedBy = Found ? &By : nullptr;
    }
  }

  void visit(const User &Part, const Value &By) {
    if (const auto *GEP = dyn_cast<GEPOperator>(&Part))
      visit(GEP->getSourceElementType(), By);
    else if (const auto *Alloca = dyn_cast<AllocaInst>(&Part))
      visit(Alloca->getAllocatedType(), By);
    else if (const auto *Global = dyn_cast<GlobalVariable>(&Part))
      visit(Global->getValueType(), By);
    else if (isa<LoadInst, StoreInst>(Part))
      visit(getLoadStoreType(&Part), By);
    for (const Value *Operand : Part.operand_values())
      if (isa<ConstantExpr, ConstantAggregate>(Operand) &&
          Seen.insert(Operand).second)
        visit(*cast<User>(Operand), By);
  }

  TwoLayouts &Both;
  SmallPtrSet<const void *, 32> Seen;
};

bool isUndefined(const Outcome &Run) { return Run.firstMistake(); }

/// What the program does under the host's layout, if that is surely different.
std::optional<std::string> findChange(const LoadedModule &Input,
                                      const ExplainOptions &Options,
                                      const Outcome &AsOpt,
                                      const Outcome &AsHost) {
  if (AsHost.How == Outcome::Ending::GaveUp ||
      (isUndefined(AsOpt) && isUndefined(AsHost)))
    return std::nullopt;
  if (isUndefined(AsOpt))
    return "runs to its end";
  Comparison Compared = compareBehaviour(AsOpt, AsHost);
  if (Compared.Result != Comparison::Kind::Differs)
    return std::nullopt;
  exec::RunOptions Recording = Options.Run;
  Recording.Echo = nullptr;
  Recording.Record = true;
  if (choiceMayExplain(examineAsGiven(Input, Options, Recording), AsHost))
    return std::nullopt;
  return Compared.Change;
}

} // namespace

std::optional<Diagnosis> checkLayoutDependence(const LoadedModule &Input,
                                               const ExplainOptions &Options,
                                               const Outcome &AsOpt) {
  const Module &M = Input.module();
  std::optional<TwoLayouts> Both = TwoLayouts::of(M);
  if (!Both || (!AsOpt.finished() && !isUndefined(AsOpt)) ||
      Options.Unchecked.contains(Code::MissingDataLayout))
    return std::nullopt;
  const DataLayout &Host = Both->Host;
  DifferenceFinder Differs(M, *Both);
  if (!Differs.Found && !isUndefined(AsOpt))
    return std::nullopt;

  // Alignments that are not written are fixed when a module is read.
  auto Reread = expectedToOptional(LoadedModule::parse(
      Input.contents(), Input.name(),
      {.Triple = "", .Layout = Host.getStringRepresentation(), .ABI = ""}));
  if (!Reread)
    return std::nullopt;
  exec::RunOptions Quietly = Options.Run;
  Quietly.Echo = nullptr;
  Outcome AsHost = examineAsGiven(**Reread, Options, Quietly);
  std::optional<std::string> Change = findChange(Input, Options, AsOpt, AsHost);
  if (!Change)
    return std::nullopt;

  Finding Problem{
      .Kind = Code::MissingDataLayout,
      .Message = "what this program does depends on a data layout that the "
                 "file does not state",
      .Help = Both->advice()};
  auto AddReading = [&](StringRef Who, const DataLayout &Layout,
                        const Outcome &Run, const std::string &Otherwise) {
    Type *Wide = Type::getInt64Ty(M.getContext());
    Problem.Notes.push_back({formatv(
        "{0}, {1}; {2}", Who,
        Differs.Found ? describeType(Differs.Found, Layout)
                      : "i64 is aligned to " +
                            utostr(Layout.getABITypeAlign(Wide).value()),
        isUndefined(Run) ? Run.firstMistake()->Message
                         : "the program " + Otherwise)});
  };
  AddReading("as opt reads it", M.getDataLayout(), AsOpt, "runs to its end");
  AddReading("as clang and llc read it here", Host, AsHost, *Change);

  const Outcome &Faulty = isUndefined(AsOpt) ? AsOpt : AsHost;
  Problem.Where = isUndefined(Faulty) ? Faulty.firstMistake()->Where
                                      : Input.locate(*Differs.UsedBy);
  Problem.Label = isUndefined(Faulty) ? "this goes wrong under one of them"
                                      : "the two lay this out differently";
  if (isUndefined(Faulty)) {
    if (Differs.Found)
      exec::noteSite(Problem, *Differs.UsedBy,
                     "the two lay this out differently", Input);
    copy_if(Faulty.firstMistake()->Notes, std::back_inserter(Problem.Notes),
            [](const Note &Each) { return Each.Shown == Note::Style::Remark; });
  }
  return Diagnosis::inputBug({Problem}, Evidence::Tested);
}

} // namespace irwhy
