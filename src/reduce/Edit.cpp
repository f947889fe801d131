#include "reduce/Edit.h"
#include "reduce/Printing.h"

using namespace llvm;

namespace irwhy::reduce {

ArrayRef<Edit> allEdits() {
  static constexpr Edit Table[] = {
#define EDIT(Name, Within, On, Takes)                                          \
  {Name, Edit::Tier::Within, Edit::Medium::On, Edit::Grouping::Takes},
#include "reduce/Edits.def"
  };
  return Table;
}

size_t Edit::countPlaces(ParsedTestCase &Best) const {
  if (On == (Best.ReadsOurText ? Medium::OldText : Medium::Module))
    return 0;
  DeltaContext Untouched(Best);
  Apply(Untouched);
  return Untouched.offered();
}

TestCase Edit::make(ParsedTestCase &Best, size_t Begin, size_t End) const {
  DeltaContext Edited(Best, Begin, End);
  if (On == Medium::Module)
    tagOrigin(*Best.IR.Loaded);
  Apply(Edited);
  if (On == Medium::Module)
    Edited.Next.Text = printModule(Edited.M, Edited.KeepsUseOrder);
  return std::move(Edited.Next);
}

} // namespace irwhy::reduce
