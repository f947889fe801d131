// Where things are written, in the IR and in the source that it came from.

#include "ir/Constructs.h"
#include "ir/DebugInfo.h"
#include "ir/LoadedModule.h"
#include "ir/Print.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace irwhy {

/// A value's name stands for it. An instruction with none is underlined up to
/// its metadata or comment.
static unsigned lengthToUnderline(StringRef Text) {
  bool IsName = Text.starts_with("%") || Text.starts_with("@");
  bool Quoted = false;
  for (auto [Index, C] : enumerate(Text)) {
    Quoted ^= C == '"';
    bool Ends = IsName ? isSpace(C) || C == '=' || C == '('
                       : C == ';' || Text.substr(Index).starts_with(", !");
    if (Ends && !Quoted)
      return Text.take_front(Index).rtrim().size();
  }
  return Text.rtrim().size();
}

unsigned LoadedModule::lineOf(const Value &V) const {
  return places().contains(&V) ? Sources.FindLineNumber(places().at(&V)) : 0;
}

/// The whole line that \p Start is in.
Location LoadedModule::locateText(const char *Start) const {
  Location Where{.File = Name};
  std::tie(Where.Line, Where.Column) =
      Sources.getLineAndColumn(SMLoc::getFromPointer(Start));
  Where.Text = contents()
                   .drop_front(Start - (Where.Column - 1) - contents().data())
                   .take_until([](char C) { return C == '\n'; })
                   .rtrim();
  // An opaque word is shown as the user spelt it.
  if (!Given.empty())
    for (auto [Index, Line] : enumerate(to_vector(split(Given, '\n'))))
      if (Index + 1 == Where.Line)
        Where.Text = Line.rtrim();
  return Where;
}

/// Turns \p Where into a place in the source. Where that line cannot be shown,
/// as after `#line`, the instruction stands in for it.
static void showSourceInstead(Location &Where) {
  const SourcePosition &Source = *Where.Source;
  Where.Compiled = Where.Text;
  Where.File = Source.File;
  Where.Line = Source.Line;
  Where.Column = 1;
  if (Source.Text.empty())
    return;
  Where.Text = Source.Text;
  Where.Column =
      Source.Column ? Source.Column : Where.Text.find_first_not_of(" \t") + 1;
  StringRef Rest = StringRef(Where.Text).substr(Where.Column - 1);
  auto IsInWord = [](char C) { return isAlnum(C) || C == '_'; };
  Where.Length = Source.Column ? Rest.take_while(IsInWord).size() : Rest.size();
}

/// Adds what advice needs to know of \p V.
static void describeInSource(const Value &V, Location &Where) {
  const auto *I = dyn_cast<Instruction>(&V);
  std::optional<SourcePosition> &Source = Where.Source;
  Where.Constructs = constructsOf(V, Source ? StringRef(Source->Text) : "");
  if (Source ? Source->IsInLibrary
             : I && (isIntrinsicWrapper(*I->getFunction()) ||
                     isRustLibraryCode(*I->getFunction())))
    Where.Constructs |= Construct::Library;
  if (Source) {
    Source->Name = sourceNameOf(V);
    Source->NameInIR = Source->Name.empty() ? "" : operandName(V);
  }
}

std::pair<const LoadedModule *, const Value *>
LoadedModule::findInPart(const Value &V) const {
  const auto *I = dyn_cast<Instruction>(&V);
  const auto *Parameter = dyn_cast<Argument>(&V);
  const GlobalValue *Owner = I           ? I->getFunction()
                             : Parameter ? Parameter->getParent()
                                         : dyn_cast<GlobalValue>(&V);
  const LoadedModule *Part = !Parts.empty() && Owner && Owner->getParent() == IR
                                 ? partWith(Owner->getName())
                                 : nullptr;
  if (!Part || Part->IsFromSource)
    return {};
  const GlobalValue *Own = Part->IR->getNamedValue(Owner->getName());
  if (&V == Owner)
    return {Part, Own};
  const auto &F = *cast<Function>(Own);
  if (Parameter)
    return {Part, F.getArg(Parameter->getArgNo())};
  // Linking adds no instruction, and drops none.
  for (auto [Linked, Original] :
       zip(instructions(I->getFunction()), instructions(F)))
    if (&Linked == I)
      return {Part, &Original};
  return {};
}

Location LoadedModule::locate(const Value &V) const {
  if (auto [Part, Own] = findInPart(V); Part)
    return Part->locate(*Own);
  if (const auto *Parameter = dyn_cast<Argument>(&V)) {
    Location Where = locate(*Parameter->getParent());
    describeInSource(V, Where);
    return Where;
  }

  SMLoc Place = places().lookup(&V);
  Location Where =
      Place.isValid()
          ? locateText(Place.getPointer())
          : Location{.File = Name, .Text = withoutDebugLocation(oneLine(V))};
  Where.Length = lengthToUnderline(
      StringRef(Where.Text).substr(Where.Column ? Where.Column - 1 : 0));
  const auto *Owner = dyn_cast<GlobalValue>(&V);
  if (const auto *I = dyn_cast<Instruction>(&V)) {
    Owner = I->getFunction();
    Where.Function = functionName(*I->getFunction());
  }
  if (Owner && Owner->getParent() != IR)
    Where.File = Elsewhere;
  Where.Source = Originals.find(V);
  // The stores of the parameters, for one, have no place of their own.
  if (!Where.Source && Owner)
    if (std::optional<SourcePosition> Around = Originals.find(*Owner);
        IsFromSource ||
        (Around && Around->WrittenIn != SourcePosition::Language::Other))
      Where.Source = std::move(Around);
  describeInSource(V, Where);
  if (IsFromSource && Where.Source)
    showSourceInstead(Where);
  return Where;
}

/// The offset of the last \p Word in \p Text that is no part of a longer one.
static size_t findWord(StringRef Text, StringRef Word) {
  auto JoinsOn = [&](size_t Index) {
    return Index < Text.size() &&
           (isAlnum(Text[Index]) || StringRef("_%@").contains(Text[Index]));
  };
  size_t At = Text.rfind(Word);
  while (At != StringRef::npos &&
         (JoinsOn(At - 1) || JoinsOn(At + Word.size())))
    At = Text.take_front(At).rfind(Word);
  return At;
}

/// Underlines \p Word, if it is there before the offset \p End.
static bool narrowTo(Location &Where, StringRef Word,
                     size_t End = StringRef::npos) {
  size_t At =
      findWord(StringRef(Where.Text).take_front(End).split(';').first, Word);
  if (At == StringRef::npos)
    return false;
  Where.Column = At + 1;
  Where.Length = Word.size();
  return true;
}

SmallVector<Location, 2> LoadedModule::locateWord(const Value &Holder,
                                                  StringRef Word) const {
  if (auto [Part, Own] = findInPart(Holder); Part)
    return Part->locateWord(*Own, Word);
  Location Where = locate(Holder);
  if (!Where.Compiled.empty())
    return {Where};
  if (isa<Argument>(Holder)) {
    narrowTo(Where, Word, findWord(Where.Text, operandName(Holder)));
    return {Where};
  }
  if (narrowTo(Where, Word) || !Where.Line)
    return {Where};

  StringRef Group = StringRef(Where.Text)
                        .split(';')
                        .first.rsplit('#')
                        .second.take_while(isDigit);
  size_t Start = contents().find(("\nattributes #" + Group + " ").str());
  if (Group.empty() || Start == StringRef::npos)
    return {Where};
  Location InGroup = locateText(contents().data() + Start + 1);
  if (!narrowTo(InGroup, Word))
    return {Where};
  narrowTo(Where, "#" + Group.str());
  return {Where, InGroup};
}

} // namespace irwhy
