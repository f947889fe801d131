#include "ir/Incomplete.h"
#include "ir/Load.h"
#include "ir/Markdown.h"
#include "ir/ParseError.h"
#include "ir/Print.h"
#include "ir/References.h"
#include "support/Child.h"
#include "support/Text.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace irwhy {
namespace {

using Kind = Reference::Kind;

class Completer {
public:
  Completer(StringRef Text, StringRef Name)
      : Original(Text), Name(Name), Refs(findReferences(Original)) {
    Result.Text = Original;
  }

  Expected<CompletedIR> run();

private:
  bool isUndefined(const Reference &Use) const;
  void drop(StringRef Part);
  void noteLack(const Reference &Use, const Twine &What);
  Error checkTypes();
  void dropMetadata();
  void declareSymbols();
  void spreadToCallers();
  Finding describe() const;

  const std::string Original;
  StringRef Name;
  References Refs;
  CompletedIR Result;
  SetVector<StringRef> Dropped, Opaque;
  /// The first use of anything that was assumed.
  StringRef First;
};

} // namespace

bool Completer::isUndefined(const Reference &Use) const {
  if (Use.What == Kind::Comdat)
    return !Refs.Defined.contains("$" + Use.Name.substr(1).str());
  // LLVM declares intrinsics by itself.
  return !Refs.Defined.contains(Use.Name) && !Use.Name.starts_with("@llvm.");
}

void Completer::drop(StringRef Part) {
  if (!Part.empty())
    Result.Text.replace(Part.data() - Original.data(), Part.size(), Part.size(),
                        ' ');
}

void Completer::noteLack(const Reference &Use, const Twine &What) {
  Result.Assumed.Lacking.try_emplace(Use.Owner, What.str());
}

Error Completer::checkTypes() {
  SetVector<StringRef> Needed;
  for (const Reference &Use : Refs.Uses)
    if (Use.What == Kind::Type && isUndefined(Use))
      (Use.IsPointee ? Opaque : Needed).insert(Use.Name);
  if (Needed.empty()) {
    for (StringRef Type : Opaque)
      Result.Text += ("\n" + Type + " = type opaque").str();
    return Error::success();
  }
  Finding Problem{
      .Kind = Code::UnreadableInput,
      .Message = "the type " + Needed.front().str() +
                 " is not defined, and its layout cannot be guessed",
      .Where = locatePart(Original, Needed.front(), Name),
      .Help = "copy the line `" + Needed.front().str() +
              " = type { ... }` from the module that this came from"};
  if (Needed.size() > 1)
    Problem.Notes.push_back(
        {"the file also lacks " +
         listOf(to_vector_of<std::string>(drop_begin(Needed)))});
  return make_error<InputError>(std::move(Problem));
}

/// Whether a pass may do something with it that would be wrong without it.
static bool canAllowMore(StringRef Attachment, bool HasFloats) {
  // A loop's hints may allow its sums to be reordered.
  if (Attachment == "!llvm.loop")
    return HasFloats;
  return !is_contained({"", "!dbg", "!DIAssignID", "!prof", "!srcloc",
                        "!annotation", "!unpredictable", "!nosanitize"},
                       Attachment);
}

void Completer::dropMetadata() {
  StringMap<SmallVector<const Reference *>> UsesOf;
  SetVector<StringRef> Missing;
  for (const Reference &Use : Refs.Uses)
    if (Use.What == Kind::Metadata) {
      UsesOf[Use.Name].push_back(&Use);
      if (isUndefined(Use))
        Missing.insert(Use.Name);
    }
  Dropped = Missing;
  if (!Missing.empty())
    First = Missing.front();
  // A node that refers to a missing one goes too.
  for (size_t Index = 0; Index != Missing.size(); ++Index)
    for (const Reference *Use : UsesOf[Missing[Index]]) {
      drop(Use->Whole);
      if (Use->Owner.starts_with("!"))
        Missing.insert(Use->Owner);
      else if (canAllowMore(Use->Attachment,
                            Refs.FunctionsWithFloats.contains(Use->Owner)))
        noteLack(*Use, "the metadata " + Use->Name);
    }
}

/// The most that any use of \p Pointer, or of an element behind it, assumes.
static Align alignmentAssumedOf(const Value &Pointer) {
  Align Needed;
  for (const Use &Each : Pointer.uses()) {
    const User *By = Each.getUser();
    if (auto *Call = dyn_cast<CallBase>(By); Call && Call->isArgOperand(&Each))
      Needed = std::max(Needed,
                        Call->getParamAlign(Each.getOperandNo()).valueOrOne());
    else if (getLoadStorePointerOperand(By) == &Pointer)
      Needed = std::max(Needed, getLoadStoreAlignment(By));
    else if (isa<GEPOperator>(By) && Each.getOperandNo() == 0)
      Needed = std::max(Needed, alignmentAssumedOf(*By));
  }
  return Needed;
}

/// Makes \p Symbol, which LLVM's parser has made up, agree with its uses.
static void printDeclaration(GlobalValue &Symbol, raw_ostream &OS) {
  CallBase *Call = nullptr;
  bool IsCode = false, IsThreadLocal = false;
  for (Use &Each : Symbol.uses()) {
    User *By = Each.getUser();
    auto *Site = dyn_cast<CallBase>(By);
    if (Site && Site->isCallee(&Each))
      Call = Site;
    else if (Site && Site->getIntrinsicID() == Intrinsic::threadlocal_address)
      IsThreadLocal = true;
    // It is a personality function.
    IsCode |= isa<Function>(By);
  }
  std::string Name = operandName(Symbol);
  if (!Call && !IsCode) {
    OS << Name << " = external " << (IsThreadLocal ? "thread_local " : "")
       << "global [0 x i8], align " << alignmentAssumedOf(Symbol).value()
       << '\n';
    return;
  }
  if (!Call) {
    OS << "declare i32 " << Name << "(...)\n";
    return;
  }
  Symbol.setName("");
  Function *Declared =
      Function::Create(Call->getFunctionType(), GlobalValue::ExternalLinkage,
                       "", Symbol.getParent());
  Declared->setCallingConv(Call->getCallingConv());
  // Only those that say how a value is passed must be the same on both sides.
  for (unsigned Index : Call->getAttributes().indexes())
    for (Attribute::AttrKind Passing :
         {Attribute::SExt, Attribute::ZExt, Attribute::InReg, Attribute::ByVal,
          Attribute::StructRet, Attribute::Nest, Attribute::SwiftSelf,
          Attribute::SwiftError})
      if (Attribute Attr = Call->getAttributeAtIndex(Index, Passing);
          Attr.isValid() && Index <= Declared->arg_size())
        Declared->addAttributeAtIndex(Index, Attr);
  std::string Printed;
  raw_string_ostream(Printed) << *Declared;
  auto [Before, After] = StringRef(Printed).trim().split('@');
  OS << Before << Name << After.drop_while(isDigit) << '\n';
}

void Completer::declareSymbols() {
  SetVector<StringRef> Missing;
  for (const Reference &Use : Refs.Uses)
    if (Use.What == Kind::Global && isUndefined(Use)) {
      Missing.insert(Use.Name);
      noteLack(Use, "the declaration of " + Use.Name);
    }
  if (Missing.empty())
    return;
  First = Missing.front();
  // The parser finds the type of each call. It makes up no numbered symbol.
  std::vector<unsigned> Numbered;
  for (StringRef Each : Missing)
    if (unsigned Number = 0; to_integer(Each.substr(1), Number, 10))
      Numbered.push_back(Number);
  sort(Numbered);
  for (unsigned Number : Numbered) {
    Result.Assumed.Variables.push_back("@" + utostr(Number));
    Result.Text += "\n@" + utostr(Number) + " = external global [0 x i8]";
  }
  auto Declared = expectedToOptional(
      runInChild(limitsToRead(Original), [&](raw_ostream &Output) {
        *static_cast<cl::opt<bool> *>(
            cl::getRegisteredOptions()["allow-incomplete-ir"]) = true;
        auto Read = expectedToOptional(LoadedModule::parse(Result.Text, ""));
        if (!Read)
          return;
        for (GlobalValue *Symbol :
             to_vector(make_pointer_range((*Read)->module().global_values())))
          if (Symbol->hasName() && Missing.contains(operandName(*Symbol)))
            printDeclaration(*Symbol, Output);
      }));
  if (!Declared || !Declared->succeeded())
    return;
  Result.Text += "\n" + Declared->Output;
  for (StringRef Line : split(StringRef(Declared->Output).rtrim(), '\n'))
    if (StringRef Rest = Line; !Line.empty())
      (Line.starts_with("@") ? Result.Assumed.Variables
                             : Result.Assumed.Functions)
          .emplace_back(takeGlobalName(Rest));
}

void Completer::spreadToCallers() {
  StringMap<SmallVector<StringRef>> Users;
  for (const Reference &Use : Refs.Uses)
    if (Use.What == Kind::Global)
      Users[Use.Name].push_back(Use.Owner);
  StringMap<std::string> &Lacking = Result.Assumed.Lacking;
  // In the order of the text, so that the answer repeats.
  SetVector<StringRef> Reached;
  for (const Reference &Use : Refs.Uses)
    if (Lacking.contains(Use.Owner))
      Reached.insert(Use.Owner);
  for (size_t Index = 0; Index != Reached.size(); ++Index)
    for (StringRef User : Users.lookup(Reached[Index]))
      if (Reached.insert(User))
        Lacking.try_emplace(User, Lacking.lookup(Reached[Index]));
}

Finding Completer::describe() const {
  const Assumptions &Assumed = Result.Assumed;
  std::vector<std::string> All = Assumed.Functions;
  append_range(All, Assumed.Variables);
  All.insert(All.end(), Dropped.begin(), Dropped.end());
  All.insert(All.end(), Opaque.begin(), Opaque.end());
  if (All.size() > 2)
    All = {All.front(), countOf(All.size() - 1, "other name")};
  Finding Warning{
      .Kind = Code::IncompleteIR,
      .Message = "the file does not define " + listOf(All) +
                 ", so LLVM would refuse it",
      .Level = Severity::Warning,
      .Where = locatePart(Original, First.empty() ? Opaque[0] : First, Name),
      .Help = "give the whole module; in Compiler Explorer, turn off the "
              "filters of the IR view"};
  if (!Assumed.Functions.empty())
    Warning.Notes.push_back({"assumed to be declared as called, with no "
                             "attributes of their own: " +
                             listOf(Assumed.Functions)});
  if (!Assumed.Variables.empty())
    Warning.Notes.push_back(
        {"assumed to be variables of unknown size and contents: " +
         listOf(Assumed.Variables)});
  if (!Dropped.empty())
    Warning.Notes.push_back(
        {"dropped, so a mistake in that metadata cannot show: " +
         listOf(to_vector_of<std::string>(Dropped))});
  return Warning;
}

Expected<CompletedIR> Completer::run() {
  if (Error Failure = checkTypes())
    return Failure;
  dropMetadata();
  for (const Reference &Use : Refs.Uses) {
    if (!isUndefined(Use))
      continue;
    // A comdat matters only to the linker.
    if (Use.What == Kind::Comdat)
      drop(Use.Whole);
    if (Use.What == Kind::AttributeGroup)
      noteLack(Use, "the attribute group " + Use.Name);
    if (Use.What == Kind::AttributeGroup && Use.IsInHeader)
      Result.Assumed.WithoutAttributes.insert(Use.Owner);
  }
  declareSymbols();
  spreadToCallers();
  if (!First.empty() || !Opaque.empty())
    Result.Warning = describe();
  return std::move(Result);
}

Expected<CompletedIR> completeIR(StringRef Text, StringRef Name) {
  return Completer(Text, Name).run();
}

std::string Assumptions::findBehind(const Finding &Mistake) const {
  StringSet<> Mentioned;
  auto AddNames = [&](StringRef Text) {
    while (!Text.empty())
      Mentioned.insert(takeGlobalName(Text).rtrim('.'));
  };
  auto Add = [&](StringRef Message, const std::optional<Location> &Where) {
    AddNames(Message);
    AddNames(Where ? StringRef(Where->Text) : "");
  };
  Add(Mistake.Message, Mistake.Where);
  for (const Note &Each : Mistake.Notes)
    Add(Each.Message, Each.Where);

  std::vector<std::string> Doubtful = Variables;
  if (is_contained({Code::CallConventionMismatch, Code::CallTypeMismatch,
                    Code::CallABIMismatch, Code::StructABI,
                    Code::VarArgMismatch, Code::InvalidTarget},
                   Mistake.Kind))
    append_range(Doubtful, Functions);
  for (const std::string &Symbol : Doubtful)
    if (Mentioned.contains(Symbol))
      return "the declaration of " + Symbol;

  // The group may have had `null_pointer_is_valid`.
  std::string Function = Mistake.Where ? "@" + Mistake.Where->Function : "";
  if (WithoutAttributes.contains(Function) &&
      (Mistake.Kind == Code::NullDereference ||
       StringRef(Mistake.Message).contains("null")))
    return "the attributes of " + Function;
  return "";
}

} // namespace irwhy
