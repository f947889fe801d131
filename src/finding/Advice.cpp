#include "finding/Advice.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy {
namespace {

using Language = SourcePosition::Language;

/// Advice.def says what each field means.
struct AdviceRow {
  Code Kind;
  StringLiteral Annotations;
  Construct Needs;
  std::array<Language, 2> Languages;
  StringLiteral Text;
  StringLiteral Flag = "";

  std::string inWords() const {
    return Flag.empty()
               ? Text.str()
               : (Text + ". `" + Flag + "` turns the assumption off").str();
  }
};

} // namespace

static ArrayRef<AdviceRow> adviceTable() {
  using enum Code;
  using enum Construct;
  using Pair = std::array<Language, 2>;
  constexpr Pair C{Language::C, Language::C}, Cxx{Language::Cxx, Language::Cxx},
      CAndCxx{Language::C, Language::Cxx}, Rust{Language::Rust, Language::Rust};
  static constexpr AdviceRow Rows[] = {
#include "finding/Advice.def"
  };
  return Rows;
}

std::string adviceFor(Code Kind, StringRef Annotation, Construct Involved,
                      Language WrittenIn) {
  // Metadata means what the attribute of the same name does.
  Annotation.consume_front("!");
  for (const AdviceRow &Row : adviceTable())
    if (Row.Kind == Kind && is_contained(Row.Languages, WrittenIn) &&
        (Involved & Row.Needs) == Row.Needs &&
        (Row.Annotations.empty() ||
         is_contained(split(Row.Annotations, ' '), Annotation)))
      return Row.inWords();
  return "";
}

bool hasAdvice(Code Kind) {
  return is_contained(map_range(adviceTable(), std::mem_fn(&AdviceRow::Kind)),
                      Kind);
}

std::vector<AdviceEntry> listAdvice(Code Kind) {
  static constexpr StringLiteral Names[] = {"", "C", "C++", "Rust"};
  std::vector<AdviceEntry> All;
  for (const AdviceRow &Row : adviceTable()) {
    if (Row.Kind != Kind)
      continue;
    auto [First, Second] = Row.Languages;
    std::string Languages = Names[to_underlying(First)].str();
    if (Second != First)
      Languages += " and " + Names[to_underlying(Second)].str();
    All.push_back({Languages, Row.inWords()});
  }
  sort(All);
  return All;
}

} // namespace irwhy
