// What campaign.py leaves out: errno, results through pointers, and the macros.
// RUN: %run-once %s
#include "Inputs/expect.h"

#include <errno.h>
#include <float.h>
#include <math.h>

static int error_of(double result) {
  int error = errno;
  (void)result;
  errno = 0;
  return error;
}

int main(void) {
  EXPECT(error_of(sqrt(-1)) == EDOM && error_of(acos(2)) == EDOM && error_of(log(-1)) == EDOM);
  EXPECT(error_of(pow(-2, 0.5)) == EDOM && error_of(fmod(1, 0)) == EDOM);
  EXPECT(error_of(log(0)) == ERANGE && error_of(exp(89)) == ERANGE);
  EXPECT(error_of(exp(-200)) == ERANGE && error_of(ldexp(1, 128)) == ERANGE);
  EXPECT(error_of(fma(FLT_MAX, 2, 1)) == ERANGE && error_of(fdim(FLT_MAX, -FLT_MAX)) == ERANGE);
  EXPECT(error_of(nextafter(FLT_MAX, INFINITY)) == ERANGE && error_of(fdim(INFINITY, 1)) == 0);
  EXPECT(error_of(sin(0)) == 0 && error_of(exp(-INFINITY)) == 0 && error_of(log(1)) == 0);

  EXPECT(pow(10, 7) == 1e7 && powf(-3, 3) == -27 && pow(16, 0.25) == 2 && cbrt(-27) == -3);
  EXPECT(log10(1000) == 3 && log2(0.125) == -3 && exp(0) == 1 && cosl(0) == 1 && hypot(3, 4) == 5);

  int exponent, quotient;
  double whole;
  EXPECT(frexp(-12, &exponent) == -0.75 && exponent == 4);
  EXPECT(frexp(FLT_TRUE_MIN, &exponent) == 0.5 && exponent == -148);
  EXPECT(modf(-2.25, &whole) == -0.25 && whole == -2 && modf(INFINITY, &whole) == 0);
  EXPECT(remquo(-7, 2, &quotient) == 1 && quotient == -4);
  EXPECT(lround(-2.5) == -3 && lrint(2.5) == 2 && llround(1e10) == 10000000000);
  EXPECT(fmax(NAN, 1) == 1 && fmin(2, NAN) == 2 && fmin(2, -1) == -1 && copysign(2, -0.0) == -2);
  EXPECT(ilogb(0.25) == -2 && ilogb(0) == FP_ILOGB0 && scalbln(1, -100000) == 0);

  EXPECT(fpclassify(FLT_MIN / 2) == FP_SUBNORMAL && isnormal(FLT_MIN) && isfinite(FLT_MAX));
  EXPECT(isinf(-HUGE_VAL) && isnan(nan("")) && signbit(-0.0) && !signbit(1));
  EXPECT(isunordered(1, NAN) && islessgreater(1, 2) && !islessgreater(1, NAN));
}
