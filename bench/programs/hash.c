// A chained hash table on the heap.
int printf(const char *, ...);
void *malloc(unsigned long);
void free(void *);

enum { Buckets = 4096 };

struct Entry {
  unsigned Key;
  struct Entry *Next;
};
static struct Entry *Table[Buckets];

// Adds the key, or removes it if it is there.
static int toggle(unsigned Key) {
  struct Entry **Link = &Table[Key % Buckets];
  while (*Link && (*Link)->Key != Key)
    Link = &(*Link)->Next;
  struct Entry *Found = *Link;
  if (Found) {
    *Link = Found->Next;
    free(Found);
    return -1;
  }
  *Link = malloc(sizeof **Link);
  (*Link)->Key = Key;
  (*Link)->Next = 0;
  return 1;
}

int main(void) {
  int Count = 0;
  for (unsigned I = 0, State = 1; I < 150000; ++I) {
    State = State * 69069 + 1;
    Count += toggle(State >> 16);
  }
  printf("%d\n", Count);
}
