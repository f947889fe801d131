// Locales, their facets and those that a program adds, against a native run.
//
// RUN: clang++ -w %s -o %t && env -i %t > %t.native
// RUN: irwhy run %s | diff %t.native -
// RUN: clang++ -w -O2 -S -emit-llvm %s -o %t.ll && irwhy run %t.ll | diff %t.native -

#include <codecvt>
#include <iomanip>
#include <iostream>
#include <locale>
#include <regex>
#include <sstream>

using namespace std;

struct Lakhs : numpunct<char> {
  ~Lakhs() override { puts("facet deleted"); }
  char do_thousands_sep() const override { return '_'; }
  char do_decimal_point() const override { return ','; }
  string do_grouping() const override { return "\3\2"; }
};

struct Own : locale::facet {
  static inline locale::id id;
};

void facets() {
  locale Grouped(locale(), new Lakhs), Both(Grouped, new Own);
  cout << locale("").name() << Grouped.name() << has_facet<Own>(Grouped)
       << has_facet<Own>(Both) << (Both == Grouped)
       << has_facet<Own>(locale().combine<Own>(Both)) << '\n';
  locale Old = locale::global(locale(locale(), Both, locale::numeric));
  for (const char *Text : {"12_34_567", "1_234_567", "123_45_678"}) {
    stringstream Stream(Text, ios::in | ios::out | ios::ate);
    long Value = 0;
    cout << (Stream >> Value).fail();
    Stream.clear();
    Stream << ' ' << fixed << 1234567.25;
    cout << Stream.str() << '\n';
  }
  locale::global(Old);
  try {
    locale("nowhere");
  } catch (const runtime_error &Error) {
    cout << Error.what() << '\n';
  }

  vector<ctype_base::mask> Table(ctype<char>::classic_table(),
                                 ctype<char>::classic_table() + 256);
  Table[','] |= ctype_base::space;
  istringstream List("a,b");
  List.imbue(locale(Old, new ctype<char>(Table.data())));
  string A, B;
  List >> A >> B;
  cout << B << A << toupper('q', Old) << Old(A, B) << Old(B, A) << '\n';
}

void datesAndMoney() {
  for (auto [Text, Format] :
       {pair("2024-02-29 23:05", "%Y-%m-%d %R"), pair("5 mar 1985", "%d %b %Y"),
        pair("12/31/99", "%x"), pair("13/01/99", "%x")}) {
    tm Date{};
    cout << (istringstream(Text) >> get_time(&Date, Format)).fail()
         << put_time(&Date, " %F %T %a %j") << '\n';
  }
  long double Amount = 0;
  istringstream("1234") >> get_money(Amount);
  cout << put_money(Amount * 2) << '\n';
}

template <typename Facet> void convert(const string &Bytes) {
  wstring_convert<Facet, typename Facet::intern_type> Convert("?", {'?'});
  auto Units = Convert.from_bytes(Bytes);
  for (unsigned Unit : Units)
    cout << hex << Unit << ' ';
  for (unsigned char Byte : Convert.to_bytes(Units))
    cout << +Byte << '.';
  cout << dec << '\n';
}

void encodings() {
  for (string Text : {"a\u00e9\u20ac", "\U0001F600", "\xC0\x80", "\uFEFFx"}) {
    convert<codecvt_utf8<char16_t>>(Text);
    convert<codecvt_utf8<char32_t, 0x10FFFF, consume_header>>(Text);
    convert<codecvt_utf8_utf16<char16_t>>(Text);
  }
  convert<codecvt_utf16<char32_t>>("\xD8\x3D\xDE\x01");
  convert<codecvt_utf16<char32_t, 0x10FFFF, consume_header>>("\xFF\xFE\1\2");
}

void patterns() {
  string Text = "Ada 1815, alan 1912";
  regex Entry("([[:alpha:]]+)\\s(\\d{4})"), Name("^A[a-z]+", regex::icase);
  cout << regex_replace(Text, Entry, "$2=$1") << regex_match("aLAN", Name)
       << '\n';
  try {
    regex("(a");
  } catch (const regex_error &Error) {
    cout << Error.code() << Error.what() << '\n';
  }
}

int main() {
  facets();
  datesAndMoney();
  encodings();
  patterns();
}
