/* Rounding to whole numbers, done on the bits: add enough, then clear the fraction. A carry into
 * the exponent does just what is needed. */
#include "wide.h"

#define HALF_BITS 0x3F000000UL

enum direction { TOWARD_ZERO, AWAY_FROM_ZERO, HALF_AWAY, HALF_EVEN };

static float to_whole(float x, enum direction direction) {
  int exponent = biased_exponent_of(x) - EXPONENT_BIAS;
  if (exponent >= FRACTION_BITS)
    return x;
  if (exponent < 0) {
    uint32_t largest_to_zero = direction == TOWARD_ZERO      ? ONE_BITS
                               : direction == AWAY_FROM_ZERO ? 0
                                                             : HALF_BITS - (direction == HALF_AWAY);
    return with_sign(sign_of(x), magnitude_of(x) > largest_to_zero ? ONE_BITS : 0);
  }
  uint32_t bits = bits_of(x), fraction = (HIDDEN_BIT - 1) >> exponent;
  if (direction == AWAY_FROM_ZERO)
    bits += fraction;
  else if (direction != TOWARD_ZERO)
    bits += (fraction >> 1) + (direction == HALF_AWAY || (bits & (fraction + 1)));
  return float_of(bits & ~fraction);
}

static float toward_zero(float x) {
  return to_whole(x, TOWARD_ZERO);
}
MATH_NAMES(trunc, toward_zero);

static float downward(float x) {
  return to_whole(x, sign_of(x) ? AWAY_FROM_ZERO : TOWARD_ZERO);
}
MATH_NAMES(floor, downward);

static float upward(float x) {
  return to_whole(x, sign_of(x) ? TOWARD_ZERO : AWAY_FROM_ZERO);
}
MATH_NAMES(ceil, upward);

static float half_away(float x) {
  return to_whole(x, HALF_AWAY);
}
MATH_NAMES(round, half_away);

static float half_even(float x) {
  return to_whole(x, HALF_EVEN);
}
MATH_NAMES(rint, half_even);
MATH_NAMES(nearbyint, half_even);

static long half_away_long(float x) {
  return (long)to_whole(x, HALF_AWAY);
}
MATH_NAMES(lround, half_away_long);

static long half_even_long(float x) {
  return (long)to_whole(x, HALF_EVEN);
}
MATH_NAMES(lrint, half_even_long);

static long long half_away_long_long(float x) {
  return (long long)to_whole(x, HALF_AWAY);
}
MATH_NAMES(llround, half_away_long_long);

static long long half_even_long_long(float x) {
  return (long long)to_whole(x, HALF_EVEN);
}
MATH_NAMES(llrint, half_even_long_long);

static float split_whole(float x, float *whole) {
  *whole = to_whole(x, TOWARD_ZERO);
  return with_sign(sign_of(x), magnitude_of(x) == INFINITY_BITS ? 0 : magnitude_of(x - *whole));
}
MATH_NAMES(modf, split_whole);
