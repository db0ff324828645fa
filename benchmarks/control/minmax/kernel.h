/* Minimum, maximum and the place of the maximum; n is at least 1. */
#include "../common.h"

struct extremes {
  int16_t min, max, peak_at;
};
MEASURED void kernel(const int16_t *x, uint16_t n, struct extremes *e);
