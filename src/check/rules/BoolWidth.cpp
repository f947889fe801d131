// An `i1` and a wider integer at the same address, one stored and one loaded.
// The other seven bits of a stored `i1` are not specified.
//
// For a global the two are often in different functions, and so in no order.

#include "check/AbstractInterpreter.h"
#include "ir/Print.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::check {
namespace {

class BoolWidthRule final : public Rule {
public:
  using Rule::Rule;

  void onAccess(const Access &Attempt) override {
    const Object &Target = Attempt.target();
    if (!Attempt.Ty || !Attempt.Ty->isIntegerTy() || !Attempt.Address.Offset ||
        !Target.Site)
      return;
    Uses &Seen = IndexOf[{Target.Site, *Attempt.Address.Offset}];
    bool IsBool = Attempt.Ty->isIntegerTy(1);
    (Attempt.Writes ? Seen.Stores : Seen.Loads)[IsBool] = &Attempt.By;
    // Within one function, the latest store is the one that a load is of.
    if (Attempt.Writes && Target.What != Object::Kind::Global)
      Seen.Stores[!IsBool] = nullptr;
    // A global that holds several things in turn is stored to at each width.
    const Instruction *Load = Seen.Loads[IsBool != Attempt.Writes],
                      *Store = Seen.Stores[IsBool == Attempt.Writes];
    if (!Load || !Store || Seen.Stores[IsBool != Attempt.Writes] ||
        (Attempt.Writes && Target.What != Object::Kind::Global))
      return;
    Interp.report(
        Code::BoolWidthMismatch, *Load, Certainty::WarningOnly,
        [this, Load, Store, Site = Target.Site](Finding &Problem) {
          Problem.Message = formatv(
              "{0} is stored as `{1}` and loaded as `{2}`",
              exec::objectName(*Site), typeName(*Store->getAccessType()),
              typeName(*Load->getType()));
          Problem.Help = "keep it as an `i8` in memory: `zext` before "
                         "each store, and `trunc` after each load";
          exec::noteSite(Problem, *Store, "stored here", Interp.Program);
        });
  }

private:
  /// The latest of a wider type, and of `i1`.
  struct Uses {
    std::array<const Instruction *, 2> Loads = {}, Stores = {};
  };
  DenseMap<std::pair<const Value *, int64_t>, Uses> IndexOf;
};

} // namespace

std::unique_ptr<Rule> makeBoolWidthRule(AbstractInterpreter &Interp) {
  return std::make_unique<BoolWidthRule>(Interp);
}

} // namespace irwhy::check
