// The nodes of std::map and std::list.
//
// A tree's header is red, and points to the root and to the least and greatest
// nodes. Each step of rebalancing is written for one side, and mirrored.

#include <list>
#include <map>

namespace {

using Node = std::_Rb_tree_node_base;
constexpr auto Red = std::_S_red, Black = std::_S_black;

Node *&child(Node *Parent, bool Right) {
  return Right ? Parent->_M_right : Parent->_M_left;
}
bool isRightChild(Node *Of) { return Of->_M_parent->_M_right == Of; }
bool isRed(const Node *Of) { return Of && Of->_M_color == Red; }

Node *outermost(Node *From, bool Right) {
  while (child(From, Right))
    From = child(From, Right);
  return From;
}

Node *neighbour(Node *Of, bool Right) {
  if (child(Of, Right))
    return outermost(child(Of, Right), !Right);
  // Only the root and the header are each other's parent.
  while (Of->_M_parent->_M_parent != Of && child(Of->_M_parent, Right) == Of)
    Of = Of->_M_parent;
  return Of->_M_parent;
}

/// Hangs \p New, which may be null, where \p Old hangs.
void replace(Node *Old, Node *New, Node &Header) {
  (Old == Header._M_parent ? Header._M_parent
                           : child(Old->_M_parent, isRightChild(Old))) = New;
  if (New)
    New->_M_parent = Old->_M_parent;
}

void attach(Node *Parent, bool Right, Node *New) {
  child(Parent, Right) = New;
  if (New)
    New->_M_parent = Parent;
}

/// Moves \p Top down to the given side.
void rotate(Node *Top, bool Right, Node &Header) {
  Node *Rising = child(Top, !Right);
  attach(Top, !Right, child(Rising, Right));
  replace(Top, Rising, Header);
  attach(Rising, Right, Top);
}

/// Mends the tree where one side of \p Parent has a black node too few.
void restoreBlackHeight(Node *Parent, bool Right, Node &Header) {
  while (Parent != &Header && !isRed(child(Parent, Right))) {
    if (Node *Sibling = child(Parent, !Right); isRed(Sibling)) {
      std::swap(Sibling->_M_color, Parent->_M_color);
      rotate(Parent, Right, Header);
    }
    Node *Sibling = child(Parent, !Right);
    if (!isRed(Sibling->_M_left) && !isRed(Sibling->_M_right)) {
      Sibling->_M_color = Red;
      Right = isRightChild(Parent);
      Parent = Parent->_M_parent;
      continue;
    }
    if (!isRed(child(Sibling, !Right))) {
      std::swap(Sibling->_M_color, child(Sibling, Right)->_M_color);
      rotate(Sibling, !Right, Header);
      Sibling = Sibling->_M_parent;
    }
    std::swap(Sibling->_M_color, Parent->_M_color);
    child(Sibling, !Right)->_M_color = Black;
    return rotate(Parent, Right, Header);
  }
  if (Node *Short = Parent == &Header ? Header._M_parent : child(Parent, Right))
    Short->_M_color = Black;
}

} // namespace

namespace std {

Node *_Rb_tree_increment(Node *Of) noexcept { return neighbour(Of, true); }
Node *_Rb_tree_decrement(Node *Of) noexcept {
  bool IsHeader = isRed(Of) && Of->_M_parent->_M_parent == Of;
  return IsHeader ? Of->_M_right : neighbour(Of, false);
}
const Node *_Rb_tree_increment(const Node *Of) noexcept {
  return _Rb_tree_increment(const_cast<Node *>(Of));
}
const Node *_Rb_tree_decrement(const Node *Of) noexcept {
  return _Rb_tree_decrement(const_cast<Node *>(Of));
}

void _Rb_tree_insert_and_rebalance(bool Left, Node *New, Node *Parent,
                                   Node &Header) noexcept {
  *New = {Red, Parent, nullptr, nullptr};
  if (Parent == &Header) {
    Header._M_parent = Header._M_left = Header._M_right = New;
  } else {
    child(Parent, !Left) = New;
    if (child(&Header, !Left) == Parent)
      child(&Header, !Left) = New;
  }

  while (New != Header._M_parent && isRed(New->_M_parent)) {
    Node *Grandparent = New->_M_parent->_M_parent;
    bool Right = isRightChild(New->_M_parent);
    Grandparent->_M_color = Red;
    if (isRed(child(Grandparent, !Right))) {
      Grandparent->_M_left->_M_color = Grandparent->_M_right->_M_color = Black;
      New = Grandparent;
      continue;
    }
    if (isRightChild(New) != Right)
      ::rotate(New->_M_parent, Right, Header);
    child(Grandparent, Right)->_M_color = Black;
    ::rotate(Grandparent, !Right, Header);
    break;
  }
  Header._M_parent->_M_color = Black;
}

Node *_Rb_tree_rebalance_for_erase(Node *Gone, Node &Header) noexcept {
  // With two children, its successor leaves its own place to take this one.
  Node *Moved =
      Gone->_M_left && Gone->_M_right ? outermost(Gone->_M_right, false) : Gone;
  Node *Parent = Moved->_M_parent;
  bool Right = isRightChild(Moved), WasBlack = !isRed(Moved);
  ::replace(Moved, Moved->_M_left ? Moved->_M_left : Moved->_M_right, Header);
  if (Moved != Gone) {
    ::replace(Gone, Moved, Header);
    attach(Moved, false, Gone->_M_left);
    attach(Moved, true, Gone->_M_right);
    Moved->_M_color = Gone->_M_color;
    if (Parent == Gone)
      Parent = Moved;
  }
  if (WasBlack)
    restoreBlackHeight(Parent, Right, Header);
  for (bool Side : {false, true})
    if (child(&Header, Side) == Gone)
      child(&Header, Side) =
          Header._M_parent ? outermost(Header._M_parent, Side) : &Header;
  return Gone;
}

namespace __detail {

static void link(_List_node_base *First, _List_node_base *Second) {
  First->_M_next = Second;
  Second->_M_prev = First;
}

void _List_node_base::_M_hook(_List_node_base *Before) noexcept {
  link(Before->_M_prev, this);
  link(this, Before);
}

void _List_node_base::_M_unhook() noexcept { link(_M_prev, _M_next); }

void _List_node_base::_M_transfer(_List_node_base *First,
                                  _List_node_base *End) noexcept {
  if (this == End || First == End)
    return;
  _List_node_base *Last = End->_M_prev;
  link(First->_M_prev, End);
  link(_M_prev, First);
  link(Last, this);
}

void _List_node_base::_M_reverse() noexcept {
  _List_node_base *Next = this;
  do {
    std::swap(Next->_M_next, Next->_M_prev);
    Next = Next->_M_prev;
  } while (Next != this);
}

void _List_node_base::swap(_List_node_base &A, _List_node_base &B) noexcept {
  _List_node_base Held;
  link(&Held, &Held);
  Held._M_transfer(A._M_next, &A);
  A._M_transfer(B._M_next, &B);
  B._M_transfer(Held._M_next, &Held);
}

} // namespace __detail
} // namespace std
