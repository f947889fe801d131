// The verifier reports only text: a rule on one line, then the values that
// break it, printed. Printing ours the same way leads back to them.

#include "ir/Verify.h"
#include "ir/Print.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace irwhy {
namespace {

constexpr size_t MaxFindings = 10;

struct Rule {
  StringLiteral Complaint;
  StringLiteral InWords;
  StringLiteral Help;
  /// Set where the verifier prints a definition first, and then its use.
  StringLiteral DefinitionLabel = "";
};

constexpr Rule Rules[] = {
    {"Instruction does not dominate all uses",
     "a value is used where its definition may not have run",
     "every path to a use must pass through the definition; move the "
     "definition up, or merge the paths' values with a `phi`",
     "defined here"},
    {"Only PHI nodes may reference their own value",
     "an instruction uses its own result",
     "a value cannot be updated; carry it around the loop with a `phi`"},
    {"PHINode should have one entry for each predecessor",
     "a phi does not have exactly one entry for each branch into its block",
     "add or remove entries until they match the branches"},
    {"PHI node entries do not match predecessors",
     "a phi names a block that does not branch to it",
     "name the block that holds the branch, which may not be the one that "
     "computed the value"},
    {"PHI node has multiple entries for the same basic block",
     "a phi has two different values for one incoming block",
     "give both entries one value, or route one edge through a new block"},
    {"PHI nodes not grouped at top", "a phi comes after another instruction",
     "put every phi at the start of its block"},
    {"Entry block to function must not have predecessors",
     "a branch leads back to the function's first block",
     "add a new first block that branches to this one"},
    {"Terminator found in the middle", "a block goes on after its terminator",
     "start a new block after `br`, `ret`, `switch` or `unreachable`"},
    {"Basic Block in function", "a block has no terminator",
     "end it with `br`, `ret` or `unreachable`"},
    {"Duplicate integer as switch case", "a switch has two cases for one value",
     "keep one of them"},
    {"Function return type does not match",
     "`ret` gives a type other than the function's",
     "convert the value, or change the function's return type"},
    {"Call parameter type does not match",
     "an argument's type is not the one that the call's signature gives",
     "convert the argument"},
    {"Intrinsic has incorrect", "an intrinsic is declared with the wrong type",
     "copy its declaration from the LangRef"},
    {"Intrinsic called with incompatible signature",
     "an intrinsic is called with types other than its own",
     "make the call match the declaration"},
    {"immarg operand has non-immediate",
     "an intrinsic needs a constant where it is given a variable",
     "pass a constant for each parameter marked `immarg`"},
    {"llvm.lifetime.start/end can only be used on alloca",
     "a lifetime marker is given something other than an alloca",
     "pass the alloca itself, or drop the marker"},
    {"Referring to", "an instruction uses a value of another function",
     "pass the value as an argument"},
    {"cannot guarantee tail call",
     "a `musttail` call does not match the function that makes it",
     "make their types and conventions agree, or write `tail`"},
    {"musttail call must", "a `musttail` call is not directly returned",
     "follow it with a `ret` of its result, or write `tail`"},
    {"The unwind destination does not have an exception handling",
     "an invoke unwinds to a block that cannot receive an exception",
     "start that block with a `landingpad`"},
    {"LandingPadInst needs to be in a function with a personality",
     "a function with a landingpad has no personality",
     "add `personality ptr @...` to its definition"},
    {"Global is external, but doesn't have",
     "a declaration has a linkage that only definitions may have",
     "give it a body or an initializer, or make it `external`"},
};

const Rule *findRule(StringRef Complaint) {
  const Rule *Found = find_if(Rules, [&](const Rule &Candidate) {
    return Complaint.starts_with(Candidate.Complaint);
  });
  return Found == std::end(Rules) ? nullptr : Found;
}

struct Complaint {
  StringRef Text;
  SmallVector<const Value *, 2> Values;
};

/// Finds values from the lines that the verifier prints for them.
class PrintedValues {
public:
  /// \p Within is null for the rules about the module as a whole.
  PrintedValues(const Module &M, const Function *Within) : Slots(&M) {
    for (const GlobalValue &Global : M.global_values())
      if (!Within || &Global == Within)
        addAsOperand(Global, Global);
    if (!Within)
      return;
    for (const BasicBlock &Block : *Within) {
      for (const Instruction &I : Block) {
        std::string Text;
        raw_string_ostream OS(Text);
        I.print(OS, Slots);
        Known[StringRef(Text).split('\n').first].push_back(&I);
      }
      if (!Block.empty())
        addAsOperand(Block, Block.front());
    }
  }

  /// Instructions with no result may print alike.
  ArrayRef<const Value *> find(StringRef Line) const {
    // A type may be printed on the same line, before the instruction's indent.
    for (StringRef Key : {Line, Line.substr(Line.find("  "))})
      if (auto Found = Known.find(Key); Found != Known.end())
        return Found->second;
    return {};
  }

private:
  void addAsOperand(const Value &Printed, const Value &Shown) {
    std::string Text;
    raw_string_ostream OS(Text);
    Printed.printAsOperand(OS, /*PrintType=*/true, Slots);
    Known[Text].push_back(&Shown);
  }

  ModuleSlotTracker Slots;
  StringMap<SmallVector<const Value *, 1>> Known;
};

/// Of instructions that print alike, the one that \p Broken is about. After a
/// definition, that is a use which the definition does not reach.
const Value *chooseAmong(ArrayRef<const Value *> Alike, const Complaint &Broken,
                         ArrayRef<Complaint> Previous) {
  const Rule *Known = findRule(Broken.Text);
  std::optional<DominatorTree> Tree;
  if (Alike.size() > 1 && Known && !Known->DefinitionLabel.empty() &&
      Broken.Values.size() == 1)
    Tree.emplace(*const_cast<Function *>(
        cast<Instruction>(Alike.front())->getFunction()));
  for (const Value *Each : Alike) {
    bool IsReached =
        Tree && Tree->dominates(Broken.Values.front(), cast<Instruction>(Each));
    bool IsReported = any_of(Previous, [&](const Complaint &Other) {
      return Other.Text == Broken.Text && is_contained(Other.Values, Each);
    });
    if (!IsReached && !IsReported)
      return Each;
  }
  return Alike.front();
}

std::vector<Complaint> splitComplaints(StringRef Log,
                                       const PrintedValues &Printed) {
  // What is no rule is a printed value, type, attribute or metadata node.
  Regex Operand(
      "^([ !%@<[{]|(ptr|label|token|i[0-9]+|float|double) [^a-z]|[^ ]*$)");
  std::vector<Complaint> All;
  for (StringRef Line : split(Log, '\n')) {
    if (All.size() > MaxFindings)
      break;
    ArrayRef<const Value *> Found = Printed.find(Line);
    if (All.empty() || (Found.empty() && !Operand.match(Line)))
      All.push_back({Line, {}});
    else if (!Found.empty())
      All.back().Values.push_back(
          chooseAmong(Found, All.back(), ArrayRef(All).drop_back()));
  }
  return All;
}

Finding describe(const Complaint &Broken, const Function *Within,
                 const LoadedModule &Input) {
  Finding Result{.Kind = Code::VerifierError,
                 .Message = restateVerifierRule(Broken.Text)};
  ArrayRef<const Value *> Values = Broken.Values;
  if (const Rule *Known = findRule(Broken.Text)) {
    Result.Help = Known->Help;
    if (!Known->DefinitionLabel.empty() && Values.size() == 2) {
      Result.Label = "uses " + operandName(*Values.front());
      Result.Notes.push_back({Known->DefinitionLabel.str(),
                              Input.locate(*Values.consume_front()),
                              Note::Style::Label});
    }
    Result.Notes.push_back({"LLVM's verifier says: " + Broken.Text.str()});
  }
  const auto *Instr = find_if(Values, IsaPred<Instruction>);
  if (Instr != Values.end())
    Result.Where = Input.locate(**Instr);
  else if (!Values.empty())
    Result.Where = Input.locate(*Values.front());
  else if (Within)
    Result.Where = Input.locate(*Within);
  return Result;
}

void addFindings(StringRef Log, const Function *Within,
                 const LoadedModule &Input, std::vector<Finding> &Findings) {
  PrintedValues Printed(Input.module(), Within);
  for (const Complaint &Broken : splitComplaints(Log, Printed))
    if (Findings.size() <= MaxFindings)
      Findings.push_back(describe(Broken, Within, Input));
}

} // namespace

std::string restateVerifierRule(StringRef Complaint) {
  if (const Rule *Known = findRule(Complaint))
    return Known->InWords.str();
  return "the IR breaks a rule of LLVM: " + Complaint.rtrim("!.").str();
}

static void dropDebugInfo(const LoadedModule &Input) {
  if (!Input.isBorrowed())
    StripDebugInfo(Input.module());
}

/// Debug info of another version is not held to this version's rules.
void dropOutdatedDebugInfo(const LoadedModule &Input) {
  if (getDebugMetadataVersionFromModule(Input.module()) !=
      DEBUG_METADATA_VERSION)
    dropDebugInfo(Input);
}

std::vector<Finding> verifyInput(const LoadedModule &Input) {
  Module &M = Input.module();
  dropOutdatedDebugInfo(Input);

  std::string Log;
  raw_string_ostream OS(Log);
  bool BrokenDebugInfo = false;
  if (!verifyModule(M, &OS, &BrokenDebugInfo)) {
    if (!BrokenDebugInfo)
      return {};
    dropDebugInfo(Input);
    return {{.Kind = Code::BrokenDebugInfo,
             .Message = "the debug info is invalid, and is ignored as opt "
                        "would ignore it",
             .Level = Severity::Warning,
             .Notes = {{"LLVM's verifier says: " +
                        StringRef(Log).split('\n').first.str()}}}};
  }
  if (BrokenDebugInfo)
    dropDebugInfo(Input);

  // Instructions print alike in different functions, so each is asked alone.
  std::vector<Finding> Findings;
  for (const Function &F : M) {
    Log.clear();
    if (Findings.size() <= MaxFindings && verifyFunction(F, &OS))
      addFindings(Log, &F, Input, Findings);
  }
  if (Findings.empty()) {
    Log.clear();
    verifyModule(M, &OS);
    addFindings(Log, nullptr, Input, Findings);
  }
  if (Findings.size() > MaxFindings) {
    Findings.pop_back();
    Findings.back().Notes.push_back(
        {"the verifier has more errors, which will show once these are fixed"});
  }
  return Findings;
}

} // namespace irwhy
