#include "kernel.h"

int32_t kernel(const int16_t *x, const int16_t *y) {
  int32_t sum = 0;
  for (int i = 0; i < N; i++)
    sum += (int32_t)x[i] * y[i];
  return sum;
}
