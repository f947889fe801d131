// <ctype.h>, in the "C" locale, which is the host's too since irwhy sets none.

#include "exec/libc/Model.h"
#include "exec/libc/State.h"
#include "llvm/IR/InstrTypes.h"
#include <cctype>

using namespace llvm;

namespace irwhy::exec::libc {

/// glibc's tables take a signed or an unsigned char.
constexpr int FirstIndex = -128, EndIndex = 256;

/// The address of a pointer to entry 0 of a copy of \p Host.
template <typename T> static Scalar locateTable(const Call &C, const T *Host) {
  if (C.M.Layout.isLittleEndian() != sys::IsLittleEndianHost)
    C.M.unsupported("ctype's tables in another byte order");
  if (auto Found = C.M.Libc.Statics.find(C.Name);
      Found != C.M.Libc.Statics.end())
    return Found->second;
  Scalar Table =
      C.staticObject((C.Name + " table").str(),
                     {reinterpret_cast<const char *>(Host + FirstIndex),
                      (EndIndex - FirstIndex) * sizeof(T)});
  Scalar Holder =
      C.staticObject(C.Name, std::string(C.M.Layout.getPointerSize(), '\0'));
  if (!C.M.stopped())
    encode(C.M, {&C.M.Objects.entry(Holder.Object), 0},
           PointerType::getUnqual(C.Site.getContext()),
           {offsetBy(Table, -FirstIndex * sizeof(T))});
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
      {"__ctype_b_loc",
       "p:", [](In C) { return locateTable(C, *__ctype_b_loc()); }},
      {"__ctype_tolower_loc",
       "p:", [](In C) { return locateTable(C, *__ctype_tolower_loc()); }},
      {"__ctype_toupper_loc",
       "p:", [](In C) { return locateTable(C, *__ctype_toupper_loc()); }},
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
