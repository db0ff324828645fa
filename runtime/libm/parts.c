/* The functions that look at the parts of a float, or change one: its class, sign and exponent. */
#include "wide.h"

enum { FURTHEST_SHIFT = 400 }; /* takes any float out of range */

int __c2xx_classify(float x) {
  uint32_t magnitude = magnitude_of(x);
  if (magnitude < HIDDEN_BIT)
    return magnitude ? FP_SUBNORMAL : FP_ZERO;
  return magnitude < INFINITY_BITS ? FP_NORMAL : magnitude == INFINITY_BITS ? FP_INFINITE : FP_NAN;
}

int __c2xx_sign_bit(float x) {
  return sign_of(x) != 0;
}

int __c2xx_relation(float x, float y) {
  return x < y ? 1 : x == y ? 2 : x > y ? 4 : 0;
}

static float absolute(float x) {
  return float_of(magnitude_of(x));
}
MATH_NAMES(fabs, absolute);

static float copy_sign(float x, float y) {
  return with_sign(sign_of(y), magnitude_of(x));
}
MATH_NAMES(copysign, copy_sign);

static float quiet_nan(const char *name) {
  (void)name;
  return float_of(NAN_BITS);
}
MATH_NAMES(nan, quiet_nan);

static bool has_exponent(float x) {
  return magnitude_of(x) != 0 && is_finite(x);
}

static float split_exponent(float x, int *exponent) {
  *exponent = 0;
  if (!has_exponent(x))
    return x;
  struct wide w;
  __c2xx_wide_load(&w, x);
  *exponent = w.exponent;
  return __c2xx_compose(w.sign, w.digits, -WIDE_BITS);
}
MATH_NAMES(frexp, split_exponent);

static float scale_by_long(float x, long shift) {
  if (!has_exponent(x))
    return x;
  struct wide w;
  __c2xx_wide_load(&w, x);
  w.exponent += shift > FURTHEST_SHIFT    ? FURTHEST_SHIFT
                : shift < -FURTHEST_SHIFT ? -FURTHEST_SHIFT
                                          : (int)shift;
  return __c2xx_wide_round(&w);
}
MATH_NAMES(scalbln, scale_by_long);

static float scale(float x, int shift) {
  return scale_by_long(x, shift);
}
MATH_NAMES(ldexp, scale);
MATH_NAMES(scalbn, scale);

static int exponent_as_int(float x) {
  if (!has_exponent(x))
    return is_finite(x) ? FP_ILOGB0 : FP_ILOGBNAN;
  struct wide w;
  __c2xx_wide_load(&w, x);
  return w.exponent - 1;
}
MATH_NAMES(ilogb, exponent_as_int);

static float exponent_as_float(float x) {
  if (magnitude_of(x) == 0)
    return __c2xx_pole_error(NEGATIVE);
  return is_finite(x) ? (float)exponent_as_int(x) : absolute(x);
}
MATH_NAMES(logb, exponent_as_float);

static float next_after(float x, float toward) {
  if (is_nan(x) || is_nan(toward))
    return float_of(NAN_BITS);
  if (x == toward)
    return toward;
  if (magnitude_of(x) == 0)
    return with_sign(sign_of(toward), 1);
  return __c2xx_check_range(float_of(bits_of(x) + ((x < toward) == !sign_of(x) ? 1 : -1)));
}
MATH_NAMES(nextafter, next_after);
MATH_NAMES(nexttoward, next_after);

static float positive_difference(float x, float y) {
  if (x <= y)
    return 0;
  float difference = x - y;
  return is_finite(x) && is_finite(y) ? __c2xx_check_range(difference) : difference;
}
MATH_NAMES(fdim, positive_difference);

static float larger(float x, float y) {
  return is_nan(x) || x < y ? y : x;
}
MATH_NAMES(fmax, larger);

static float smaller(float x, float y) {
  return is_nan(x) || x > y ? y : x;
}
MATH_NAMES(fmin, smaller);
