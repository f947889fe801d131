// A sequence of changes to a program, of which one is to be found.

#ifndef IRWHY_VERDICT_SEARCHSPACE_H
#define IRWHY_VERDICT_SEARCHSPACE_H

#include "verdict/Version.h"
#include <map>

namespace irwhy {

class SearchSpace {
public:
  virtual ~SearchSpace() = default;

  /// How many steps there are.
  virtual unsigned size() const = 0;

  /// The program with only the first \p Steps applied. Each is made once.
  const Version &at(unsigned Steps) {
    auto Known = Versions.find(Steps);
    if (Known == Versions.end())
      Known = Versions.emplace(Steps, make(Steps)).first;
    return Known->second;
  }

private:
  virtual Version make(unsigned Steps) = 0;

  std::map<unsigned, Version> Versions;
};

} // namespace irwhy

#endif
