#include "kernel.h"

int16_t h[N], x[N], y;

void kernel(void) {
  int32_t sum = 0;
  for (int i = 0; i < N; i++)
    sum += (int32_t)x[i] * h[N - 1 - i];
  y = (int16_t)(sum >> 15);
}
