// Myers's greedy algorithm: for each number of edits, find how far along each
// diagonal of the edit graph they reach.

#include "support/Diff.h"

using namespace llvm;

namespace irwhy {
namespace {

/// Memory grows with the square of this.
constexpr int64_t MaxEdits = 2000;

/// For D edits: the furthest old line on the diagonals -D, -D+2, ..., D.
using Frontier = std::vector<int64_t>;

/// Whether entry \p I of the next frontier is best reached by adding a line.
bool comesByAdding(const Frontier &Last, size_t I) {
  return I == 0 || (I < Last.size() && Last[I - 1] < Last[I]);
}

int64_t startOfRun(const Frontier &Last, size_t I) {
  return comesByAdding(Last, I) ? Last[I] : Last[I - 1] + 1;
}

std::vector<Edit> traceBack(ArrayRef<Frontier> Frontiers, size_t I) {
  std::vector<Edit> Edits;
  for (size_t D = Frontiers.size(); D-- > 0;) {
    size_t Start = D == 0 ? 0 : startOfRun(Frontiers[D - 1], I);
    for (size_t X = Frontiers[D][I]; X-- > Start;)
      Edits.push_back({Edit::Kind::Keep, X});
    if (D == 0)
      break;
    if (comesByAdding(Frontiers[D - 1], I)) {
      Edits.push_back({Edit::Kind::Add, Start + D - (2 * I) - 1});
    } else {
      Edits.push_back({Edit::Kind::Remove, Start - 1});
      --I;
    }
  }
  std::ranges::reverse(Edits);
  return Edits;
}

std::vector<Edit> replaceMiddle(ArrayRef<std::string> Old,
                                ArrayRef<std::string> New) {
  size_t Head = std::ranges::mismatch(Old, New).in1 - Old.begin();
  size_t Tail = 0;
  while (Head + Tail < std::min(Old.size(), New.size()) &&
         Old.rbegin()[Tail] == New.rbegin()[Tail])
    ++Tail;
  std::vector<Edit> Edits;
  auto Append = [&](Edit::Kind What, size_t Begin, size_t End) {
    for (size_t Index = Begin; Index != End; ++Index)
      Edits.push_back({What, Index});
  };
  Append(Edit::Kind::Keep, 0, Head);
  Append(Edit::Kind::Remove, Head, Old.size() - Tail);
  Append(Edit::Kind::Add, Head, New.size() - Tail);
  Append(Edit::Kind::Keep, Old.size() - Tail, Old.size());
  return Edits;
}

} // namespace

std::vector<Edit> diffLines(ArrayRef<std::string> Old,
                            ArrayRef<std::string> New) {
  int64_t OldSize = std::ssize(Old), NewSize = std::ssize(New);
  std::vector<Frontier> Frontiers;
  for (int64_t D = 0; D <= MaxEdits; ++D) {
    Frontiers.emplace_back(D + 1);
    for (int64_t I = 0; I <= D; ++I) {
      int64_t X = D == 0 ? 0 : startOfRun(Frontiers[D - 1], I);
      int64_t Y = X + D - (2 * I);
      while (X < OldSize && Y < NewSize && Old[X] == New[Y])
        ++X, ++Y;
      Frontiers[D][I] = X;
      if (X == OldSize && Y == NewSize)
        return traceBack(Frontiers, I);
    }
  }
  return replaceMiddle(Old, New);
}

} // namespace irwhy
