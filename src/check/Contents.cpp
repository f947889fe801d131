#include "check/Contents.h"

using namespace llvm;

namespace irwhy::check {

ArrayRef<Contents::Cell> Contents::overlapping(int64_t Begin,
                                               int64_t End) const {
  return ArrayRef(Cells)
      .drop_while([&](const Cell &Each) { return Each.End <= Begin; })
      .take_while([&](const Cell &Each) { return Each.Begin < End; });
}

/// What holds of any part of \p Whole.
static AbstractValue partOf(const Contents::Cell &Whole, Escapes &Escaped) {
  if (Whole.Held.Target)
    Escaped.push_back(Whole.Held.Target);
  return !Whole.Ty || Whole.Held.Mask == UINT64_MAX ? Whole.Held
                                                    : AbstractValue();
}

SmallVector<Contents::Cell> Contents::slice(int64_t Begin, int64_t End,
                                            Escapes &Escaped) const {
  SmallVector<Cell> Parts;
  for (const Cell &Each : overlapping(Begin, End)) {
    if (Each.Begin > Begin)
      Parts.push_back(
          {std::exchange(Begin, Each.Begin), Each.Begin, nullptr, Rest});
    Parts.push_back(Each.Begin == Begin && Each.End <= End
                        ? Each
                        : Cell{Begin, std::min(Each.End, End), nullptr,
                               partOf(Each, Escaped)});
    Begin = Each.End;
  }
  if (Begin < End)
    Parts.push_back({Begin, End, nullptr, Rest});
  return Parts;
}

AbstractValue Contents::read(int64_t Begin, int64_t End, Type *Ty,
                             Escapes &Escaped) const {
  if (ArrayRef<Cell> Only = overlapping(Begin, End);
      Ty && !Only.empty() && Only[0].Ty == Ty && Only[0].Begin == Begin)
    return Only[0].Held;
  std::optional<AbstractValue> Common;
  for (const Cell &Each : slice(Begin, End, Escaped)) {
    AbstractValue Part = partOf(Each, Escaped);
    Common = !Common || Part == *Common ? Part : AbstractValue();
  }
  if (!Common || !Ty || !Common->Number)
    return Common.value_or(AbstractValue());
  return Ty->isIntegerTy() || Ty->isFloatingPointTy()
             ? AbstractValue::number(Constant::getNullValue(Ty))
             : AbstractValue();
}

void Contents::write(Cell New, Escapes &Escaped) {
  // Or filling a large table would take quadratic time.
  constexpr size_t MaxCells = 48;
  if (New.Begin >= New.End)
    return;
  ArrayRef<Cell> Old = overlapping(New.Begin, New.End);
  SmallVector<Cell, 3> Replacement;
  if (!Old.empty() && Old.front().Begin < New.Begin)
    Replacement.push_back(
        {Old.front().Begin, New.Begin, nullptr, partOf(Old.front(), Escaped)});
  Replacement.push_back(New);
  if (!Old.empty() && Old.back().End > New.End)
    Replacement.push_back(
        {New.End, Old.back().End, nullptr, partOf(Old.back(), Escaped)});
  Cells.insert(Cells.erase(Old.begin(), Old.end()), Replacement.begin(),
               Replacement.end());
  if (Cells.size() > MaxCells) {
    expose(Escaped);
    *this = Contents();
  }
}

void Contents::expose(Escapes &Escaped) const {
  for (const Cell &Each : Cells)
    if (Each.Held.Target)
      Escaped.push_back(Each.Held.Target);
}

Contents Contents::join(const Contents &Old, const Contents &New,
                        JoinPoint &At) {
  // A loop that fills an array and one that reads it most often go together.
  Contents Result(JoinPoint{nullptr}.join(Old.Rest, New.Rest));
  auto Add = [&](const Cell &Shape) {
    Result.write(
        {Shape.Begin, Shape.End, Shape.Ty,
         At.join(Old.read(Shape.Begin, Shape.End, Shape.Ty, At.Escaped),
                 New.read(Shape.Begin, Shape.End, Shape.Ty, At.Escaped))},
        At.Escaped);
  };
  // The old shapes come last and win, so that a loop reaches a fixed point.
  for (const Cell &Each : New.Cells)
    if (!is_contained(Old.overlapping(Each.Begin, Each.End), Each))
      Add(Each);
  for_each(Old.Cells, Add);
  return Result;
}

} // namespace irwhy::check
