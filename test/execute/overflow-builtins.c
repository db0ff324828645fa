// __builtin_add_overflow and its like, with operands and results of different types.
// RUN: %run-all-levels %s
#include <limits.h>

#define CHECK(operation, a, b, type, wrapped, overflows)                                           \
  do {                                                                                             \
    volatile __typeof__(a) left = (a);                                                             \
    volatile __typeof__(b) right = (b);                                                            \
    type result;                                                                                   \
    if (__builtin_##operation##_overflow(left, right, &result) != (overflows) ||                   \
        result != (wrapped))                                                                       \
      return __LINE__;                                                                             \
  } while (0)

int main(void) {
  CHECK(add, INT_MAX, 1, int, INT_MIN, 1);
  CHECK(add, INT_MAX, 1, unsigned, 0x8000, 0);
  CHECK(sub, 1U, 2U, int, -1, 0);
  CHECK(sub, 1, 2, unsigned long, ULONG_MAX, 1);
  CHECK(mul, 300, 300, long, 90000, 0);
  CHECK(mul, 70000, -1, int, -4464, 1);
  CHECK(umull, 0x10000, 0x10000, unsigned long, 0, 1);

  /* No type holds all of these. */
  CHECK(add, ULLONG_MAX, -1, unsigned long long, ULLONG_MAX - 1, 0);
  CHECK(add, ULLONG_MAX, 1, int, 0, 1);
  CHECK(add, -2, 1ULL, int, -1, 0);
  CHECK(add, -2, 1ULL, unsigned long long, ULLONG_MAX, 1);
  CHECK(sub, 0, 1ULL << 63, long long, LLONG_MIN, 0);
  CHECK(sub, ULLONG_MAX, -1, long long, 0, 1);
  CHECK(sub, 5ULL, -2, int, 7, 0);
  CHECK(mul, -1, 1ULL << 63, long long, LLONG_MIN, 0);
  CHECK(mul, -2, 1ULL << 63, long long, 0, 1);
  CHECK(mul, -3, 0ULL, unsigned, 0, 0);
  CHECK(mul, -1, LLONG_MIN, unsigned long long, 1ULL << 63, 0);
  CHECK(mul, -1, ULLONG_MAX, int, 1, 1);
}
