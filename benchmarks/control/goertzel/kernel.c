#include "kernel.h"

int32_t kernel(const int16_t *x, uint16_t n, int16_t coeff) {
  int16_t s1 = 0, s2 = 0;
  for (uint16_t i = 0; i < n; i++) {
    int16_t s0 = x[i] + (int16_t)((int32_t)coeff * s1 >> 14) - s2;
    s2 = s1;
    s1 = s0;
  }
  return (int32_t)s1 * s1 + (int32_t)s2 * s2 - (int32_t)(int16_t)((int32_t)coeff * s1 >> 14) * s2;
}
