// The two modules are in different contexts, so it is their text that is
// compared: a definition's own, and that of the attribute groups, metadata and
// types that it names. Printing is slow, so a function whose opcodes differ is
// not printed.

#include "refine/Changes.h"
#include "ir/Print.h"
#include "support/Child.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace llvm;

namespace irwhy::refine {
namespace {

class Listing {
public:
  explicit Listing(const Module &M);

  /// The same for equal definitions, however their modules number things.
  std::string canonical(const GlobalValue &Global) const;

private:
  std::string Text;
  DenseMap<const GlobalValue *, StringRef> Own;
  /// What `#1`, `!1` or `%name` stands for.
  StringMap<StringRef> Definitions;
};

Listing::Listing(const Module &M) : Text(moduleText(M)) {
  // Each kind is printed in the module's order.
  SmallVector<StringRef> Variables, Functions;
  const char *Start = nullptr;
  for (StringRef Line : split(Text, '\n')) {
    if (Line.starts_with("define "))
      Start = Line.data();
    else if (Line == "}" && Start)
      Functions.emplace_back(Start, Line.end() - Start);
    else if (Line.starts_with("declare "))
      Functions.push_back(Line);
    else if (Line.starts_with("@"))
      Variables.push_back(Line);
    else if (Line.consume_front("attributes ") || Line.starts_with("!") ||
             Line.starts_with("%"))
      Definitions.insert(Line.split(" = "));
  }
  for (auto [F, Part] : zip(M, Functions))
    Own[&F] = Part;
  for (auto [Global, Part] :
       zip(concat<const GlobalValue>(M.globals(), M.aliases(), M.ifuncs()),
           Variables))
    Own[&Global] = Part;
}

std::string Listing::canonical(const GlobalValue &Global) const {
  std::string Result;
  MapVector<StringRef, StringRef> Named;
  Named.insert({"", Own.lookup(&Global)});
  for (size_t Next = 0; Next != Named.size(); ++Next) {
    for (StringRef Rest = Named.begin()[Next].second; !Rest.empty();) {
      size_t Start = std::min(Rest.find_first_of("#!%"), Rest.size());
      size_t End = Rest.substr(Start + 1).starts_with('"')
                       ? Rest.find('"', Start + 2) + 1
                       : Rest.find_first_of(" ,)]}>\n", Start);
      End = End > Start ? End : StringRef::npos;
      StringRef Word = Rest.slice(Start, End);
      Result += Rest.take_front(Start);
      Rest = Rest.substr(End);
      StringRef Meaning = Definitions.lookup(Word);
      if (Meaning.starts_with("!DI") || Meaning.starts_with("distinct !DI"))
        continue;
      // A local value may have the name of a type, so a name stays.
      if (Meaning.empty() || Word.starts_with('%'))
        Result += Word;
      if (!Meaning.empty())
        Result += "<" +
                  utostr(Named.insert({Word, Meaning}).first - Named.begin()) +
                  ">";
    }
  }
  return Result;
}

} // namespace

/// A character for each global of \p Src: whether its text is the same.
static std::string compareTexts(const Module &Src, const Module &Tgt) {
  Listing Before(Src), After(Tgt);
  std::string AreSame;
  for (const GlobalValue &Each : Src.global_values()) {
    const GlobalValue *Other = Tgt.getNamedValue(Each.getName());
    AreSame +=
        Other && Before.canonical(Each) == After.canonical(*Other) ? 'y' : 'n';
  }
  return AreSame;
}

static bool hasOtherOpcodes(const Function &F, const Module &OtherVersion) {
  const Function *Other = OtherVersion.getFunction(F.getName());
  return !Other || !equal(instructions(F), instructions(*Other),
                          [](const Instruction &A, const Instruction &B) {
                            return A.getOpcode() == B.getOpcode();
                          });
}

DenseSet<const GlobalValue *> findChanges(Module &Src, Module &Tgt) {
  DenseSet<const GlobalValue *> Changed;
  SmallVector<Function *> NotPrinted;
  size_t Instructions = 0;
  for (auto [Own, Other] : {std::pair(&Src, &Tgt), std::pair(&Tgt, &Src)})
    for (Function &F : *Own) {
      // A table of its labels would change with it.
      if (F.isDeclaration() || !hasOtherOpcodes(F, *Other) ||
          any_of(F, std::mem_fn(&BasicBlock::hasAddressTaken)))
        continue;
      NotPrinted.push_back(&F);
      Instructions += F.getInstructionCount();
      if (const Function *Before = Src.getFunction(F.getName()))
        Changed.insert(Before);
    }

  // Only a child's copy of a module may lose those bodies.
  constexpr size_t InstructionsWorthAFork = 5000;
  std::optional<ChildResult> Child;
  if (Instructions > InstructionsWorthAFork)
    Child = expectedToOptional(
        runInChild({UINT64_MAX, 0}, [&](raw_ostream &Output) {
          for_each(NotPrinted, std::mem_fn(&Function::deleteBody));
          Output << compareTexts(Src, Tgt);
        }));
  std::string AreSame =
      Child && Child->succeeded() ? Child->Output : compareTexts(Src, Tgt);
  for (auto [Each, IsSame] : zip_equal(Src.global_values(), AreSame))
    if (IsSame != 'y')
      Changed.insert(&Each);
  return Changed;
}

bool isAlike(const GlobalVariable &Src, const GlobalVariable &Tgt) {
  auto Contents = [](const GlobalVariable &Global) {
    return Global.hasInitializer() ? to_string(*Global.getInitializer()) : "";
  };
  Align Before = Src.getPointerAlignment(Src.getDataLayout()),
        After = Tgt.getPointerAlignment(Tgt.getDataLayout());
  return isSameType(Src.getValueType(), Tgt.getValueType()) &&
         Src.isConstant() == Tgt.isConstant() &&
         Src.getLinkage() == Tgt.getLinkage() &&
         Src.isThreadLocal() == Tgt.isThreadLocal() &&
         (!Tgt.isConstant() ||
          Src.hasGlobalUnnamedAddr() == Tgt.hasGlobalUnnamedAddr()) &&
         (Src.isStrongDefinitionForLinker() ? Before <= After
                                            : Before == After) &&
         Contents(Src) == Contents(Tgt);
}

bool escapesComparison(const Pairing &Pair, const Function &Tgt) {
  const Function *Before = Pair.Src.module().getFunction(Tgt.getName());
  return Tgt.hasAddressTaken() && &Pair.Src != &Pair.Tgt &&
         !(Before &&
           (Before->isDeclarationForLinker() ? Tgt.isDeclarationForLinker()
                                             : Pair.staysRoot(*Before)));
}

bool hasChangesBeyondProof(const Pairing &Pair,
                           const DenseSet<const GlobalValue *> &Changed) {
  const Module &Tgt = Pair.Tgt.module();
  return any_of(Changed, IsaPred<GlobalAlias, GlobalIFunc>) ||
         any_of(
             Tgt,
             [&](const Function &F) { return escapesComparison(Pair, F); }) ||
         any_of(Pair.Src.module().globals(), [&](const GlobalVariable &Own) {
           const GlobalVariable *Other = Tgt.getNamedGlobal(Own.getName());
           return !Own.isDeclaration() && !Own.isDiscardableIfUnused() &&
                  !(Other && isAlike(Own, *Other));
         });
}

std::optional<std::string> findChangedGlobal(const Pairing &Pair,
                                             const Function &Tgt) {
  const Module &Src = Pair.Src.module();
  if (Src.getDataLayout() != Tgt.getDataLayout())
    return "a change to the data layout";
  for (const GlobalValue *Own : closureOf(Tgt)) {
    const GlobalValue *Before = Src.getNamedValue(Own->getName());
    const auto *Variable = dyn_cast<GlobalVariable>(Own);
    // A new table can only be looked into.
    if ((isa<Function>(Own) &&
         !escapesComparison(Pair, *cast<Function>(Own))) ||
        (!Before && Variable && Variable->isConstant() &&
         Variable->hasLocalLinkage()))
      continue;
    if (!Variable || !isa_and_present<GlobalVariable>(Before) ||
        !isAlike(*cast<GlobalVariable>(Before), *Variable))
      return "the change to " + operandName(*Own);
  }
  return std::nullopt;
}

} // namespace irwhy::refine
