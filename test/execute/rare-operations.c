// Operations that LLVM forms, or the builtins give, and that no random program has.
// RUN: %run-all-levels %s
#include <stdarg.h>

#define APART __attribute__((noinline))

volatile int one = 1;
volatile float zero = 0;

APART int twice_the_sum(int count, ...) {
  va_list first, second;
  int sum = 0;
  va_start(first, count);
  va_copy(second, first);
  while (count--)
    sum += va_arg(first, int) + va_arg(second, int);
  va_end(second);
  va_end(first);
  return sum;
}

APART int order(long a, long b) {
  return a < b ? -1 : a != b;
}

APART int is_finite(float x) {
  return x == x && x != __builtin_inff() && x != -__builtin_inff();
}

APART unsigned long rotated(unsigned long x, unsigned count) {
  return x << (count & 31) | x >> (-count & 31);
}

APART int halved(int x) {
  if (x & 1)
    __builtin_trap();
  return x / 2;
}

int main(void) {
  if (twice_the_sum(3, one, 20, 300) != 642 || halved(one * 8) != 4)
    return 1;
  if (order(one, 70000) != -1 || order(one, 1) != 0 || order(one, -70000) != 1)
    return 2;
  if (rotated(0x87654321 * one, 4 * one) != 0x76543218 || rotated(one, one - 1) != 1)
    return 3;
  return !is_finite(zero) || is_finite(one / zero) || is_finite(zero / zero);
}
