// Dense and sparse contents against an array of cells.

#include "Harness.h"

using namespace llvm;
using namespace irwhy;
using namespace irwhy::exec;
using namespace irwhy::test;

namespace {

/// The operations fall on both sides of the edge of a page.
constexpr uint64_t Start = 4096 - 32, Span = 64, PointerSize = 8;

struct ModelByte {
  Cell Value;
  Provenance Object = 0;
  /// Which byte of its pointer this is.
  uint64_t Part = 0;
};

void mutate(Random &Rng, Contents &Bytes, std::vector<ModelByte> &Model,
            bool WithMasks) {
  uint64_t To = Rng.below(Span - PointerSize), From = Rng.below(Span);
  if (Rng.oneIn(3)) {
    Provenance Object = (1 + Rng.below(1000)) << 32;
    Bytes.fill(Start + To, PointerSize, {.Bits = 1});
    Bytes.setPointer(Start + To, Object);
    for (uint64_t Part = 0; Part != PointerSize; ++Part)
      Model[To + Part] = {
          {.Bits = 1}, To % PointerSize == 0 ? Object : 0, Part};
  } else if (Rng.oneIn(2)) {
    Cell Byte{.Bits = uint8_t(Rng.below(256))};
    if (WithMasks && Rng.oneIn(2))
      Byte = {.Marks = mark::Undef, .UndefBits = uint8_t(1 + Rng.below(255))};
    Bytes.set(Start + To, Byte);
    Model[To] = {Byte};
  } else {
    if (Rng.oneIn(2))
      From = alignDown(From, PointerSize) + (To % PointerSize);
    uint64_t Count = Rng.below(Span - std::max(To, From) + 1);
    Bytes.copy(Start + To, Bytes, Start + From, Count, 0);
    std::vector<ModelByte> Copied(Model.begin() + From,
                                  Model.begin() + From + Count);
    copy(Copied, Model.begin() + To);
  }
}

void check(Contents::Density Kind, bool WithMasks) {
  Random Rng(1);
  Contents Bytes(Start + Span, 0, Kind, PointerSize);
  std::vector<ModelByte> Model(Span);
  unsigned PointersSeen = 0;
  for (int Round = 0; Round != 20000; ++Round) {
    mutate(Rng, Bytes, Model, WithMasks);
    for (auto [Offset, Expected] : enumerate(Model)) {
      Cell Got = Bytes.get(Start + Offset);
      ASSERT_EQ(Got.Bits, Expected.Value.Bits);
      ASSERT_EQ(Got.UndefBits, Expected.Value.UndefBits);
      // Provenance may be lost, which is lenient, but never made up.
      if (Provenance Object = Bytes.pointerAt(Start + Offset)) {
        ++PointersSeen;
        for (uint64_t Part = 0; Part != PointerSize; ++Part) {
          ASSERT_EQ(Model[Offset + Part].Object, Object);
          ASSERT_EQ(Model[Offset + Part].Part, Part);
        }
      }
    }
  }
  EXPECT_GT(PointersSeen, 1000U);
}

TEST(Contents, Dense) { check(Contents::Density::Dense, false); }
TEST(Contents, DenseWithUndefMasks) { check(Contents::Density::Dense, true); }
TEST(Contents, Sparse) { check(Contents::Density::Sparse, true); }

TEST(Contents, SparseTakesOnlyWhatIsWritten) {
  Contents Bytes(uint64_t(1) << 40, mark::Uninitialized,
                 Contents::Density::Sparse, 8);
  Bytes.set(uint64_t(17) << 30, {.Bits = 9});
  EXPECT_EQ(Bytes.get(uint64_t(17) << 30).Bits, 9);
  EXPECT_EQ(Bytes.get(uint64_t(18) << 30).Marks, mark::Uninitialized);
  EXPECT_LE(Bytes.footprint(), 4096U);
}

} // namespace
