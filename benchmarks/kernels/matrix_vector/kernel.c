#include "kernel.h"

int16_t h[N][N], x[N], y[N];

void kernel(void) {
  for (int i = 0; i < N; i++) {
    int32_t sum = 0;
    for (int j = 0; j < N; j++)
      sum += (int32_t)h[i][j] * x[j];
    y[i] = (int16_t)(sum >> 15);
  }
}
