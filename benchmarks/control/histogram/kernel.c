#include "kernel.h"

uint16_t bins[BINS];

void kernel(const int16_t *samples, uint16_t n) {
  for (uint16_t i = 0; i < n; i++) {
    int16_t bin = (samples[i] >> 8) + BINS / 2;
    if (bin < 0)
      bin = 0;
    if (bin >= BINS)
      bin = BINS - 1;
    bins[bin]++;
  }
}
