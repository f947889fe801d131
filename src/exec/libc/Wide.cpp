// <wctype.h>, and the width of a character. The rest of <wchar.h> is in
// cxxlib/libc/.

#include "exec/libc/Locale.h"
#include <cwchar>
#include <cwctype>

using namespace llvm;

namespace irwhy::exec::libc {

/// A wctype_t or a wctrans_t is a place in one of these, from 1.
constexpr StringLiteral WideClasses[] = {
    "alnum", "alpha", "blank", "cntrl", "digit",  "graph",    "lower",
    "print", "punct", "space", "upper", "xdigit", "combining"};
constexpr StringLiteral WideMappings[] = {"tolower", "toupper"};

template <const auto &Names> static Scalar findDescriptor(const Call &C) {
  const StringLiteral *Found = find(Names, C.stringAt(C[0]));
  return Scalar::integer(C.M.pointerWidth(),
                         Found == std::end(Names) ? 0 : Found - Names + 1);
}

/// The name that the descriptor in the second argument stands for.
static std::string nameOfDescriptor(const Call &C,
                                    ArrayRef<StringLiteral> Names) {
  if (C.size(1) > Names.size())
    C.M.unsupported("a descriptor that does not come from wctype or wctrans");
  return C.isNull(1) || C.M.stopped() ? "" : Names[C.size(1) - 1].str();
}

static Scalar isInWideClass(const Call &C, const std::string &Class) {
  locale_t Host = hostLocale(C);
  return number(iswctype_l(C.size(0), wctype_l(Class.c_str(), Host), Host));
}

static Scalar mapWide(const Call &C, const std::string &Mapping) {
  locale_t Host = hostLocale(C);
  return number(towctrans_l(C.size(0), wctrans_l(Mapping.c_str(), Host), Host));
}

static Scalar columnsOf(const Call &C) {
  locale_t Own = uselocale(hostLocale(C));
  int Width = wcwidth(wchar_t(C.size(0)));
  uselocale(Own);
  return number(Width);
}

ArrayRef<Model> wideModels() {
  using In = const Call &;
  constexpr auto Classify = [](In C) {
    return isInWideClass(C, C.Name.drop_front(StringRef("isw").size()).str());
  };
  static constexpr Model Table[] = {
      {"iswalnum", "i:i", Classify},
      {"iswalpha", "i:i", Classify},
      {"iswblank", "i:i", Classify},
      {"iswcntrl", "i:i", Classify},
      {"iswdigit", "i:i", Classify},
      {"iswgraph", "i:i", Classify},
      {"iswlower", "i:i", Classify},
      {"iswprint", "i:i", Classify},
      {"iswpunct", "i:i", Classify},
      {"iswspace", "i:i", Classify},
      {"iswupper", "i:i", Classify},
      {"iswxdigit", "i:i", Classify},
      {"wctype", "z:p", findDescriptor<WideClasses>},
      {"iswctype", "i:iz",
       [](In C) { return isInWideClass(C, nameOfDescriptor(C, WideClasses)); }},
      {"towlower", "i:i", [](In C) { return mapWide(C, "tolower"); }},
      {"towupper", "i:i", [](In C) { return mapWide(C, "toupper"); }},
      {"wctrans", "p:p", findDescriptor<WideMappings>},
      {"towctrans", "i:ip",
       [](In C) { return mapWide(C, nameOfDescriptor(C, WideMappings)); }},
      {"wcwidth", "i:i", columnsOf},
  };
  return Table;
}

} // namespace irwhy::exec::libc
