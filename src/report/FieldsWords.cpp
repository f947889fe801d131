#include "report/FieldsWords.h"
#include "report/Paint.h"
#include "support/Demangle.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cmath>

using namespace llvm;
using namespace irwhy::fields;

namespace irwhy {

static std::string placeOf(StringRef File, unsigned Line) {
  return (File.starts_with('/') ? nearbyPath(File) : File.str()) +
         (Line ? ":" + utostr(Line) : "");
}

static std::string number(uint64_t Certain, uint64_t Ambiguous) {
  if (!Ambiguous)
    return formatv("{0:N}", Certain);
  return (Certain ? number(Certain, 0) + "+" : "") + number(Ambiguous, 0) + "?";
}

static FieldsRow rowOf(const Counts &Counted) {
  return {.Loads = number(Counted.Loads, Counted.AmbiguousLoads),
          .Stores = number(Counted.Stores, Counted.AmbiguousStores)};
}

static std::string describe(const LineUsage &Line) {
  return placeOf(Line.File, Line.Line) + (Line.File.empty() ? "in " : ", in ") +
         shortened(demangledName(Line.Function)) +
         (Line.Addresses ? ": takes its address" : "");
}

std::string describeBits(uint64_t Bits) {
  SmallVector<std::string> Parts;
  if (Bits / 8)
    Parts.push_back(countOf(Bits / 8, "byte"));
  if (Bits % 8)
    Parts.push_back(countOf(Bits % 8, "bit"));
  return join(Parts, " and ");
}

static std::string describe(const Hole &Gap, bool IsAtEnd) {
  return (IsAtEnd ? "(padding of " : "(hole of ") + describeBits(Gap.Bits) +
         ")";
}

static FieldsRow rowOf(const Member &Field, const MemberUsage &Used,
                       uint64_t Most) {
  constexpr size_t MaxTypeBytes = 40;
  FieldsRow Row = rowOf(Used);
  Row.Of = &Field;
  Row.Offset = utostr(Field.offset());
  Row.Size = utostr(Field.Size);
  if (Field.isBitField()) {
    Row.Offset += ":" + utostr(Field.bitOffset());
    Row.Size = ":" + utostr(Field.Bits);
  }
  Row.Heat = Most ? double(Used.possible()) / double(Most) : 0;
  Row.IsCertain = Used.certain() != 0;
  Row.Name = shortened(Field.Name);
  Row.Type = Field.Is == Member::Role::Base            ? "(base class)"
             : Field.Is == Member::Role::VTablePointer ? "(virtual table)"
             : Field.Type.size() > MaxTypeBytes
                 ? Field.Type.substr(0, MaxTypeBytes) + "..."
                 : Field.Type;
  return Row;
}

std::vector<FieldsRow> rowsOf(const StructUsage &Struct, uint64_t CacheLine) {
  std::vector<FieldsRow> Rows;
  uint64_t Most = 0, Line = 0;
  for (const MemberUsage &Each : Struct.Members)
    Most = std::max(Most, Each.possible());
  std::vector<Hole> Holes = Struct.Shape.holes();
  auto Gap = Holes.begin();
  for (auto [Index, Field, Used] :
       enumerate(Struct.Shape.Members, Struct.Members)) {
    uint64_t Byte = Field.FirstBit / 8;
    if (std::exchange(Line, Byte / CacheLine) != Byte / CacheLine)
      Rows.push_back(
          {.Remark = formatv(
               "--- cache line {0} {1} ---", Line,
               Byte % CacheLine
                   ? "began " + countOf(Byte % CacheLine, "byte") + " ago"
                   : "begins")});
    Rows.push_back(rowOf(Field, Used, Most));
    for (const LineUsage &Each : Used.Lines) {
      Rows.push_back(rowOf(Each));
      Rows.back().Remark = "  " + describe(Each);
    }
    if (Gap != Holes.end() && Gap->After == Index)
      Rows.push_back(
          {.Remark = describe(*Gap++, Index + 1 == Struct.Members.size())});
  }
  return Rows;
}

std::string titleOf(const Layout &Shape) {
  return (Shape.IsUnion ? "union " : "struct ") + Shape.Name;
}

std::string describeSize(const Layout &Shape) {
  return (Shape.IsDescribed
              ? countOf(Shape.Size, "byte") +
                    (Shape.HasVirtualBases ? " with its virtual bases" : "")
              : "no debug info describes it") +
         (Shape.File.empty() ? "" : ", at " + placeOf(Shape.File, Shape.Line));
}

std::vector<std::pair<std::string, std::vector<std::string>>>
remarksOn(const StructUsage &Struct) {
  const Layout &Shape = Struct.Shape;
  std::vector<std::string> Unused, Unread, Unwritten, Passed;
  for (auto [Field, Used] : zip_equal(Shape.Members, Struct.Members))
    if (Used.IsNeverRead || Used.IsNeverWritten)
      (!Used.IsNeverRead     ? Unwritten
       : Used.IsNeverWritten ? Unused
                             : Unread)
          .push_back(Field.Name);
    else if (Used.Escapes && (!Used.Loads || !Used.Stores) && Field.Bits)
      Passed.push_back(Field.Name);
  std::vector<std::pair<std::string, std::vector<std::string>>> Remarks = {
      {"never read or written", Unused},
      {"never read", Unread},
      {"never written", Unwritten},
      {"perhaps accessed through a pointer that escapes", Passed}};
  if (const std::optional<Proposal> &Better = Struct.Better) {
    SmallVector<std::string> Gains;
    if (Better->Size != Shape.Size)
      Gains.push_back("saves " + countOf(Shape.Size - Better->Size, "byte"));
    if (Better->HotLines != Better->HotLinesNow)
      Gains.push_back(formatv("has the hot members in {0}, not {1}",
                              countOf(Better->HotLines, "cache line"),
                              Better->HotLinesNow));
    Remarks.emplace_back("this order " + join(Gains, " and "),
                         Better->names(Shape));
  }
  erase_if(Remarks, [](const auto &Each) { return Each.second.empty(); });
  return Remarks;
}

bool isOfCxxLibrary(const Layout &Shape) {
  return Shape.Name.starts_with("std::") || Shape.Name.starts_with("__gnu_") ||
         StringRef(Shape.File).contains("/include/c++/");
}

std::vector<std::string> summaryOf(const Usage &Used, bool ShowsAll) {
  static constexpr StringLiteral Bases[] = {
      "places in the code", "executions of the accesses in the source",
      "executions of the accesses left after optimization"};
  static constexpr StringLiteral Reasons[] = {
      "there is no debug info; compile with -g",
      "the type that the pointer points to is unknown",
      "the struct is only declared; try -fstandalone-debug",
      "it may be any of several members, marked ?",
      "no member of the pointer's type is at that offset",
      "the offset or the length is known only at run time"};
  std::vector<std::string> Lines;
  if (size_t Hidden = count_if(Used.Structs, [&](const StructUsage &Each) {
        return !ShowsAll && isOfCxxLibrary(Each.Shape);
      }))
    Lines.push_back("`--struct '*'` also shows " + countOf(Hidden, "struct") +
                    " of the C++ library.");
  if (Used.Structs.empty())
    Lines.emplace_back("No access to a member of a struct was found.");
  Lines.push_back(formatv("The counts are {0}, from {1}.",
                          Bases[to_underlying(Used.Counted)],
                          countOf(Used.Files, "file")));
  if (!Used.Errors.empty())
    Lines.push_back("They leave out " + countOf(Used.Errors.size(), "file") +
                    " that could not be read.");
  if (Used.Stopped)
    Lines.emplace_back("They leave out the files that irwhy had not counted "
                       "when it was stopped.");
  // Rounded down, since 100% is to mean all.
  Lines.push_back(
      formatv("Attributed: {0:N} of {1:N} ({2:F1}%), besides {3:N} to memory "
              "outside any struct.",
              Used.count(Outcome::Member),
              SaturatingAdd(Used.count(Outcome::Member), Used.unattributed()),
              std::floor(Used.attributedShare() * 1000) / 10,
              Used.count(Outcome::Other)));
  if (Used.unattributed())
    Lines.emplace_back(
        "Unattributed (a member that looks unused may get some of these):");
  for (Outcome Why : Used.reasons()) {
    Lines.push_back(formatv(
        "{0,14:N}  {1} [{2}]", Used.count(Why),
        Reasons[to_underlying(Why) - to_underlying(Outcome::NoDebugInfo)],
        OutcomeNames[to_underlying(Why)]));
    for (const LineUsage &Each : Used.Accesses[to_underlying(Why)].Lines)
      Lines.push_back(
          formatv("{0,14:N}    {1}", Each.certain(), describe(Each)));
  }
  return Lines;
}

} // namespace irwhy
