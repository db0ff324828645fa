/* Mathematics (C11 7.12). The three floating types are the same, and so are the functions NAME,
 * NAMEf and NAMEl. Errors set errno. There is no erf, erfc, lgamma or tgamma. */
#ifndef __C2XX_MATH_H
#define __C2XX_MATH_H

#define HUGE_VAL ((double)__builtin_inff())

#define __C2XX_C90_MATH(T, suffix)                                                                 \
  T acos##suffix(T), asin##suffix(T), atan##suffix(T), atan2##suffix(T, T);                        \
  T cos##suffix(T), sin##suffix(T), tan##suffix(T);                                                \
  T cosh##suffix(T), sinh##suffix(T), tanh##suffix(T);                                             \
  T exp##suffix(T), log##suffix(T), log10##suffix(T), pow##suffix(T, T), sqrt##suffix(T);          \
  T frexp##suffix(T, int *), ldexp##suffix(T, int), modf##suffix(T, T *);                          \
  T ceil##suffix(T), floor##suffix(T), fabs##suffix(T), fmod##suffix(T, T)

__C2XX_C90_MATH(double, );
__C2XX_C90_MATH(float, f);
__C2XX_C90_MATH(long double, l);

/* Old projects are free to use the later names for things of their own. */
#if defined __STDC_VERSION__ && !defined __C2XX_LEGACY__

#define __C2XX_C99_MATH(T, suffix)                                                                 \
  T acosh##suffix(T), asinh##suffix(T), atanh##suffix(T);                                          \
  T exp2##suffix(T), expm1##suffix(T), log1p##suffix(T), log2##suffix(T);                          \
  T cbrt##suffix(T), hypot##suffix(T, T), fma##suffix(T, T, T);                                    \
  T logb##suffix(T), scalbn##suffix(T, int), scalbln##suffix(T, long);                             \
  T trunc##suffix(T), round##suffix(T), rint##suffix(T), nearbyint##suffix(T);                     \
  T remainder##suffix(T, T), remquo##suffix(T, T, int *);                                          \
  T copysign##suffix(T, T), nan##suffix(const char *);                                             \
  T nextafter##suffix(T, T), nexttoward##suffix(T, long double);                                   \
  T fdim##suffix(T, T), fmax##suffix(T, T), fmin##suffix(T, T);                                    \
  int ilogb##suffix(T);                                                                            \
  long lround##suffix(T), lrint##suffix(T);                                                        \
  long long llround##suffix(T), llrint##suffix(T)

__C2XX_C99_MATH(double, );
__C2XX_C99_MATH(float, f);
__C2XX_C99_MATH(long double, l);

typedef float float_t;
typedef double double_t;

#define HUGE_VALF __builtin_inff()
#define HUGE_VALL ((long double)__builtin_inff())
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

#define FP_ZERO 0
#define FP_SUBNORMAL 1
#define FP_NORMAL 2
#define FP_INFINITE 3
#define FP_NAN 4

#define FP_ILOGB0 (-32767)
#define FP_ILOGBNAN 32767

#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling MATH_ERRNO

int __c2xx_classify(float x);
int __c2xx_sign_bit(float x);
int __c2xx_relation(float x, float y); /* 1 less, 2 equal, 4 greater, 0 unordered */

#define fpclassify(x) __c2xx_classify(x)
#define isfinite(x) (fpclassify(x) < FP_INFINITE)
#define isinf(x) (fpclassify(x) == FP_INFINITE)
#define isnan(x) (fpclassify(x) == FP_NAN)
#define isnormal(x) (fpclassify(x) == FP_NORMAL)
#define signbit(x) __c2xx_sign_bit(x)

#define isgreater(x, y) ((x) > (y))
#define isgreaterequal(x, y) ((x) >= (y))
#define isless(x, y) ((x) < (y))
#define islessequal(x, y) ((x) <= (y))
#define islessgreater(x, y) ((__c2xx_relation(x, y) & 5) != 0)
#define isunordered(x, y) (__c2xx_relation(x, y) == 0)

#ifndef __STRICT_ANSI__
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#endif

#endif
#endif
