// A loop that only counts stays, whatever its counter is and however it is spelled.
// RUN: %run-all-levels %s
// Under --legacy an iteration takes about as long as in TI's unoptimized code.
// RUN: %run-all-levels -w --legacy -DLEAST_CYCLES=8 %s
#include <time.h>

#ifndef LEAST_CYCLES
#define LEAST_CYCLES 3
#endif

enum { COUNT = 1000 };

#define TIMED(loop)                                                                                \
  do {                                                                                             \
    clock_t start = clock();                                                                       \
    loop;                                                                                          \
    if (clock() - start < (clock_t)LEAST_CYCLES * COUNT)                                           \
      return __LINE__;                                                                             \
  } while (0)

struct counter {
  int other, count;
} global;
int counts[2], plain;
long wide;

static int with_locals(void) {
  int i, j;
  float f;
  struct counter local;
  TIMED(for (f = 0; f < COUNT; f++)); // NOLINT(*-flp30-c,*.FloatLoopCounter)
  TIMED(for (i = 0, j = 0; i < COUNT; i++, j++));
  TIMED(for (i = 0, j = 2 * COUNT; i < j; i++, j--));
  TIMED(for (local.count = 0; local.count < COUNT; local.count++));
  TIMED(for (i = 0;; i++) if (i == COUNT) break);
  TIMED(i = 0; while (i < 3 * COUNT) i += 3);
  TIMED(i = COUNT; do; while (--i));
  TIMED(for (i = 0; i * 2 < 2 * COUNT; i++));
  TIMED(for (i = 0; i != COUNT; i = (i + 1) & 0x3FFF));
  TIMED(i = 0; again : if (++i < COUNT) goto again);
  return 0;
}

static int with_globals(struct counter *through) {
  static int words[COUNT];
  TIMED(for (global.count = 0; global.count < COUNT; global.count++));
  TIMED(for (through->count = COUNT; through->count; through->count--));
  TIMED(for (counts[1] = 0; counts[1] < COUNT; counts[1] = counts[1] + 1));
  TIMED(for (wide = 0; wide < COUNT; wide++));
  TIMED(for (plain = 0; plain != COUNT; plain = (plain + 1) & 0x3FFF));
  TIMED(for (int *p = words; p < words + COUNT; p++));
  return 0;
}

static int with_nops(void) {
  TIMED(for (int i = 0; i < COUNT; i++) __asm__(" NOP"));
  TIMED(for (long i = 0; i < COUNT; i++) __asm__(" NOP ; wait\n NOP"));
  return 0;
}

int main(void) {
  int line = with_locals();
  line = line ? line : with_globals(&global);
  return line ? line : with_nops();
}
