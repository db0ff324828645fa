/* The functions whose results are exact, or rounded once: remainders, and fma. */
#include "wide.h"

/* x less the multiple of y that is toward zero from it, or the nearest. */
static float remainder_of(float x, float y, bool nearest, int *quotient) {
  *quotient = 0;
  if (is_nan(x) || is_nan(y))
    return float_of(NAN_BITS);
  if (!is_finite(x) || magnitude_of(y) == 0)
    return __c2xx_domain_error();
  struct wide w, divisor;
  __c2xx_wide_load(&w, x);
  __c2xx_wide_load(&divisor, y);
  if (!is_finite(y) || w.exponent < divisor.exponent - 1)
    return x;
  /* Long division, in units in which y has 30 bits. */
  uint32_t rest = w.digits >> 3, unit = divisor.digits >> 2;
  unsigned bits = 0;
#pragma MUST_ITERATE(0, 280) /* from the largest float to the smallest */
  for (int steps = w.exponent - divisor.exponent; steps >= 0; steps--) {
    rest <<= 1;
    bits <<= 1;
    if (rest >= unit)
      rest -= unit, bits++;
  }
  if (nearest && 2 * rest + (bits & 1) > unit) {
    rest = unit - rest;
    w.sign ^= NEGATIVE;
    bits++;
  }
  *quotient = (int)(bits & INT16_MAX);
  if (sign_of(x) != sign_of(y))
    *quotient = -*quotient;
  __c2xx_wide_set(&w, rest, divisor.exponent + 2);
  return __c2xx_wide_round(&w);
}

static float truncated_remainder(float x, float y) {
  int quotient;
  return remainder_of(x, y, false, &quotient);
}
MATH_NAMES(fmod, truncated_remainder);

static float nearest_remainder(float x, float y) {
  int quotient;
  return remainder_of(x, y, true, &quotient);
}
MATH_NAMES(remainder, nearest_remainder);

static float remainder_and_quotient(float x, float y, int *quotient) {
  return remainder_of(x, y, true, quotient);
}
MATH_NAMES(remquo, remainder_and_quotient);

/* Sets the lowest bit if any that was set is lost. */
static uint64_t shift_right_sticky(uint64_t digits, int count) {
  if (count >= 64)
    return digits != 0;
  uint64_t kept = digits >> count;
  return kept | (kept << count != digits);
}

static float multiply_add(float x, float y, float z) {
  if (!is_finite(x) || !is_finite(y) || magnitude_of(x) == 0 || magnitude_of(y) == 0)
    return x * y + z;
  if (!is_finite(z))
    return z;
  struct wide a, b, c;
  __c2xx_wide_load(&a, x);
  __c2xx_wide_load(&b, y);
  __c2xx_wide_load(&c, z);
  /* Both terms are below 2^62 units of 2^(exponent - 62). */
  a.exponent += b.exponent;
  int exponent = a.exponent > c.exponent ? a.exponent : c.exponent;
  uint64_t product =
      shift_right_sticky((uint64_t)a.digits * (b.digits >> 2), exponent - a.exponent);
  uint64_t addend = shift_right_sticky((uint64_t)c.digits << 30, exponent - c.exponent);
  a.sign ^= b.sign;
  uint64_t sum = a.sign == c.sign ? product + addend : product - addend;
  if (sum == 0)
    return 0;
  if ((int64_t)sum < 0) {
    sum = -sum;
    a.sign = c.sign;
  }
  uint32_t high = (uint32_t)(sum >> WIDE_BITS);
  int excess = high ? WIDE_BITS - __builtin_clzl(high) : 0;
  uint32_t digits = (uint32_t)shift_right_sticky(sum, excess);
  return __c2xx_check_range(__c2xx_compose(a.sign, digits, exponent - 62 + excess));
}
MATH_NAMES(fma, multiply_add);
