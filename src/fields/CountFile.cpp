#include "fields/CountFile.h"
#include "fields/CountFormat.h"
#include "finding/Finding.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::fields {
namespace {

/// No size or offset of ours is larger, and sums of them do not overflow.
constexpr uint64_t MaxBits = uint64_t(1) << 56;

/// Writes and reads a line through one description of its cells.
class LineWriter {
public:
  LineWriter(raw_ostream &OS, StringRef Kind) : OS(OS << Kind) {}
  ~LineWriter() { OS << '\n'; }

  void text(StringRef Cell) { OS << '\t' << printable(Cell); }
  void number(uint64_t Cell, uint64_t = 0) { OS << '\t' << Cell; }
  void name(auto Cell, ArrayRef<StringLiteral> Names) {
    text(Names[to_underlying(Cell)]);
  }

private:
  raw_ostream &OS;
};

class LineReader {
public:
  explicit LineReader(StringRef Line) : Rest(Line) {}

  StringRef next() {
    IsGood &= hasMore();
    StringRef Cell = Rest.take_until([](char Each) { return Each == '\t'; });
    IsAtEnd = Cell.size() == Rest.size();
    Rest = Rest.substr(Cell.size() + 1);
    return Cell;
  }
  void text(std::string &Cell) { Cell = next(); }
  template <typename T> void number(T &Cell, uint64_t Below = MaxBits) {
    uint64_t Read = 0;
    IsGood &= to_integer(next(), Read, 10) && Read < Below &&
              Read <= std::numeric_limits<T>::max();
    Cell = IsGood ? Read : 0;
  }
  template <typename T> void name(T &Cell, ArrayRef<StringLiteral> Names) {
    size_t Index = find(Names, next()) - Names.begin();
    IsGood &= Index != Names.size();
    Cell = T(IsGood ? Index : 0);
  }
  bool hasMore() const { return IsGood && !IsAtEnd; }
  bool isWhole() const { return IsGood && IsAtEnd; }

private:
  StringRef Rest;
  bool IsGood = true, IsAtEnd = false;
};

} // namespace

static void mapStruct(auto &&Line, auto &Shape) {
  Line.text(Shape.Name);
  Line.text(Shape.Symbol);
  Line.text(Shape.File);
  Line.number(Shape.Line);
  Line.number(Shape.Size);
  Line.number(Shape.Align);
  Line.number(Shape.IsUnion);
  Line.number(Shape.IsDescribed);
  Line.number(Shape.HasVirtualBases);
  Line.number(Shape.IsOpenEnded);
}

static void mapMember(auto &&Line, auto &Field) {
  Line.text(Field.Name);
  Line.text(Field.Type);
  Line.name(Field.Is, RoleNames);
  Line.number(Field.FirstBit);
  Line.number(Field.Bits);
  Line.number(Field.Size);
  Line.number(Field.Align);
}

static void mapSite(auto &Line, auto &Place, const Unit &In) {
  Line.name(Place.Does, ActionNames);
  Line.name(Place.Is, OutcomeNames);
  Line.number(Place.Group);
  Line.number(Place.Function, In.Names.size());
  Line.number(Place.File, In.Names.size());
  Line.number(Place.Line);
  Line.number(Place.Column);
}

void writeTable(raw_ostream &OS, const Unit &Written) {
  LineWriter(OS, "unit").name(Written.Counts, BasisNames);
  for (const std::string &Each : Written.Names)
    LineWriter(OS, "name").text(Each);
  for (const Layout &Shape : Written.Structs) {
    mapStruct(LineWriter(OS, "struct"), Shape);
    for (const Member &Field : Shape.Members)
      mapMember(LineWriter(OS, "member"), Field);
  }
  for (const Site &Place : Written.Sites) {
    LineWriter Line(OS, "site");
    mapSite(Line, Place, Written);
    for (auto [Struct, Field, IsAmbiguous] : Place.Parts)
      for (unsigned Cell : {Struct, Field, unsigned(IsAmbiguous)})
        Line.number(Cell);
  }
}

void writeCountFile(raw_ostream &OS, const Unit &Written) {
  OS << IRWHY_FIELDS_MAGIC IRWHY_FIELDS_VERSION "\n";
  writeTable(OS, Written);
  {
    LineWriter Line(OS, "counts");
    for (uint64_t Each : Written.Counters)
      Line.number(Each);
  }
  OS << "end\n";
}

static bool readSite(LineReader &Line, Unit &Into) {
  Site &Place = Into.Sites.emplace_back();
  mapSite(Line, Place, Into);
  while (Line.hasMore()) {
    Site::Part &Part = Place.Parts.emplace_back();
    Line.number(Part.Struct, Into.Structs.size());
    if (!Line.hasMore())
      return false;
    Line.number(Part.Member, Into.Structs[Part.Struct].Members.size());
    Line.number(Part.IsAmbiguous);
  }
  return true;
}

/// Any line within a unit.
static bool readLine(StringRef Kind, LineReader &Line, Unit &Into) {
  if (Kind == "site")
    return readSite(Line, Into);
  if (Kind == "name") {
    Line.text(Into.Names.emplace_back());
    return true;
  }
  if (Kind == "struct") {
    mapStruct(Line, Into.Structs.emplace_back());
    return Into.Structs.back().Align != 0;
  }
  if (Kind == "member" && !Into.Structs.empty()) {
    std::vector<Member> &Members = Into.Structs.back().Members;
    mapMember(Line, Members.emplace_back());
    return Members.back().Align != 0;
  }
  if (Kind != "counts")
    return false;
  while (Line.hasMore())
    Line.number(Into.Counters.emplace_back(), UINT64_MAX);
  return Into.Counts == Basis::Code ||
         all_of(Into.Sites, [&](const Site &Each) {
           return !Each.isAccess() || Each.Group < Into.Counters.size();
         });
}

bool isCountFile(StringRef Contents) {
  return Contents.ltrim().starts_with(IRWHY_FIELDS_MAGIC);
}

Expected<std::vector<Unit>> readCountFile(StringRef Contents, StringRef Name) {
  auto Refuse = [&](const Twine &Why, const Twine &Help) {
    return inputError(Code::UnreadableInput, Name + " " + Why, Help);
  };
  if (!StringRef(IRWHY_FIELDS_MAGIC).starts_with(Contents) &&
      !isCountFile(Contents))
    return Refuse("is not a count file",
                  "those are written by a program that is built with "
                  "`$(irwhy fields --cflags)`");
  std::vector<Unit> Units;
  enum : uint8_t { Outside, Between, Within } State = Outside;
  size_t Number = 0;
  // Files that were joined with `cat` are read too.
  for (StringRef Text : split(Contents, '\n')) {
    ++Number;
    bool IsLast = Text.end() == Contents.end();
    Text = Text.rtrim('\r');
    LineReader Line(Text);
    StringRef Kind = Line.next();
    if (Text.trim().empty())
      continue;
    if (State == Between && Text.rtrim() == "end") {
      State = Outside;
    } else if (IsLast) {
      State = Within;
    } else if (State == Outside && Text.consume_front(IRWHY_FIELDS_MAGIC)) {
      if (Text.rtrim() != IRWHY_FIELDS_VERSION)
        return Refuse(
            "has format version " + quote(Text) +
                ", and this irwhy reads version " IRWHY_FIELDS_VERSION,
            "use the irwhy with which the program was built");
      State = Between;
    } else {
      bool Starts = State == Between && Kind == "unit";
      if (Starts)
        Line.name(Units.emplace_back().Counts, BasisNames);
      if (!(Starts ||
            (State == Within && readLine(Kind, Line, Units.back()))) ||
          !Line.isWhole())
        return Refuse("is damaged at line " + Twine(Number),
                      "an editor may have turned its tabs into spaces; run the "
                      "program again");
      State = Kind == "counts" ? Between : Within;
    }
  }
  if (State != Outside || Contents.empty())
    return Refuse(Contents.empty() ? "is empty" : "is cut short",
                  "the disk may have been full, or a copy unfinished; run the "
                  "program again");
  return Units;
}

} // namespace irwhy::fields
