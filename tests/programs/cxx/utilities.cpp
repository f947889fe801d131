// The smaller parts of libstdc++, against a native run.
//
// RUN: clang++ -w %s -o %t && %t > %t.native
// RUN: irwhy run %s | diff %t.native -

#include <charconv>
#include <cstring>
#include <cxxabi.h>
#include <functional>
#include <iostream>
#include <list>
#include <map>
#include <memory_resource>
#include <unordered_set>
#include <valarray>

using namespace std;

template <typename... Ts> void print(Ts... Arguments) {
  char Text[24];
  auto [End, Error] = to_chars(begin(Text), end(Text), Arguments...);
  cout << (Error == errc() ? string(Text, End) : "too long") << ' ';
}

void floats() {
  for (double Value : {0.1, -1e23, 5e-324, 123456.0}) {
    print(Value);
    print(float(Value), chars_format::scientific);
    print(Value, chars_format::fixed, 2);
    print((long double)Value, chars_format::hex, -1);
  }
  for (const char *Text : {"1.5e3x", "-.5e", "+1", "1e999", "1e-320", "a.8p1",
                           "-INFINITY", "nan(a)", "nan(", "."})
    for (auto Format : {chars_format::general, chars_format::fixed,
                        chars_format::scientific, chars_format::hex}) {
      double Value = 7;
      auto [End, Error] = from_chars(Text, Text + strlen(Text), Value, Format);
      cout << '\n' << Text << ' ' << Value << ' ' << End - Text << int(Error);
    }
  cout << '\n';
}

void errors() {
  error_code Missing(ENOENT, system_category());
  cout << Missing << (Missing == errc::no_such_file_or_directory)
       << system_category().default_error_condition(ENOTBLK).category().name();
  try {
    try {
      throw system_error(Missing, "open");
    } catch (...) {
      throw_with_nested(runtime_error("outer"));
    }
  } catch (const exception &Outer) {
    try {
      rethrow_if_nested(Outer);
    } catch (const system_error &Inner) {
      cout << Outer.what() << ' ' << Inner.what() << '\n';
    }
  }
}

void names() {
  for (const char *Name : {typeid(map<int, list<char>>).name(), "_Z1fv", "?"}) {
    int Status = 1;
    char *Text = abi::__cxa_demangle(Name, nullptr, nullptr, &Status);
    cout << Status << (Text ? Text : "") << '\n';
    free(Text);
  }
}

void containers() {
  unordered_set<string> Table;
  for (int Each = 0; Each != 1200; ++Each)
    Table.insert(to_string(Each));
  cout << Table.bucket_count() << ' ' << *next(Table.begin(), 600) << '\n';

  // A pool must reuse its blocks, or the buffer runs out.
  static char Bytes[1 << 16];
  pmr::monotonic_buffer_resource Fixed(Bytes, sizeof Bytes,
                                       pmr::null_memory_resource());
  pmr::unsynchronized_pool_resource Pool(&Fixed);
  for (int Round = 0; Round != 400; ++Round)
    pmr::list<long>(10, &Pool);
  pmr::monotonic_buffer_resource Growing;
  cout << pmr::vector<pmr::string>(99, pmr::string(50, 'x'), &Growing).back();
  try {
    (void)Fixed.allocate(sizeof Bytes);
  } catch (const bad_alloc &) {
    cout << " full\n";
  }

  valarray<int> Numbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  for (int Each : valarray<int>(Numbers[gslice(1, {2, 3}, {4, 2})]))
    cout << bind(minus<int>(), placeholders::_2, placeholders::_1)(1, Each);
  cout << '\n';
}

int main() {
  floats();
  errors();
  names();
  containers();
}
