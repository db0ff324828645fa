// The tests before a division may show that one run of SUBC does it. At their limits it must not.
// RUN: %run-all-levels %s
#include <assert.h>

#define APART __attribute__((noinline))

static const volatile unsigned values[] = {1, 2, 17, 18, 19, 20, 0x7FFF, 0x8000, 0x8001, 0xFFFF};
enum { COUNT = sizeof values / sizeof *values };

APART static long quotient(long x, long y) {
  volatile long a = x, b = y;
  return a / b;
}

APART static void check(unsigned x, unsigned y) {
  enum { HIGH = 18 };
  const long big = HIGH * 0x10000L + 0xFFFF;
  if (y > HIGH && y < 0x8000)
    assert(big / y == quotient(big, y));
  if (y >= HIGH && y < 0x8000)
    assert(big % y == big - y * quotient(big, y) && (big - 1) / y == quotient(big - 1, y));
  if (y > HIGH && y <= 0x8000)
    assert((big - 2) / y == quotient(big - 2, y));
  if ((int)y > 0 && (int)x >= 0)
    assert((int)x / (int)y == quotient(x, y));
  if ((int)y > 0 && (int)x < 20)
    assert((int)x % (int)y == (int)x - y * quotient((int)x, y));
  if (x < y)
    assert(y / x == quotient(y, x));
}

int main(void) {
  for (int i = 0; i < COUNT * COUNT; i++)
    check(values[i / COUNT], values[i % COUNT]);
}
