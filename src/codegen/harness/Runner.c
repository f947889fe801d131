// Calls the functions under test, on any target. Protocol.h and the target's
// header come before it.
//
// It decides nothing. Like a debugger's stub, it reads and writes memory and
// makes calls as irwhy tells it to, and reports each signal.
//
// A function that has no body is an address that cannot be executed, so a call
// to it raises a signal. irwhy then has the call go on in a stub of the right
// type, which comes to irwhy_in_stub(). That works for any function pointer.
//
// It needs no libc, which many users do not have for other targets.

typedef unsigned long Word;

Word irwhy_syscall(Word Number, Word A, Word B, Word C, Word D, Word E, Word F);
_Noreturn void irwhy_on_stack(void (*Function)(void), char *Top);
void irwhy_scramble(void);
void irwhy_restorer(void);
__attribute__((weak)) int fflush(void *Stream);
void *malloc(Word Bytes);
void free(void *Block);

enum {
  StackBytes = 1 << 29,
  HeapBytes = 1 << 29,
  /// The most that calloc or realloc will write.
  MaxFilledBytes = 1 << 20,
  SignalStackBytes = 1 << 20,
  /// This much of the stack is filled with a pattern before each call.
  ScrambledBytes = 4096,
};

/// Apart from the globals, since those are put back before each input.
struct State {
  char *Stack, *Saved, *SavedFrom;
  Word SavedBytes;
  void (*Wrapper)(Word);
  Word Callee;
  /// What has been received, and how much of it was taken.
  Word Received, Taken;
  char In[IrwhyChunkBytes];
  /// Replies are sent only when no request is left.
  Word Unsent;
  char Out[2 * IrwhyChunkBytes];
};

static struct State *Own;

static char *map(Word Address, Word Bytes) {
  enum { ReadAndWrite = 3, PrivateAnonymousNoReserve = 0x4022 };
  return (char *)irwhy_syscall(SYS_MMAP, Address, Bytes, ReadAndWrite,
                               PrivateAnonymousNoReserve, -1, 0);
}

static void copy(char *To, const char *From, Word Bytes) {
  Word Done = 0;
  if ((((Word)To | (Word)From) % sizeof(Word)) == 0)
    for (; Done + sizeof(Word) <= Bytes; Done += sizeof(Word))
      *(Word *)(To + Done) = *(const Word *)(From + Done);
  for (; Done != Bytes; ++Done)
    To[Done] = From[Done];
}

static Word transfer(Word Call, void *Bytes, Word Count) {
  Word Done = irwhy_syscall(Call, 0, (Word)Bytes, Count, 0, 0, 0);
  if ((long)Done <= 0)
    irwhy_syscall(SYS_EXIT_GROUP, 1, 0, 0, 0, 0, 0);
  return Done;
}

static void flush(void) {
  for (Word Done = 0; Done != Own->Unsent;)
    Done += transfer(SYS_WRITE, Own->Out + Done, Own->Unsent - Done);
  Own->Unsent = 0;
}

static void receive(char *To, Word Bytes) {
  while (Bytes != 0) {
    if (Own->Taken == Own->Received) {
      flush();
      Own->Taken = 0;
      Own->Received = transfer(SYS_READ, Own->In, IrwhyChunkBytes);
    }
    Word Part = Own->Received - Own->Taken;
    Part = Part < Bytes ? Part : Bytes;
    copy(To, Own->In + Own->Taken, Part);
    Own->Taken += Part;
    To += Part;
    Bytes -= Part;
  }
}

/// If \p From cannot be read, this reply is never counted.
static void replyWith(const Word *Header, const char *From, Word Bytes) {
  enum { HeaderBytes = 3 * sizeof(Word) };
  if (Own->Unsent + HeaderBytes + Bytes > sizeof Own->Out)
    flush();
  copy(Own->Out + Own->Unsent, (const char *)Header, HeaderBytes);
  copy(Own->Out + Own->Unsent + HeaderBytes, From, Bytes);
  Own->Unsent += HeaderBytes + Bytes;
}

static void reply(enum IrwhyReply Kind, Word First, Word Second) {
  replyWith((Word[]){Kind, First, Second}, nullptr, 0);
}

static void call(void);

/// Returns at a Jump or a Return, with its operand.
static Word serve(void) {
  for (;;) {
    Word Request[3];
    receive((char *)Request, sizeof Request);
    char *Address = (char *)Request[1];
    Word Bytes = Request[2];
    switch ((enum IrwhyRequest)Request[0]) {
    case IrwhySave:
      Own->SavedFrom = Address;
      Own->SavedBytes = Bytes;
      Own->Saved = map(0, Bytes);
      copy(Own->Saved, Address, Bytes);
      break;
    case IrwhyRestore:
      copy(Own->SavedFrom, Own->Saved, Own->SavedBytes);
      break;
    case IrwhyMap: {
      char *Mapped = map((Word)Address, Bytes);
      if (Mapped != Address)
        irwhy_syscall(SYS_MUNMAP, (Word)Mapped, Bytes, 0, 0, 0, 0);
      reply(Mapped == Address ? IrwhyDone : IrwhyRefused, 0, 0);
      break;
    }
    case IrwhyWrite:
      receive(Address, Bytes);
      break;
    case IrwhyRead:
      replyWith((Word[]){IrwhyDone, 0, 0}, Address, Bytes);
      break;
    case IrwhyCall:
      Own->Wrapper = (void (*)(Word))Request[1];
      Own->Callee = Request[2];
      irwhy_on_stack(call, Own->Stack + StackBytes);
    case IrwhyJump:
    case IrwhyReturn:
      return Request[1];
    }
  }
}

/// So that code which reads a stack slot that it has not written goes wrong.
__attribute__((noinline)) static void scrambleStack(void) {
  volatile Word Slots[ScrambledBytes / sizeof(Word)];
  for (Word Index = 0; Index != ScrambledBytes / sizeof(Word); ++Index)
    Slots[Index] = 0xa5c3a5c3a5c3a5c3;
  (void)Slots;
}

static void finish(void) {
  reply(IrwhyDone, 0, 0);
  for (;;)
    serve();
}

static void call(void) {
  scrambleStack();
  Own->Wrapper(Own->Callee);
  if (fflush)
    fflush(nullptr);
  finish();
}

void irwhy_in_stub(void) {
  reply(IrwhyInStub, 0, 0);
  serve();
  irwhy_scramble();
}

static void onSignal(int Signal, void *Information, Word *Context) {
  (void)Information;
  reply(IrwhySignal, Signal, Context[PC_IN_CONTEXT]);
  Context[PC_IN_CONTEXT] = serve();
}

int main(void) {
  enum { SigInfoOnStackNoDefer = 0x48000004, HasRestorer = 0x04000000 };
  Own = (struct State *)map(0, sizeof(struct State));
  Own->Stack = map(0, StackBytes);
  // The heap must be there when the globals are saved.
  free(malloc(0));
  Word Stack[] = {(Word)map(0, SignalStackBytes), 0, SignalStackBytes};
  irwhy_syscall(SYS_SIGALTSTACK, (Word)Stack, 0, 0, 0, 0, 0);
  Word Action[] = {(Word)onSignal, SigInfoOnStackNoDefer, 0, 0};
#ifdef NEEDS_RESTORER
  Action[1] |= HasRestorer;
  Action[2] = (Word)irwhy_restorer;
#endif
  // SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE and SIGSEGV.
  for (Word Signal = 4; Signal <= 11; Signal += Signal == 8 ? 3 : 1)
    irwhy_syscall(SYS_RT_SIGACTION, Signal, (Word)Action, 0, sizeof(Word), 0,
                  0);
  irwhy_on_stack(finish, Own->Stack + StackBytes);
}

static void startWithoutLibc(void) { main(); }

__attribute__((weak)) void _start(void) {
  static _Alignas(16) char Stack[1024];
  irwhy_on_stack(startWithoutLibc, Stack + sizeof Stack);
}

// The heap. Nothing is freed, so a function may free a block of its caller's,
// and putting the globals back empties it. Each block follows its size.

static char *Heap;
static Word HeapUsed;

/// An allocation must not fail or take long where the interpreter's did not.
static void refuseIf(bool IsTooLarge) {
  if (!IsTooLarge)
    return;
  reply(IrwhyRefused, 0, 0);
  for (;;)
    serve();
}

void *aligned_alloc(Word Alignment, Word Bytes) {
  if (!Heap)
    Heap = map(0, HeapBytes);
  if (Bytes >> 47 || !Alignment || (Alignment & (Alignment - 1)))
    return nullptr;
  Alignment = Alignment < 16 ? 16 : Alignment;
  Word Start =
      ((Word)Heap + HeapUsed + sizeof(Word) + Alignment - 1) & -Alignment;
  refuseIf(Alignment > HeapBytes || Start - (Word)Heap + Bytes > HeapBytes);
  HeapUsed = Start - (Word)Heap + Bytes;
  ((Word *)Start)[-1] = Bytes;
  return (void *)Start;
}

void *memalign(Word Alignment, Word Bytes) {
  return aligned_alloc(Alignment, Bytes);
}

int posix_memalign(void **Result, Word Alignment, Word Bytes) {
  enum { OutOfMemory = 12, Invalid = 22 };
  if (Alignment < sizeof(Word) || (Alignment & (Alignment - 1)))
    return Invalid;
  void *Block = aligned_alloc(Alignment, Bytes);
  if (Block)
    *Result = Block;
  return Block ? 0 : OutOfMemory;
}

void *malloc(Word Bytes) { return aligned_alloc(1, Bytes); }

void free(void *Block) { (void)Block; }

void *calloc(Word Count, Word Each) {
  Word Bytes = 0;
  char *Block =
      __builtin_mul_overflow(Count, Each, &Bytes) ? nullptr : malloc(Bytes);
  refuseIf(Block && Bytes > MaxFilledBytes);
  for (Word Index = 0; Block && Index != Bytes; ++Index)
    Block[Index] = 0;
  return Block;
}

void *realloc(void *Old, Word Bytes) {
  if (Old && Bytes == 0)
    return nullptr;
  char *Block = malloc(Bytes);
  if (!Old || !Block)
    return Block;
  // The caller's memory goes on at least to the end of the next chunk.
  Word Had = (Word)Old - (Word)Heap < HeapBytes
                 ? ((Word *)Old)[-1]
                 : (2 * IrwhyChunkBytes) - ((Word)Old % IrwhyChunkBytes);
  Had = Had < Bytes ? Had : Bytes;
  refuseIf(Had > MaxFilledBytes);
  copy(Block, Old, Had);
  return Block;
}
