// Withdraws claims from IR that LLVM 22 cannot print.

#include "explain/Claims.h"
#include "ir/Words.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace irwhy {

std::string withdrawInText(StringRef Text, ArrayRef<Claim> Claims) {
  static constexpr std::pair<StringLiteral, StringLiteral> OldSpellings[] = {
      {"captures", "nocapture"},
      {"memory", "readnone"},
      {"memory", "readonly"},
      {"memory", "writeonly"},
      {"memory", "argmemonly"},
      {"memory", "inaccessiblememonly"},
      {"memory", "inaccessiblemem_or_argmemonly"}};
  StringSet<> Words;
  for (const Claim &Each : Claims)
    Words.insert(Each.Word);
  for (auto [Now, Once] : OldSpellings)
    if (Words.contains(Now))
      Words.insert(Once);

  std::string Result;
  for (StringRef Line : split(Text, '\n'))
    if (!(Words.contains("@llvm.assume") &&
          Line.contains("call void @llvm.assume(") && Line.contains(") [")))
      Result += Line.str() + '\n';
  return rewriteWords(
      Result, [&](const Word &Each) -> std::optional<std::string> {
        if (!Words.contains(Each.Name) || Each.Name.starts_with("@llvm."))
          return std::nullopt;
        if (Each.Name.starts_with('@'))
          return Each.Name.str() + ".own";
        // A group may not be empty.
        return Each.Line.starts_with("attributes ") ? "\"withdrawn\"" : "";
      });
}

} // namespace irwhy
