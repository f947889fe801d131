#include "report/FieldsReport.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace irwhy::fields;

namespace irwhy {

/// A spreadsheet would take some names for formulas, numbers or truth values.
/// An apostrophe before one keeps it text.
static std::string cell(StringRef Name) {
  std::string Text = printable(Name), Quoted = "\"";
  StringRef Start = StringRef(Text).ltrim();
  if ((!Start.empty() &&
       (StringRef("=+-@'").contains(Start[0]) || isDigit(Start[0]))) ||
      Start.equals_insensitive("true") || Start.equals_insensitive("false"))
    Quoted += '\'';
  for (char Each : Text)
    Quoted.append(Each == '"' ? 2 : 1, Each);
  return Quoted + '"';
}

static void writeRow(raw_ostream &OS, const Layout &Shape, const Member &Field,
                     const Counts &Counted) {
  OS << cell(Shape.Name) << ',' << cell(Shape.File) << ',' << Shape.Line << ','
     << cell(Field.Name) << ',' << cell(Field.Type) << ',' << Field.offset()
     << ',' << Field.Size << ',';
  if (Field.isBitField())
    OS << Field.bitOffset() << ',' << Field.Bits;
  else
    OS << ',';
  for (uint64_t Each : {Counted.Loads, Counted.Stores, Counted.AmbiguousLoads,
                        Counted.AmbiguousStores, Counted.Addresses})
    OS << ',' << Each;
}

void writeCsv(raw_ostream &OS, const Usage &Used, bool ByLine) {
  OS << "struct,struct_file,struct_line,member,type,offset,size,bit_offset,"
        "bits,loads,stores,ambiguous_loads,ambiguous_stores,addresses"
     << (ByLine ? ",file,line,function\n" : "\n");
  for (const StructUsage &Struct : Used.Structs)
    for (auto [Field, Counted] :
         zip_equal(Struct.Shape.Members, Struct.Members)) {
      if (Counted.Lines.empty()) {
        writeRow(OS, Struct.Shape, Field, Counted);
        OS << (ByLine ? ",,,\n" : "\n");
      }
      for (const LineUsage &Each : Counted.Lines) {
        writeRow(OS, Struct.Shape, Field, Each);
        OS << ',' << cell(Each.File) << ',' << Each.Line << ','
           << cell(Each.Function) << '\n';
      }
    }
}

} // namespace irwhy
