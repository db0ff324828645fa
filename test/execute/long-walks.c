// p + n lies above p for any n that fits the address space, and wraps for a negative one.
// RUN: %run-all-levels %s
#define APART __attribute__((noinline))

typedef const __flash unsigned word;

volatile unsigned counts[] = {1, 0x7FFF, 0x8000, 0x9001}, sink;
volatile unsigned minus_two = -2U;
word *volatile start = (word *)0x100;

static word *end_of(word *p, unsigned long n) {
  return p + n;
}

APART unsigned walk(word *p, unsigned n) {
  unsigned seen = 0, sum = 0;
  for (word *end = p + n; p < end; seen++)
    sum += *p++;
  sink = sum;
  return seen;
}

APART unsigned walk_down(word *p, unsigned n) {
  unsigned seen = 0;
  for (word *at = &p[n]; at > p; seen++)
    sink = *--at;
  return seen;
}

APART int is_ordered(word *p, unsigned n) {
  word *end = end_of(p, n);
  return p < end && !(end <= p) && end - n < end && end - n == p && end + minus_two < end;
}

static int has_constant_ends(word *p) {
  return p + 0x9000U > p + 0x100 && p + 0x4000 + 0x4000 == p + 0x8000U &&
         end_of((word *)0x10, 0x9000) < (word *)0xA000 &&
         end_of((word *)0x10, 0x9000) == (word *)0x9010 && end_of(p, 0xFE00) > p;
}

int main(void) {
  for (unsigned i = 0; i < sizeof counts / sizeof *counts; i++) {
    unsigned n = counts[i];
    if (walk(0, n) != n || walk_down(start, n) != n || !is_ordered(start, n))
      return 1;
  }
  return !has_constant_ends(start);
}
