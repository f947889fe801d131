// Short names in place of those that a front end or a pass made up. A name that
// a person may have chosen stays, since it leads back to their code.

#include "reduce/Edit.h"
#include "reduce/text/Outline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace irwhy::reduce {
namespace {

bool isTidy(StringRef Name) {
  constexpr size_t MaxLetters = 12;
  StringRef Letters = Name.substr(1).rtrim("0123456789");
  return !Letters.empty() && Letters.size() <= MaxLetters &&
         Name.size() - Letters.size() <= 3 &&
         all_of(Letters, [](char C) { return isAlnum(C) || C == '_'; });
}

class Renamer {
public:
  /// No new name is one that \p Text has.
  Renamer(DeltaContext &D, StringRef Text)
      : D(D), Taken(from_range, namesIn(Text)) {}

  /// Its new name is its first word, or else \p Stem, with a number if need be.
  void offer(StringRef Name, StringRef Stem);
  void apply(std::string &Text) const;

private:
  DeltaContext &D;
  StringSet<> Taken;
  StringMap<unsigned> Counts;
  StringMap<std::string> Renamed;
};

void Renamer::offer(StringRef Name, StringRef Stem) {
  if (Name.empty() || isTidy(Name) || !D.shouldApply())
    return;
  if (StringRef Word = Name.take_front(Name.find('.'));
      Word.size() > 2 && isTidy(Word) && Word != "@main")
    Stem = Word.rtrim("0123456789");
  std::string &New = Renamed[Name];
  for (unsigned &Count = Counts[Stem]; New.empty() || !Taken.insert(New).second;
       ++Count)
    New = Stem.str() + (Count ? utostr(Count) : "");
}

void Renamer::apply(std::string &Text) const {
  Text = rewriteNames(Text, [&](StringRef Name) {
    return Renamed.contains(Name) ? std::optional(Renamed.at(Name))
                                  : std::nullopt;
  });
}

void tidyLocals(DeltaContext &D, Outline::Item &Function) {
  std::string Text = Function.print();
  for (const Outline::Block &Each : Function.Blocks)
    Text += Each.Name + " ";
  Renamer Locals(D, Text);
  StringRef Name = Function.name();
  for (StringRef Parameter : splitList(StringRef(Name.end()).substr(1)))
    if (SmallVector<StringRef> Names = namesIn(Parameter); !Names.empty())
      Locals.offer(Names.back(), "%a");
  for (const Outline::Block &Each : Function.Blocks) {
    Locals.offer(Each.Name,
                 &Each == &Function.Blocks.front() ? "%entry" : "%bb");
    for (const Outline::Statement &Line : Each.Statements)
      Locals.offer(Line.result(), "%v");
  }
  Locals.apply(Function.Head);
  for (Outline::Block &Each : Function.Blocks) {
    Locals.apply(Each.Name);
    for (Outline::Statement &Line : Each.Statements)
      Locals.apply(Line.Text);
  }
}

} // namespace

void tidyNames(DeltaContext &D) {
  Outline Whole(D.Next.Text);
  Renamer Globals(D, D.Next.Text);
  std::string Root;
  for (Outline::Item &Each : Whole.Items) {
    StringRef Name = Each.name();
    if (Name.starts_with('%'))
      Globals.offer(Name, "%T");
    // Such as a personality, which a reader knows by its name.
    bool IsOfRuntime =
        Name.starts_with("@__") && Each.Head.starts_with("declare");
    if (!Name.starts_with('@') || Name.starts_with("@llvm.") || IsOfRuntime)
      continue;
    if (plainName(Name) == D.Next.Last.Function)
      Root = Name;
    Globals.offer(Name, Each.Head.starts_with('@') ? "@g" : "@f");
    if (!Each.Blocks.empty())
      tidyLocals(D, Each);
  }
  D.Next.Text = Whole.print();
  Globals.apply(D.Next.Text);
  Globals.apply(Root);
  D.Next.Last.Function = plainName(Root);
}

} // namespace irwhy::reduce
