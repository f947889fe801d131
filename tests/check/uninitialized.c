// RUN: %rules %s
// RUN: clang -w -O2 -S -emit-llvm %s -o %t.ll && irwhy check %t.ll

void *malloc(__SIZE_TYPE__), *calloc(__SIZE_TYPE__, __SIZE_TYPE__);
void use(int), fill(int *), keep(void *), stop(void) __attribute__((noreturn));
int ask(void);
struct pair {
  int first, second;
};
struct bits {
  unsigned low : 3, high : 3;
};

void never(void) {
  int x;
  use(x); // ; error: uninitialized-load
}
void through_copies(void) {
  int x;
  int y = x + 1; // ; error: uninitialized-load
  if (y)
    ask();
}
int only_copied(int *out) {
  int x;
  *out = x;
  return x;
}
void one_member(void) {
  struct pair p;
  p.first = 1;
  struct pair q = p;
  use(q.first);
  use(q.second); // ; error: uninitialized-load part of
}
void one_bit_field(void) {
  struct bits b;
  b.low = 1;
  use(b.low);
  use(b.high); // ; error: uninitialized-load
}
void heap(void) {
  struct pair *p = malloc(sizeof *p), *zeroed = calloc(1, sizeof *p);
  p->first = 1;
  use(p->first + zeroed->second);
  use(p->second); // ; error: uninitialized-load the block from malloc
}
void some_paths(int n) {
  int x;
  if (n)
    x = 1;
  use(x); // ; warning: uninitialized-load on some paths
}
void both_paths(int n) {
  int x;
  if (n)
    x = 1;
  else if (ask())
    x = 2;
  else
    stop();
  use(x);
}
void told_apart(int n) {
  int x;
  if (n)
    x = 1;
  ask();
  if (n)
    use(x);
}
void unrelated_test(int n, int m) {
  int x;
  if (n)
    x = 1;
  if (m)
    use(x); // ; warning: uninitialized-load
}
void loop_that_runs(void) {
  int x;
  for (int i = 0; i < 3; ++i)
    x = ask();
  use(x);
}
void loop_that_may_not(int n) {
  int x;
  for (int i = 0; i < n; ++i)
    x = ask();
  use(x); // ; warning: uninitialized-load
}
void first_round(void) {
  int x;
  for (int i = 0; i < 3; ++i) {
    use(x); // ; error: uninitialized-load
    x = i;
  }
}
void later_rounds(int n) {
  int last;
  for (int i = 0; i < n; ++i) {
    if (i > 0)
      use(last);
    last = i;
  }
}
void filled_by_index(int n) {
  int table[4];
  for (int i = 0; i < 4; ++i)
    table[i] = i;
  use(table[n] + table[3]);
}
void any_index(int n) {
  int table[4];
  use(table[n]); // ; error: uninitialized-load
}
void escaped(void) {
  int x, y, *p = &y;
  fill(&x);
  keep(&p);
  use(x + y);
}
void either_pointer(int n) {
  int x, y, *p = n ? &x : &y;
  *p = 1;
  use(n ? x : y);
}
static void set_first(struct pair *p) { p->first = 1; }
void set_by_callee(void) {
  struct pair p;
  set_first(&p);
  use(p.first);
  use(p.second); // ; error: uninitialized-load
}
static int try_to_get(int *out) {
  if (ask())
    return 0;
  *out = 1;
  return 1;
}
void told_by_result(void) {
  int x;
  if (try_to_get(&x))
    use(x);
}
static int sum(const struct pair *p) {
  return p->first + p->second; // ; error: uninitialized-load
}
void read_by_callee(void) {
  struct pair p;
  p.first = 1;
  use(sum(&p));
}
void jump_into_loop(int n) {
  int x;
  if (n)
    goto set;
  x = 0;
  while (ask()) {
    use(x);
  set:
    x = 2;
  }
}
