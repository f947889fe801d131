// Fewer functions, globals, types, attributes and metadata, in an old release's
// text.

#include "ir/Words.h"
#include "reduce/Edit.h"
#include "reduce/text/Outline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace irwhy::reduce {

using Item = Outline::Item;

static bool isRoot(const DeltaContext &D, const Item &Each) {
  const Function *Root = D.root();
  return Root && Each.name().starts_with('@') &&
         plainName(Each.name()) == Root->getName();
}

/// Those that the root does not need. With no root, that no function needs.
static std::vector<Item *> listUnused(const DeltaContext &D, Outline &Whole) {
  StringMap<const Item *> ByName;
  SetVector<const Item *> Needed;
  for (const Item &Each : Whole.Items) {
    ByName[Each.name()] = &Each;
    if (Each.Head.starts_with("target ") ||
        (D.root() ? isRoot(D, Each) : !Each.Blocks.empty()))
      Needed.insert(&Each);
  }
  for (size_t Next = 0; Next != Needed.size(); ++Next) {
    std::string Text = Needed[Next]->print();
    for (StringRef Name : namesIn(Text))
      if (const Item *Used = ByName.lookup(Name))
        Needed.insert(Used);
    // A comdat that is named after its owner is not spelt out.
    if (const Item *Group =
            ByName.lookup("$" + Needed[Next]->name().substr(1).str()))
      Needed.insert(Group);
  }
  std::vector<Item *> Unused;
  for (Item &Each : Whole.Items)
    if (!Needed.contains(&Each))
      Unused.push_back(&Each);
  return Unused;
}

void dropUnusedInText(DeltaContext &D) {
  Outline Whole(D.Next.Text);
  for (Item *Each : listUnused(D, Whole))
    if (D.shouldApply())
      Each->Head.clear();
  D.Next.Text = Whole.print();
}

static std::string withoutLinkage(StringRef Head) {
  static const Regex Linkage(
      "^define "
      "(internal|private|available_externally|(weak|linkonce)(_odr)?) ");
  return Linkage.sub("define ", Head);
}

static void dropBody(Item &Function) {
  static const Regex OfBody(" (comdat|personality|!dbg|!prof).*$| \\{$");
  Function.Head = "declare" + OfBody.sub("", withoutLinkage(Function.Head))
                                  .substr(StringRef("define").size());
  Function.Blocks.clear();
}

void dropBodiesInText(DeltaContext &D) {
  Outline Whole(D.Next.Text);
  for (Item &Each : Whole.Items)
    if (!Each.Blocks.empty() && !isRoot(D, Each) && D.shouldApply())
      dropBody(Each);
  D.Next.Text = Whole.print();
}

void isolateFunctionInText(DeltaContext &D) {

  for (const Function *F : D.suspects()) {
    for (bool KeepsRest : {false, true}) {
      if (!D.shouldApply())
        continue;
      Outline Whole(D.Next.Text);
      for (Item &Each : Whole.Items) {
        if (plainName(Each.name()) == F->getName())
          Each.Head = withoutLinkage(Each.Head);
        else if (!KeepsRest && !Each.Blocks.empty())
          dropBody(Each);
      }
      // Or it would still be taken for a program.
      D.Next.Text = rewriteNames(Whole.print(), [](StringRef Name) {
        return Name == "@main" ? std::optional<std::string>("@main.alone")
                               : std::nullopt;
      });
      return D.runAlone(F->getName() == "main" ? "main.alone" : F->getName());
    }
  }
}

static bool isOptional(const Word &Each) {
  static const StringSet<> Others = {"nsw",
                                     "nuw",
                                     "exact",
                                     "disjoint",
                                     "nneg",
                                     "samesign",
                                     "nusw",
                                     "inbounds",
                                     "volatile",
                                     "tail",
                                     "fast",
                                     "nnan",
                                     "ninf",
                                     "nsz",
                                     "arcp",
                                     "contract",
                                     "afn",
                                     "reassoc",
                                     "comdat",
                                     "dso_local",
                                     "hidden",
                                     "internal",
                                     "private",
                                     "unnamed_addr",
                                     "local_unnamed_addr",
                                     "nocapture",
                                     "argmemonly",
                                     "inaccessiblememonly",
                                     "inaccessiblemem_or_argmemonly"};
  if (Each.Line.starts_with("attributes ") && Each.Whole.starts_with('"'))
    return true;
  return Each.Name.starts_with('!') || Others.contains(Each.Name) ||
         (Each.Name != "align" && Attribute::isExistingAttribute(Each.Name));
}

/// Stands for a word that goes, and takes the space before it along.
constexpr StringLiteral Gone = "\x01";

static std::string closeGaps(StringRef Text) {
  return join(map_range(split(Text, Gone),
                        [](StringRef Part) { return Part.rtrim(' '); }),
              "");
}

void dropWordsInText(DeltaContext &D) {
  Outline Whole(closeGaps(rewriteWords(
      D.Next.Text, [&](const Word &Each) -> std::optional<std::string> {
        if (!isOptional(Each) || !D.shouldApply())
          return std::nullopt;
        return Gone.str();
      })));
  StringSet<> Groups;
  for (Item &Each : Whole.Items) {
    // No group of attributes may be empty.
    if (Each.name().starts_with('#') &&
        (D.shouldApply() || Each.Head.ends_with("{ }")))
      Groups.insert(Each.name());
    else if (!Each.Head.starts_with("target ") || !D.shouldApply())
      continue;
    Each.Head.clear();
  }
  D.Next.Text = closeGaps(rewriteNames(Whole.print(), [&](StringRef Name) {
    return Groups.contains(Name) ? std::optional(Gone.str()) : std::nullopt;
  }));
}

} // namespace irwhy::reduce
