#include "report/Pages.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy {

StringRef pageOf(Code Kind) {
  static constexpr std::pair<StringLiteral, StringLiteral> Pages[] = {
#include "Pages.inc"
  };
  for (const auto &[Name, Page] : Pages)
    if (Name == nameOf(Kind))
      return Page;
  return "";
}

std::string pageOf(Reason Why) {
  static constexpr StringLiteral Page =
#include "reasons.md.inc"
      ;
  std::string Name = "`" + nameOf(Why).str() + "`";
  for (StringRef Row : split(Page, '\n')) {
    SmallVector<StringRef> Cells(split(Row.trim("| "), " | "));
    if (Cells.size() == 3 && Cells[0].contains(Name))
      return (Name + " is a reason for `inconclusive`.\n\n" + Cells[1] +
              "\n\n" + Cells[2] + "\n")
          .str();
  }
  llvm_unreachable("every reason has a row");
}

} // namespace irwhy
