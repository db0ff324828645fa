// Each state may go back to an earlier one, or skip ahead. That makes a deep nest of
// loops, each with a way into its middle. The link ends, and claims no bound.
// RUN: c2xx-cc -O0 %s -o %t.out --device=ezdsp2407 --spm=static --map=%t.map
// RUN: c2xx-sim --check=all --watchdog=off %t.out
// RUN: c2xx-cc -O2 %s -o %t.out --map=%t.map && c2xx-sim --check=all %t.out
// RUN: not c2xx-cc -O2 %s -o %t.out --deadline=scan:100000 2>&1 | FileCheck %s
// CHECK: scan has a deadline of 100000 cycles, but no bound
#define STATE(k, back, ahead)                                                                      \
  s##k : seen[(k) % 8] += (k);                                                                     \
  if (input == (k))                                                                                \
    goto s##back;                                                                                  \
  if (input == -(k))                                                                               \
    goto s##ahead;
#define FIVE(a, b, c, d, e, back, ahead)                                                           \
  STATE(a, back, ahead) STATE(b, a, e) STATE(c, back, ahead) STATE(d, b, ahead) STATE(e, a, back)

volatile int input;
int seen[8];

__attribute__((noinline)) void scan(void) {
  FIVE(1, 2, 3, 4, 5, 1, 38)
  FIVE(6, 7, 8, 9, 10, 3, 33)
  FIVE(11, 12, 13, 14, 15, 7, 28)
  FIVE(16, 17, 18, 19, 20, 2, 39)
  FIVE(21, 22, 23, 24, 25, 13, 34)
  FIVE(26, 27, 28, 29, 30, 9, 37)
  FIVE(31, 32, 33, 34, 35, 18, 40)
  FIVE(36, 37, 38, 39, 40, 24, 4)
}

int main(void) {
  scan();
  return seen[0] != 8 + 16 + 24 + 32 + 40;
}
