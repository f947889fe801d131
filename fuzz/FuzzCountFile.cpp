// Any count file is refused, or can be added up and shown.

#include "Fuzzer.h"
#include "fields/CountFile.h"
#include "fields/Summary.h"
#include "report/FieldsReport.h"

using namespace llvm;
using namespace irwhy::fields;

void irwhy::fuzz(StringRef Input) {
  std::optional<std::vector<Unit>> Units =
      expectedToOptional(readCountFile(Input, "file"));
  if (!Units)
    return;
  Summary Sum;
  for (const Unit &Each : *Units)
    consumeError(Sum.add(Each, "file"));
  Usage Used = std::move(Sum).finish({.ListsLines = true});
  writeText(nulls(), Used, /*ShowsAll=*/true);
  writeJson(nulls(), Used);
  writeCsv(nulls(), Used, /*ByLine=*/true);
}
