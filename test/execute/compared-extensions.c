// A word that is widened, compared with a long and then used by logic or a shift, which take only
// a word, must stay a widened word after the comparison.
// RUN: %run-all-levels %s
#include <assert.h>

#define APART __attribute__((noinline))

long bound;

APART static long flip(unsigned a, unsigned b) {
  long wide = a - b;
  return wide == bound ? 7 : wide ^ bound;
}

APART static long merge(unsigned a, unsigned b) {
  long wide = a + b;
  return wide == bound ? 7 : wide | bound;
}

APART static long scale(int a, int b, int count) {
  long wide = a ^ b;
  return wide == bound ? 7 : wide << (count & 15);
}

int main(void) {
  static volatile int three = 3, five = 5;
  bound = 0x12340006;
  assert(flip(five, three) == 0x12340004);
  assert(merge(three, five) == 0x1234000E);
  assert(scale(three, five, three) == 48);
  bound = 2;
  assert(flip(five, three) == 7);
  return 0;
}
