#include "reduce/text/Body.h"
#include "ir/Print.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace irwhy::reduce {

const Value *Body::find(StringRef Name) const {
  return Name.starts_with('%')
             ? Read.getValueSymbolTable()->lookup(plainName(Name))
             : nullptr;
}

std::vector<Body::Statement *> Body::instructions() {
  std::vector<Statement *> All;
  for (Block &Each : Blocks)
    for (Statement &Line : drop_end(Each.Statements, !Each.Statements.empty()))
      if (!Line.Text.empty() && !Line.IsOrigin)
        All.push_back(&Line);
  return All;
}

SmallVector<StringRef> Body::operandsOf(const Statement &Line) const {
  SmallVector<StringRef> Names = namesIn(Line.operation());
  erase_if(Names, [&](StringRef Name) {
    return !isa_and_present<Instruction, Argument>(find(Name));
  });
  return Names;
}

/// The type that \p Text ends with.
static StringRef typeAtEnd(StringRef Text) {
  Text = Text.rtrim();
  int Depth = 0;
  size_t Start = Text.size();
  for (; Start != 0; --Start) {
    char Before = Text[Start - 1];
    Depth +=
        StringRef(")]}>").contains(Before) - StringRef("([{<").contains(Before);
    StringRef Rest = Text.substr(Start);
    if (Depth < 0 || (Depth == 0 && Before == ' ' && !Rest.starts_with('(') &&
                      !Rest.starts_with("addrspace")))
      break;
  }
  return Text.substr(Start);
}

std::string Body::typeOf(StringRef Name) const {
  const Value *Named = find(Name);
  if (Named && (Named->getType()->isIntOrIntVectorTy() ||
                Named->getType()->isFPOrFPVectorTy()))
    return typeName(*Named->getType());
  for (const Block &Each : Blocks)
    for (const Statement &Line : Each.Statements)
      for (StringRef Used : namesIn(Line.operation()))
        if (StringRef Type =
                Used != Name
                    ? ""
                    : typeAtEnd({Line.Text.data(),
                                 size_t(Used.data() - Line.Text.data())});
            Type == "ptr" || Type.starts_with('%') ||
            (!Type.empty() && StringRef("*]}>").contains(Type.back())))
          return Type.ends_with(',') ? "" : Type.str();
  return "";
}

std::string Body::constantFor(StringRef Name, const Observations &Seen) const {
  const Value *Named = find(Name);
  if (!Named || !(Named->getType()->isIntOrPtrTy() ||
                  Named->getType()->isFloatingPointTy()))
    return AnyZero.str();
  return operandName(*Seen.constantFor(*Named));
}

bool Body::hasEffects(const Statement &Line) const {
  const auto *I = dyn_cast_or_null<Instruction>(find(Line.result()));
  return !I || !wouldInstructionBeTriviallyDead(I);
}

void Body::replace(Statement &Line, StringRef With) {
  if (!Line.result().empty())
    rename(Line.result(), With);
  for (StringRef Operand : operandsOf(Line))
    Suspects.push_back(Operand.str());
  Line.Text.clear();
}

void Body::sweep() {
  if (Suspects.empty())
    return;
  StringMap<unsigned> Uses;
  StringMap<Statement *> Definitions;
  for (Block &Each : Blocks)
    for (Statement &Line : Each.Statements)
      for (StringRef Operand : operandsOf(Line))
        ++Uses[Operand];
  for (Statement *Line : instructions())
    Definitions[Line->result()] = Line;
  while (!Suspects.empty()) {
    std::string Name = std::move(Suspects.back());
    Suspects.pop_back();
    Statement *Line = Definitions.lookup(Name);
    if (!Line || Line->Text.empty() || Uses[Name] != 0 || hasEffects(*Line))
      continue;
    for (StringRef Operand : operandsOf(*Line))
      --Uses[Operand];
    replace(*Line, AnyZero);
  }
}

SmallVector<StringRef> Body::successorsOf(const Block &From) {
  if (From.Statements.empty())
    return {};
  StringRef End = From.Statements.back().Text;
  SmallVector<StringRef> Names = namesIn(End);
  erase_if(Names, [&](StringRef Name) {
    return !End.take_front(Name.data() - End.data()).ends_with("label ");
  });
  return Names;
}

/// The blocks that can be reached from those that \p IsStart is true of.
static StringSet<> reach(ArrayRef<Outline::Block> Blocks,
                         function_ref<bool(StringRef)> IsStart) {
  StringMap<const Outline::Block *> ByName;
  SmallVector<StringRef> Worklist;
  for (const Outline::Block &Each : Blocks) {
    ByName[Each.Name] = &Each;
    if (&Each == &Blocks.front() || IsStart(Each.Name))
      Worklist.push_back(Each.Name);
  }
  StringSet<> Reached;
  while (!Worklist.empty())
    if (StringRef Name = Worklist.pop_back_val();
        ByName.contains(Name) && Reached.insert(Name).second)
      append_range(Worklist, Body::successorsOf(*ByName[Name]));
  return Reached;
}

void Body::endWith(Block &From, StringRef Successor) {
  if (!ReachedBefore)
    ReachedBefore = reach(Blocks, [](StringRef) { return false; });
  std::string Text = !Successor.empty() ? "br label " + Successor.str()
                     : resultType() == "void"
                         ? "ret void"
                         : ("ret " + resultType() + " " + AnyZero).str();
  replace(From.Statements.back(), AnyZero);
  From.Statements.back() = {Text};
}

void Body::dropStrandedBlocks() {
  StringSet<> Reached = reach(
      Blocks, [&](StringRef Name) { return !ReachedBefore->contains(Name); });
  StringMap<StringMap<unsigned>> Edges;
  for (Block &Each : Blocks) {
    if (Reached.contains(Each.Name))
      for (StringRef Successor : successorsOf(Each))
        ++Edges[Successor][Each.Name];
    else
      for (Statement &Line : Each.Statements)
        replace(Line, AnyZero);
  }
  std::erase_if(
      Blocks, [&](const Block &Each) { return !Reached.contains(Each.Name); });

  for (Block &Each : Blocks) {
    for (Statement &Line : Each.Statements) {
      if (!Line.operation().starts_with("phi "))
        continue;
      size_t Start = Line.Text.find("[ ");
      StringMap<unsigned> Left = Edges[Each.Name];
      SmallVector<StringRef> Kept =
          splitList(StringRef(Line.Text).substr(Start));
      erase_if(Kept, [&](StringRef Edge) {
        if (!Edge.starts_with('['))
          return false;
        unsigned &Count = Left[splitList(Edge.drop_front()).back()];
        return std::exchange(Count, Count - (Count != 0)) == 0;
      });
      Line.Text = Line.Text.substr(0, Start) + join(Kept, ", ");
    }
  }
}

/// Where the parameters start, after the parenthesis.
static size_t startOfParameters(StringRef Head) {
  return Outline::Item{Head.str()}.name().size() + Head.find('@') + 1;
}

SmallVector<StringRef> Body::parameters() const {
  return splitList(StringRef(Head).substr(startOfParameters(Head)));
}

void Body::setParameters(ArrayRef<std::string> All) {
  SmallVector<StringRef> Old = parameters();
  Head.replace(startOfParameters(Head),
               Old.empty() ? 0 : Old.back().end() - Old.front().begin(),
               join(All, ", "));
}

StringRef Body::resultType() const {
  return typeAtEnd(StringRef(Head).split('@').first);
}

void Body::commit() {
  if (ReachedBefore)
    dropStrandedBlocks();
  auto Counterpart = [&](StringRef Name) -> std::optional<std::string> {
    if (!Replacements.contains(Name))
      return std::nullopt;
    // What one gave way to may be gone as well.
    for (size_t Left = Replacements.size();
         Left != 0 && Replacements.contains(Name); --Left)
      Name = Replacements[Name];
    return Name.str();
  };
  if (!Replacements.empty())
    for (Block &Each : Blocks)
      for (Statement &Line : Each.Statements)
        Line.Text = rewriteNames(Line.Text, Counterpart);
}

void editBodies(DeltaContext &D, function_ref<void(Body &)> Change) {
  Outline Whole(D.Next.Text);
  for (Outline::Item &Each : Whole.Items) {
    const Function *Read = D.M.getFunction(plainName(Each.name()));
    if (Each.Blocks.empty() || !Read || Read->isDeclaration())
      continue;
    Body Edited(Each, *Read);
    Change(Edited);
    Edited.commit();
  }
  D.Next.Text = Whole.print();
}

} // namespace irwhy::reduce
