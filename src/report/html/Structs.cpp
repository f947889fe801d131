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

/// A member, or padding.
struct Piece {
  uint64_t FirstBit, Bits;
  /// Attributes of its box.
  std::string Class, Style = {};
  std::string Name = {}, Tip = {};
};

/// A row of boxes for each cache line. The lines in the middle of a long member
/// are drawn as one.
class Drawing {
public:
  Drawing(uint64_t Size, uint64_t CacheLine)
      : Size(Size),
        LineBits(8 * std::min(CacheLine, std::max<uint64_t>(Size, 1))) {}

  /// The members of a union overlap, so each has a lane of its own. The pieces
  /// of a lane must come in order.
  void add(size_t Lane, const Piece &Drawn);
  Array finish() &&;

private:
  struct Strip {
    uint64_t LastLine = 0, FilledBits = 0;
    Array Boxes;

    void fillTo(uint64_t Bit, const Piece &With);
  };

  uint64_t Size, LineBits;
  std::map<std::pair<size_t, uint64_t>, Strip> Strips;
};

/// Boxes share the row in proportion to their bits, but each is at least as
/// wide as its name.
void Drawing::Strip::fillTo(uint64_t Bit, const Piece &With) {
  constexpr size_t MaxNameColumns = 24;
  if (Bit <= FilledBits)
    return;
  Boxes.push_back(Object{
      {"class", With.Class},
      {"box", formatv("flex-grow:{0};--columns:{1};{2}",
                      Bit - std::exchange(FilledBits, Bit),
                      std::min(widthOf(With.Name), MaxNameColumns), With.Style)
                  .str()},
      {"name", text(With.Name)},
      {"tip", text(With.Tip)}});
}

const Piece Blank{0, 0, "blank"};

void Drawing::add(size_t Lane, const Piece &Drawn) {
  uint64_t End = SaturatingAdd(Drawn.FirstBit, Drawn.Bits);
  for (uint64_t Bit = Drawn.FirstBit; Bit < End;) {
    uint64_t Line = Bit / LineBits, Start = Bit % LineBits,
             Width = std::min(End - Bit, LineBits - Start),
             Lines = Width == LineBits ? (End - Bit) / LineBits : 1;
    Strip &Row = Strips[{Lane, Line}];
    Row.LastLine = std::max(Row.LastLine, Line + Lines - 1);
    Row.fillTo(Start, Blank);
    // A member may lie in the padding at the end of a base, and so overlap it.
    Row.fillTo(std::max(Start + Width, Row.FilledBits + 1), Drawn);
    Bit += Width * Lines;
  }
}

Array Drawing::finish() && {
  Array Lines;
  for (auto &[Key, Row] : Strips) {
    Row.fillTo(LineBits, Blank);
    Lines.push_back(Object{
        {"range",
         formatv("bytes {0:N}–{1:N}", Key.second * (LineBits / 8),
                 std::min((Row.LastLine + 1) * (LineBits / 8), Size) - 1)},
        {"boxes", std::move(Row.Boxes)}});
  }
  return Lines;
}

/// Colours the members of one struct by their accesses.
class HeatScale {
public:
  explicit HeatScale(ArrayRef<FieldsRow> Rows) {
    for (const FieldsRow &Row : Rows)
      if (Row.Heat > 0)
        Levels.push_back(Row.Heat);
    sort(Levels);
    Levels.erase(unique(Levels), Levels.end());
  }

  static std::string classOf(const FieldsRow &Row) {
    return Row.Heat == 0 ? "cold" : Row.IsCertain ? "hot" : "hot ambiguous";
  }
  /// Half of the shade comes from the count, and half from its rank. So counts
  /// of 2 and 3 look different, also beside a count of a million.
  std::string styleOf(const FieldsRow &Row) const {
    if (Row.Heat == 0)
      return "";
    double Rank = double(upper_bound(Levels, Row.Heat) - Levels.begin()) /
                  double(Levels.size());
    return formatv("--heat:{0:P0}", (Rank + std::sqrt(Row.Heat)) / 2);
  }

private:
  /// The distinct values of FieldsRow::Heat, ascending.
  std::vector<double> Levels;
};

} // namespace

static Array draw(const Layout &Shape, ArrayRef<FieldsRow> Rows,
                  const HeatScale &Scale, uint64_t CacheLine) {
  uint64_t Size = Shape.Size;
  for (const Member &Field : Shape.Members)
    Size = std::max(Size, divideCeil(Field.endBit(), 8));
  Drawing Lines(Size, CacheLine);
  auto AddPadding = [&](size_t Lane, uint64_t FirstBit, uint64_t Bits) {
    Lines.add(Lane, {.FirstBit = FirstBit,
                     .Bits = Bits,
                     .Class = "hole",
                     .Tip = "padding: " + describeBits(Bits)});
  };
  std::vector<Hole> Holes = Shape.holes();
  auto Gap = Holes.begin();
  for (const FieldsRow &Row : Rows) {
    if (!Row.Of)
      continue;
    size_t Index = Row.Of - Shape.Members.data();
    Lines.add(Shape.IsUnion ? Index : 0,
              {Row.Of->FirstBit, Row.Of->Bits, HeatScale::classOf(Row),
               Scale.styleOf(Row), Row.Name,
               formatv("{0}: loads {1}, stores {2}", Row.Name, Row.Loads,
                       Row.Stores)});
    if (Shape.IsUnion) {
      AddPadding(Index, Row.Of->endBit(), (Size * 8) - Row.Of->endBit());
    } else if (Gap != Holes.end() && Gap->After == Index) {
      AddPadding(0, Gap->FirstBit, Gap->Bits);
      ++Gap;
    }
  }
  return std::move(Lines).finish();
}

/// Without debug info, it is not known which bytes are padding.
static std::string describePadding(const Layout &Shape) {
  if (!Shape.IsDescribed)
    return "";
  uint64_t Bits = 0;
  for (const Hole &Gap : Shape.holes())
    Bits += Gap.Bits;
  return Bits ? "; " + describeBits(Bits) + " of padding in all"
              : "; no padding";
}

static Object describeStruct(const StructUsage &Struct, size_t Number,
                             uint64_t CacheLine) {
  std::vector<FieldsRow> All = rowsOf(Struct, CacheLine);
  HeatScale Scale(All);
  Array Rows, Remarks;
  for (const FieldsRow &Row : All)
    Rows.push_back(
        Object{{"offset", Row.Offset},
               {"size", Row.Size},
               {"loads", Row.Loads},
               {"stores", Row.Stores},
               {"class", HeatScale::classOf(Row)},
               {"shade", Scale.styleOf(Row)},
               {"name", text(Row.Name)},
               {"type", text(Row.Type)},
               {"remark", Row.Of ? json::Value(nullptr) : text(Row.Remark)}});
  for (const auto &[Label, Names] : remarksOn(Struct))
    Remarks.push_back(
        Object{{"kind", Label}, {"text", text(join(Names, ", "))}});
  return Object{{"id", "struct" + utostr(Number)},
                {"name", text(Struct.Shape.Name)},
                {"title", text(titleOf(Struct.Shape))},
                {"about", text(": " + describeSize(Struct.Shape) +
                               describePadding(Struct.Shape))},
                {"lines", draw(Struct.Shape, All, Scale, CacheLine)},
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
  if (Used.Stopped)
    Errors.push_back(describeFinding(*Used.Stopped, Context));
  std::vector<std::string> Sentences = {
      countOf(Structs.size(), "struct") +
      (Structs.size() > 1 ? ", the busiest first." : ".")};
  append_range(Sentences, summaryOf(Used, ShowsAll));
  writePage(OS, {Errors.empty() ? "plain" : "caution", "fields", Sentences},
            Object{{"findings", Array(Errors)},
                   {"fields", Object{{"structs", std::move(Structs)}}}},
            Context);
}

} // namespace irwhy
