// What is known of every object at one point of the walk.
//
// It is a tree whose copies share the nodes that neither has changed. So an
// edge costs nothing, and joining two paths costs only as much as they differ.
//
// An object that has escaped is never followed again. So neither a call nor a
// store through an unknown pointer has anything to forget.

#ifndef IRWHY_CHECK_MEMORY_H
#define IRWHY_CHECK_MEMORY_H

#include "check/Contents.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"

namespace irwhy::check {

struct ObjectState {
  Contents Bytes = Contents();
  bool HasEscaped = true;
  /// The `ret`, `lifetime.end` or `free` that has ended it on every path.
  const Instruction *EndedAt = nullptr;
  /// The `lifetime.start` that began its present life, if there is one.
  const Instruction *StartedAt = nullptr;

  bool operator==(const ObjectState &) const = default;
};

class Memory {
public:
  /// One of which nothing is known has escaped.
  const ObjectState &of(const Object &Which) const;
  /// \p Which must have an Id.
  ObjectState &change(const Object &Which);
  /// These escape, and all that they point to.
  void escape(Escapes Escaped);
  /// Returns whether less is known than before. \p Joined is one that this
  /// already allows for, so what \p Other shares with it can be passed over.
  bool join(const Memory &Other, const Memory &Joined, JoinPoint &At);

private:
  static constexpr unsigned Branches = 4;
  struct Node;
  using Link = llvm::IntrusiveRefCntPtr<Node>;
  struct Node : llvm::RefCountedBase<Node> {
    ObjectState State;
    std::array<Link, Branches> Children;
  };

  static Link join(const Link &Old, const Link &New, const Link &Joined,
                   JoinPoint &At);

  Link Root;
};

} // namespace irwhy::check

#endif
