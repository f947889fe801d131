// Where an undef, poison or nondeterministic value comes from. Only a recording
// run keeps these, so that a finding can point at the cause and not just at the
// use.

#ifndef IRWHY_EXEC_ORIGIN_H
#define IRWHY_EXEC_ORIGIN_H

#include "exec/Scalar.h"
#include "finding/Finding.h"
#include <map>

namespace irwhy {
class LoadedModule;
} // namespace irwhy

namespace irwhy::exec {

struct Origin {
  Code Kind;
  /// The flag or attribute that was broken, or what is unspecified. A literal.
  std::string_view Reason = {};
  /// The instruction, or the global whose initializer held the value.
  const Value *At = nullptr;
  /// The site of the object that was read, or the function that has the
  /// attribute.
  const Value *Subject = nullptr;
  /// What ended the lifetime of the bytes that were read, or made them
  /// uninitialized again.
  const Value *EndedAt = nullptr;
  /// The integer operands that the instruction had, if Width is not zero.
  unsigned Width = 0;
  uint64_t Left = 0;
  uint64_t Right = 0;
  /// At made bytes of memory undef or poison, and nothing has read them yet.
  bool IsOfMemory = false;
  /// The value is undef, though this kind of origin most often gives poison.
  bool IsUndef = false;

  auto operator<=>(const Origin &) const = default;
};

class OriginTable {
public:
  OriginId add(Origin MadeBy);
  /// Null for an origin that was not recorded.
  const Origin *find(OriginId Id) const { return Id ? ById[Id - 1] : nullptr; }

private:
  std::map<Origin, OriginId> Ids;
  std::vector<const Origin *> ById;
};

/// A run sees every store. The static checker follows one value, and cannot say
/// that nothing else was stored to its object.
enum class FoundBy : uint8_t { Run, StaticCheck };

/// A finding about \p MadeBy, with a fix but without the use that went wrong.
Finding describeOrigin(const Origin &MadeBy, const LoadedModule &Program,
                       FoundBy Finder = FoundBy::Run);

/// Adds a label for the place that made the object with this site.
void noteSite(Finding &Problem, const Value &Site, const Twine &Label,
              const LoadedModule &Program);

/// Adds labels for the place where \p Holder says \p Word.
void noteAnnotation(Finding &Problem, const Value &Holder, StringRef Word,
                    const LoadedModule &Program);

/// "%buffer", "@table" or "the block from malloc".
std::string objectName(const Value &Site);

} // namespace irwhy::exec

#endif
