/* Linearize a sensor by straight segments of any length, each with a Q8 slope. */
#include "../common.h"

struct segment {
  int16_t start, base, slope;
};

MEASURED int16_t kernel(const struct segment *s, uint16_t last, int16_t x);
