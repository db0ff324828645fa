// A long long product of a long and a long, or of a long and a word, is put together from products
// of words. It must equal the runtime's, whose operands the compiler cannot see.
// RUN: %run-all-levels %s
#include <assert.h>
#include <limits.h>

static const volatile long values[] = {0,          1,           -1,       0x7FFF,
                                       0x8000,     -0x8000,     0xFFFF,   -0x10001,
                                       0x1234ABCD, -0x6789FEDC, LONG_MAX, LONG_MIN};
enum { COUNT = sizeof values / sizeof *values };

static long long product(long x, long y) {
  volatile long long a = x, b = y;
  return a * b;
}

int main(void) {
  for (int i = 0; i < COUNT * COUNT; i++) {
    long x = values[i / COUNT], y = values[i % COUNT];
    int word = (int)y;
    assert((long long)x * y == product(x, y));
    assert((long long)x * word == product(x, word));
    assert((long)((long long)word * x >> 15) == (long)(product(x, word) >> 15));
    assert(x * -1234LL == product(x, -1234) && x * 100000LL == product(x, 100000));
  }
}
