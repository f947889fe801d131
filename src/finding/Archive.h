// Findings, and what holds them, as JSON. So they pass from a child to its
// parent, and into a shard's report. It loses only what putInUserTerms() reads,
// so that comes first.
//
// One `listFields` for each struct serves both directions. Shard reports keep
// these names for good: add a field, but rename none.

#ifndef IRWHY_FINDING_ARCHIVE_H
#define IRWHY_FINDING_ARCHIVE_H

#include "finding/Diagnosis.h"
#include "llvm/Support/JSON.h"

namespace irwhy {

class Archive {
  using Value = llvm::json::Value;

public:
  void operator()(llvm::StringLiteral Name, auto &Field) {
    if (!Read)
      Written[Name] = save(Field);
    else if (const Value *Found = Read->get(Name))
      IsValid &= restore(*Found, Field);
    else
      IsValid = false;
  }

  /// One that older reports lack, and that then keeps its default.
  void added(llvm::StringLiteral Name, auto &Field) {
    if (!Read || Read->get(Name))
      (*this)(Name, Field);
  }

  template <typename T> static Value save(T &Item) {
    if constexpr (std::is_integral_v<T>) {
      return Item;
    } else if constexpr (std::is_enum_v<T>) {
      return nameOf(Item);
    } else {
      Archive Fields;
      listFields(Item, Fields);
      return std::move(Fields.Written);
    }
  }
  template <typename T> static Value save(std::optional<T> &Maybe) {
    return Maybe ? save(*Maybe) : nullptr;
  }
  template <typename T> static Value save(std::vector<T> &All) {
    return llvm::json::Array(
        llvm::map_range(All, [](T &Each) { return save(Each); }));
  }
  static Value save(std::string &Text);

  /// Each is false if \p From is not what save() gives.
  template <typename T> static bool restore(const Value &From, T &Item) {
    if constexpr (std::is_unsigned_v<T>) {
      Item = From.getAsUINT64().value_or(0);
      return From.getAsUINT64() == Item;
    } else if constexpr (std::is_enum_v<T>) {
      return llvm::any_of(allOf(Item), [&](T Each) {
        return From.getAsString() == nameOf(Item = Each);
      });
    } else {
      Archive Fields;
      Fields.Read = From.getAsObject();
      if (Fields.Read)
        listFields(Item, Fields);
      return Fields.Read && Fields.IsValid;
    }
  }
  template <typename T>
  static bool restore(const Value &From, std::optional<T> &Maybe) {
    return From.getAsNull() || restore(From, *(Maybe = T{}));
  }
  template <typename T>
  static bool restore(const Value &From, std::vector<T> &All) {
    return From.getAsArray() &&
           llvm::all_of(*From.getAsArray(), [&](const Value &Each) {
             return restore(Each, All.emplace_back());
           });
  }
  static bool restore(const Value &From, std::string &Text);
  static bool restore(const Value &From, bool &Flag);

private:
  static ArrayRef<Code> allOf(Code) { return allCodes(); }
  static ArrayRef<Reason> allOf(Reason) { return allReasons(); }
  static ArrayRef<Verdict> allOf(Verdict) { return allVerdicts(); }
  static auto allOf(Exploitation::Kind) {
    using enum Exploitation::Kind;
    return std::array{None, Unknown, ChangesBehaviour, SpellsOut};
  }

  const llvm::json::Object *Read = nullptr;
  llvm::json::Object Written;
  bool IsValid = true;
};

void listFields(SourcePosition &At, Archive &Field);
void listFields(Location &At, Archive &Field);
void listFields(Note &Each, Archive &Field);
void listFields(Exploitation &How, Archive &Field);
void listFields(Finding &Problem, Archive &Field);
void listFields(Culprit &Pass, Archive &Field);

/// For the output of a child.
template <typename T> void send(T Item, raw_ostream &Output) {
  Output << Archive::save(Item);
}
template <typename T> std::optional<T> receive(StringRef Output) {
  std::optional<llvm::json::Value> Sent =
      llvm::expectedToOptional(llvm::json::parse(Output));
  if (T Item{}; Sent && Archive::restore(*Sent, Item))
    return Item;
  return std::nullopt;
}

} // namespace irwhy

#endif
