#include "kernel.h"

int32_t kernel(const int16_t *x) {
  int32_t sum = 0;
  for (int i = 0; i < N; i++)
    sum += (int32_t)x[i] * x[i];
  return sum;
}
