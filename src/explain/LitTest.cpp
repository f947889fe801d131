// Nothing here is run. It follows lit's own reading of a test only as far as it
// takes to find the flags.

#include "explain/LitTest.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy {
namespace {

struct Token {
  std::string Text;
  /// Such as `|` or `<`, and not in quotes.
  bool IsOperator = false;
};

} // namespace

static std::vector<Token> splitAsShell(StringRef Line) {
  constexpr StringLiteral Operators = "|&;<>";
  std::vector<Token> Tokens;
  while (!(Line = Line.ltrim()).empty()) {
    Token &Next = Tokens.emplace_back();
    if (size_t Digits = Line.starts_with("2>");
        Operators.contains(Line[Digits])) {
      Next = {Line.substr(0, Line.find_first_not_of(Operators, Digits)).str(),
              true};
      Line = Line.drop_front(Next.Text.size());
      continue;
    }
    for (char Quote = 0;
         !Line.empty() &&
         (Quote || !(isSpace(Line[0]) || Operators.contains(Line[0])));
         Line = Line.drop_front()) {
      if (Quote ? Line[0] == Quote : Line[0] == '\'' || Line[0] == '"') {
        Quote = Quote ? char(0) : Line[0];
        continue;
      }
      if (!Quote && Line[0] == '\\' && Line.size() > 1)
        Line = Line.drop_front();
      Next.Text += Line[0];
    }
  }
  return Tokens;
}

static void addCommands(StringRef Script, unsigned Line,
                        std::vector<ToolCommand> &All) {
  std::vector<Token> Tokens = splitAsShell(Script);
  // Whether the command before writes the test, as it is, into a pipe.
  bool IsPiped = false;
  for (ArrayRef Rest = Tokens; !Rest.empty();) {
    // Each branch of a `%if` is taken.
    if (Rest[0].Text == "%if" || Rest[0].Text == "%else") {
      Rest =
          Rest.drop_until([](const Token &Each) { return Each.Text == "%{"; });
      Rest = Rest.drop_front(!Rest.empty());
    }
    std::vector<std::string> Words;
    bool ReadsTest = std::exchange(IsPiped, false), IsRedirected = false;
    StringRef End;
    while (!Rest.empty() && End.empty()) {
      const Token &Next = Rest.consume_front();
      StringRef Text = Next.Text;
      if (Next.IsOperator ? !Text.contains('<') && !Text.contains('>')
                          : Text == "%}") {
        End = Text;
      } else if ((Next.IsOperator || Text == "-o") && !Rest.empty()) {
        StringRef File = Rest.consume_front().Text;
        if (Text == "<")
          ReadsTest = File == "%s";
        IsRedirected |= Text == ">" || (Text == "-o" && File != "-");
      } else if (Text == "%s") {
        ReadsTest = true;
      } else if (Text != "-" && !Text.starts_with("-o=")) {
        Words.push_back(Next.Text);
      }
    }
    if (Words.empty())
      continue;
    if (Words[0] == "opt" || Words[0] == "llc")
      All.push_back({Line,
                     Words[0] == "llc",
                     {Words.begin() + 1, Words.end()},
                     ReadsTest});
    IsPiped = End == "|" && ReadsTest && !IsRedirected && Words.size() == 1 &&
              (Words[0] == "cat" || Words[0] == "llvm-as");
  }
}

std::vector<ToolCommand> listToolCommands(StringRef Test) {
  std::vector<ToolCommand> All;
  // In the order in which lit applies them.
  std::vector<std::pair<std::string, std::string>> Defined;
  std::string Joined;
  unsigned First = 0, Number = 0;
  for (StringRef Line : split(Test, '\n')) {
    ++Number;
    if (Line.trim(";#/ \r") == "END.")
      break;
    bool IsDefinition = !Line.contains("RUN:");
    StringRef Keyword = IsDefinition ? "DEFINE:" : "RUN:";
    if (!Line.contains(Keyword))
      continue;
    StringRef Text = Line.split(Keyword).second.trim();
    if (Joined.empty())
      First = Number;
    bool GoesOn = Text.consume_back("\\");
    Joined += (Text + " ").str();
    if (GoesOn)
      continue;
    std::string Whole = std::exchange(Joined, "");
    if (IsDefinition) {
      auto [Name, Value] = StringRef(Whole).split('=');
      auto Old = std::ranges::find(Defined, Name.trim(), [](const auto &Each) {
        return StringRef(Each.first);
      });
      if (Old == Defined.end())
        Old = Defined.emplace(Defined.begin(), Name.trim(), "");
      Old->second = Value.trim();
      continue;
    }
    for (const auto &[Name, Value] : Defined)
      if (!Name.empty())
        Whole = join(split(Whole, Name), Value);
    addCommands(Whole, First, All);
  }
  return All;
}

} // namespace irwhy
