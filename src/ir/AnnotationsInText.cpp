// Withholds annotations from IR that LLVM 22 cannot print.

#include "ir/Annotations.h"
#include "ir/Words.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace irwhy {

std::string withholdInText(StringRef Text, ArrayRef<Annotation> Withheld) {
  static constexpr std::pair<StringLiteral, StringLiteral> OldSpellings[] = {
      {"captures", "nocapture"},
      {"memory", "readnone"},
      {"memory", "readonly"},
      {"memory", "writeonly"},
      {"memory", "argmemonly"},
      {"memory", "inaccessiblememonly"},
      {"memory", "inaccessiblemem_or_argmemonly"}};
  StringSet<> Words, Names;
  for (const Annotation &Each : Withheld) {
    if (Each.isFunctionName())
      Names.insert(Each.Word);
    else
      Words.insert(Each.Word.starts_with("llvm.loop.") ? "!llvm.loop"
                                                       : Each.Word);
  }
  // Only an intrinsic may have this.
  if (any_of(Names.keys(),
             [](StringRef Name) { return Name.starts_with("@llvm."); }))
    Words.insert("immarg");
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
        if (Names.contains(Each.Name))
          return ("@" + HiddenNamePrefix + Each.Name.drop_front()).str();
        if (!Words.contains(Each.Name) || Each.Name.starts_with('@'))
          return std::nullopt;
        // A group may not be empty, so it gets one that changes nothing.
        return Each.Line.starts_with("attributes ") ? "\"no-builtin-withheld\""
                                                    : "";
      });
}

} // namespace irwhy
