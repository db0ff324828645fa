/* exp, exp2 and expm1. The power of two is worked out in fixed point with 32 fraction bits: its
 * whole part is the exponent of the result, and a polynomial of its fraction the significand. */
#include "wide.h"

/* Over x from 0 to 1: 2^(x - 1). */
static const __flash struct polynomial power_series = {
    6, {0x3951E, 0x144D4D, 0x9EAA6C, 0x38CFEA1, 0xF5FEF8E, 0x2C5C84F4, 0x40000003}};

/* Over x + 1/4 from 0 to 1/2: (e^x - 1) / x. */
static const __flash struct polynomial expm1_series = {
    5, {0x2D965D, 0xD8B14D, 0x4602599, 0x11B4D37E, 0x36452030, 0x71410612}};

enum { FAR_OUT_OF_RANGE = 512 }; /* as a power of two */

/* `digits` is 0 with a tiny exponent, or else at least 2^42. */
void __c2xx_wide_exp2(struct wide *w, uint64_t digits, int exponent) {
  int shift = WIDE_BITS - exponent;
  uint64_t power = shift >= 64 ? 0 : digits >> (shift > 0 ? shift : 0);
  if ((uint32_t)(power >> WIDE_BITS) >= FAR_OUT_OF_RANGE)
    power = (uint64_t)FAR_OUT_OF_RANGE << WIDE_BITS;
  if (w->sign)
    power = -power;
  w->sign = 0;
  uint32_t fraction = (uint32_t)power;
  __c2xx_wide_set(w, fraction ? __c2xx_polynomial(&power_series, fraction) : SIGN_BIT >> 1,
                  (int)(power >> WIDE_BITS) + 2);
}

void __c2xx_wide_exp(struct wide *w) {
  __c2xx_wide_exp2(w, __c2xx_multiply_64_32(HALF_LOG2_E, w->digits), w->exponent + 1);
}

void __c2xx_wide_expm1(struct wide *w) {
  if (w->exponent > -2) {
    __c2xx_wide_exp(w);
    __c2xx_wide_add_integer(w, -1);
    return;
  }
  uint32_t fraction = __c2xx_wide_fraction(w);
  uint32_t x = (1UL << 30) + (w->sign ? -fraction : fraction);
  __c2xx_wide_scale(w, __c2xx_polynomial(&expm1_series, x), 1);
}

static float exponential_of_not_finite(float x, float of_minus_infinity) {
  return bits_of(x) == (SIGN_BIT | INFINITY_BITS) ? of_minus_infinity : x;
}

float __c2xx_any_exponential(float x) {
  if (is_tiny(x))
    return 1;
  if (!is_finite(x))
    return exponential_of_not_finite(x, 0);
  struct wide w;
  __c2xx_wide_load(&w, x);
  __c2xx_wide_exp(&w);
  return __c2xx_wide_round(&w);
}

static float power_of_two(float x) {
  if (!is_finite(x))
    return exponential_of_not_finite(x, 0);
  struct wide w;
  __c2xx_wide_load(&w, x);
  __c2xx_wide_exp2(&w, (uint64_t)w.digits << WIDE_BITS, w.exponent);
  return __c2xx_wide_round(&w);
}
MATH_NAMES(exp2, power_of_two);

static float exponential_minus_one(float x) {
  if (!is_finite(x))
    return exponential_of_not_finite(x, -1);
  struct wide w;
  __c2xx_wide_load(&w, x);
  __c2xx_wide_expm1(&w);
  return __c2xx_wide_round(&w);
}
MATH_NAMES(expm1, exponential_minus_one);
