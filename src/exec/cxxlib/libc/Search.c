// <search.h>. The tree is a red-black one, which is
// split on the way down as glibc's is, so that twalk gives the same depths.

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct Node {
  /// The program reads it through its pointer to the node.
  const void *Key;
  struct Node *Child[2];
  bool IsRed;
} Node;

static bool isRed(const Node *Tree) { return Tree && Tree->IsRed; }

/// Lifts the child on \p Side into its parent's place and colour.
static void rotate(Node **Link, bool Side) {
  Node *Parent = *Link, *Lifted = Parent->Child[Side];
  Parent->Child[Side] = Lifted->Child[!Side];
  Lifted->Child[!Side] = Parent;
  Lifted->IsRed = Parent->IsRed;
  Parent->IsRed = true;
  *Link = Lifted;
}

/// Mends a red node below a red child of \p Link.
static void mendRedPair(Node **Link, bool Side) {
  Node **Middle = &(*Link)->Child[Side];
  if (!isRed(*Middle))
    return;
  if (isRed((*Middle)->Child[!Side]))
    rotate(Middle, !Side);
  if (isRed((*Middle)->Child[Side]))
    rotate(Link, Side);
}

static Node *insert(Node **Link, const void *Key, comparison_fn_t Compare) {
  Node *Tree = *Link;
  if (!Tree) {
    *Link = malloc(sizeof(Node));
    **Link = (Node){.Key = Key, .IsRed = true};
    return *Link;
  }
  int Order = Compare(Key, Tree->Key);
  if (Order == 0)
    return Tree;
  if (isRed(Tree->Child[0]) && isRed(Tree->Child[1])) {
    Tree->IsRed = true;
    Tree->Child[0]->IsRed = Tree->Child[1]->IsRed = false;
  }
  Node *Found = insert(&Tree->Child[Order > 0], Key, Compare);
  mendRedPair(Link, Order > 0);
  return Found;
}

void *tsearch(const void *Key, void **Root, comparison_fn_t Compare) {
  if (Root && *Root)
    ((Node *)*Root)->IsRed = false;
  return Root ? insert((Node **)Root, Key, Compare) : nullptr;
}

void *tfind(const void *Key, void *const *Root, comparison_fn_t Compare) {
  Node *Tree = Root ? *Root : nullptr;
  for (int Order; Tree && (Order = Compare(Key, Tree->Key)) != 0;)
    Tree = Tree->Child[Order > 0];
  return Tree;
}

// Each of the next three returns whether the paths through \p Link now have one
// black node too few.

/// For when those on \p Side do.
static bool mendShortSide(Node **Link, bool Side) {
  Node *Parent = *Link, **Sibling = &Parent->Child[!Side];
  if (isRed(*Sibling)) {
    rotate(Link, !Side);
    return mendShortSide(&(*Link)->Child[Side], Side);
  }
  if (!isRed((*Sibling)->Child[0]) && !isRed((*Sibling)->Child[1])) {
    bool WasBlack = !Parent->IsRed;
    Parent->IsRed = false;
    (*Sibling)->IsRed = true;
    return WasBlack;
  }
  if (!isRed((*Sibling)->Child[!Side]))
    rotate(Sibling, Side);
  rotate(Link, !Side);
  (*Link)->Child[0]->IsRed = (*Link)->Child[1]->IsRed = false;
  return false;
}

/// For a node that has at most one child.
static bool dropNode(Node **Link) {
  Node *Dropped = *Link;
  *Link = Dropped->Child[!Dropped->Child[0]];
  bool IsShort = !Dropped->IsRed && !*Link;
  if (*Link)
    (*Link)->IsRed = false;
  free(Dropped);
  return IsShort;
}

static bool takeLeast(Node **Link, const void **Key) {
  if ((*Link)->Child[0])
    return takeLeast(&(*Link)->Child[0], Key) && mendShortSide(Link, 0);
  *Key = (*Link)->Key;
  return dropNode(Link);
}

/// Leaves \p Parent at that of the node, or null if there is no such node.
static bool erase(Node **Link, const void *Key, comparison_fn_t Compare,
                  void **Parent) {
  Node *Tree = *Link;
  if (!Tree) {
    *Parent = nullptr;
    return false;
  }
  int Order = Compare(Key, Tree->Key);
  if (Order != 0) {
    *Parent = Tree;
    return erase(&Tree->Child[Order > 0], Key, Compare, Parent) &&
           mendShortSide(Link, Order > 0);
  }
  if (Tree->Child[0] && Tree->Child[1])
    return takeLeast(&Tree->Child[1], &Tree->Key) && mendShortSide(Link, 1);
  return dropNode(Link);
}

void *tdelete(const void *Key, void **Root, comparison_fn_t Compare) {
  // For the root, any pointer but null will do.
  void *Parent = (void *)Root;
  if (Root)
    erase((Node **)Root, Key, Compare, &Parent);
  return Parent;
}

static void walk(const Node *Tree, __action_fn_t Visit, int Depth) {
  if (!Tree)
    return;
  bool IsLeaf = !Tree->Child[0] && !Tree->Child[1];
  Visit(Tree, IsLeaf ? leaf : preorder, Depth);
  for (int Side = 0; !IsLeaf && Side != 2; ++Side) {
    walk(Tree->Child[Side], Visit, Depth + 1);
    Visit(Tree, Side ? endorder : postorder, Depth);
  }
}

void twalk(const void *Root, __action_fn_t Visit) { walk(Root, Visit, 0); }

void tdestroy(void *Root, void (*Destroy)(void *)) {
  Node *Tree = Root;
  if (!Tree)
    return;
  tdestroy(Tree->Child[0], Destroy);
  tdestroy(Tree->Child[1], Destroy);
  Destroy((void *)Tree->Key);
  free(Tree);
}

void *lfind(const void *Key, const void *Items, size_t *Count, size_t Size,
            comparison_fn_t Compare) {
  for (size_t Index = 0; Index != *Count; ++Index)
    if (Compare(Key, (const char *)Items + (Index * Size)) == 0)
      return (char *)Items + (Index * Size);
  return nullptr;
}

void *lsearch(const void *Key, void *Items, size_t *Count, size_t Size,
              comparison_fn_t Compare) {
  void *Found = lfind(Key, Items, Count, Size, Compare);
  return Found ? Found : memcpy((char *)Items + ((*Count)++ * Size), Key, Size);
}

/// A hash table is a tree of its entries.
struct _ENTRY {
  void *Root;
};

static int compareEntries(const void *A, const void *B) {
  return strcmp(((const ENTRY *)A)->key, ((const ENTRY *)B)->key);
}

static bool isPrime(size_t Odd) {
  for (size_t Divisor = 3; Divisor * Divisor <= Odd; Divisor += 2)
    if (Odd % Divisor == 0)
      return false;
  return true;
}

/// It is full when glibc's is, which has a prime size.
int hcreate_r(size_t Size, struct hsearch_data *Table) {
  if (Table->table)
    return 0;
  for (Size = Size < 3 ? 3 : Size | 1; !isPrime(Size);)
    Size += 2;
  *Table = (struct hsearch_data){calloc(1, sizeof *Table->table), Size, 0};
  return 1;
}

int hsearch_r(ENTRY Item, ACTION Action, ENTRY **Found,
              struct hsearch_data *Table) {
  Node *Holder = tfind(&Item, &Table->table->Root, compareEntries);
  if (!Holder && Action == ENTER && Table->filled != Table->size) {
    ++Table->filled;
    Holder = tsearch(memcpy(malloc(sizeof Item), &Item, sizeof Item),
                     &Table->table->Root, compareEntries);
  }
  *Found = Holder ? (ENTRY *)Holder->Key : nullptr;
  if (!Holder)
    errno = Action == ENTER ? ENOMEM : ESRCH;
  return Holder != nullptr;
}

void hdestroy_r(struct hsearch_data *Table) {
  if (Table->table)
    tdestroy(Table->table->Root, free);
  free(Table->table);
  Table->table = nullptr;
}

static struct hsearch_data SharedTable;

int hcreate(size_t Size) { return hcreate_r(Size, &SharedTable); }
void hdestroy() { hdestroy_r(&SharedTable); }

ENTRY *hsearch(ENTRY Item, ACTION Action) {
  ENTRY *Found = nullptr;
  hsearch_r(Item, Action, &Found, &SharedTable);
  return Found;
}
