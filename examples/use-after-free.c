// Frees each node of a list, and then reads the node to find the next.

#include <stdlib.h>

struct Node {
  struct Node *Next;
};

int main(void) {
  struct Node *Head = calloc(1, sizeof *Head);
  for (struct Node *Each = Head; Each; Each = Each->Next)
    free(Each);
}
