// SSE4.2's comparisons of strings: pcmpistri, pcmpestrm and their kin.
//
// Each compares two strings of up to 16 bytes or 8 words, and gets a bit for
// each place of the second. Its name says how the strings end (`i` at a zero,
// `e` at a length) and what it returns. Nothing past a string's end is read,
// since programs load those bytes whether or not they are initialized.

#include "exec/semantics/x86/Lane.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace irwhy::exec::x86 {
namespace {

/// The fields of the immediate.
struct Control {
  enum class Aggregation : uint8_t { AnyOf, InRanges, EachEqual, Substring };

  explicit Control(uint64_t Bits)
      : Places(Bits & 1 ? 8 : 16), IsSigned(Bits & 2),
        How(Aggregation((Bits >> 2) & 3)), Negates(Bits & 16),
        KeepsPastEnd(Bits & 32), WantsLastOrWide(Bits & 64) {}

  size_t Places;
  bool IsSigned;
  Aggregation How;
  bool Negates, KeepsPastEnd, WantsLastOrWide;
};

using Characters = SmallVector<int64_t, 16>;

/// \p Which is 0 or 1.
Characters readString(Lane &X, const Control &Mode, size_t Which) {
  bool HasLength = X.Name.starts_with("pcmpe");
  size_t Operand = HasLength ? 2 * Which : Which;
  size_t Length =
      HasLength ? X.read(Operand + 1, 0).abs().getLimitedValue(Mode.Places)
                : Mode.Places;
  Characters Text;
  for (size_t At : seq(Length)) {
    APInt Bits = X.read(Operand, At * 16 / Mode.Places);
    if (Mode.Places == 8)
      Bits = X.read(Operand, (2 * At) + 1).concat(Bits);
    if (!HasLength && Bits.isZero())
      break;
    Text.push_back(Mode.IsSigned ? Bits.getSExtValue()
                                 : int64_t(Bits.getZExtValue()));
  }
  return Text;
}

bool matchesAt(size_t At, ArrayRef<int64_t> A, ArrayRef<int64_t> B,
               const Control &Mode) {
  switch (Mode.How) {
  case Control::Aggregation::AnyOf:
    return At < B.size() && is_contained(A, B[At]);
  case Control::Aggregation::InRanges:
    return At < B.size() && any_of(
                                seq(A.size() / 2),
                                [&](size_t Range) {
                                  return A[2 * Range] <= B[At] &&
                                         B[At] <= A[(2 * Range) + 1];
                                });
  case Control::Aggregation::EachEqual:
    return At < A.size() && At < B.size() ? A[At] == B[At]
                                          : At >= A.size() && At >= B.size();
  case Control::Aggregation::Substring:
    // A match may go on in the next 16 bytes.
    return all_of(seq(std::min(A.size(), Mode.Places - At)), [&](size_t Next) {
      return At + Next < B.size() && A[Next] == B[At + Next];
    });
  }
  llvm_unreachable("the field has two bits");
}

APInt compareStrings(Lane &X) {
  Control Mode(X.immediate());
  Characters A = readString(X, Mode, 0), B = readString(X, Mode, 1);
  APInt Matches(Mode.Places, 0);
  for (size_t At : seq(Mode.Places))
    Matches.setBitVal(
        At, matchesAt(At, A, B, Mode) !=
                (Mode.Negates && (!Mode.KeepsPastEnd || At < B.size())));

  StringRef Result = X.Name.split("str").second.drop_back(3);
  if (Result == "m" && Mode.WantsLastOrWide)
    return APInt(1, Matches[X.Index * Mode.Places / 16]).sext(8);
  if (Result == "m")
    return Matches.zext(128).extractBits(8, 8 * X.Index);
  bool EndsA = A.size() < Mode.Places, EndsB = B.size() < Mode.Places;
  uint64_t Index = Mode.WantsLastOrWide && !Matches.isZero()
                       ? Matches.logBase2()
                       : Matches.countr_zero();
  return {X.Width, StringSwitch<uint64_t>(Result)
                       .Case("ia", Matches.isZero() && !EndsB)
                       .Case("ic", !Matches.isZero())
                       .Case("io", Matches[0])
                       .Case("is", EndsA)
                       .Case("iz", EndsB)
                       .Default(Index)};
}

} // namespace

ArrayRef<Row> stringRows() {
  static constexpr Row Rows[] = {{"pcmpistr", compareStrings},
                                 {"pcmpestr", compareStrings}};
  return Rows;
}

} // namespace irwhy::exec::x86
