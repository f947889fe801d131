// Adds up units. A place in the code counts once, however many copies of it
// inlining and headers have made; executions all count.

#ifndef IRWHY_FIELDS_SUMMARY_H
#define IRWHY_FIELDS_SUMMARY_H

#include "fields/Usage.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace irwhy::fields {

struct SummaryOptions {
  bool ListsLines = false;
  uint64_t CacheLine = 64;
};

class Summary {
public:
  /// Fails if \p Added counts something else than those before it.
  Error add(const Unit &Added, StringRef FileName);
  Usage finish(const SummaryOptions &Options) &&;

private:
  /// A place's function, file, line and column; and what is counted there: a
  /// struct, or NoStruct; its member, or an outcome; an action; and whether it
  /// is ambiguous.
  using Key = std::tuple<unsigned, unsigned, unsigned, unsigned, unsigned,
                         unsigned, uint8_t, uint8_t>;
  static constexpr unsigned NoStruct = INT_MAX;

  void foldUndescribed();

  std::optional<std::pair<Basis, std::string>> First;
  llvm::StringMap<unsigned> NameIndices, StructIndices;
  std::vector<StringRef> Names;
  std::vector<StructUsage> Structs;
  llvm::DenseMap<Key, uint64_t> Places;
  /// The names of the functions whose code was seen.
  llvm::DenseSet<unsigned> Defined;
};

} // namespace irwhy::fields

#endif
