// The changes to a function's text that several edits make.
//
// No type is ever printed for an old release. One that is needed is copied from
// where that release wrote it.

#ifndef IRWHY_REDUCE_TEXT_BODY_H
#define IRWHY_REDUCE_TEXT_BODY_H

#include "reduce/Edit.h"
#include "reduce/text/Outline.h"
#include "llvm/ADT/StringMap.h"

namespace irwhy::reduce {

class Body {
public:
  using Block = Outline::Block;
  using Statement = Outline::Statement;

  Body(Outline::Item &Text, const Function &Read)
      : Head(Text.Head), Blocks(Text.Blocks), Read(Read) {}

  std::string &Head;
  std::vector<Block> &Blocks;
  /// As LLVM 22 read it, before any change.
  const Function &Read;

  /// What \p Name is in that, or null.
  const Value *find(StringRef Name) const;
  /// Each but the terminators.
  std::vector<Statement *> instructions();
  /// The local names that \p Line uses.
  SmallVector<StringRef> operandsOf(const Statement &Line) const;
  /// Empty if no use shows it.
  std::string typeOf(StringRef Name) const;
  /// The constant that \p Name was, as any release spells it.
  std::string constantFor(StringRef Name, const Observations &Seen) const;

  /// Deletes \p Line, and has its users take \p With.
  void replace(Statement &Line, StringRef With);
  /// Has the users of \p Name take \p With.
  void rename(StringRef Name, StringRef With) { Replacements[Name] = With; }
  /// Deletes what the deleted lines alone used, if it does nothing else.
  void sweep();
  bool hasEffects(const Statement &Line) const;

  static SmallVector<StringRef> successorsOf(const Block &From);
  /// Has \p From end by going to \p Successor, or with none by returning.
  void endWith(Block &From, StringRef Successor);

  /// Those in the head, each with its type and its name.
  SmallVector<StringRef> parameters() const;
  void setParameters(ArrayRef<std::string> All);
  /// A part of the head.
  StringRef resultType() const;

  /// Deletes the blocks that have lost their way in, and tells the users of all
  /// that was replaced.
  void commit();

private:
  void dropStrandedBlocks();

  llvm::StringMap<std::string> Replacements;
  std::vector<std::string> Suspects;
  /// The blocks that were reached, if an edge has changed since.
  std::optional<llvm::StringSet<>> ReachedBefore;
};

/// Calls \p Change on each function that has a body, and makes the new text.
void editBodies(DeltaContext &D, function_ref<void(Body &)> Change);

/// Valid for every type, in every release.
constexpr llvm::StringLiteral AnyZero = "zeroinitializer";

} // namespace irwhy::reduce

#endif
