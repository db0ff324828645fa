// A long that is shifted by a variable goes through the shifter half by half. Products with small
// constants are shifts and sums, and one of a signed and an unsigned word is a signed product.
// RUN: %run-all-levels %s
#include <assert.h>
#include <limits.h>

#define APART __attribute__((noinline))

static const volatile long values[] = {0,          1,           -1,       0x7FFF,
                                       0x8000,     -0x8000,     0xFFFF,   -0x10001,
                                       0x1234ABCD, -0x6789FEDC, LONG_MAX, LONG_MIN};
enum { COUNT = sizeof values / sizeof *values };

APART static void check_shifts(long x) {
  volatile unsigned long left = x, right = x;
  volatile long signed_right = x;
  for (volatile int i = 0; i < 32; i++) {
    int n = i;
    assert((unsigned long)x << n == left && (unsigned long)x >> n == right);
    assert(x >> n == signed_right && (int)(x >> n) == (int)signed_right);
    assert(n < 16 ? x >> (i & 15) == signed_right : x >> ((i & 15) + 16) == signed_right);
    left <<= 1;
    right >>= 1;
    signed_right >>= 1;
  }
}

APART static unsigned long product(unsigned long x, unsigned long y) {
  volatile unsigned long a = x, b = y;
  return a * b;
}

#define CHECK(k) assert(x *(k) == product(x, k) && (unsigned)x * (k) == (unsigned)product(x, k))

APART static void check_constants(unsigned long x) {
  CHECK(3);
  CHECK(5);
  CHECK(6);
  CHECK(7);
  CHECK(9);
  CHECK(10);
  CHECK(12);
  CHECK(0x7FFF);
  CHECK(0x8001U);
  CHECK(0xC000U);
  CHECK(0xFFFEU);
  assert((unsigned long)((int)x * 37838L) == product((int)x, 37838));
  assert((unsigned long)(int)(x >> 16) << 12 == product((int)(x >> 16), 4096));
  assert(x >> 16 << 3 == product(x >> 16, 8));
}

APART static long mixed(int x, unsigned y) {
  return x * (long)y;
}

APART static long scaled(int x, unsigned y) {
  return x * (long)y >> 15;
}

APART static long rounded(int x, unsigned y) {
  return (x * (long)y + 0x7FFF) >> 15;
}

int main(void) {
  for (int i = 0; i < COUNT; i++) {
    check_shifts(values[i]);
    check_constants(values[i]);
    for (int j = 0; j < COUNT; j++) {
      int x = (int)values[i];
      unsigned y = values[j];
      long exact = (long)product(x, y);
      assert(mixed(x, y) == exact && scaled(x, y) == exact >> 15);
      assert(rounded(x, y) == (exact + 0x7FFF) >> 15);
    }
  }
}
