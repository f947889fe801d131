#include "reduce/text/Outline.h"
#include "reduce/TestCase.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::reduce {

/// Calls \p Visit with each index of \p Text that is outside quotes, until it
/// returns false.
static void scan(StringRef Text, function_ref<bool(size_t)> Visit) {
  for (size_t At = 0; At < Text.size(); ++At) {
    if (Text[At] == '"')
      At = std::min(Text.find('"', At + 1), Text.size());
    else if (!Visit(At))
      return;
  }
}

std::string withoutComments(StringRef Text) {
  std::string Result;
  for (StringRef Line : split(Text, '\n')) {
    StringRef Code = Line;
    if (Line != OriginMark && Line.contains(';')) {
      scan(Line, [&](size_t At) {
        if (Line[At] == ';')
          Code = Line.take_front(At).rtrim();
        return Line[At] != ';';
      });
    }
    if (!Code.empty() || (Line.empty() && !Result.empty()))
      (Result += Code) += '\n';
  }
  return Result;
}

SmallVector<StringRef> namesIn(StringRef Text) {
  SmallVector<StringRef> Names;
  scan(Text, [&](size_t At) {
    StringRef Rest = Text.substr(At + 1);
    if (!StringRef("%@!#$").contains(Text[At]) ||
        (!Names.empty() && Names.back().end() > Text.begin() + At))
      return true;
    size_t Length =
        Rest.starts_with('"') && Text[At] != '!'
            ? Rest.find('"', 1) + 1
            : Rest.take_while([](char C) {
                    return isAlnum(C) || StringRef("_.$-").contains(C);
                  })
                  .size();
    if (Length != 0)
      Names.push_back(Text.substr(At, Length + 1));
    return true;
  });
  return Names;
}

std::string
rewriteNames(StringRef Text,
             function_ref<std::optional<std::string>(StringRef)> Replace) {
  std::string Result;
  const char *Copied = Text.begin();
  for (StringRef Name : namesIn(Text)) {
    if (std::optional<std::string> Other = Replace(Name)) {
      Result.append(Copied, Name.begin()) += *Other;
      Copied = Name.end();
    }
  }
  return Result.append(Copied, Text.end());
}

std::string plainName(StringRef Name) {
  std::string Plain;
  for (Name = Name.substr(1).trim('"'); !Name.empty();) {
    bool IsEscape = Name.starts_with('\\') && Name.size() >= 3;
    Plain += IsEscape ? char(hexFromNibbles(Name[1], Name[2])) : Name.front();
    Name = Name.drop_front(IsEscape ? 3 : 1);
  }
  return Plain;
}

SmallVector<StringRef> splitList(StringRef Text) {
  SmallVector<StringRef> Parts;
  size_t Start = 0, End = Text.size();
  int Depth = 0;
  scan(Text, [&](size_t At) {
    Depth += StringRef("([{<").contains(Text[At]) -
             StringRef(")]}>").contains(Text[At]);
    if (Depth < 0)
      End = At;
    else if (Depth == 0 && Text[At] == ',')
      Parts.push_back(Text.slice(std::exchange(Start, At + 1), At).trim());
    return Depth >= 0;
  });
  if (StringRef Last = Text.slice(Start, End).trim(); !Last.empty())
    Parts.push_back(Last);
  return Parts;
}

StringRef Outline::Statement::result() const {
  return Text.starts_with('%') ? StringRef(Text).split(" = ").first : "";
}

StringRef Outline::Statement::operation() const {
  return Text.starts_with('%') ? StringRef(Text).split(" = ").second : Text;
}

StringRef Outline::Item::name() const {
  StringRef Line = Head;
  bool IsFunction = Line.starts_with("define ") || Line.starts_with("declare ");
  Line.consume_front("attributes ");
  for (StringRef Name : namesIn(Line))
    if (IsFunction ? Name.starts_with('@') : Name.begin() == Line.begin())
      return Name;
  return "";
}

std::string Outline::Item::print() const {
  if (Head.empty())
    return "";
  if (Blocks.empty())
    return Head + "\n";
  std::string Text = "\n" + Head + "\n";
  for (const Block &Each : Blocks) {
    if (&Each != &Blocks.front())
      Text += '\n';
    if (!Each.Name.empty())
      Text += Each.Name.substr(1) + ":\n";
    for (const auto &[Line, IsOrigin] : Each.Statements)
      if (!Line.empty())
        Text +=
            (IsOrigin ? OriginMark + "\n  " + Line : "  " + Twine(Line)).str() +
            "\n";
  }
  return Text + "}\n\n";
}

Outline::Outline(StringRef Text) {
  std::string Code = withoutComments(Text);
  bool IsInFunction = false, IsOrigin = false;
  for (StringRef Line : split(Code, '\n')) {
    StringRef Trimmed = Line.trim();
    if (Trimmed.empty())
      continue;
    if (!IsInFunction) {
      Items.push_back({Trimmed.str()});
      IsInFunction = Trimmed.starts_with("define ");
      continue;
    }
    std::vector<Block> &Blocks = Items.back().Blocks;
    if (Trimmed == "}") {
      IsInFunction = false;
    } else if (Line == OriginMark) {
      IsOrigin = true;
    } else if (Trimmed.ends_with(':')) {
      Blocks.push_back({"%" + Trimmed.drop_back().str(), {}});
    } else if (Blocks.empty()) {
      Blocks.push_back({"", {{Trimmed.str(), std::exchange(IsOrigin, false)}}});
    } else if (auto &Statements = Blocks.back().Statements;
               !Statements.empty() && !Trimmed.starts_with('#') &&
               (Line.starts_with("    ") || Trimmed.starts_with(']'))) {
      Statements.back().Text += "\n" + Line.str();
    } else {
      Statements.push_back({Trimmed.str(), std::exchange(IsOrigin, false)});
    }
  }
}

std::string Outline::print() const {
  std::string Text;
  for (const Item &Each : Items) {
    std::string Own = Each.print();
    // One empty line between two functions is enough.
    Text += Text.empty() || Text.ends_with("\n\n") ? StringRef(Own).ltrim('\n')
                                                   : Own;
  }
  return Text;
}

} // namespace irwhy::reduce
