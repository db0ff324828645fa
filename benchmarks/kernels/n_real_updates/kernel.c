#include "kernel.h"

int16_t a[N], b[N], c[N], d[N];

void kernel(void) {
  for (int i = 0; i < N; i++)
    d[i] = (int16_t)(c[i] + a[i] * b[i]);
}
