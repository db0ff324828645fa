#include "kernel.h"

static int32_t saturate(int64_t x) {
  if (x > INT32_MAX)
    return INT32_MAX;
  if (x < INT32_MIN)
    return INT32_MIN;
  return (int32_t)x;
}

int16_t kernel(int32_t *total, int16_t gain, int16_t x) {
  int32_t step = (int32_t)gain * x;
  *total = saturate((int64_t)*total + step);
  return (int16_t)(*total >> 16);
}
