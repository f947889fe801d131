// What the terminal and the page both say about structs.

#ifndef IRWHY_REPORT_FIELDSWORDS_H
#define IRWHY_REPORT_FIELDSWORDS_H

#include "fields/Usage.h"

namespace irwhy {

/// A member, or a remark between two.
struct FieldsRow {
  std::string Offset = {}, Size = {}, Loads = {}, Stores = {}, Name = {},
              Type = {}, Remark = {};
  const fields::Member *Of = nullptr;
  /// Its accesses against those of the busiest member, from 0 to 1.
  double Heat = 0;
  bool IsCertain = true;
};

std::vector<FieldsRow> rowsOf(const fields::StructUsage &Struct,
                              uint64_t CacheLine);

/// "struct Account".
std::string titleOf(const fields::Layout &Shape);
/// "24 bytes, at bank.c:3".
std::string describeSize(const fields::Layout &Shape);
/// "3 bytes and 5 bits".
std::string describeBits(uint64_t Bits);
/// Lists of members, each after what is true of them.
std::vector<std::pair<std::string, std::vector<std::string>>>
remarksOn(const fields::StructUsage &Struct);

bool isOfCxxLibrary(const fields::Layout &Shape);
/// A line each. \p ShowsAll is whether the C++ library's structs were shown.
std::vector<std::string> summaryOf(const fields::Usage &Used, bool ShowsAll);

} // namespace irwhy

#endif
