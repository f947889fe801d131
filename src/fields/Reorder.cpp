#include "fields/Reorder.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace irwhy::fields {
namespace {

/// Choosing an order is quadratic.
constexpr size_t MaxMembers = 2048;
/// The hot members are the fewest that have this share of the accesses.
constexpr double HotShare = 0.9;

class LayoutOptimizer {
public:
  LayoutOptimizer(const Layout &Shape, ArrayRef<uint64_t> Heat,
                  uint64_t CacheLine);

  /// The order as it is, unless the usual rules would lay that out otherwise.
  std::optional<Proposal> current() const;
  Proposal arrange(bool PutsHotFirst) const;

private:
  uint64_t place(unsigned Index, uint64_t Bit) const;
  Proposal measure(std::vector<unsigned> Order) const;

  const Layout &Shape;
  ArrayRef<uint64_t> Heat;
  uint64_t CacheLine;
  std::vector<unsigned> Movable;
  uint64_t StartBit = 0;
  BitVector IsHot;
};

} // namespace

LayoutOptimizer::LayoutOptimizer(const Layout &Shape, ArrayRef<uint64_t> Heat,
                                 uint64_t CacheLine)
    : Shape(Shape), Heat(Heat), CacheLine(CacheLine), IsHot(Heat.size()) {
  std::vector<unsigned> Small;
  double Total = 0;
  for (auto [Index, Each] : enumerate(Shape.Members)) {
    if (Each.Is <= Member::Role::BitField)
      Movable.push_back(Index);
    else
      StartBit = std::max(StartBit, Each.endBit());
    // No order brings all of a large member near the others.
    if (Each.Bits && Each.Size <= CacheLine) {
      Small.push_back(Index);
      Total += double(Heat[Index]);
    }
  }
  // Members may lie in the padding at the end of a base.
  if (!Movable.empty())
    StartBit = std::min(StartBit, Shape.Members[Movable.front()].FirstBit);
  std::ranges::sort(Small, {}, [&](unsigned Index) {
    return std::pair(~Heat[Index], Index);
  });
  double Covered = 0;
  for (unsigned Index : Small) {
    IsHot[Index] = Covered < HotShare * Total;
    Covered += double(Heat[Index]);
  }
}

/// Where a member starts if it follows \p Bit.
uint64_t LayoutOptimizer::place(unsigned Index, uint64_t Bit) const {
  const Member &Field = Shape.Members[Index];
  uint64_t Align = std::min(Field.Align, Shape.Align) * 8;
  if (Field.isBitField() && (Field.Align > Shape.Align ||
                             (Bit % Align) + Field.Bits <= Field.Size * 8))
    return Bit;
  return alignTo(Bit, Align);
}

Proposal LayoutOptimizer::measure(std::vector<unsigned> Order) const {
  DenseSet<uint64_t> Lines;
  auto Mark = [&](unsigned Index, uint64_t Bit) {
    if (IsHot[Index])
      for (uint64_t Each : {Bit, Bit + Shape.Members[Index].Bits - 1})
        Lines.insert(Each / 8 / CacheLine);
  };
  for (auto [Index, Each] : enumerate(Shape.Members))
    if (Each.Is > Member::Role::BitField)
      Mark(Index, Each.FirstBit);
  uint64_t Bit = StartBit;
  for (unsigned Index : Order) {
    Bit = place(Index, Bit);
    Mark(Index, Bit);
    Bit += Shape.Members[Index].Bits;
  }
  return {std::move(Order), alignTo(Bit, Shape.Align * 8) / 8, Lines.size()};
}

std::optional<Proposal> LayoutOptimizer::current() const {
  uint64_t Bit = StartBit;
  for (unsigned Index : Movable) {
    const Member &Field = Shape.Members[Index];
    if (place(Index, Bit) != Field.FirstBit)
      return std::nullopt;
    Bit = Field.endBit();
  }
  Proposal Now = measure(Movable);
  return Now.Size == Shape.Size ? std::optional(Now) : std::nullopt;
}

Proposal LayoutOptimizer::arrange(bool PutsHotFirst) const {
  std::vector<unsigned> Left = Movable, Order;
  std::optional<unsigned> Last;
  if (!Left.empty() && Shape.IsOpenEnded) {
    Last = Left.back();
    Left.pop_back();
  }
  for (uint64_t Bit = StartBit; !Left.empty();) {
    auto Rank = [&](unsigned Index) {
      const Member &Field = Shape.Members[Index];
      return std::tuple(PutsHotFirst && !IsHot[Index], place(Index, Bit),
                        Field.isBitField(), ~Field.Align,
                        Field.Size > CacheLine, ~Heat[Index]);
    };
    auto Next = std::ranges::min_element(Left, {}, Rank);
    // Any member may fill the hole before it.
    uint64_t Start = place(*Next, Bit);
    auto Filler = std::ranges::min_element(Left, {}, [&](unsigned Index) {
      return std::tuple(place(Index, Bit) + Shape.Members[Index].Bits > Start,
                        Rank(Index));
    });
    Bit = place(*Filler, Bit) + Shape.Members[*Filler].Bits;
    Order.push_back(*Filler);
    Left.erase(Filler);
  }
  if (Last)
    Order.push_back(*Last);
  return measure(std::move(Order));
}

std::vector<std::string> Proposal::names(const Layout &Shape) const {
  std::vector<std::string> Names;
  Names.reserve(Order.size());
  for (unsigned Index : Order)
    Names.push_back(Shape.Members[Index].Name);
  return Names;
}

std::optional<Proposal>
proposeOrder(const Layout &Shape, ArrayRef<uint64_t> Heat, uint64_t CacheLine) {
  if (!Shape.IsDescribed || Shape.IsUnion || Shape.HasVirtualBases ||
      Shape.Members.size() > MaxMembers)
    return std::nullopt;
  LayoutOptimizer Members(Shape, Heat, CacheLine);
  std::optional<Proposal> Now = Members.current();
  if (!Now)
    return std::nullopt;
  Proposal Best = *Now;
  for (bool PutsHotFirst : {true, false})
    if (Proposal Other = Members.arrange(PutsHotFirst);
        Other.Size <= Now->Size && std::tie(Other.HotLines, Other.Size) <
                                       std::tie(Best.HotLines, Best.Size))
      Best = std::move(Other);
  if (Best.Order == Now->Order)
    return std::nullopt;
  Best.HotLinesNow = Now->HotLines;
  return Best;
}

} // namespace irwhy::fields
