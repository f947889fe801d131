// Mistakes that C++ programmers make, each with a twin that follows the advice.
// RUN: %emit-ir -g -std=c++20 -fstrict-enums %s -o %t.ll
// RUN: %advice %s %t.ll -std=c++20 -fstrict-enums

#include <algorithm>
#include <bit>
#include <vector>

int One = 1, Zero, Sink;
void use(int Value) { Sink = Value; }

struct Widget {
  int Size;
  bool exists() { return true; }
  bool isSame(Widget &Other) { return true; }
  static void byReference(Widget &) {}
  static void byPointer(Widget *) {}
};
Widget *None, Some;

__attribute__((pure)) int pureCheck() {
  // bad_pure: broken-attribute `__attribute__((pure))`
  throw 1;
}
int plainCheck() { throw 1; }

int sign(int Value) {
  // bad_return: unreachable-reached without a `return`
  if (Value)
    return 1;
}

int stop() {
  __builtin_unreachable(); // bad_unreachable: unreachable-reached `std::unreachable()`
}

struct Shape {
  virtual void draw() {}
};
struct Circle : Shape {
  virtual void roll() {}
};

enum Narrow { Off, On };
enum Wide : int { Low, High };

extern "C" {

void bad_reference() {
  // bad_reference: broken-attribute in place of the reference
  Widget::byReference(*None);
}
void good_reference() { Widget::byPointer(None); }

void bad_this() {
  // bad_this: broken-attribute a test of `this`
  None->exists();
}
void good_this() { use(None && None->exists()); }

void bad_either() {
  // bad_either: broken-attribute `this` or a reference argument
  Some.isSame(*None);
}
void good_either() { Some.isSame(Some); }

void bad_deleted() {
  Widget *Gone = new Widget;
  delete Gone;
  Gone->exists(); // bad_deleted: broken-attribute an object that was deleted
}
void good_deleted() { (new Widget)->exists(); }

void bad_pure() {
  try {
    use(pureCheck());
  } catch (int) {
  }
}
void good_pure() {
  try {
    use(plainCheck());
  } catch (int) {
  }
}

void bad_return() { sign(Zero); }
void good_return() { sign(One); }

void bad_unreachable() { stop(); }
void good_unreachable() { use(Zero ? stop() : 0); }

void bad_enum() {
  Narrow Mode = Narrow(5 * One);
  use(Mode); // bad_enum: broken-attribute `enum E : int`
}
void good_enum() {
  Wide Mode = Wide(5 * One);
  use(Mode);
}

void bad_member() {
  Widget Local;
  use(Local.Size); // bad_member: uninitialized-load `{}`
}
void good_member() {
  Widget Local{};
  use(Local.Size);
}

void bad_new() { use(*new int); } // bad_new: uninitialized-load `new T()`
void good_new() { use(*new int()); }

void bad_alias() {
  float Real = One;
  use(reinterpret_cast<int &>(Real)); // bad_alias: broken-tbaa `std::bit_cast`
}
void good_alias() { use(std::bit_cast<int>(float(One))); }

void bad_count() {
  // bad_count: broken-flag `std::countr_zero`
  use(__builtin_ctz(Zero));
}
void good_count() { use(std::countr_zero(unsigned(Zero))); }

void bad_empty() {
  std::vector<int> Values;
  use(Values[0]); // bad_empty: broken-attribute an empty container
}
void good_empty() {
  std::vector<int> Values;
  use(Values.empty() ? 0 : Values[0]);
}

void bad_index() {
  std::vector<int> Values(3);
  use(Values[7]); // bad_index: broken-flag `at()`
}
void good_index() {
  try {
    use(std::vector<int>(3).at(7));
  } catch (...) {
  }
}

void bad_order() {
  std::vector<int> Values(40);
  // bad_order: broken-attribute not `<=`
  std::sort(Values.begin(), Values.end(), [](int A, int B) { return A <= B; });
}
void good_order() {
  std::vector<int> Values(40);
  std::sort(Values.begin(), Values.end(), [](int A, int B) { return A < B; });
}

void bad_cast() {
  Shape Plain;
  // bad_cast: out-of-bounds `dynamic_cast`
  static_cast<Circle *>(&Plain)->roll();
}
void good_cast() {
  Shape Plain;
  if (auto *Round = dynamic_cast<Circle *>(&Plain))
    Round->roll();
}

void bad_grown() {
  std::vector<int> Values(1);
  int *First = Values.data();
  Values.push_back(1);
  use(*First); // bad_grown: use-after-free its container has grown
}
void good_grown() {
  std::vector<int> Values(1);
  Values.push_back(1);
  use(*Values.data());
}

void bad_temporary() {
  const int &Larger = std::max(One, 2 * One);
  use(Larger); // bad_temporary: use-outside-lifetime `std::max`
}
void good_temporary() {
  int Larger = std::max(One, 2 * One);
  use(Larger);
}

void bad_loop() {
  // bad_loop: broken-progress `std::atomic`
  while (!Zero) {
  }
}
void good_loop() {
  while (!One) {
  }
}
}
