/* What wide.h declares and wide.asm leaves to C. */
#include "wide.h"

#include <c2xx/fixed.h>

void __c2xx_wide_add_integer(struct wide *w, int n) {
  struct wide other;
  other.sign = n & NEGATIVE;
  __c2xx_wide_set(&other, (uint32_t)(n < 0 ? -n : n) << 16, 16);
  __c2xx_wide_add(w, &other);
}

void __c2xx_wide_root(struct wide *w) {
  int bits = 30 - (~w->exponent & 1); /* leaves an even power of two outside the root */
  int half = (w->exponent - (WIDE_BITS - 1) - bits) >> 1;
  __c2xx_wide_set(w, iqn_sqrt((long)(w->digits >> 1), bits), WIDE_BITS + half);
}

float __c2xx_domain_error(void) {
  errno = EDOM;
  return float_of(NAN_BITS);
}

float __c2xx_pole_error(unsigned sign) {
  errno = ERANGE;
  return with_sign(sign, INFINITY_BITS);
}

float __c2xx_check_range(float result) {
  if (magnitude_of(result) == 0 || !is_finite(result))
    errno = ERANGE;
  return result;
}
