#include "kernel.h"

struct complex a[N], b[N], c[N], d[N];

void kernel(void) {
  for (int i = 0; i < N; i++) {
    d[i].re = (int16_t)(c[i].re + a[i].re * b[i].re - a[i].im * b[i].im);
    d[i].im = (int16_t)(c[i].im + a[i].re * b[i].im + a[i].im * b[i].re);
  }
}
