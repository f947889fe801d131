// A module that states no data layout, and counts on one: it takes the bytes of
// a type that opt and the host lay out differently.

#include "check/AbstractInterpreter.h"
#include "ir/Layout.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class DataLayoutRule final : public Rule {
public:
  using Rule::Rule;

  void onAccess(const Access &Attempt) override {
    if (Attempt.Address.IsByBytes ||
        (isa<MemIntrinsic>(Attempt.By) && Attempt.Size))
      report(Attempt.By, typeOf(Attempt.target()),
             "this uses a size or an offset in bytes");
  }

  void onCall(const CallBase &Call, const Function *Callee) override {
    if (Callee && Callee->isDeclaration() && !Callee->isIntrinsic())
      for (const Value *Each : Call.args())
        if (AbstractValue Given = Interp.valueOf(*Each);
            Given.Offset == 0 && !Callee->isVarArg())
          report(Call, typeOf(*Given.Target),
                 "this passes the object to code that was compiled separately");
  }

  void onResult(const Instruction &I, AbstractValue &Result) override {
    const auto *Address = dyn_cast<GetElementPtrInst>(&I);
    if (Both && Address && Result.pointsTo(Object::Kind::Heap) &&
        Result.Target->Size && Address->getSourceElementType()->isStructTy() &&
        Both->Host.getTypeAllocSize(Address->getSourceElementType()) >
            *Result.Target->Size)
      report(I, Address->getSourceElementType(),
             "the allocation is too small for the type as clang and llc lay it "
             "out");
  }

private:
  static Type *typeOf(const Object &Target) {
    if (const auto *Local = dyn_cast_or_null<AllocaInst>(Target.Site))
      return Local->getAllocatedType();
    const auto *Global = dyn_cast_or_null<GlobalVariable>(Target.Site);
    return Global ? Global->getValueType() : nullptr;
  }

  void report(const Instruction &At, Type *Ty, StringRef Label) {
    Type *Differing = Both && Ty ? Both->findDifference(Ty) : nullptr;
    if (!Differing)
      return;
    Interp.report(
        Code::MissingDataLayout, At, Certainty::WarningOnly,
        [=, this](Finding &Problem) {
          Problem.Message =
              "this depends on a data layout that the file does not state";
          Problem.Label = Label;
          Problem.Notes = {
              {"as opt reads it, " + describeType(Differing, Both->Own)},
              {"as clang and llc read it here, " +
               describeType(Differing, Both->Host)}};
          Problem.Help = Both->advice();
        });
  }

  std::optional<TwoLayouts> Both = TwoLayouts::of(Interp.Program.module());
};

} // namespace

std::unique_ptr<Rule> makeDataLayoutRule(AbstractInterpreter &Interp) {
  return std::make_unique<DataLayoutRule>(Interp);
}

} // namespace irwhy::check
