// A switch, indirect calls and small structs.
int printf(const char *, ...);

struct Pair {
  unsigned Low, High;
};

static unsigned add(struct Pair P) { return P.Low + P.High; }
static unsigned mix(struct Pair P) { return P.Low ^ (P.High >> 3); }
static unsigned (*const Operations[])(struct Pair) = {add, mix};

int main(void) {
  static const unsigned char Code[] = {0, 2, 1, 3, 4, 2, 0, 4, 3};
  struct Pair State = {1, 2};
  for (int Step = 0; Step < 500000; ++Step) {
    unsigned char Op = Code[Step % sizeof Code];
    switch (Op) {
    case 0:
    case 1:
      State.Low = Operations[Op](State);
      break;
    case 2:
      State.High *= 31;
      break;
    case 3:
      State.High += State.Low;
      break;
    default:
      State.Low = State.Low << 5 | State.Low >> 27;
    }
  }
  printf("%u\n", State.Low);
}
