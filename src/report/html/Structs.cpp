// The page of `fields`: each struct drawn by cache line, above its table.

#include "report/FieldsWords.h"
#include "report/html/Page.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>
#include <map>

using namespace llvm;
using namespace irwhy::fields;
using namespace irwhy::html;

namespace irwhy {
namespace {

struct Piece {
  uint64_t FirstBit, Bits;
  std::string Shade, Name, Tip;
};

/// The lines in the middle of a long member are drawn as one.
class Drawing {
public:
  Drawing(uint64_t Size, uint64_t CacheLine)
      : Size(Size),
        LineBits(8 * std::min(CacheLine, std::max<uint64_t>(Size, 1))) {}

  /// The members of a union overlap, so each has a lane of its own.
  void add(size_t Lane, const Piece &Drawn);
  Array finish() &&;

private:
  struct Strip {
    uint64_t LastLine;
    Array Pieces;
  };

  uint64_t Size, LineBits;
  std::map<std::pair<size_t, uint64_t>, Strip> Strips;
};

void Drawing::add(size_t Lane, const Piece &Drawn) {
  uint64_t End = SaturatingAdd(Drawn.FirstBit, Drawn.Bits);
  for (uint64_t Bit = Drawn.FirstBit; Bit < End;) {
    uint64_t Line = Bit / LineBits, Start = Bit % LineBits,
             Width = std::min(End - Bit, LineBits - Start),
             Lines = Width == LineBits ? (End - Bit) / LineBits : 1;
    Strip &Row = Strips[{Lane, Line}];
    Row.LastLine = Line + Lines - 1;
    Row.Pieces.push_back(
        Object{{"shade", Drawn.Shade},
               {"box", formatv("left:{0:P2};width:{1:P2}",
                               double(Start) / double(LineBits),
                               double(Width) / double(LineBits))},
               {"name", text(Drawn.Name)},
               {"tip", text(Drawn.Tip)}});
    Bit += Width * Lines;
  }
}

Array Drawing::finish() && {
  Array Lines;
  for (auto &[Key, Row] : Strips)
    Lines.push_back(Object{
        {"range",
         formatv("bytes {0:N}–{1:N}", Key.second * (LineBits / 8),
                 std::min((Row.LastLine + 1) * (LineBits / 8), Size) - 1)},
        {"pieces", std::move(Row.Pieces)}});
  return Lines;
}

} // namespace

/// By the square root, so that one hot member does not make the rest look
/// alike.
static std::string shadeOf(const FieldsRow &Row) {
  constexpr unsigned Shades = 4;
  return "heat" + utostr(unsigned(std::ceil(Shades * std::sqrt(Row.Heat)))) +
         (Row.Heat > 0 && !Row.IsCertain ? " unsure" : "");
}

static Array draw(const StructUsage &Struct, ArrayRef<FieldsRow> Rows,
                  uint64_t CacheLine) {
  const Layout &Shape = Struct.Shape;
  uint64_t Size = Shape.Size;
  for (const Member &Field : Shape.Members)
    Size = std::max(Size, divideCeil(Field.endBit(), 8));
  Drawing Lines(Size, CacheLine);
  for (const auto &[Lane, Row] : enumerate(Rows))
    if (Row.Of)
      Lines.add(Shape.IsUnion ? Lane : 0,
                {Row.Of->FirstBit, Row.Of->Bits, shadeOf(Row), Row.Name,
                 formatv("{0}: loads {1}, stores {2}", Row.Name, Row.Loads,
                         Row.Stores)});
  if (!Shape.IsUnion)
    for (const Hole &Gap : Shape.holes())
      Lines.add(0, {Gap.FirstBit, Gap.Bits, "hole", "", "unused"});
  return std::move(Lines).finish();
}

static Object describeStruct(const StructUsage &Struct, size_t Number,
                             uint64_t CacheLine) {
  std::vector<FieldsRow> All = rowsOf(Struct, CacheLine);
  Array Rows, Remarks;
  for (const FieldsRow &Row : All)
    Rows.push_back(
        Object{{"offset", Row.Offset},
               {"size", Row.Size},
               {"loads", Row.Loads},
               {"stores", Row.Stores},
               {"shade", shadeOf(Row)},
               {"name", text(Row.Name)},
               {"type", text(Row.Type)},
               {"remark", Row.Of ? json::Value(nullptr) : text(Row.Remark)}});
  for (const auto &[Label, Names] : remarksOn(Struct))
    Remarks.push_back(
        Object{{"kind", Label}, {"text", text(join(Names, ", "))}});
  return Object{{"id", "struct" + utostr(Number)},
                {"name", text(Struct.Shape.Name)},
                {"title", text(titleOf(Struct.Shape))},
                {"about", text(": " + describeSize(Struct.Shape))},
                {"lines", draw(Struct, All, CacheLine)},
                {"rows", std::move(Rows)},
                {"remarks", std::move(Remarks)}};
}

void writeHtml(raw_ostream &OS, const Usage &Used, bool ShowsAll,
               const PageContext &Context) {
  Array Structs, Errors;
  for (const StructUsage &Each : Used.Structs)
    if (ShowsAll || !isOfCxxLibrary(Each.Shape))
      Structs.push_back(describeStruct(Each, Structs.size(), Used.CacheLine));
  for (const Finding &Each : Used.Errors)
    Errors.push_back(describeFinding(Each, Context));
  std::vector<std::string> Sentences = {
      countOf(Structs.size(), "struct") +
      (Structs.size() > 1 ? ", the busiest first." : ".")};
  append_range(Sentences, summaryOf(Used, ShowsAll));
  writePage(OS, {Errors.empty() ? "plain" : "doubt", "fields", Sentences},
            Object{{"findings", Array(Errors)},
                   {"fields", Object{{"structs", std::move(Structs)}}}},
            Context);
}

} // namespace irwhy
