/* pow and cbrt. x^y is 2^(y log2(x)). That power can be 150, and must be right to 2^-28 all the
 * same, so this repeats the method of logarithm.c with 64 bits. */
#include "wide.h"

#include <c2xx/fixed.h>

#define WIDE_THIRD 0xAAAAAAABUL, -1

/* Over s^2 from 0 to 0.0295: (atanh(s) / s - 1) / s^2. */
static const __flash struct polynomial atanh_tail = {
    3, {0xEEEDD4C, 0x1245C072, 0x19999EBE, 0x2AAAAAA9}};

/* a * 2^55 / b, for an even a and a b of 24 or 25 bits. The first digit is nearly right, so what it
 * leaves is small, and its low 32 bits tell. */
static uint64_t long_quotient(uint32_t a, uint32_t b) {
  long first = iqn_div((long)(a >> 1), (long)b, 21);
  long second = iqn_div((long)((a << 20) - first * b), (long)b, 19);
  return ((uint64_t)first << 35) + ((uint64_t)second << 16);
}

/* |log2(m / one)| * 2^(53 + *shift), for integers of at most 25 bits. */
static uint64_t log2_of_ratio(uint32_t m, uint32_t one, int *shift) {
  uint32_t difference = m < one ? one - m : m - one;
  *shift = __builtin_clzl(difference | 1); /* 9 or more */
  uint64_t s = long_quotient(difference << *shift, m + one);
  uint32_t top = (uint32_t)(s >> WIDE_BITS) >> (*shift - 9);  /* s * 2^32 */
  uint32_t square = __c2xx_multiply_high(top << 2, top << 2); /* s^2 * 2^36 */
  uint32_t tail = __c2xx_multiply_high(square, __c2xx_polynomial(&atanh_tail, square >> 4));
  s += __c2xx_multiply_64_32(s, tail) >> 3;
  return __c2xx_multiply_64_32(s, (uint32_t)(HALF_LOG2_E >> WIDE_BITS)) +
         __c2xx_multiply_high((uint32_t)(s >> WIDE_BITS), (uint32_t)HALF_LOG2_E);
}

/* w = |w|^y, where |w| is neither 0 nor 1. */
static void wide_power(struct wide *w, const struct wide *y) {
  enum { K_BITS = 9 };
  bool low = w->digits < ROOT_HALF;
  int k = w->exponent - low, shift;
  uint64_t digits = log2_of_ratio(w->digits >> 8, low ? HIDDEN_BIT : 2 * HIDDEN_BIT, &shift);
  int exponent = 64 - 53 - shift;
  bool negative = !low;
  if (k != 0) {
    digits >>= K_BITS - exponent;
    exponent = K_BITS;
    if (negative != (k < 0))
      digits = -digits;
    negative = k < 0;
    digits += (uint64_t)(negative ? -k : k) << (64 - K_BITS);
  }
  w->sign = negative ? y->sign ^ NEGATIVE : y->sign;
  __c2xx_wide_exp2(w, __c2xx_multiply_64_32(digits, y->digits), exponent + y->exponent);
}

enum parity { NOT_WHOLE, EVEN, ODD };

static enum parity parity_of(const struct wide *y) {
  if (y->exponent >= WIDE_BITS)
    return EVEN;
  if (y->exponent < 1 || y->digits << y->exponent != 0)
    return NOT_WHOLE;
  return y->digits << (y->exponent - 1) ? ODD : EVEN;
}

/* The special cases are those of C11 F.10.4.4. */
static float power(float x, float y) {
  if (magnitude_of(y) == 0 || bits_of(x) == ONE_BITS)
    return 1;
  if (is_nan(x) || is_nan(y))
    return float_of(NAN_BITS);
  struct wide w, wide_y;
  __c2xx_wide_load(&wide_y, y);
  enum parity parity = parity_of(&wide_y);
  unsigned sign = parity == ODD ? sign_of(x) : 0;
  uint32_t magnitude = magnitude_of(x);
  if (magnitude == 0 && wide_y.sign)
    return __c2xx_pole_error(sign);
  if (magnitude != 0 && is_finite(x) && sign_of(x) && parity == NOT_WHOLE)
    return __c2xx_domain_error();
  if (magnitude == ONE_BITS)
    return with_sign(sign, ONE_BITS);
  if (magnitude == 0 || !is_finite(x) || !is_finite(y))
    return with_sign(sign, (magnitude > ONE_BITS) == !wide_y.sign ? INFINITY_BITS : 0);
  __c2xx_wide_load(&w, x);
  wide_power(&w, &wide_y);
  w.sign = sign;
  return __c2xx_wide_round(&w);
}
MATH_NAMES(pow, power);

static float cube_root(float x) {
  if (magnitude_of(x) == 0 || !is_finite(x))
    return x;
  struct wide w;
  __c2xx_wide_load(&w, x);
  int whole = w.exponent / 3;
  w.exponent -= 3 * whole;
  __c2xx_wide_log(&w);
  __c2xx_wide_scale(&w, WIDE_THIRD);
  __c2xx_wide_exp(&w);
  w.exponent += whole;
  w.sign = sign_of(x);
  return __c2xx_wide_round(&w);
}
MATH_NAMES(cbrt, cube_root);
