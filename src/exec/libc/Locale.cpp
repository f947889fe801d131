#include "exec/libc/Locale.h"
#include "exec/libc/State.h"
#include "exec/libc/Variables.h"
#include <langinfo.h>

using namespace llvm;

namespace irwhy::exec::libc {

/// In the order of glibc's numbers.
constexpr StringLiteral Categories[] = {
    "LC_CTYPE",         "LC_NUMERIC",  "LC_TIME",      "LC_COLLATE",
    "LC_MONETARY",      "LC_MESSAGES", "LC_ALL",       "LC_PAPER",
    "LC_NAME",          "LC_ADDRESS",  "LC_TELEPHONE", "LC_MEASUREMENT",
    "LC_IDENTIFICATION"};
constexpr uint64_t AllCategories =
    maskTrailingOnes<uint64_t>(std::size(Categories)) & ~(1U << LC_ALL);

/// LC_GLOBAL_LOCALE.
static Scalar globalHandle(const Call &C) {
  return {APInt::getAllOnes(C.M.pointerWidth())};
}

static const Locale &localeAt(const Call &C, const Scalar &Handle) {
  if (auto Found = C.M.Libc.Locales.find(Handle.low());
      Found != C.M.Libc.Locales.end())
    return Found->second;
  // Reading through it reports one that is null, or was freed.
  if (!Handle.Bits.isAllOnes()) {
    C.byteAt(Handle, 0);
    C.M.unsupported("a locale that does not come from newlocale");
  }
  return C.M.Libc.GlobalLocale;
}

bool isUTF8(const Call &C) {
  Scalar Handle = C.M.Libc.ThreadLocale.value_or(globalHandle(C));
  if (C.Symbol.ends_with("_l") && !C.Rest.empty()) {
    Handle = C.Rest.back().front();
    C.M.settle(Handle, "the locale of " + C.Symbol);
  }
  return !localeAt(C, Handle)[LC_CTYPE].empty();
}

locale_t hostLocale(const Call &C) {
  static const locale_t Plain = newlocale(LC_ALL_MASK, "C", nullptr);
  if (!isUTF8(C))
    return Plain;
  static const locale_t Unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (!Unicode)
    C.M.unsupported("the locale C.UTF-8 on a machine that lacks it");
  return Unicode ? Unicode : Plain;
}

/// The name that \p Request gives to one category. An empty one asks the
/// environment, and "LC_CTYPE=C;LC_NUMERIC=C;..." has a part for each.
static std::string nameFor(const Call &C, StringRef Category,
                           StringRef Request) {
  for (StringRef Part : split(Request, ';'))
    if (Part.consume_front(Category) && Part.consume_front("="))
      return Part.str();
  std::string Name = Request.str();
  for (StringRef Variable :
       std::array<StringRef, 3>{"LC_ALL", Category, "LANG"})
    if (Name.empty())
      if (Scalar Value = findInEnvironment(C, Variable); !Value.Bits.isZero())
        Name = C.stringAt(Value);
  return Name;
}

/// \p Base with the categories of \p Mask changed, if that locale is installed.
static std::optional<Locale> combine(const Call &C, Locale Base, uint64_t Mask,
                                     StringRef Request) {
  static constexpr StringLiteral Spellings[] = {"C.UTF-8", "C.utf8", "C.UTF8",
                                                "C.utf-8"};
  for (auto [Index, Category] : enumerate(Categories)) {
    if (!((Mask & AllCategories) >> Index & 1))
      continue;
    std::string Name = nameFor(C, Category, Request);
    const StringLiteral *Found = find(Spellings, Name);
    Base[Index] = Found == std::end(Spellings) ? "" : Found->data();
    if (Base[Index].empty() && !is_contained({"", "C", "POSIX"}, Name)) {
      C.fail(ENOENT);
      return std::nullopt;
    }
  }
  return Base;
}

static std::string nameOfLocale(const Locale &Which, uint64_t Mask) {
  SmallVector<StringRef> Names;
  SmallVector<std::string> Parts;
  for (auto [Index, Category] : enumerate(Categories)) {
    if (Mask >> Index & 1) {
      Names.push_back(Which[Index].empty() ? "C" : Which[Index]);
      Parts.push_back((Category + "=" + Names.back()).str());
    }
  }
  return all_equal(Names) ? Names.front().str() : join(Parts, ";");
}

static Scalar chooseLocale(const Call &C) {
  if (C.size(0) >= std::size(Categories)) {
    C.fail(EINVAL);
    return C.null();
  }
  uint64_t Mask =
      C.size(0) == LC_ALL ? AllCategories : uint64_t(1) << C.size(0);
  Locale &Global = C.M.Libc.GlobalLocale;
  if (!C.isNull(1)) {
    std::optional<Locale> New = combine(C, Global, Mask, C.stringAt(C[1]));
    C.interact(/*ChangesState=*/New && *New != Global);
    if (!New)
      return C.null();
    Global = *New;
  }
  return C.staticString(nameOfLocale(Global, Mask));
}

/// Macros of <ctype.h> read the tables of glibc's `struct __locale_struct`.
/// They follow a pointer for each category, and precede another.
static Scalar makeLocale(const Call &C, const Locale &New) {
  C.interact();
  uint64_t Stride = C.M.Layout.getPointerSize(), Count = std::size(Categories);
  std::array Tables = characterTables(C);
  Scalar Handle =
      C.M.allocate({Object::Kind::Heap, &C.Site,
                    (2 * Count + Tables.size()) * Stride, HeapAlignment});
  for (auto [Index, Table] : enumerate(Tables))
    initialize(C.M, offsetBy(Handle, (Count + Index) * Stride),
               PointerType::getUnqual(C.Site.getContext()), Table);
  C.M.Libc.Locales[Handle.low()] = New;
  return Handle;
}

static Scalar freeLocale(const Call &C) {
  C.interact();
  freeBlock(C.M, C[0]);
  C.M.Libc.Locales.erase(C[0].low());
  return number(0);
}

static Scalar newLocale(const Call &C) {
  uint64_t Mask = C.size(0) == 1U << LC_ALL ? AllCategories : C.size(0);
  if (C.isNull(1) || (Mask & ~AllCategories)) {
    C.fail(EINVAL);
    return C.null();
  }
  std::optional<Locale> New = combine(
      C, C.isNull(2) ? Locale() : localeAt(C, C[2]), Mask, C.stringAt(C[1]));
  if (!New)
    return C.null();
  if (C.isNull(2))
    return makeLocale(C, *New);
  C.interact();
  C.M.Libc.Locales[C[2].low()] = *New;
  return C[2];
}

static Scalar useLocale(const Call &C) {
  Scalar Old = C.M.Libc.ThreadLocale.value_or(globalHandle(C));
  if (!C.isNull(0)) {
    localeAt(C, C[0]);
    C.interact();
    C.M.Libc.ThreadLocale = withUnknownBase(C[0]);
  }
  return Old;
}

static Scalar describeLocale(const Call &C) {
  auto Item = nl_item(C.signedAt(0));
  auto IsWithin = [&](nl_item First, nl_item Last) {
    return First <= Item && Item <= Last;
  };
  // Most others are numbers or tables in place of a string.
  if (!is_contained<nl_item>({CODESET, ERA, ERA_D_FMT, ALT_DIGITS, ERA_D_T_FMT,
                              ERA_T_FMT, _DATE_FMT},
                             Item) &&
      !IsWithin(ABDAY_1, T_FMT_AMPM) && !IsWithin(ALTMON_1, ALTMON_12) &&
      !IsWithin(RADIXCHAR, GROUPING) && !IsWithin(INT_CURR_SYMBOL, CRNCYSTR) &&
      !IsWithin(YESEXPR, NOSTR)) {
    C.M.unsupported("item " + Twine(Item) + " of nl_langinfo");
    return C.null();
  }
  return C.staticString(nl_langinfo_l(Item, hostLocale(C)));
}

ArrayRef<Model> localeModels() {
  using In = const Call &;
  constexpr auto Duplicate = [](In C) {
    return makeLocale(C, localeAt(C, C[0]));
  };
  static constexpr Model Table[] = {
      {"setlocale", "p:ip", chooseLocale},
      {"newlocale", "p:ipp", newLocale},
      {"__newlocale", "p:ipp", newLocale},
      {"duplocale", "p:p", Duplicate},
      {"__duplocale", "p:p", Duplicate},
      {"freelocale", "v:p", freeLocale},
      {"__freelocale", "v:p", freeLocale},
      {"uselocale", "p:p", useLocale},
      {"__uselocale", "p:p", useLocale},
      {"nl_langinfo", "p:i", describeLocale},
      {"__ctype_get_mb_cur_max",
       "z:", [](In C) { return C.fromState(isUTF8(C) ? 6 : 1); }},
  };
  return Table;
}

} // namespace irwhy::exec::libc
