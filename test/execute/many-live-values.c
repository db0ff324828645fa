// A loop that carries more values than one block can merge, and a function with so many loops that
// they are rotated before LLVM sees them.
// RUN: %run-all-levels %s
#include <assert.h>

#define APART __attribute__((noinline))
#define TEN(DO, tens)                                                                              \
  DO(tens##0)                                                                                      \
  DO(tens##1)                                                                                      \
  DO(tens##2) DO(tens##3) DO(tens##4) DO(tens##5) DO(tens##6) DO(tens##7) DO(tens##8) DO(tens##9)
#define FORTY(DO) TEN(DO, 1) TEN(DO, 2) TEN(DO, 3) TEN(DO, 4)
#define EIGHTY(DO) FORTY(DO) TEN(DO, 5) TEN(DO, 6) TEN(DO, 7) TEN(DO, 8)

volatile unsigned input = 3, in_memory[50];

#define DECLARE(n) unsigned value##n = n;
#define PASS_ON(n) old = value##n, value##n = carried ^ input, carried += old;
#define CHECK(n) assert(value##n == in_memory[n]);

APART static void carry_forty(unsigned count) {
  FORTY(DECLARE)
  for (unsigned carried = 1, old, i = 0; i < count; i++) {
    FORTY(PASS_ON)
  }
  FORTY(CHECK)
}

APART static void carry_in_memory(unsigned count) {
  for (unsigned n = 10; n < 50; n++)
    in_memory[n] = n;
  for (unsigned carried = 1, i = 0; i < count; i++)
    for (unsigned n = 10; n < 50; n++) {
      unsigned old = in_memory[n];
      in_memory[n] = carried ^ input;
      carried += old;
    }
}

#define LOOP(n)                                                                                    \
  for (int i = n; i < limit; i += 16)                                                              \
    sum = sum * 3 + input + i;

APART static unsigned eighty_loops(int limit) {
  unsigned sum = 0;
  EIGHTY(LOOP)
  return sum;
}

APART static unsigned two_loops(int limit) {
  unsigned sum = 0;
  for (int first = 10; first < 90; first++)
    LOOP(first)
  return sum;
}

int main(void) {
  for (volatile unsigned count = 0; count < 5; count++) {
    carry_in_memory(count);
    carry_forty(count);
    assert(eighty_loops(count * 25) == two_loops(count * 25));
  }
  return 0;
}
