/* The logarithms. Write x = 2^k m, with m within a factor sqrt(2) of 1, and s = (m - 1) / (m + 1).
 * Then log(x) = k log(2) + 2 atanh(s). */
#include "wide.h"

#define WIDE_LOG2_E 0xB8AA3B29UL, 1
#define WIDE_LOG10_E 0xDE5BD8A9UL, -1

/* s = 2 atanh(s / divisor) */
static void twice_atanh(struct wide *s, const struct wide *divisor) {
  __c2xx_wide_divide(s, divisor);
  __c2xx_wide_scale(s, __c2xx_atanh_series(__c2xx_wide_square(s)), 2);
}

void __c2xx_wide_log(struct wide *w) {
  int k = w->exponent;
  uint32_t m = w->digits >> 1, one = SIGN_BIT;
  if (w->digits < ROOT_HALF) {
    one >>= 1;
    k--;
  }
  struct wide other;
  other.sign = 0;
  __c2xx_wide_set(&other, m + one, 0);
  w->sign = m < one ? NEGATIVE : 0;
  __c2xx_wide_set(w, m < one ? one - m : m - one, 0);
  twice_atanh(w, &other);
  if (k != 0) {
    other.sign = k & NEGATIVE;
    __c2xx_wide_set(&other, (uint32_t)(k < 0 ? -k : k) << 16, 16);
    __c2xx_wide_scale(&other, WIDE_LN_2);
    __c2xx_wide_add(w, &other);
  }
}

void __c2xx_wide_log1p(struct wide *w) {
  if (w->exponent > -2) {
    __c2xx_wide_add_integer(w, 1);
    __c2xx_wide_log(w);
    return;
  }
  struct wide divisor = *w;
  __c2xx_wide_add_integer(&divisor, 2);
  twice_atanh(w, &divisor);
}

/* log(x) times a constant. */
static float scaled_logarithm(float x, uint32_t digits, int exponent) {
  if (magnitude_of(x) == 0)
    return __c2xx_pole_error(NEGATIVE);
  if (bits_of(x) >= INFINITY_BITS)
    return sign_of(x) && !is_nan(x) ? __c2xx_domain_error() : x;
  struct wide w;
  __c2xx_wide_load(&w, x);
  __c2xx_wide_log(&w);
  __c2xx_wide_scale(&w, digits, exponent);
  return __c2xx_wide_round(&w);
}

float __c2xx_any_logarithm(float x) {
  return scaled_logarithm(x, WIDE_ONE);
}

float __c2xx_any_binary_logarithm(float x) {
  return scaled_logarithm(x, WIDE_LOG2_E);
}

float __c2xx_any_common_logarithm(float x) {
  return scaled_logarithm(x, WIDE_LOG10_E);
}

static float logarithm_of_one_plus(float x) {
  if (bits_of(x) == (SIGN_BIT | ONE_BITS))
    return __c2xx_pole_error(NEGATIVE);
  if (is_nan(x) || bits_of(x) == INFINITY_BITS)
    return x;
  if (bits_of(x) > (SIGN_BIT | ONE_BITS))
    return __c2xx_domain_error();
  struct wide w;
  __c2xx_wide_load(&w, x);
  __c2xx_wide_log1p(&w);
  return __c2xx_wide_round(&w);
}
MATH_NAMES(log1p, logarithm_of_one_plus);
