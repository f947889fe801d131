// Streams format, parse and fail as they do natively.
//
// RUN: rm -rf %t && mkdir %t && cd %t && clang++ -w -std=c++20 %s -o native
// RUN: irwhy run %s -std=c++20 > interpreted
// RUN: clang++ -w -std=c++20 -O2 -S -emit-llvm %s -o O2.ll && irwhy run O2.ll > optimized
// RUN: ./native > expected && diff expected interpreted && diff expected optimized

#include <complex>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <sstream>

using namespace std;

template <typename T> void parse(const char *Text) {
  istringstream In(Text);
  T Value{};
  In >> setbase(0) >> Value;
  cout << Text << ": " << Value << ' ' << In.rdstate() << '\n';
}

void formats() {
  cout << showbase << hex << 255 << ' ' << oct << 8 << dec << noshowbase << ' '
       << setw(8) << internal << setfill('*') << -12 << left << setw(6) << true
       << boolalpha << false << '\n';
  for (double Value : {0.0, 1e-7, -1234.5678, 1e300})
    cout << defaultfloat << Value << ' ' << scientific << uppercase << Value
         << nouppercase << ' ' << hexfloat << Value << ' ' << showpos << fixed
         << setprecision(2) << float(Value) << noshowpos << '\n';
  cout << defaultfloat << 2.5L << ' ' << complex(1.5, -2.0) << '\n';
  for (const char *Text : {"0x1F", "017", "-32769", "x", "12 "})
    parse<short>(Text);
  for (const char *Text : {"1e999", "-.5e1", "1e", "."})
    parse<double>(Text);
  parse<complex<float>>("(1,2)");
}

void text() {
  stringstream Both("one two\nthree\nrest \"a \\\"b\\\"\" end");
  string Word, Line;
  char Short[4];
  Both >> Word;
  Both.ignore(2).getline(Short, sizeof Short);
  getline(Both, Line);
  cout << Word << '|' << Short << '|' << Line << '|' << Both.tellg() << '\n';
  Both.ignore(99, ' ') >> quoted(Word);
  cout << Word << Both.rdbuf() << Both.view().size() << '\n';
  stringstream Moved = std::move(Both);
  cout << Moved.str().size() << Both.good() << '\n';
}

void files() {
  ofstream("numbers") << 1 << ' ' << 22 << '\n' << string(20000, 'x');
  ofstream("numbers", ios::app) << "end";
  fstream File("numbers");
  int A = 0, B = 0;
  File >> A >> B;
  File.seekp(0) << 7 << flush;
  File.seekg(-3, ios::end);
  cout << A + B << ' ' << File.tellg() << ' ' << File.rdbuf() << '\n';
  ifstream In("numbers", ios::binary);
  string All(istreambuf_iterator<char>(In), {});
  cout << All.substr(0, 6) << All.size() << ifstream("missing").fail() << '\n';
  In.exceptions(ios::failbit);
  try {
    In >> A;
  } catch (const ios::failure &Error) {
    cout << Error.what() << ' ' << Error.code() << '\n';
  }
}

void state() {
  ostringstream First, Second;
  int Index = ios::xalloc() + 20;
  First.iword(Index) = 5;
  First.register_callback(
      [](ios::event What, ios_base &Of, int At) {
        cout << "event " << What << ' ' << Of.iword(At) << '\n';
      },
      Index);
  Second.copyfmt(First);
  First.swap(Second);

  struct Throwing : streambuf {
    int overflow(int) override { throw 42; }
  } Buffer;
  ostream Out(&Buffer);
  cout << (Out << 'x').bad() << (cin.tie() == &cout) << '\n';
}

int main() {
  formats();
  text();
  files();
  state();
}
