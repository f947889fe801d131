// The parser records no position for globals. Nor does it for the instructions
// that replace an old intrinsic call when it is upgraded, and those may even
// inherit the position of a deleted call whose memory they reuse. So positions
// of intrinsic calls are never believed: the calls are found again in the
// text, and matched in order to what lies between the other instructions.

#include "ir/Positions.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/AsmParser/AsmParserContext.h"
#include "llvm/AsmParser/LLLexer.h"
#include "llvm/AsmParser/SlotMapping.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace irwhy {
namespace {

struct WrittenCall {
  const char *Start;
  std::string Callee;
};

class PositionFinder {
public:
  PositionFinder(const Module &M, SourceMgr &Sources, const SlotMapping &Slots)
      : M(M), Sources(Sources), Slots(Slots) {}

  void scanText();
  void placeInstructions(const Function &F, const AsmParserContext &Recorded);
  Positions take() { return std::move(Found); }

private:
  const GlobalValue *globalAt(const LLLexer &Lexer) const;
  void addCall(const char *Start, StringRef Callee);
  const char *pointerTo(FileLoc Place) const;
  ArrayRef<WrittenCall> callsFrom(const char *Start) const;
  void match(ArrayRef<const Instruction *> Upgraded, const char *Begin,
             const char *End);

  const Module &M;
  SourceMgr &Sources;
  const SlotMapping &Slots;
  /// The calls to intrinsics, in the order of the text.
  std::vector<WrittenCall> Calls;
  DenseSet<const char *> IntrinsicCallStarts;
  Positions Found;
};

const GlobalValue *PositionFinder::globalAt(const LLLexer &Lexer) const {
  if (Lexer.getKind() == lltok::GlobalID)
    return Slots.GlobalValues.get(Lexer.getUIntVal());
  if (Lexer.getKind() == lltok::GlobalVar)
    return M.getNamedValue(Lexer.getStrVal());
  return nullptr;
}

void PositionFinder::scanText() {
  SMDiagnostic Ignored;
  LLLexer Lexer(Sources.getMemoryBuffer(1)->getBuffer(), Sources, Ignored,
                M.getContext());
  // Where `%result = tail call` would start, if the next token continues it.
  SMLoc Statement;
  const char *OpenCall = nullptr;
  const GlobalValue *LastGlobal = nullptr;
  bool InHeader = false;
  for (lltok::Kind Last = lltok::Eof; Lexer.Lex() > lltok::Error;
       Last = Lexer.getKind()) {
    lltok::Kind Token = Lexer.getKind();
    if (Token != lltok::equal &&
        !is_contained({lltok::equal, lltok::kw_tail, lltok::kw_musttail,
                       lltok::kw_notail},
                      Last))
      Statement = Lexer.getLoc();

    if (Token == lltok::equal && LastGlobal)
      Found[LastGlobal] = Statement;
    LastGlobal = globalAt(Lexer);

    if (Token == lltok::kw_declare || Token == lltok::kw_define) {
      InHeader = true;
      OpenCall = nullptr;
    } else if (Token == lltok::kw_call) {
      OpenCall = Statement.getPointer();
    } else if (Token == lltok::GlobalVar || Token == lltok::GlobalID) {
      if (std::exchange(InHeader, false) && LastGlobal)
        Found[LastGlobal] = Lexer.getLoc();
      if (const char *Start = std::exchange(OpenCall, nullptr))
        if (Token == lltok::GlobalVar)
          addCall(Start, Lexer.getStrVal());
    }
  }
}

void PositionFinder::addCall(const char *Start, StringRef Callee) {
  if (!Callee.starts_with("llvm."))
    return;
  IntrinsicCallStarts.insert(Start);
  // These become debug records, which are no instructions.
  if (!Callee.starts_with("llvm.dbg."))
    Calls.push_back({Start, Callee.str()});
}

const char *PositionFinder::pointerTo(FileLoc Place) const {
  return Sources.FindLocForLineAndColumn(1, Place.Line + 1, 1).getPointer() +
         Place.Col;
}

ArrayRef<WrittenCall> PositionFinder::callsFrom(const char *Start) const {
  auto First = std::ranges::lower_bound(Calls, Start, {}, &WrittenCall::Start);
  return ArrayRef(Calls).drop_front(First - Calls.begin());
}

/// Whether \p I is the call that \p Written became.
bool isUpgradeOf(const Instruction &I, const WrittenCall &Written) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->getIntrinsicID() &&
         StringRef(Written.Callee)
             .starts_with(Intrinsic::getBaseName(Call->getIntrinsicID()));
}

/// Places the instructions made from the intrinsic calls in [Begin, End).
void PositionFinder::match(ArrayRef<const Instruction *> Upgraded,
                           const char *Begin, const char *End) {
  ArrayRef<WrittenCall> Written =
      callsFrom(Begin).drop_back(callsFrom(End).size());
  if (Written.empty())
    return;
  bool OneForOne = Upgraded.size() == Written.size();
  for (const Instruction *I : Upgraded) {
    // An upgrade may drop a call, or turn it into several instructions, of
    // which the last takes its name.
    const WrittenCall *Own =
        OneForOne ? Written.begin()
                  : find_if(Written, [&](const WrittenCall &Call) {
                      return isUpgradeOf(*I, Call);
                    });
    bool IsLast = Own != Written.end() || I->hasName() || isa<StoreInst>(I);
    if (Own != Written.end())
      Written = Written.drop_front(Own - Written.begin());
    Found[I] = SMLoc::getFromPointer(Written.front().Start);
    if (IsLast && Written.size() > 1)
      Written = Written.drop_front();
  }
}

void PositionFinder::placeInstructions(const Function &F,
                                       const AsmParserContext &Recorded) {
  const char *Previous = Found.lookup(&F).getPointer();
  SmallVector<const Instruction *> Unplaced;
  for (const Instruction &I : instructions(F)) {
    std::optional<FileLocRange> Range = Recorded.getInstructionLocation(&I);
    const char *Start = Range ? pointerTo(Range->Start) : nullptr;
    if (!Start || Start < Previous || IntrinsicCallStarts.contains(Start)) {
      Unplaced.push_back(&I);
      continue;
    }
    if (!Unplaced.empty())
      match(Unplaced, Previous, Start);
    Unplaced.clear();
    Found[&I] = SMLoc::getFromPointer(Start);
    Previous = Start;
  }
}

} // namespace

Positions findPositions(const Module &M, SourceMgr &Sources,
                        const AsmParserContext &Recorded,
                        const SlotMapping &Slots) {
  PositionFinder Finder(M, Sources, Slots);
  Finder.scanText();
  for (const Function &F : M)
    Finder.placeInstructions(F, Recorded);
  return Finder.take();
}

} // namespace irwhy
