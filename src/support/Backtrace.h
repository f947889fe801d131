// Where a forked child was when it crashed.
//
// A forked child has its parent's address space, so the parent can make sense
// of its addresses, which is not safe in a signal handler.

#ifndef IRWHY_SUPPORT_BACKTRACE_H
#define IRWHY_SUPPORT_BACKTRACE_H

#include "support/LLVM.h"
#include <array>
#include <string>
#include <vector>

namespace irwhy {

/// It must lie in memory that the two share.
class Backtrace {
public:
  /// In the child: has a crash fill this in.
  void recordCrashes();

  /// The innermost C++ functions that have names.
  std::vector<std::string> names() const;
  /// The addresses, innermost first, from where it last left for libc.
  std::vector<uint64_t> sites() const;

private:
  std::array<void *, 32> Addresses;
  int Size;
};

} // namespace irwhy

#endif
