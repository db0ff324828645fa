#include "kernel.h"

struct complex a, b, c;

void kernel(void) {
  c.re = (int16_t)(((int32_t)a.re * b.re - (int32_t)a.im * b.im) >> 15);
  c.im = (int16_t)(((int32_t)a.re * b.im + (int32_t)a.im * b.re) >> 15);
}
