#include "kernel.h"

void kernel(const int16_t *x, uint16_t n, struct extremes *e) {
  int16_t lo = x[0], hi = x[0], at = 0;
  for (uint16_t i = 1; i != n; i++) {
    if (x[i] < lo)
      lo = x[i];
    if (x[i] > hi) {
      hi = x[i];
      at = i;
    }
  }
  e->min = lo;
  e->max = hi;
  e->peak_at = at;
}
