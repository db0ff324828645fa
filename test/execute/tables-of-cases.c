// Cases that only store constants become tables. Those around them, and those unlike them, do not.
// RUN: %run-all-levels %s
#include <assert.h>

#define APART __attribute__((noinline))

volatile int first;
int second, third;

APART static int act(int x, int *out) {
  int result;
  switch (x) {
    /* clang-format off */
  case -2: first = 1; *out = 9; result = 7; break;
  case 1: first = -5; *out = 9; result = 1; break;
  case 2: case 3: first = 300; *out = 9; result = -1; break;
  case 4: first = 0x7FFF; *out = 9; result = 4; break;
  case 5: first = 0; *out = 9; result = 8; break;
  case 6: first = 6; third = 9; result = 2; break;
  case 8: first = 8; *out = 9; result = 3; break;
  default: first = x; result = 0;
    /* clang-format on */
  }
  return result;
}

APART static void act_on_long(long x) {
  switch (x) {
    /* clang-format off */
  case 0xFFFE: first = 1; second = 40; break;
  case 0xFFFF: first = 3; second = 30; break;
  case 0x10000: first = 7; second = 25; break;
  case 0x10001: first = 2; second = 10; break;
  default: break;
    /* clang-format on */
  }
}

int main(void) {
  static const volatile int firsts[] = {-3, 1, -1, 0, -5, 300, 300, 0x7FFF, 0, 6, 7, 8, 9};
  static const volatile int results[] = {0, 7, 0, 0, 1, -1, -1, 4, 8, 2, 0, 3, 0};
  for (volatile int x = -3; x <= 9; x++) {
    second = third = 0;
    assert(act(x, &second) == results[x + 3] && first == firsts[x + 3]);
    assert(third == 9 * (x == 6) && second == 9 * (results[x + 3] && x != 6));
  }
  static const volatile int sums[] = {0, 41, 33, 32, 12, 0};
  for (volatile int i = 0; i < 6; i++) {
    first = second = 0;
    act_on_long(0x1FFFDL + i);
    assert(!first && !second);
    act_on_long(0xFFFDL + i);
    assert(first + second == sums[i]);
  }
}
