// <ctype.h>, in the "C" locale, which is the host's too since irwhy sets none.
// "C.UTF-8" has the same single bytes.

#include "exec/libc/Locale.h"
#include "exec/libc/State.h"
#include "exec/libc/Variables.h"
#include "llvm/IR/InstrTypes.h"
#include <cctype>

using namespace llvm;

namespace irwhy::exec::libc {

/// glibc's tables take a signed or an unsigned char.
constexpr int FirstIndex = -128, EndIndex = 256;

/// The address of entry 0 of a copy of \p Host.
template <typename T>
static Scalar copyTable(const Call &C, StringRef Key, const T *Host) {
  if (C.M.Layout.isLittleEndian() != sys::IsLittleEndianHost)
    C.M.unsupported("ctype's tables in another byte order");
  return offsetBy(
      C.staticObject(Key, {reinterpret_cast<const char *>(Host + FirstIndex),
                           (EndIndex - FirstIndex) * sizeof(T)}),
      -FirstIndex * sizeof(T));
}

std::array<Scalar, 3> characterTables(const Call &C) {
  return {copyTable(C, "class table", *__ctype_b_loc()),
          copyTable(C, "lower table", *__ctype_tolower_loc()),
          copyTable(C, "upper table", *__ctype_toupper_loc())};
}

/// The address of a pointer to one of those.
template <size_t Which> static Scalar locateTable(const Call &C) {
  if (auto Found = C.M.Libc.Statics.find(C.Name);
      Found != C.M.Libc.Statics.end())
    return Found->second;
  Scalar Holder =
      C.staticObject(C.Name, std::string(C.M.Layout.getPointerSize(), '\0'));
  initialize(C.M, Holder, PointerType::getUnqual(C.Site.getContext()),
             characterTables(C)[Which]);
  return Holder;
}

static bool isInTable(const Call &C) {
  return C.signedAt(0) >= FirstIndex && C.signedAt(0) < EndIndex;
}

/// LLVM folds some of these to 1, where glibc gives some other bit.
template <int (*Test)(int)> static Scalar classify(const Call &C) {
  Scalar Result =
      Scalar::integer(32, isInTable(C) ? Test(int(C.signedAt(0))) : 0);
  if (!Result.Bits.isZero())
    C.M.makeNondet(Result, "which number a ctype function gives for true",
                   mark::Loose);
  return Result;
}

template <int (*Change)(int)> static Scalar changeCase(const Call &C) {
  return isInTable(C) ? number(Change(int(C.signedAt(0)))) : C[0];
}

ArrayRef<Model> characterModels() {
  using In = const Call &;
  static constexpr Model Table[] = {
      {"__ctype_b_loc", "p:", locateTable<0>},
      {"__ctype_tolower_loc", "p:", locateTable<1>},
      {"__ctype_toupper_loc", "p:", locateTable<2>},
      {"isalnum", "i:i", classify<isalnum>},
      {"isalpha", "i:i", classify<isalpha>},
      {"isascii", "i:i", classify<isascii>},
      {"isblank", "i:i", classify<isblank>},
      {"iscntrl", "i:i", classify<iscntrl>},
      {"isdigit", "i:i", classify<isdigit>},
      {"isgraph", "i:i", classify<isgraph>},
      {"islower", "i:i", classify<islower>},
      {"isprint", "i:i", classify<isprint>},
      {"ispunct", "i:i", classify<ispunct>},
      {"isspace", "i:i", classify<isspace>},
      {"isupper", "i:i", classify<isupper>},
      {"isxdigit", "i:i", classify<isxdigit>},
      {"tolower", "i:i", changeCase<tolower>},
      {"toupper", "i:i", changeCase<toupper>},
      {"toascii", "i:c", [](In C) { return number(toascii(int(C.size(0)))); }},
  };
  return Table;
}

} // namespace irwhy::exec::libc
