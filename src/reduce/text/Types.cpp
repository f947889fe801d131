// Smaller types. LLVM cannot change the type of a value, but its parser makes
// the same module with another, so these work on text for every release.

#include "ir/Words.h"
#include "reduce/Edit.h"
#include "reduce/text/Outline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include <set>

using namespace llvm;

namespace irwhy::reduce {

/// What \p Measure gives for the types of instructions and their operands, the
/// greatest first.
static std::set<unsigned, std::greater<>>
measureTypes(const Module &M, function_ref<unsigned(Type *)> Measure) {
  std::set<unsigned, std::greater<>> All;
  for (const Function &F : M) {
    for (const Instruction &I : instructions(F)) {
      All.insert(Measure(I.getType()));
      for (const Value *Operand : I.operand_values())
        All.insert(Measure(Operand->getType()));
    }
  }
  return All;
}

/// The parser cuts a constant to its type, and renames an intrinsic after it.
void narrowIntegers(DeltaContext &D) {
  for (unsigned Old : measureTypes(D.M, [](Type *Ty) {
         return Ty->isIntOrIntVectorTy() ? Ty->getScalarSizeInBits() : 0;
       })) {
    for (unsigned New : {8, 16, 32}) {
      // A program needs the types that libc has.
      if (New >= Old || D.Next.Last.IsProgram || !D.shouldApply())
        continue;
      D.Next.Text = rewriteWords(
          D.Next.Text, [&](const Word &Each) -> std::optional<std::string> {
            if (Each.Whole == "i" + utostr(Old))
              return "i" + utostr(New);
            return std::nullopt;
          });
    }
  }
}

/// A mask's lane of the second vector moves with the end of the first.
static std::string moveLane(StringRef Element, unsigned Old, unsigned New) {
  unsigned Lane = 0;
  if (!Element.starts_with("i32 ") || !to_integer(Element.substr(4), Lane))
    return Element.str();
  return "i32 " + utostr((Lane / Old * New) + (Lane % Old % New));
}

static std::string shortenLine(StringRef Line, unsigned Old, unsigned New) {
  std::string Result, Start = utostr(Old) + " x ";
  bool IsShuffle = Line.contains(" = shufflevector ");
  for (size_t At = 0; (At = Line.find('<')) != StringRef::npos;) {
    Result += Line.take_front(At + 1);
    Line = Line.substr(At + 1);
    if (Line.consume_front(Start)) {
      Result += utostr(New) + " x ";
    } else if (SmallVector<StringRef> Elements = splitList(Line);
               Elements.size() == Old && !Line.starts_with('{')) {
      Line = Line.substr(Elements.back().end() - Line.begin());
      bool IsMask = IsShuffle && !Line.contains('<');
      ListSeparator Comma;
      for (StringRef Each : ArrayRef(Elements).take_front(New))
        (Result += Comma) += IsMask ? moveLane(Each, Old, New) : Each.str();
    }
  }
  return Result += Line;
}

void shortenVectors(DeltaContext &D) {
  for (unsigned Old : measureTypes(D.M, [](Type *Ty) {
         const auto *Vector = dyn_cast<FixedVectorType>(Ty);
         return Vector ? Vector->getNumElements() : 0;
       })) {
    for (unsigned New = 2; New < Old; New *= 2) {
      if (!D.shouldApply())
        continue;
      std::string Shorter;
      for (StringRef Line : split(D.Next.Text, '\n'))
        Shorter += shortenLine(Line, Old, New) + "\n";
      D.Next.Text = Shorter;
    }
  }
}

/// Each member of a named struct becomes a byte, and goes if it is the last.
void shortenStructs(DeltaContext &D) {
  Outline Whole(D.Next.Text);
  for (Outline::Item &Each : Whole.Items) {
    auto [Name, Rest] = StringRef(Each.Head).split(" = type { ");
    if (Rest.empty() || !Name.starts_with('%'))
      continue;
    SmallVector<StringRef> Members = splitList(Rest);
    size_t Kept = 0;
    for (auto [Index, Member] : enumerate(Members)) {
      if (D.shouldApply())
        Member = "i8";
      else
        Kept = Index + 1;
    }
    Members.truncate(Kept);
    Each.Head =
        (Name + " = type " + (Kept ? "{ " + join(Members, ", ") + " }" : "{}"))
            .str();
  }
  D.Next.Text = Whole.print();
}

} // namespace irwhy::reduce
