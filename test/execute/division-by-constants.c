// Division by a constant becomes shifts or a multiplication, which must round as the division does:
// at, just below and just above the multiples of the divisor, on both sides of zero.
// RUN: %run-all-levels %s
#include <assert.h>
#include <limits.h>

#define CHECK(type, max, k)                                                                        \
  for (int i = 0; i < 18; i++) {                                                                   \
    type multiples[] = {k, -(k), 3 * (k), -3 * (k), (max) / (k) * (k), -((max) / (k) * (k))};      \
    volatile type x = multiples[i / 3] + (i % 3 - 1), divisor = k;                                 \
    assert(x / (type)(k) == x / divisor && x % (type)(k) == x % divisor);                          \
  }

static void signed_words(void) {
  CHECK(int, INT_MAX, 2)
  CHECK(int, INT_MAX, 256)
  CHECK(int, INT_MAX, -16)
  CHECK(int, INT_MAX, 7)
  CHECK(int, INT_MAX, 15)
  CHECK(int, INT_MAX, -1000)
}

static void unsigned_words(void) {
  CHECK(unsigned, UINT_MAX, 3)
  CHECK(unsigned, UINT_MAX, 7)
  CHECK(unsigned, UINT_MAX, 1000)
}

static void longs(void) {
  CHECK(long, LONG_MAX, 8L)
  CHECK(long, LONG_MAX, 0x20000L)
}

int main(void) {
  signed_words();
  unsigned_words();
  longs();
}
