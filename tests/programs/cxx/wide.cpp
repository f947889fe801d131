// Wide strings and streams, against a native run.
//
// RUN: rm -rf %t && mkdir %t && cd %t && clang++ -w %s -o native
// RUN: echo 'word 42' | irwhy run %s > interpreted
// RUN: echo 'word 42' | ./native | diff - interpreted

#include <codecvt>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <sstream>

using namespace std;

void unicode() {
  locale Unicode("C.UTF-8"), Mixed(locale(), Unicode, locale::ctype);
  wcout << Unicode.name().c_str() << ' ' << Mixed.name().c_str() << ' '
        << (locale(Mixed.name()) == Mixed) << isalpha(L'\xE9', Mixed)
        << int(toupper(L'\xE9', Mixed)) << endl;
  locale::global(Unicode);
  wstring Line;
  getline(wifstream("text"), Line);
  wcout << Line.size() << ' ' << setlocale(LC_CTYPE, nullptr) << endl;
}

int main() {
  wstring Word;
  int Number = 0;
  wcin >> Word >> Number;
  wostringstream Out;
  tm Date{.tm_mday = 2, .tm_year = 100};
  Out << Word + L"s" << setw(5) << Number << " narrow " << 1.5 << boolalpha
      << true << put_time(&Date, L" %b %e %Y");
  wcout << Out.str() << toupper(L'x', locale()) << isalpha(L'\xE9', locale())
        << int(wcout.widen('\xE9')) << endl;

  wofstream File;
  File.imbue(locale(locale(), new codecvt_utf8<wchar_t>));
  File.open("text");
  File << L"\u20ac1\n";
  File.close();
  wifstream Plain("text"), Decoded("text");
  Decoded.imbue(File.getloc());
  getline(Decoded, Word);
  wcout << Word.size() << ' ' << int(Word[0]) << getline(Plain, Word).bad()
        << ifstream("text", ios::ate).tellg() << endl;
  unicode();
}
