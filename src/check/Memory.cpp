// The path to an object in the tree is its Id, read as digits from 1 to
// Branches.

#include "check/Memory.h"

using namespace llvm;

namespace irwhy::check {

static const ObjectState Forgotten;

const ObjectState &Memory::of(const Object &Which) const {
  const Node *At = Which.Id ? Root.get() : nullptr;
  for (unsigned Rest = Which.Id; At && Rest != 0; Rest = (Rest - 1) / Branches)
    At = At->Children[(Rest - 1) % Branches].get();
  return At ? At->State : Forgotten;
}

ObjectState &Memory::change(const Object &Which) {
  Link *At = &Root;
  for (unsigned Rest = Which.Id;; Rest = (Rest - 1) / Branches) {
    if (At->useCount() != 1)
      *At = *At ? makeIntrusiveRefCnt<Node>(**At) : makeIntrusiveRefCnt<Node>();
    if (Rest == 0)
      return (*At)->State;
    At = &(*At)->Children[(Rest - 1) % Branches];
  }
}

void Memory::escape(Escapes Escaped) {
  while (!Escaped.empty()) {
    const Object &Next = *Escaped.pop_back_val();
    if (of(Next).HasEscaped)
      continue;
    ObjectState &State = change(Next);
    std::exchange(State.Bytes, Contents()).expose(Escaped);
    State.HasEscaped = true;
  }
}

static ObjectState joinStates(const ObjectState &Old, const ObjectState &New,
                              JoinPoint &At) {
  ++At.Effort;
  ObjectState Result{.HasEscaped = Old.HasEscaped || New.HasEscaped,
                     .EndedAt = New.EndedAt ? Old.EndedAt : nullptr,
                     .StartedAt = Old.StartedAt};
  if (Result.HasEscaped) {
    Old.Bytes.expose(At.Escaped);
    New.Bytes.expose(At.Escaped);
  } else {
    Result.Bytes = Contents::join(Old.Bytes, New.Bytes, At);
  }
  return Result;
}

Memory::Link Memory::join(const Link &Old, const Link &New, const Link &Joined,
                          JoinPoint &At) {
  if (Old == New || Joined == New)
    return Old;
  static const Node Empty;
  const Node &Before = Old ? *Old : Empty, &Other = New ? *New : Empty,
             &Known = Joined ? *Joined : Empty;
  Link Result = Old;
  auto Own = [&]() -> Node & {
    if (Result == Old)
      Result = makeIntrusiveRefCnt<Node>(Before);
    return *Result;
  };
  if (Before.State != Other.State)
    if (ObjectState Both = joinStates(Before.State, Other.State, At);
        Both != Before.State)
      Own().State = std::move(Both);
  for (unsigned Branch = 0; Branch != Branches; ++Branch)
    if (Link Child = join(Before.Children[Branch], Other.Children[Branch],
                          Known.Children[Branch], At);
        Child != Before.Children[Branch])
      Own().Children[Branch] = std::move(Child);
  return Result;
}

bool Memory::join(const Memory &Other, const Memory &Joined, JoinPoint &At) {
  Link Before = std::exchange(Root, join(Root, Other.Root, Joined.Root, At));
  escape(std::exchange(At.Escaped, {}));
  return Root != Before;
}

} // namespace irwhy::check
