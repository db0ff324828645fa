// Offsets beyond the reach of a few ADRK are added in ACC, once for accesses that lie together.
// RUN: %run-all-levels %s
// RUN: c2xx-cc -S %s -o - | not grep 'RK.#255'
#include <assert.h>

#define APART __attribute__((noinline, used))
#define WORD(address) (*(volatile unsigned *)(address))

enum { MAILBOXES = 0xC200, EXTERNAL = 0x8000, ROW = 3000 };

struct big {
  int first[ROW], middle, second[ROW], last;
} big;

APART void post(unsigned box, unsigned value) {
  WORD(MAILBOXES + 8 * box) = value;
  WORD(MAILBOXES + 8 * box + 1) = value + 1;
  if (value & 1)
    WORD(MAILBOXES + 8 * box + 4) = value + 4;
}

APART unsigned copy_external(unsigned count) {
  unsigned sum = 0;
  for (unsigned i = 0; i < count; i++)
    sum += WORD(EXTERNAL + 0x7000 + i) = WORD(MAILBOXES + 16 + i) + i;
  return sum;
}

APART int step_rows(struct big *p, int count) {
  for (int i = 0; i < count; i++)
    p->first[i] = p->second[i] + 1;
  return p->middle + p->last + p->first[count - 1];
}

int main(void) {
  post(2, 7);
  assert(WORD(MAILBOXES + 20) == 11 && copy_external(2) == 16 && WORD(0xF001) == 9);
  big.second[4] = 30;
  big.middle = 200;
  big.last = 1000;
  assert(step_rows(&big, 5) == 1231);
}
