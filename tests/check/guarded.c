// Correct code that looks wrong if a condition is ignored, and paths that only
// may go wrong.
// RUN: %rules %s

void exit(int), panic(void), check_index(int, int), use(int), keep(void *);
void *malloc(__SIZE_TYPE__);
int length, table[4];

int behind_unknown_test(void) {
  int i = 7;
  return i < length ? table[i] : 0; // ; warning: out-of-bounds
}
int written_so(int n) {
  return n ? table[4] : 0; // ; error: out-of-bounds
}
static void die(void) { exit(1); }
int after_own_panic(void) {
  int i = 7;
  if (i >= 4)
    die();
  return table[i];
}
int after_runtime_panic(void) {
  int zero = 0;
  if (zero == 0)
    panic();
  return 1 / zero;
}
int after_runtime_check(void) {
  int zero = 0;
  check_index(zero, 0);
  return 1 / zero;
}
void before_exit(void) {
  int zero = 0;
  exit(1 / zero); // ; error: division-by-zero
}
static int *make(void) {
  int *made = malloc(sizeof *made);
  if (!made)
    return 0;
  return made;
}
void from_wrapper(void) {
  make()[1] = 0; // ; error: out-of-bounds
}

static int *same(int *restrict p) { return p; }
static void bump(int *restrict p) {
  *p = 1;
  *same(p) += 1;
}
static void both(int *restrict p, int *restrict q) {
  *p = q == p; // ; error: null-dereference
}
void passes_on(void) {
  int x;
  bump(&x);
  both(0, 0);
}

int *on_one_path(int n) {
  int local = 0;
  if (n)
    return 0;
  return &local;
} // ; warning: use-after-return may be returned
int *small_buffer(int n) {
  int local[4], *p = n > 4 ? malloc(n) : local;
  keep(p);
  if (p != local)
    keep(p);
  return 0;
}
