// x86's intrinsics for arithmetic on polynomials over GF(2): CRC-32C, the
// carry-less product, and the rounds of AES (FIPS 197). Hash tables and
// compressors use all three.

#include "exec/semantics/x86/Lane.h"

using namespace llvm;

namespace irwhy::exec::x86 {
namespace {

APInt updateChecksum(Lane &X) {
  constexpr uint32_t ReversedCastagnoli = 0x82F63B78;
  auto Sum = uint32_t(X[0].getZExtValue());
  APInt Data = X[1];
  for (unsigned Bit : seq(Data.getBitWidth()))
    Sum = (Sum >> 1) ^ ((Sum & 1) != Data[Bit] ? ReversedCastagnoli : 0);
  return {X.Width, Sum};
}

APInt multiplyWithoutCarry(Lane &X) {
  APInt A = X.read(0, (2 * X.block()) + (X.immediate() & 1)),
        B = X.read(1, (2 * X.block()) + ((X.immediate() >> 4) & 1));
  return APIntOps::clmul(A.zext(128), B.zext(128))
      .extractBits(64, 64 * (X.Index % 2));
}

/// In AES's field of 256 elements.
constexpr uint8_t times(uint8_t A, uint8_t B) {
  uint8_t Product = 0;
  for (; B; B >>= 1, A = (A << 1) ^ (A & 0x80 ? 0x1B : 0))
    Product ^= B & 1 ? A : 0;
  return Product;
}

/// The S-box, and its inverse.
constexpr auto Substitution = [] {
  constexpr uint8_t Generator = 3, ItsInverse = 0xF6, Offset = 0x63;
  std::array<std::array<uint8_t, 256>, 2> Boxes = {};
  Boxes[0][0] = Offset;
  uint8_t Element = 1, Inverse = 1;
  do {
    uint8_t Image = Offset;
    for (int Turn = 0; Turn != 5; ++Turn)
      Image ^= std::rotl(Inverse, Turn);
    Boxes[0][Element] = Image;
    Boxes[1][Image] = Element;
    Element = times(Element, Generator);
    Inverse = times(Inverse, ItsInverse);
  } while (Element != 1);
  return Boxes;
}();

/// A byte of the block of operand 0, which has four columns of four rows.
uint8_t stateAt(Lane &X, size_t Column, size_t Row) {
  size_t Byte = (4 * (Column % 4)) + (Row % 4);
  return X.read(0, (2 * X.block()) + (Byte / 8))
      .extractBitsAsZExtValue(8, 8 * (Byte % 8));
}

uint8_t mixColumn(function_ref<uint8_t(size_t)> InRow, size_t Row,
                  bool Inverts) {
  static constexpr uint8_t Factors[2][4] = {{2, 3, 1, 1}, {14, 11, 13, 9}};
  uint8_t Sum = 0;
  for (size_t Next : seq(4))
    Sum ^= times(Factors[Inverts][Next], InRow((Row + Next) % 4));
  return Sum;
}

/// The two columns that make up this lane.
APInt fromBytes(Lane &X, function_ref<uint8_t(size_t, size_t)> ByteAt) {
  APInt Bits(64, 0);
  for (size_t Byte : seq(8))
    Bits.insertBits(ByteAt((2 * (X.Index % 2)) + (Byte / 4), Byte % 4),
                    8 * Byte, 8);
  return Bits;
}

template <bool Decrypts> APInt cipherRound(Lane &X) {
  APInt Key = X[1];
  return Key ^ fromBytes(X, [&](size_t Column, size_t Row) {
           auto Shifted = [&](size_t Each) {
             return Substitution[Decrypts][stateAt(
                 X, Decrypts ? Column + 4 - Each : Column + Each, Each)];
           };
           return X.Name.contains("last") ? Shifted(Row)
                                          : mixColumn(Shifted, Row, Decrypts);
         });
}

APInt unmixColumns(Lane &X) {
  return fromBytes(X, [&](size_t Column, size_t Row) {
    return mixColumn([&](size_t Each) { return stateAt(X, Column, Each); }, Row,
                     /*Inverts=*/true);
  });
}

/// Each odd column is substituted, and then also rotated and given the round's
/// constant.
APInt helpExpandKey(Lane &X) {
  return fromBytes(X, [&](size_t Column, size_t Row) -> uint8_t {
    bool Rotates = Column % 2;
    return Substitution[0][stateAt(X, Column | 1, Row + Rotates)] ^
           (Rotates && Row == 0 ? X.immediate() : 0);
  });
}

} // namespace

ArrayRef<Row> polynomialRows() {
  static constexpr Row Rows[] = {
      {"crc32.", updateChecksum},     {"pclmulqdq", multiplyWithoutCarry},
      {"aesenc", cipherRound<false>}, {"aesdec", cipherRound<true>},
      {"aesimc", unmixColumns},       {"aeskeygenassist", helpExpandKey},
  };
  return Rows;
}

} // namespace irwhy::exec::x86
