#include "ir/References.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/LLLexer.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Type.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace irwhy {
namespace {

struct Token {
  lltok::Kind Kind;
  StringRef Text;
  bool IsFloatType = false;
};

/// LLVM prints one definition or instruction on each line, so the text is read
/// by lines. A mistake here leaves text that does not parse, and no more.
class Scanner {
public:
  void addLine(ArrayRef<Token> Line);

  References Found;

private:
  void addMetadata(ArrayRef<Token> Line, size_t At, Reference Use);
  void addUse(ArrayRef<Token> Line, size_t At, Reference Use);

  /// The function whose body is open.
  StringRef Function;
};

} // namespace

static StringRef spanOf(const Token &First, const Token &Last) {
  return StringRef(First.Text.begin(), Last.Text.end() - First.Text.begin());
}

static bool isGlobal(const Token &Each) {
  return Each.Kind == lltok::GlobalVar || Each.Kind == lltok::GlobalID;
}

/// An operand follows a type or a comma, so after these `%x` must be a type.
static bool isBeforeType(ArrayRef<Token> Before) {
  using namespace lltok;
  if (Before.size() > 1 && Before.back().Kind == lparen)
    return is_contained({kw_sret, kw_byval, kw_byref, kw_inalloca,
                         kw_elementtype, kw_getelementptr, kw_inbounds, kw_nuw},
                        Before.drop_back().back().Kind);
  return is_contained({kw_getelementptr, kw_inbounds, kw_nuw, kw_nusw,
                       kw_alloca, kw_load, kw_store, kw_x, kw_ret, kw_phi,
                       kw_global, kw_constant, kw_extractvalue, kw_insertvalue,
                       kw_define, kw_declare, kw_call, kw_type, lbrace},
                      Before.back().Kind);
}

void Scanner::addMetadata(ArrayRef<Token> Line, size_t At, Reference Use) {
  Use.What = Reference::Kind::Metadata;
  Use.Name = spanOf(Line[At], Line[At + 1]);
  if (At > 1 && Line[At - 1].Kind == lltok::MetadataVar) {
    Use.Attachment = Line[At - 1].Text;
    Use.Whole = spanOf(Line[At - 1 - (Line[At - 2].Kind == lltok::comma)],
                       Line[At + 1]);
  } else if (is_contained({lltok::exclaim, lltok::MetadataVar, lltok::hash},
                          Line.front().Kind) ||
             any_of(Line, [](const Token &Each) {
               return Each.Text.starts_with("@llvm.dbg.") ||
                      Each.Text == "@llvm.experimental.noalias.scope.decl";
             })) {
    Use.Whole = spanOf(Line.front(), Line.back());
  }
  Found.Uses.push_back(Use);
}

void Scanner::addUse(ArrayRef<Token> Line, size_t At, Reference Use) {
  using enum Reference::Kind;
  auto KindAt = [&](size_t Index) {
    return Index < Line.size() ? Line[Index].Kind : lltok::Eof;
  };
  Use.Name = Line[At].Text;
  switch (Line[At].Kind) {
  case lltok::exclaim:
    if (KindAt(At + 1) == lltok::APSInt)
      addMetadata(Line, At, Use);
    return;
  case lltok::GlobalVar:
  case lltok::GlobalID:
    break;
  case lltok::AttrGrpID:
    Use.What = AttributeGroup;
    break;
  case lltok::LocalVar:
  case lltok::LocalVarID:
    Use.IsPointee = KindAt(At + 1) == lltok::star;
    if (!Use.IsPointee && KindAt(At + 1) != lltok::LocalVar &&
        KindAt(At + 1) != lltok::LocalVarID &&
        !isBeforeType(Line.take_front(At)))
      return;
    Use.What = Type;
    break;
  case lltok::kw_comdat: {
    bool IsNamed = KindAt(At + 2) == lltok::ComdatVar && At + 3 < Line.size();
    Use.What = Comdat;
    Use.Name = IsNamed ? Line[At + 2].Text : Use.Owner;
    Use.Whole = spanOf(Line[At - (KindAt(At - 1) == lltok::comma)],
                       Line[IsNamed ? At + 3 : At]);
    break;
  }
  default:
    return;
  }
  Found.Uses.push_back(Use);
}

void Scanner::addLine(ArrayRef<Token> Line) {
  if (Line.empty())
    return;
  lltok::Kind First = Line.front().Kind;
  Reference Use{Reference::Kind::Global, "", Function};
  Use.IsInHeader = First == lltok::kw_define || First == lltok::kw_declare;
  if (Use.IsInHeader) {
    const Token *Name = find_if(Line, isGlobal);
    Use.Owner = Name == Line.end() ? "" : Name->Text;
    Function = First == lltok::kw_define ? Use.Owner : "";
    Found.Defined.insert(Use.Owner);
  } else if (Function.empty() && Line.size() > 2) {
    Use.Owner = First == lltok::exclaim         ? spanOf(Line[0], Line[1])
                : First == lltok::kw_attributes ? Line[1].Text
                                                : Line[0].Text;
    Found.Defined.insert(Use.Owner);
    if (First == lltok::ComdatVar)
      return;
  }
  for (size_t At = 1; At != Line.size(); ++At) {
    if (Line[At].IsFloatType)
      Found.FunctionsWithFloats.insert(Use.Owner);
    addUse(Line, At, Use);
  }
  if (Line.back().Kind == lltok::rbrace &&
      (Line.size() == 1 || First == lltok::kw_define))
    Function = "";
}

/// \p Span runs up to the next token, so it may end in blanks and comments.
static StringRef tokenIn(StringRef Span) {
  if (size_t Quote = Span.take_front(2).find('"'); Quote != StringRef::npos)
    return Span.take_front(Span.find('"', Quote + 1) + 1);
  return Span.take_until(
      [](char Each) { return isSpace(Each) || Each == ';'; });
}

References findReferences(StringRef Text) {
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Text), SMLoc());
  // The lexer's warnings would go to standard error.
  Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  SMDiagnostic Ignored;
  LLVMContext Context;
  LLLexer Lexer(Text, Sources, Ignored, Context);
  Scanner Lines;
  SmallVector<Token> Line;
  const char *LineEnd = Text.begin();
  for (lltok::Kind Kind = Lexer.Lex();
       Kind != lltok::Eof && Kind != lltok::Error;) {
    const char *Start = Lexer.getLoc().getPointer();
    if (Start >= LineEnd) {
      Lines.addLine(Line);
      Line.clear();
      LineEnd = std::find(Start, Text.end(), '\n');
    }
    Token Read{Kind, "",
               Kind == lltok::Type && Lexer.getTyVal()->isFloatingPointTy()};
    Kind = Lexer.Lex();
    Read.Text = tokenIn(StringRef(Start, Lexer.getLoc().getPointer() - Start));
    Line.push_back(Read);
  }
  Lines.addLine(Line);
  return std::move(Lines.Found);
}

} // namespace irwhy
