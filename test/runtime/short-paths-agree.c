// The short paths of the math functions stay within a last bit of the general ones, over sweeps
// that are dense enough to meet each narrow range where a normalization changes. -DSTEPS=... makes
// them denser.
// RUN: %run-once %s
// UNSUPPORTED: sanitizers
#include "../../runtime/libm/wide.h"

#include <stdio.h>
#include <stdlib.h>

#ifndef STEPS
#define STEPS 1500
#endif

static float quick_angle(float y) {
  return atan2f(y, -1.7F);
}

static float any_angle(float y) {
  return __c2xx_any_arctangent2(y, -1.7F);
}

static float any_arctangent(float y) {
  return __c2xx_any_arctangent2(y, 1);
}

static void sweep(float (*quick)(float), float (*any)(float), float from, float to) {
  uint32_t step = (bits_of(to) - bits_of(from)) / STEPS | 1;
  for (uint32_t bits = bits_of(from); bits < bits_of(to); bits += step) {
    float x = float_of(bits);
    if (bits_of(quick(x)) - bits_of(any(x)) + 1 > 2) {
      printf("differs at %lx\n", bits);
      exit(1);
    }
  }
}

int main(void) {
  sweep(logf, __c2xx_any_logarithm, 0.5F, 2);
  sweep(logf, __c2xx_any_logarithm, 1.28F, 1.29F);
  sweep(log10f, __c2xx_any_common_logarithm, 0.2F, 5);
  sweep(sinf, __c2xx_any_sine, 0.1F, 300);
  sweep(tanf, __c2xx_any_tangent, -0.1F, -300);
  sweep(expf, __c2xx_any_exponential, 0.1F, 88);
  sweep(expf, __c2xx_any_exponential, -0.1F, -88);
  sweep(quick_angle, any_angle, 0.05F, 50);
  sweep(atanf, any_arctangent, 0.05F, 50);
  return 0;
}
