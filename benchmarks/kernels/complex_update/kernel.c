#include "kernel.h"

struct complex a, b, c, d;

void kernel(void) {
  d.re = (int16_t)(c.re + a.re * b.re - a.im * b.im);
  d.im = (int16_t)(c.im + a.re * b.im + a.im * b.re);
}
