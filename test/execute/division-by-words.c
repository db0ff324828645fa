// A long is divided by a word in two digits, in line or by a short helper. The results must be
// those of long long division, which shares no code with either.
// RUN: %run-all-levels %s
#include <assert.h>
#include <limits.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const volatile long dividends[] = {
    0, 1, -1, 0x7FFF, 0x8000, -0x10000, 0x10000, 0x7FFF0000, -0x12345678, LONG_MAX, LONG_MIN};
static const volatile int divisors[] = {1, 2, -2, 3, 1000, -1000, INT_MAX, INT_MIN};

static void check(long x, int y) {
  volatile long long wide = x, wide_unsigned = (unsigned long)x;
  unsigned small = y & INT_MAX ? y & INT_MAX : 1;
  assert(x / y == wide / y && x % y == wide % y);
  assert((unsigned long)x / small == wide_unsigned / small);
  assert((unsigned long)x % small == wide_unsigned % small);
}

int main(void) {
  for (unsigned i = 0; i < COUNT(dividends); i++) {
    for (unsigned j = 0; j < COUNT(divisors); j++)
      check(dividends[i], divisors[j]);
  }
}
