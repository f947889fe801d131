#include "report/Pages.h"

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

} // namespace irwhy
