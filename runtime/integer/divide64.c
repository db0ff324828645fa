/* Division of long longs, by Knuth's algorithm D (The Art of Computer Programming, 4.3.1) with
 * 16-bit digits. The compiler calls these, so they must not divide a long long themselves. */
#include "../internal.h"

enum { DIGITS = 4, DIGIT_BITS = 16 };

/* part[0..count] -= digit * divisor[0..count-1]. Returns whether that went below zero. */
static bool subtract_multiple(unsigned *part, const unsigned *divisor, int count, unsigned digit) {
  unsigned borrow = 0;
#pragma MUST_ITERATE(1, 4)
  do {
    uint32_t difference = *part - (uint32_t)digit * *divisor++ - borrow;
    *part++ = (unsigned)difference;
    borrow = -(unsigned)(difference >> DIGIT_BITS);
  } while (--count);
  bool negative = *part < borrow;
  *part -= borrow;
  return negative;
}

/* part[0..count] += divisor[0..count-1]. Returns whether that came back above zero. */
static bool add_back(unsigned *part, const unsigned *divisor, int count) {
  uint32_t sum = 0;
#pragma MUST_ITERATE(1, 4)
  do {
    sum = (sum >> DIGIT_BITS) + *part + *divisor++;
    *part++ = (unsigned)sum;
  } while (--count);
  *part += (unsigned)(sum >> DIGIT_BITS);
  return *part == 0;
}

/* Divides part[0..count] by a divisor whose top bit is set, and leaves the remainder there. */
static unsigned next_digit(unsigned *part, const unsigned *divisor, int count) {
  uint32_t top = (uint32_t)part[count] << DIGIT_BITS | part[count - 1];
  unsigned leading = divisor[count - 1];
  unsigned digit = part[count] >= leading ? 0xFFFF : (unsigned)(top / leading);
  if (subtract_multiple(part, divisor, count, digit)) {
#pragma MUST_ITERATE(1, 2)
    do
      digit--;
    while (!add_back(part, divisor, count));
  }
  return digit;
}

/* Leaves the quotient in `a` and the remainder in `b`. */
static void divide(union integer *a, union integer *b) {
  int count = __c2xx_significant_words(b->words, DIGITS);
  if (count <= 1 && b->as_int < 0x8000) {
    b->as_int = b->as_int ? __c2xx_divide_words(a->words, DIGITS, b->as_int) : 0;
    return;
  }
  int position = __c2xx_significant_words(a->words, DIGITS) - count;
  int shift = __builtin_clz(b->words[count - 1]);
  unsigned scale = 1U << shift;
  union {
    union integer low;
    unsigned words[DIGITS + 1];
  } rest = {*a};
  rest.words[DIGITS] = __c2xx_multiply_words(rest.words, DIGITS, scale, 0);
  __c2xx_multiply_words(b->words, DIGITS, scale, 0);
#pragma MUST_ITERATE(0, 4)
  for (a->as_long_long = 0; position >= 0; position--)
    a->words[position] = next_digit(rest.words + position, b->words, count);
  b->as_long_long = rest.low.as_long_long >> shift;
}

/* Replaces `number` by its magnitude, and returns whether it was negative. */
static bool remove_sign(union integer *number) {
  bool negative = (int)number->words[DIGITS - 1] < 0;
  if (negative)
    __c2xx_negate_words(number->words, DIGITS);
  return negative;
}

static void divide_signed(union integer *a, union integer *b) {
  bool a_negative = remove_sign(a), b_negative = remove_sign(b);
  divide(a, b);
  if (a_negative != b_negative)
    __c2xx_negate_words(a->words, DIGITS);
  if (a_negative)
    __c2xx_negate_words(b->words, DIGITS);
}

/* A long long and a union of its words are passed and returned alike. */

union integer __udiv64(union integer a, union integer b) {
  divide(&a, &b);
  return a;
}

union integer __urem64(union integer a, union integer b) {
  divide(&a, &b);
  return b;
}

union integer __sdiv64(union integer a, union integer b) {
  divide_signed(&a, &b);
  return a;
}

union integer __srem64(union integer a, union integer b) {
  divide_signed(&a, &b);
  return b;
}
