/* The math functions work in "wide" numbers, which have 32 bits of significand and a 16-bit
 * exponent. An operation on them takes no longer than one on floats, nothing overflows, and with
 * 8 bits to spare, the one rounding at the end is nearly all of a function's error. */
#ifndef C2XX_RUNTIME_WIDE_H
#define C2XX_RUNTIME_WIDE_H

#include "../internal.h"

#include <errno.h>
#include <math.h>

/* Defines NAME, NAMEf and NAMEl as further names of a function of this file. */
#define MATH_NAMES(name, original)                                                                 \
  ALIAS(name, original);                                                                           \
  ALIAS(name##f, original);                                                                        \
  ALIAS(name##l, original)

/* The value is digits * 2^(exponent - 32), as with frexp. */
struct wide {
  uint32_t digits; /* bit 31 is set, unless the value is 0 */
  int exponent;    /* WIDE_ZERO_EXPONENT or near it, if the value is 0 */
  unsigned sign;   /* 0 or NEGATIVE */
};

enum { WIDE_BITS = 32, WIDE_ZERO_EXPONENT = -2000 };

/* Constants, as the digits and the exponent. */
#define WIDE_ONE 0x80000000UL, 1
#define WIDE_HALF_PI 0xC90FDAA2UL, 1
#define WIDE_LN_2 0xB17217F8UL, 0

/* log2(e) / 2, as a fraction of 2^64. */
#define HALF_LOG2_E 0xB8AA3B295C17F0BCULL
/* sqrt(1/2), as a fraction of 2^32. */
#define ROOT_HALF 0xB504F334UL

/* Sets the magnitude, from digits that need not be normalized. Keeps the sign. */
void __c2xx_wide_set(struct wide *w, uint32_t digits, int exponent);
/* An infinity counts as 2^128. */
void __c2xx_wide_load(struct wide *w, float x);
/* Sets errno if the result overflows, or underflows to 0. */
float __c2xx_wide_round(const struct wide *w);

/* Each of these replaces `w` by the result. */
void __c2xx_wide_add(struct wide *w, const struct wide *other);
void __c2xx_wide_add_integer(struct wide *w, int n);
void __c2xx_wide_scale(struct wide *w, uint32_t digits, int exponent); /* multiplies */
void __c2xx_wide_multiply(struct wide *w, const struct wide *other);
void __c2xx_wide_divide(struct wide *w, const struct wide *other); /* which is not 0 */
void __c2xx_wide_root(struct wide *w);
void __c2xx_wide_exp(struct wide *w);
void __c2xx_wide_expm1(struct wide *w);
void __c2xx_wide_log(struct wide *w);
void __c2xx_wide_log1p(struct wide *w);

/* w = 2 to the power of digits * 2^(exponent - 64), with the sign that `w` has. */
void __c2xx_wide_exp2(struct wide *w, uint64_t digits, int exponent);

/* |w|, which is below 1, and its square, as fractions of 2^32. */
uint32_t __c2xx_wide_fraction(const struct wide *w);
uint32_t __c2xx_wide_square(const struct wide *w);

/* a * b / 2^32, rounded down. */
uint64_t __c2xx_multiply_64_32(uint64_t a, uint32_t b);

/* Each polynomial is the one that meets its function at the Chebyshev points of its interval. */
struct polynomial {
  int degree;
  uint32_t coefficients[7]; /* in units of 2^-31, of the highest power first */
};

/* The value at x / 2^32, in units of 2^-31. */
uint32_t __c2xx_polynomial(const __flash struct polynomial *p, uint32_t x);

/* The functions for every argument, to which the short paths hand those that they do not take. */
float __c2xx_any_sine(float x);
float __c2xx_any_cosine(float x);
float __c2xx_any_tangent(float x);
float __c2xx_any_exponential(float x);
float __c2xx_any_logarithm(float x);
float __c2xx_any_binary_logarithm(float x);
float __c2xx_any_common_logarithm(float x);
float __c2xx_any_arctangent2(float y, float x);

/* atan2, under a name that the user's own does not replace. */
float __c2xx_arctangent2(float y, float x);

/* Both set errno. */
float __c2xx_domain_error(void);
float __c2xx_pole_error(unsigned sign);
/* Passes on a result whose true value is finite and not 0. Sets errno if it is infinite, or 0. */
float __c2xx_check_range(float result);

static inline bool is_nan(float x) {
  return magnitude_of(x) > INFINITY_BITS;
}

/* Whether 1 + x rounds to 1. */
static inline bool is_tiny(float x) {
  return biased_exponent_of(x) < EXPONENT_BIAS - FRACTION_BITS - 2;
}

static inline bool is_finite(float x) {
  return biased_exponent_of(x) != 0xFF;
}

#endif
