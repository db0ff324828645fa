/* The hyperbolic functions and their inverses, in forms that cancel nothing near 0. */
#include "wide.h"

static void load_magnitude(struct wide *w, float x) {
  __c2xx_wide_load(w, float_of(magnitude_of(x)));
}

/* w * 2^shift, with the sign of x. */
static float round_odd_function(struct wide *w, int shift, float x) {
  w->exponent += shift;
  w->sign = sign_of(x);
  return __c2xx_wide_round(w);
}

/* w = w / (w + n) */
static void over_itself_plus(struct wide *w, int n) {
  struct wide divisor = *w;
  __c2xx_wide_add_integer(&divisor, n);
  __c2xx_wide_divide(w, &divisor);
}

/* With E = e^|x| - 1, this is (E + E / (E + 1)) / 2. */
static float hyperbolic_sine(float x) {
  if (!is_finite(x))
    return x;
  struct wide w;
  load_magnitude(&w, x);
  __c2xx_wide_expm1(&w);
  struct wide ratio = w;
  over_itself_plus(&ratio, 1);
  __c2xx_wide_add(&w, &ratio);
  return round_odd_function(&w, -1, x);
}
MATH_NAMES(sinh, hyperbolic_sine);

static float hyperbolic_cosine(float x) {
  if (!is_finite(x))
    return float_of(magnitude_of(x));
  struct wide w, reciprocal = {WIDE_ONE};
  load_magnitude(&w, x);
  __c2xx_wide_exp(&w);
  __c2xx_wide_divide(&reciprocal, &w);
  __c2xx_wide_add(&w, &reciprocal);
  w.exponent--;
  return __c2xx_wide_round(&w);
}
MATH_NAMES(cosh, hyperbolic_cosine);

/* With E = e^2|x| - 1, this is E / (E + 2). */
static float hyperbolic_tangent(float x) {
  if (is_nan(x))
    return x;
  struct wide w;
  load_magnitude(&w, x);
  w.exponent++;
  __c2xx_wide_expm1(&w);
  over_itself_plus(&w, 2);
  return round_odd_function(&w, 0, x);
}
MATH_NAMES(tanh, hyperbolic_tangent);

/* log1p(|x| + x^2 / (1 + sqrt(1 + x^2))) */
static float inverse_sine(float x) {
  if (!is_finite(x))
    return x;
  struct wide w;
  load_magnitude(&w, x);
  struct wide square = w;
  __c2xx_wide_multiply(&square, &w);
  struct wide divisor = square;
  __c2xx_wide_add_integer(&divisor, 1);
  __c2xx_wide_root(&divisor);
  __c2xx_wide_add_integer(&divisor, 1);
  __c2xx_wide_divide(&square, &divisor);
  __c2xx_wide_add(&w, &square);
  __c2xx_wide_log1p(&w);
  return round_odd_function(&w, 0, x);
}
MATH_NAMES(asinh, inverse_sine);

/* With t = x - 1, this is log1p(t + sqrt(t (t + 2))). */
static float inverse_cosine(float x) {
  if (is_nan(x) || bits_of(x) == INFINITY_BITS)
    return x;
  if ((int32_t)bits_of(x) < (int32_t)ONE_BITS)
    return __c2xx_domain_error();
  struct wide t;
  __c2xx_wide_load(&t, x);
  __c2xx_wide_add_integer(&t, -1);
  struct wide w = t;
  __c2xx_wide_add_integer(&w, 2);
  __c2xx_wide_multiply(&w, &t);
  __c2xx_wide_root(&w);
  __c2xx_wide_add(&w, &t);
  __c2xx_wide_log1p(&w);
  return round_odd_function(&w, 0, x);
}
MATH_NAMES(acosh, inverse_cosine);

/* log1p(2 |x| / (1 - |x|)) / 2 */
static float inverse_tangent(float x) {
  if (magnitude_of(x) == ONE_BITS)
    return __c2xx_pole_error(sign_of(x));
  if (magnitude_of(x) > ONE_BITS)
    return is_nan(x) ? x : __c2xx_domain_error();
  struct wide w;
  load_magnitude(&w, x);
  over_itself_plus(&w, -1);
  w.sign = 0;
  w.exponent++;
  __c2xx_wide_log1p(&w);
  return round_odd_function(&w, -1, x);
}
MATH_NAMES(atanh, inverse_tangent);
