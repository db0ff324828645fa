// A long that has been read keeps its value when one half of its place is then overwritten.
// RUN: %run-all-levels %s
#include <assert.h>

union pair {
  long whole;
  int half[2];
};

union pair shared;

__attribute__((noinline)) long replace_high(int word, long other) {
  long old = shared.whole;
  shared.half[1] = word;
  return old + other;
}

__attribute__((noinline)) long replace_low(union pair *pair, int word, long other) {
  long old = pair->whole;
  pair->half[0] = word;
  return old + other;
}

int main(void) {
  volatile long one = 1;
  shared.whole = 0x10002 * one;
  assert(replace_high(7, one) == 0x10003);
  assert(replace_low(&shared, 9, one) == 0x70003);
  assert(shared.whole == 0x70009);
}
