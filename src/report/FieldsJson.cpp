#include "report/FieldsReport.h"
#include "report/JsonWriter.h"

using namespace llvm;
using namespace irwhy::fields;

namespace irwhy {
namespace {

class UsageWriter : JsonWriter {
public:
  using JsonWriter::JsonWriter;

  void usage(const Usage &Used);

private:
  void counts(const Counts &Counted);
  void lines(ArrayRef<LineUsage> Lines);
  void member(const Member &Field, const MemberUsage &Used);
  void record(const StructUsage &Struct);
};

} // namespace

void UsageWriter::counts(const Counts &Counted) {
  J.attribute("loads", Counted.Loads);
  J.attribute("stores", Counted.Stores);
  J.attribute("ambiguous_loads", Counted.AmbiguousLoads);
  J.attribute("ambiguous_stores", Counted.AmbiguousStores);
  J.attribute("addresses", Counted.Addresses);
}

void UsageWriter::lines(ArrayRef<LineUsage> Lines) {
  if (Lines.empty())
    return;
  objects("lines", Lines, [&](const LineUsage &Each) {
    textIfAny("file", Each.File);
    if (Each.Line)
      J.attribute("line", Each.Line);
    text("function", Each.Function);
    counts(Each);
  });
}

void UsageWriter::member(const Member &Field, const MemberUsage &Used) {
  text("name", Field.Name);
  text("type", Field.Type);
  text("kind", RoleNames[to_underlying(Field.Is)]);
  J.attribute("offset", Field.offset());
  J.attribute("size", Field.Size);
  if (Field.isBitField()) {
    J.attribute("bit_offset", Field.bitOffset());
    J.attribute("bits", Field.Bits);
  }
  counts(Used);
  J.attribute("never_read", Used.IsNeverRead);
  J.attribute("never_written", Used.IsNeverWritten);
  lines(Used.Lines);
}

void UsageWriter::record(const StructUsage &Struct) {
  const Layout &Shape = Struct.Shape;
  text("name", Shape.Name);
  text("kind", Shape.IsUnion ? "union" : "struct");
  J.attribute("debug_info", Shape.IsDescribed);
  textIfAny("file", Shape.File);
  if (Shape.Line)
    J.attribute("line", Shape.Line);
  J.attribute("size", Shape.Size);
  objects("members", zip_equal(Shape.Members, Struct.Members),
          [&](const auto &Each) { member(get<0>(Each), get<1>(Each)); });
  objects("holes", Shape.holes(), [&](const Hole &Each) {
    text("after", Shape.Members[Each.After].Name);
    J.attribute("offset", divideCeil(Each.FirstBit, 8));
    J.attribute("size", Each.Bits / 8);
    J.attribute("bits", Each.Bits % 8);
  });
  if (const std::optional<Proposal> &Better = Struct.Better)
    J.attributeObject("proposal", [&] {
      texts("order", Better->names(Shape));
      J.attribute("size", Better->Size);
      J.attribute("saves", Shape.Size - Better->Size);
      J.attribute("hot_cache_lines", Better->HotLines);
      J.attribute("hot_cache_lines_now", Better->HotLinesNow);
    });
}

void UsageWriter::usage(const Usage &Used) {
  text("counts", BasisNames[to_underlying(Used.Counted)]);
  J.attribute("files", Used.Files);
  J.attributeObject("accesses", [&] {
    J.attribute("attributed", Used.count(Outcome::Member));
    J.attribute("unattributed", Used.unattributed());
    J.attribute("other", Used.count(Outcome::Other));
    J.attribute("share", Used.attributedShare());
  });
  objects("unattributed", Used.reasons(), [&](Outcome Why) {
    const MemberUsage &Missed = Used.Accesses[to_underlying(Why)];
    text("reason", OutcomeNames[to_underlying(Why)]);
    J.attribute("loads", Missed.Loads);
    J.attribute("stores", Missed.Stores);
    lines(Missed.Lines);
  });
  objects("structs", Used.Structs, [&](const auto &Each) { record(Each); });
  objects("errors", Used.Errors, [&](const auto &Each) { finding(Each); });
  if (Used.Stopped)
    J.attributeObject("stopped", [&] { finding(*Used.Stopped); });
}

void writeJson(raw_ostream &OS, const Usage &Used) {
  UsageWriter(OS).usage(Used);
}

} // namespace irwhy
