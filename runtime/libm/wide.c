/* Arithmetic on wide numbers. Results are cut off, not rounded: each is right to about 2^-30. */
#include "wide.h"

void __c2xx_wide_set(struct wide *w, uint32_t digits, int exponent) {
  if (digits == 0)
    exponent = WIDE_ZERO_EXPONENT;
  else if (!(digits & SIGN_BIT)) {
    int shift = digits & SIGN_BIT >> 1 ? 1 : __builtin_clzl(digits);
    digits <<= shift;
    exponent -= shift;
  }
  w->digits = digits;
  w->exponent = exponent;
}

void __c2xx_wide_load(struct wide *w, float x) {
  int exponent = biased_exponent_of(x);
  uint32_t digits = bits_of(x) << (WIDE_BITS - 1 - FRACTION_BITS);
  w->sign = sign_of(x);
  if (exponent == 0)
    __c2xx_wide_set(w, digits, 2 - EXPONENT_BIAS);
  else {
    w->digits = digits | SIGN_BIT;
    w->exponent = exponent + 1 - EXPONENT_BIAS;
  }
}

float __c2xx_wide_round(const struct wide *w) {
  if (w->digits == 0)
    return with_sign(w->sign, 0);
  float x = __c2xx_compose(w->sign, w->digits, w->exponent - WIDE_BITS);
  if (magnitude_of(x) == 0 || !is_finite(x))
    errno = ERANGE;
  return x;
}

static uint32_t shift_right(uint32_t digits, unsigned count) {
  return count < WIDE_BITS ? digits >> count : 0;
}

uint32_t __c2xx_wide_fraction(const struct wide *w) {
  return shift_right(w->digits, -w->exponent);
}

uint32_t __c2xx_wide_square(const struct wide *w) {
  uint32_t fraction = __c2xx_wide_fraction(w);
  return __c2xx_multiply_high(fraction, fraction);
}

void __c2xx_wide_add(struct wide *w, const struct wide *other) {
  const struct wide *large = w, *small = other;
  if (w->exponent < other->exponent ||
      (w->exponent == other->exponent && w->digits < other->digits))
    large = other, small = w;
  int exponent = large->exponent;
  uint32_t digits = shift_right(small->digits, exponent - small->exponent);
  if (w->sign != other->sign)
    digits = large->digits - digits;
  else if ((digits += large->digits) < large->digits)
    digits = digits >> 1 | SIGN_BIT, exponent++;
  w->sign = large->sign;
  __c2xx_wide_set(w, digits, exponent);
}

void __c2xx_wide_add_integer(struct wide *w, int n) {
  struct wide other;
  other.sign = n & NEGATIVE;
  __c2xx_wide_set(&other, (uint32_t)(n < 0 ? -n : n) << 16, 16);
  __c2xx_wide_add(w, &other);
}

void __c2xx_wide_scale(struct wide *w, uint32_t digits, int exponent) {
  __c2xx_wide_set(w, __c2xx_multiply_high(w->digits, digits), w->exponent + exponent);
}

void __c2xx_wide_multiply(struct wide *w, const struct wide *other) {
  w->sign ^= other->sign;
  __c2xx_wide_scale(w, other->digits, other->exponent);
}

void __c2xx_wide_series(struct wide *w, const __flash struct polynomial *p, uint32_t x) {
  __c2xx_wide_scale(w, __c2xx_polynomial(p, x), 1);
}

/* A short division gives r, a little below 1 / b. With e = 1 - b r, a / b = a r (1 + e + e^2...).
 */
void __c2xx_wide_divide(struct wide *w, const struct wide *other) {
  uint32_t r = INT32_MAX / ((other->digits >> 17) + 1) << 15;
  uint32_t e = 2 * (INT32_MAX - __c2xx_multiply_high(other->digits, r));
  uint32_t quotient = __c2xx_multiply_high(w->digits, r);
  unsigned e_top = (unsigned)(e >> 4);
  quotient += __c2xx_multiply_high(quotient, e + ((uint32_t)e_top * e_top >> 24));
  w->sign ^= other->sign;
  __c2xx_wide_set(w, quotient, w->exponent - other->exponent + 1);
}

uint64_t __c2xx_multiply_64_32(uint64_t a, uint32_t b) {
  uint32_t high = (uint32_t)(a >> WIDE_BITS);
  return ((uint64_t)__c2xx_multiply_high(high, b) << WIDE_BITS | high * b) +
         __c2xx_multiply_high((uint32_t)a, b);
}

float __c2xx_domain_error(void) {
  errno = EDOM;
  return float_of(NAN_BITS);
}

float __c2xx_pole_error(unsigned sign) {
  errno = ERANGE;
  return with_sign(sign, INFINITY_BITS);
}
