// Fewer instructions, operands and arguments, in an old release's text.

#include "reduce/text/Body.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::reduce {

using Statement = Outline::Statement;

static void drop(DeltaContext &D, bool Sweeps,
                 function_ref<bool(Body &, const Statement &)> IsPlace) {
  const Observations &Seen = D.From.seen();
  editBodies(D, [&](Body &F) {
    for (Statement *Line : F.instructions())
      if (IsPlace(F, *Line) && D.shouldApply())
        F.replace(*Line, F.constantFor(Line->result(), Seen));
    if (Sweeps)
      F.sweep();
  });
}

void dropDeadCodeInText(DeltaContext &D) {
  drop(D, /*Sweeps=*/true, [](Body &F, const Statement &Line) {
    return !F.hasEffects(Line) && F.find(Line.result())->use_empty();
  });
}

void dropEffectsInText(DeltaContext &D) {
  drop(D, /*Sweeps=*/true,
       [](Body &F, const Statement &Line) { return F.hasEffects(Line); });
}

void dropInstructionsInText(DeltaContext &D) {
  drop(D, /*Sweeps=*/false, [](Body &, const Statement &) { return true; });
}

/// The head alone is changed, so nothing may call the function.
static bool isFreeToChange(const DeltaContext &D, const Body &F) {
  return D.mayAddArguments(F.Read) && F.Read.use_empty();
}

void turnIntoArgumentsInText(DeltaContext &D) {
  const Observations &Seen = D.From.seen();
  editBodies(D, [&](Body &F) {
    if (!isFreeToChange(D, F))
      return;
    auto Parameters = to_vector_of<std::string>(F.parameters());
    std::vector<exec::Lanes> Added;
    std::vector<Statement *> Taken = F.instructions();
    erase_if(Taken, [&](const Statement *Line) {
      const Value *Read = F.find(Line->result());
      return !Read || Read->use_empty() || !D.shouldApply();
    });
    // From the end, so that what only those use needs no argument.
    for (Statement *Line : reverse(Taken)) {
      std::string Name = Line->result().str(), Type = F.typeOf(Name);
      if (Type.empty())
        continue;
      Parameters.push_back((Twine(Type) + " " + Name).str());
      Added.push_back(Seen.Known.lookup(F.find(Name)));
      F.replace(*Line, Name);
    }
    F.sweep();
    F.setParameters(Parameters);
    if (!Added.empty())
      D.moveArguments(F.Read, [](unsigned) { return true; }, Added);
  });
}

void forwardOperandsInText(DeltaContext &D) {
  editBodies(D, [&](Body &F) {
    // The same operand of all comes in one run, since each can take only one.
    MapVector<Statement *, std::string> Taken;
    for (size_t Index : {2, 1, 0}) {
      for (Statement *Line : F.instructions()) {
        const Value *Own = F.find(Line->result());
        SmallVector<StringRef> Operands = F.operandsOf(*Line);
        if (Own && Index < Operands.size() &&
            F.find(Operands[Index])->getType() == Own->getType() &&
            // LLVM 22 no longer tells one pointer's type from another's.
            (!Own->getType()->isPointerTy() ||
             F.typeOf(Operands[Index]) == F.typeOf(Line->result())) &&
            D.shouldApply())
          Taken[Line] = Operands[Index];
      }
    }
    for (auto &[Line, Operand] : Taken)
      F.replace(*Line, Operand);
  });
}

void fixOperandsInText(DeltaContext &D) {
  const Observations &Seen = D.From.seen();
  editBodies(D, [&](Body &F) {
    for (Outline::Block &Each : F.Blocks) {
      for (Statement &Line : Each.Statements) {
        SmallVector<StringRef> Operands = F.operandsOf(Line);
        Line.Text = rewriteNames(
            Line.Text, [&](StringRef Name) -> std::optional<std::string> {
              if (Name.data() != Line.Text.data() &&
                  is_contained(Operands, Name) && D.shouldApply())
                return F.constantFor(Name, Seen);
              return std::nullopt;
            });
      }
    }
  });
}

void dropArgumentsInText(DeltaContext &D) {
  const Observations &Seen = D.From.seen();
  editBodies(D, [&](Body &F) {
    if (!isFreeToChange(D, F))
      return;
    std::vector<std::string> Kept;
    SmallVector<bool> Keeps;
    for (StringRef Parameter : F.parameters()) {
      SmallVector<StringRef> Names = namesIn(Parameter);
      if (Keeps.emplace_back(Names.empty() || !D.shouldApply()))
        Kept.push_back(Parameter.str());
      else
        F.rename(Names.back(), F.constantFor(Names.back(), Seen));
    }
    F.setParameters(Kept);
    if (Keeps.size() == F.Read.arg_size())
      D.moveArguments(F.Read, [&](unsigned Index) { return Keeps[Index]; });
  });
}

void dropResultsInText(DeltaContext &D) {
  editBodies(D, [&](Body &F) {
    StringRef Type = F.resultType();
    if (!isFreeToChange(D, F) || Type == "void" || !D.shouldApply())
      return;
    F.Head.replace(Type.data() - F.Head.data(), Type.size(), "void");
    for (Outline::Block &Each : F.Blocks)
      if (Each.Statements.back().Text.starts_with("ret "))
        F.endWith(Each, "");
  });
}

} // namespace irwhy::reduce
