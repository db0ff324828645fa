// Comparisons of longs near the ends of their range, where a difference overflows; and a truth
// value that one block computes and a loop branches on.
// RUN: %run-all-levels %s
#include <limits.h>

volatile long values[] = {LONG_MIN, LONG_MIN + 1, -70000, -1, 0, 1, 70000, LONG_MAX - 1, LONG_MAX};
enum { COUNT = sizeof values / sizeof *values, ZERO = 4 };

static int clamped(long x) {
  return x > INT_MAX ? INT_MAX : x < INT_MIN ? INT_MIN : (int)x;
}

int main(void) {
  for (int i = 0; i < COUNT; i++) {
    long x = values[i];
    int is_large = x >= 70000;
    if ((x < -69999) != (i <= 2) || ((unsigned long)x < 70001) != (i >= ZERO && i <= 6))
      return 1;
    if (clamped(x) != (i < 3 ? INT_MIN : i > 5 ? INT_MAX : i - ZERO))
      return 2;
    for (int j = 0; j < COUNT; j++) {
      long y = values[j];
      if ((x < y) != (i < j) || (is_large && x <= y && j < 6))
        return 3;
    }
  }
  return 0;
}
