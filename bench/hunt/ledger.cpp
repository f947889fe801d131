// Virtual calls, exceptions, destructors and a global constructor, for hunt.py.

#include <cstdio>
#include <memory>
#include <vector>

namespace {

struct Overdraft {
  long Missing;
};

struct Entry {
  virtual ~Entry() = default;
  virtual long apply(long Balance) const = 0;
};

struct Deposit final : Entry {
  explicit Deposit(long Amount) : Amount(Amount) {}
  long apply(long Balance) const override { return Balance + Amount; }
  long Amount;
};

struct Withdrawal final : Entry {
  explicit Withdrawal(long Amount) : Amount(Amount) {}
  long apply(long Balance) const override {
    if (Balance < Amount)
      throw Overdraft{Amount - Balance};
    return Balance - Amount;
  }
  long Amount;
};

struct Audit {
  Audit() noexcept : Depth(++Open) {}
  ~Audit() { std::printf("closed %d\n", Open-- * Depth); }
  static inline int Open = 0;
  int Depth;
};

const Audit WholeRun;

long post(const Entry &Next, long Balance) {
  Audit OnePosting;
  return Next.apply(Balance);
}

} // namespace

int main(int Count, char **) {
  std::vector<std::unique_ptr<Entry>> Entries;
  for (long Day = Count; Day != 9; ++Day)
    if (Day % 3 == 1)
      Entries.push_back(std::make_unique<Deposit>(Day * 10));
    else
      Entries.push_back(std::make_unique<Withdrawal>(Day * 4));

  long Balance = 0;
  for (const std::unique_ptr<Entry> &Each : Entries) {
    try {
      Balance = post(*Each, Balance);
    } catch (const Overdraft &Refused) {
      std::printf("short by %ld\n", Refused.Missing);
    }
  }
  std::printf("%ld\n", Balance);
}
