#include "ir/AttributeGroups.h"
#include "ir/ParseError.h"
#include "support/Text.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy {

/// The first use of each group that has no definition, as a part of \p Text.
static SmallVector<StringRef> listUndefined(StringRef Text) {
  MapVector<uint64_t, StringRef> FirstUses;
  DenseSet<uint64_t> Defined;
  while (!(Text = Text.substr(Text.find_first_of("#\";/"))).empty()) {
    StringRef Start = Text;
    Text = Text.drop_front();
    uint32_t Number = 0;
    if (Start.starts_with("\""))
      Text = Text.split('"').second;
    else if (Start.starts_with(";"))
      Text = Text.substr(Text.find_first_of("\r\n"));
    else if (Start.starts_with("/*"))
      Text = Text.split("*/").second;
    else if (!Start.starts_with("#") || Text.consumeInteger(10, Number))
      continue;
    else if (Text.ltrim().starts_with("="))
      Defined.insert(Number);
    else
      FirstUses.try_emplace(Number, Start.drop_back(Text.size()));
  }
  SmallVector<StringRef> Undefined;
  for (auto [Number, Use] : FirstUses)
    if (!Defined.contains(Number))
      Undefined.push_back(Use);
  return Undefined;
}

std::optional<Finding> findUndefinedAttributeGroups(StringRef Text,
                                                    StringRef Name) {
  SmallVector<StringRef> Undefined = listUndefined(Text);
  if (Undefined.empty())
    return std::nullopt;
  constexpr size_t MaxNamed = 10;
  std::string Named = join(ArrayRef(Undefined).take_front(MaxNamed), ", ");
  if (Undefined.size() > MaxNamed)
    Named += " and " + countOf(Undefined.size() - MaxNamed, "other");
  return Finding{
      .Kind = Code::UndefinedAttributeGroup,
      .Message = Undefined.size() == 1
                     ? "the attribute group " + Named +
                           " is not defined, so LLVM drops it"
                     : "the attribute groups " + Named +
                           " are not defined, so LLVM drops them",
      .Level = Severity::Warning,
      .Where = locatePart(Text, Undefined.front(), Name),
      .Notes = {{"the file is checked without those attributes, which may be "
                 "the cause of any other finding, or hide one"}},
      .Help = "copy the `attributes #N = { ... }` lines from the file that "
              "this came from"};
}

} // namespace irwhy
