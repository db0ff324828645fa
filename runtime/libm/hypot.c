/* hypot. The squares are wide numbers, so they neither overflow nor underflow. */
#include "wide.h"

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
