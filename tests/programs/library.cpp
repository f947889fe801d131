// C++ with its library does what its native build does, before and after the
// optimizer.
//
// RUN: printf 'word -12x 2.5e1 rest\n1 2\n3 99999 4\n5' > %t.in
// RUN: clang++ -w %s -o %t && %t < %t.in > %t.native
// RUN: irwhy run %s < %t.in | diff %t.native -
// RUN: clang++ -w -S -emit-llvm %s -o %t.ll && irwhy run %t.ll < %t.in | diff %t.native -
// RUN: clang++ -w -O2 -S -emit-llvm %s -o %t.ll && irwhy run %t.ll < %t.in | diff %t.native -
// RUN: %exits 3 irwhy %s -O3 --inputs=1 --solver-effort=0 < %t.in > %t.said
// RUN: grep 'that the optimized run did not call could not be checked' %t.said

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

struct Noisy {
  explicit Noisy(const char *Name) : Name(Name) {}
  Noisy(const Noisy &) = default;
  ~Noisy() { std::cout << '~' << Name << ' '; }
  std::string Name;
};

struct Top {
  virtual ~Top() = default;
  int Own = 1;
};
struct Left : virtual Top {
  int Own = 2;
};
struct Right : virtual Top {
  int Own = 3;
};
struct Bottom : Left, Right, std::runtime_error {
  Bottom() : std::runtime_error("bottom") {}
};
struct Secret : private Left {};

void attempt(const std::function<void()> &Action) {
  try {
    Noisy Guard("guard");
    try {
      Action();
    } catch (const std::out_of_range &) {
      std::cout << "again ";
      throw;
    }
  } catch (const Right &Caught) {
    std::cout << "right " << Caught.Own;
  } catch (const Top *Caught) {
    std::cout << "pointer " << (Caught ? Caught->Own : 0);
  } catch (const std::exception &Caught) {
    std::cout << Caught.what();
  } catch (int Caught) {
    std::cout << "int " << Caught;
  } catch (const char *Caught) {
    std::cout << Caught;
  } catch (...) {
    std::cout << "other";
  }
  std::cout << '\n';
}

void exceptions() {
  static Bottom Kept;
  attempt([] { throw 7; });
  attempt([] { throw "text"; });
  attempt([] { throw Bottom(); });
  attempt([] { throw &Kept; });
  attempt([] { throw nullptr; });
  attempt([] { throw Secret(); });
  attempt([] { throw Noisy("thrown"); });
  attempt([] { std::cout << std::vector<int>(2).at(5); });
  attempt([] { std::cout << std::stoi("none"); });
  attempt([] {
    std::cout << dynamic_cast<Right &>(*std::unique_ptr<Top>(new Left)).Own;
  });
  attempt(nullptr);
  std::exception_ptr Held = std::make_exception_ptr(Noisy("made"));
  attempt([&] {
    try {
      std::rethrow_exception(Held);
    } catch (const Noisy &) {
      Held = std::current_exception();
      throw;
    }
  });

  Left *Side = &Kept;
  Top *Root = Side;
  std::cout << dynamic_cast<Right *>(Side)->Own
            << dynamic_cast<Left *>(Root)->Own
            << (dynamic_cast<Secret *>(Root) == nullptr)
            << (typeid(*Root) == typeid(Bottom)) << typeid(long).name() << '\n';
}

void containers() {
  // Enough inserts and erases to meet every case of rebalancing.
  std::map<int, std::string> Names;
  unsigned Digest = 0;
  for (int Round = 0; Round != 3000; ++Round) {
    int Key = std::rand() % 200;
    if (Names.erase(Key) == 0)
      Names[Key] = std::to_string(Round);
    if (!Names.empty())
      Digest =
          (Digest * 31) + Names.begin()->first + Names.rbegin()->second.size();
  }
  for (const auto &[Key, Name] : Names)
    Digest = (Digest * 31) + Key + Name.back();
  std::cout << Names.size() << ' ' << Digest << '\n';

  std::unordered_map<std::string, int> Counts;
  std::list<std::string> Words;
  for (int Index = 0; Index != 40; ++Index)
    ++Counts["word number " + std::to_string(Index % 30)];
  for (const auto &[Word, Count] : Counts)
    Words.push_back(Word.substr(12) + "x" + std::to_string(Count));
  std::cout << Words.front() << ' ';
  Words.sort();
  Words.reverse();
  std::vector<std::string> Copy(Words.begin(), Words.end());
  std::sort(Copy.begin(), Copy.end());
  std::cout << Words.front() << ' ' << Copy[3] << ' '
            << std::multiset<int>{3, 1, 3}.count(3) << '\n';
}

void strings() {
  auto Text =
      std::make_shared<std::string>("a string too long to be kept inline");
  Text->insert(2, "small ")
      .replace(0, 1, 3, 'A')
      .erase(Text->rfind(' '))
      .append(2, '!');
  std::ostringstream Stream;
  Stream << *Text << '|' << std::setw(6) << std::setfill('*') << -42
         << std::left << std::setw(5) << 1.5 << std::hex << std::showbase << 255
         << std::fixed << std::setprecision(2) << 2.0F / 3 << std::boolalpha
         << (Text->compare("B") < 0);
  std::cout << Stream.str() << std::flush;
}

void reading() {
  std::string Word, Line;
  int Whole = 0;
  double Real = 0;
  char Letter = 0;
  std::cin >> Word >> Whole >> Letter >> Real;
  std::cin.ignore(100, '\n');
  std::cout << '\n' << Word << Whole << Letter << Real;
  while (std::getline(std::cin, Line)) {
    std::stringstream Fields(Line);
    for (short Small = 0; Fields >> Small;)
      std::cout << ' ' << Small;
    std::cout << Fields.eof() << Fields.fail();
  }

  unsigned Wrapped = 0;
  char Short[4];
  std::istringstream Odd("-1 0x1f 1e-999\nlong line");
  Odd.unsetf(std::ios_base::basefield);
  Odd >> Wrapped >> Whole >> Real;
  std::cout << ' ' << Wrapped << Whole << Real << Odd.getline(Short, 4).good()
            << Odd.getline(Short, 4).good() << Short;
}

} // namespace

int main() {
  static const Noisy Last("static");
  exceptions();
  containers();
  strings();
  reading();
  thread_local Noisy First("thread");
  static const Noisy Second("later static");
}
