// qsort and bsearch.

#include "exec/libc/Model.h"
#include "llvm/IR/InstrTypes.h"
#include <numeric>

using namespace llvm;

namespace irwhy::exec::libc {

static int64_t compare(const Call &C, const Function &By,
                       ArrayRef<Lanes> Arguments) {
  if (!By.getReturnType()->isIntegerTy(32))
    C.M.unsupported("a comparison function that does not return an int");
  Lanes Order = C.M.callFromHost(By, Arguments);
  if (C.M.stopped())
    return 0;
  // Only its sign counts.
  Order.front().Marks &= ~mark::Loose;
  C.M.settle(Order.front(), "the result of a comparison for " + C.Name);
  return Order.front().Bits.getSExtValue();
}

/// Halves as glibc's does, so that comparisons come in the same order. Unlike
/// the host's sorts, it is safe with a comparison that contradicts itself.
static void mergeSort(MutableArrayRef<uint64_t> Items,
                      function_ref<bool(uint64_t, uint64_t)> StaysBefore) {
  if (Items.size() < 2)
    return;
  size_t Half = Items.size() / 2;
  mergeSort(Items.take_front(Half), StaysBefore);
  mergeSort(Items.drop_front(Half), StaysBefore);
  SmallVector<uint64_t> First(Items.take_front(Half));
  for (size_t Left = 0, Right = Half, To = 0; Left != Half; ++To)
    Items[To] = Right == Items.size() || StaysBefore(First[Left], Items[Right])
                    ? First[Left++]
                    : Items[Right++];
}

static Scalar sortArray(const Call &C) {
  uint64_t Count = C.size(1), Size = C.size(2),
           Total = SaturatingMultiply(Count, Size);
  if (Count < 2 || Size == 0)
    return number(0);
  const Function *By = C.callbackAt(C[3], C.Fixed.size() - 2);
  loadByte(C.M, C[0], Total - 1);
  uint64_t Needed = SaturatingMultiply(Count, 2 * sizeof(uint64_t));
  C.M.charge(Needed);
  if (C.M.stopped())
    return number(0);

  std::vector<uint64_t> Order(Count);
  std::iota(Order.begin(), Order.end(), 0);
  mergeSort(Order, [&](uint64_t A, uint64_t B) {
    SmallVector<Lanes, 3> Arguments = {{offsetBy(C[0], A * Size)},
                                       {offsetBy(C[0], B * Size)}};
    if (By->arg_size() == 3)
      Arguments.push_back({C[4]});
    return compare(C, *By, Arguments) <= 0;
  });
  C.M.Objects.refund(Needed);
  if (C.M.stopped())
    return number(0);

  Scalar Sorted =
      C.M.allocate({Object::Kind::Heap, &C.Site, Total, HeapAlignment});
  for (auto [To, From] : enumerate(Order))
    copyMemory(C.M, offsetBy(Sorted, To * Size), offsetBy(C[0], From * Size),
               Size, Overlap::Allowed);
  copyMemory(C.M, C[0], Sorted, Total, Overlap::Allowed);
  if (!C.M.stopped())
    C.M.Objects.free(C.M.Objects.entry(Sorted.Object), &C.Site);
  return number(0);
}

static Scalar search(const Call &C) {
  const Function *By = C.callbackAt(C[4], 2);
  for (uint64_t Low = 0, High = C.size(2); Low < High && !C.M.stopped();) {
    uint64_t Middle = std::midpoint(Low, High);
    Scalar Item = offsetBy(C[1], Middle * C.size(3));
    int64_t Order = compare(C, *By, {Lanes{C[0]}, Lanes{Item}});
    if (Order == 0)
      return Item;
    if (Order < 0)
      High = Middle;
    else
      Low = Middle + 1;
  }
  return C.null();
}

ArrayRef<Model> sortModels() {
  static constexpr Model Table[] = {
      {"qsort", "v:pzzp", sortArray},
      {"qsort_r", "v:pzzpp", sortArray},
      {"bsearch", "p:ppzzp", search},
  };
  return Table;
}

} // namespace irwhy::exec::libc
