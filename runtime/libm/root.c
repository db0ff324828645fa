/* Square roots, by Newton's method on integers, and hypot. */
#include "wide.h"

/* sqrt(n) * 2^15 for n from 2^30 up, at most 1 too small and 2 too large. */
static uint32_t scaled_root(uint32_t n) {
  uint32_t quarter = n >> 2;
  unsigned root = 0x2D56 + (unsigned)((n >> 16) * 0x5555 >> 16); /* a line, within 5% */
  for (int step = 0; step < 2; step++)
    root = (unsigned)((quarter / root + root) >> 1);
  if ((uint32_t)root * root > quarter)
    root--;
  uint32_t rest = n - 4 * ((uint32_t)root * root);
  return ((uint32_t)root << 16) + (rest << 13) / root;
}

/* Makes the exponent even, and halves it. */
static void halve_exponent(struct wide *w) {
  if (w->exponent & 1)
    w->digits >>= 1;
  w->exponent = (w->exponent + 1) >> 1;
}

void __c2xx_wide_root(struct wide *w) {
  if (w->digits == 0)
    return;
  halve_exponent(w);
  __c2xx_wide_set(w, scaled_root(w->digits), w->exponent + 1);
}

/* Correctly rounded: the low bits of the exact remainder decide between two neighbours. */
static float square_root(float x) {
  if (magnitude_of(x) == 0 || is_nan(x) || bits_of(x) == INFINITY_BITS)
    return x;
  if (sign_of(x))
    return __c2xx_domain_error();
  struct wide w;
  __c2xx_wide_load(&w, x);
  halve_exponent(&w);
  uint32_t root = scaled_root(w.digits) >> 7;
  root += (int32_t)((w.digits << 16) - root * root) > (int32_t)root;
  /* The root's leading bit adds 1 to the exponent. */
  return float_of(((uint32_t)(w.exponent + EXPONENT_BIAS - 2) << FRACTION_BITS) + root);
}
MATH_NAMES(sqrt, square_root);

static float hypotenuse(float x, float y) {
  if (magnitude_of(x) == INFINITY_BITS || magnitude_of(y) == INFINITY_BITS)
    return float_of(INFINITY_BITS);
  if (is_nan(x) || is_nan(y))
    return float_of(NAN_BITS);
  struct wide sum, other;
  __c2xx_wide_load(&sum, x);
  __c2xx_wide_multiply(&sum, &sum);
  __c2xx_wide_load(&other, y);
  __c2xx_wide_multiply(&other, &other);
  __c2xx_wide_add(&sum, &other);
  __c2xx_wide_root(&sum);
  return __c2xx_wide_round(&sum);
}
MATH_NAMES(hypot, hypotenuse);
