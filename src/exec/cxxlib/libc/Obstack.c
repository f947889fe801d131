// What the macros of <obstack.h> call when they need another chunk, or free
// one.

#include <obstack.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct _obstack_chunk Chunk;

static void reportExhaustion() {
  fputs("memory exhausted\n", stderr);
  exit(obstack_exit_failure);
}

int obstack_exit_failure = EXIT_FAILURE;
void (*obstack_alloc_failed_handler)() = reportExhaustion;

static void addChunk(struct obstack *Stack, long Size) {
  void *(*Allocate)(long) = (void *)Stack->chunkfun;
  Chunk *New = Stack->use_extra_arg ? Stack->chunkfun(Stack->extra_arg, Size)
                                    : Allocate(Size);
  if (!New)
    obstack_alloc_failed_handler();
  New->prev = Stack->chunk;
  Stack->chunk = New;
  Stack->chunk_limit = New->limit = (char *)New + Size;
  Stack->next_free = Stack->object_base = __builtin_align_up(
      (char *)New + offsetof(Chunk, contents), Stack->alignment_mask + 1);
}

static int begin(struct obstack *Stack, int Size, int Alignment) {
  constexpr int DefaultSize = 4064;
  Stack->chunk_size = Size ? Size : DefaultSize;
  Stack->alignment_mask =
      (Alignment ? Alignment : (int)alignof(max_align_t)) - 1;
  addChunk(Stack, Stack->chunk_size);
  return 1;
}

int _obstack_begin(struct obstack *Stack, int Size, int Alignment,
                   void *(*Allocate)(long), void (*Free)(void *)) {
  *Stack =
      (struct obstack){.chunkfun = (void *)Allocate, .freefun = (void *)Free};
  return begin(Stack, Size, Alignment);
}

int _obstack_begin_1(struct obstack *Stack, int Size, int Alignment,
                     void *(*Allocate)(void *, long),
                     void (*Free)(void *, void *), void *Extra) {
  *Stack = (struct obstack){.chunkfun = (void *)Allocate,
                            .freefun = (void *)Free,
                            .extra_arg = Extra,
                            .use_extra_arg = true};
  return begin(Stack, Size, Alignment);
}

/// Moves the object that is growing to a chunk with room for \p More bytes.
void _obstack_newchunk(struct obstack *Stack, int More) {
  const char *Growing = Stack->object_base;
  long Size = Stack->next_free - Growing;
  long Needed = Size + More + (Size / 8) + Stack->alignment_mask + 100;
  addChunk(Stack, Needed > Stack->chunk_size ? Needed : Stack->chunk_size);
  Stack->next_free = mempcpy(Stack->object_base, Growing, Size);
}

void(obstack_free)(struct obstack *Stack, void *First) {
  void (*Free)(void *) = (void *)Stack->freefun;
  for (Chunk *Last; (Last = Stack->chunk);) {
    if ((uintptr_t)First > (uintptr_t)Last &&
        (uintptr_t)First <= (uintptr_t)Last->limit) {
      Stack->object_base = Stack->next_free = First;
      Stack->chunk_limit = Last->limit;
      return;
    }
    Stack->chunk = Last->prev;
    if (Stack->use_extra_arg)
      Stack->freefun(Stack->extra_arg, Last);
    else
      Free(Last);
  }
  if (First)
    abort();
}

int _obstack_memory_used(struct obstack *Stack) {
  int Total = 0;
  for (Chunk *Each = Stack->chunk; Each; Each = Each->prev)
    Total += (int)(Each->limit - (char *)Each);
  return Total;
}
