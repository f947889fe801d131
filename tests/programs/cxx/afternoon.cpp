// get_time cannot relate %p to the hour before it, and must not give the morning's.
// RUN: irwhy run %s -- '03 AM' | FileCheck %s --check-prefix=AM
// RUN: %exits 3 irwhy run %s -- '03 PM' 2>&1 | FileCheck %s --check-prefix=PM
// AM: hour 3
// PM: does not support get_time on PM

#include <iomanip>
#include <iostream>
#include <sstream>

int main(int, char **Words) {
  std::tm Date{};
  std::istringstream(Words[1]) >> std::get_time(&Date, "%I %p");
  std::cout << "hour " << Date.tm_hour << '\n';
}
