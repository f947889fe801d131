#include "pipeline/ValueNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace irwhy {

static constexpr StringLiteral Marker = "irwhy.slot.";
static constexpr StringLiteral NewPrefix = "new";

void nameValues(Function &F, StringRef Prefix) {
  unsigned Number = 0;
  auto Name = [&](Value &V) {
    if (!V.hasName() && !V.getType()->isVoidTy())
      V.setName(Prefix + Twine(Number++));
  };
  for_each(F.args(), Name);
  for (BasicBlock &Block : F) {
    Name(Block);
    for_each(Block, Name);
  }
}

void nameValues(Function &F, unsigned Executions) {
  nameValues(F, Executions == 0 ? Marker.str()
                                : NewPrefix.str() + utostr(Executions) + ".");
}

std::string unmarked(StringRef Printed) {
  return join(split(Printed, Marker), "");
}

/// The names of the blocks and instructions in the text of one function, in
/// order, and without their `%`.
static SmallVector<StringRef> namesInBody(StringRef Definition) {
  SmallVector<StringRef> Names;
  for (StringRef Line :
       drop_begin(split(Definition.split("define ").second, '\n'))) {
    if (Line.consume_front("  %"))
      Names.push_back(Line.split(" = ").first);
    else if (!Line.starts_with(' ') && Line.contains(':'))
      Names.push_back(Line.split(':').first);
  }
  return Names;
}

/// \p Names has one for each block and each instruction with a result.
static void adoptNames(Function &F, ArrayRef<StringRef> Names) {
  SmallVector<Value *> Values;
  for (BasicBlock &Block : F) {
    Values.push_back(&Block);
    for (Instruction &I : Block)
      if (!I.getType()->isVoidTy())
        Values.push_back(&I);
  }
  if (Values.size() != Names.size())
    return;
  // A name that is still in use would get a suffix, so all go first. One in
  // quotes is the user's own, and stays.
  for (auto [V, Name] : zip_equal(Values, Names))
    if (!Name.starts_with('"'))
      V->setName("");
  for (auto [V, Name] : zip_equal(Values, Names))
    if (!Name.starts_with('"'))
      V->setName((isDigit(Name.front()) ? StringRef(Marker) : "") + Name);
}

void adoptNames(Module &M, StringRef Printed) {
  const char *Start = nullptr;
  Function *Current = nullptr;
  for (StringRef Line : split(Printed, '\n')) {
    if (Line.starts_with("define ")) {
      Start = Line.data();
      Current =
          M.getFunction(Line.split('@').second.split('(').first.trim('"'));
    } else if (Line == "}" && Current) {
      adoptNames(*Current, namesInBody({Start, size_t(Line.end() - Start)}));
    }
  }
}

static bool isNumber(StringRef Name) {
  return !Name.empty() && all_of(Name, isDigit);
}

std::string renumbered(StringRef Text, StringRef Definition) {
  // Arguments come first, and no pass renumbers them.
  SmallVector<StringRef> BySlot;
  for (StringRef Rest : drop_begin(
           split(Definition.split("define ").second.split('\n').first, '%')))
    if (StringRef Name =
            Rest.take_until([](char C) { return C == ',' || C == ')'; });
        isNumber(Name))
      BySlot.push_back(Name);
  for (StringRef Name : namesInBody(Definition))
    if (isNumber(Name.starts_with(NewPrefix) ? Name.substr(NewPrefix.size())
                                             : Name))
      BySlot.push_back(Name);

  std::string Result;
  ListSeparator Sigil("%");
  for (StringRef Part : split(Text, '%')) {
    bool IsOperand = Part.data() != Text.data();
    Result += Sigil;
    StringRef Rest = Part;
    if (size_t Slot = 0;
        IsOperand && !Rest.consumeInteger(10, Slot) && Slot < BySlot.size())
      Result += (BySlot[Slot] + Rest).str();
    else
      Result += Part;
  }
  return Result;
}

} // namespace irwhy
