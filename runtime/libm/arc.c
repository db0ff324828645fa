/* atan2, and through it atan, asin and acos. The point is reflected and turned until it lies within
 * pi/8 of the x axis, where a short series serves. */
#include "wide.h"

#define TAN_EIGHTH_PI 0x6A09E668UL /* of 2^32 */

/* The angle of the point (x, y), which is not the origin. Changes both. */
static float angle_of(struct wide *x, struct wide *y) {
  unsigned x_sign = x->sign, y_sign = y->sign;
  x->sign = y->sign = 0;
  bool steep = y->exponent > x->exponent || (y->exponent == x->exponent && y->digits > x->digits);
  struct wide *t = steep ? x : y, *other = steep ? y : x;
  __c2xx_wide_divide(t, other);

  /* The angle is eighths * pi/4 + atan(t). */
  int eighths = 0;
  if (t->exponent > 0 || __c2xx_wide_fraction(t) > TAN_EIGHTH_PI) {
    eighths = 1;
    *other = *t;
    __c2xx_wide_add_integer(t, -1);
    __c2xx_wide_add_integer(other, 1);
    __c2xx_wide_divide(t, other);
  }
  __c2xx_wide_scale(t, __c2xx_atan_series(__c2xx_wide_square(t)), 1);
  if (steep) {
    eighths = 2 - eighths;
    t->sign ^= NEGATIVE;
  }
  if (x_sign) {
    eighths = 4 - eighths;
    t->sign ^= NEGATIVE;
  }
  if (eighths) {
    __c2xx_wide_set(other, (uint32_t)eighths << 29, 2);
    __c2xx_wide_scale(other, WIDE_HALF_PI);
    __c2xx_wide_add(t, other);
  }
  t->sign = y_sign;
  return __c2xx_wide_round(t);
}

/* Any finite number is nothing beside an infinity. */
static float against_infinity(float x) {
  return with_sign(sign_of(x), is_finite(x) ? 0 : ONE_BITS);
}

float __c2xx_any_arctangent2(float y, float x) {
  if (is_nan(x) || is_nan(y))
    return float_of(NAN_BITS);
  if (!is_finite(x) || !is_finite(y)) {
    x = against_infinity(x);
    y = against_infinity(y);
  }
  if (magnitude_of(y) == 0)
    x = with_sign(sign_of(x), ONE_BITS);
  struct wide wide_x, wide_y;
  __c2xx_wide_load(&wide_x, x);
  __c2xx_wide_load(&wide_y, y);
  return angle_of(&wide_x, &wide_y);
}

static float arctangent(float x) {
  return __c2xx_arctangent2(x, 1);
}
MATH_NAMES(atan, arctangent);

/* The angle of the point of the unit circle that has this x, or this y. */
static float on_circle(float side, bool is_x) {
  if (magnitude_of(side) > ONE_BITS)
    return is_nan(side) ? side : __c2xx_domain_error();
  struct wide known;
  __c2xx_wide_load(&known, side);
  struct wide other = known, difference = known;
  __c2xx_wide_add_integer(&other, 1);
  __c2xx_wide_add_integer(&difference, -1);
  __c2xx_wide_multiply(&other, &difference);
  other.sign = 0;
  __c2xx_wide_root(&other);
  return is_x ? angle_of(&known, &other) : angle_of(&other, &known);
}

static float arcsine(float y) {
  return on_circle(y, false);
}
MATH_NAMES(asin, arcsine);

static float arccosine(float x) {
  return on_circle(x, true);
}
MATH_NAMES(acos, arccosine);
