#include "kernel.h"

struct channel channels[CHANNELS];

uint16_t kernel(const int16_t *restrict readings) {
  uint16_t tripped = 0;
  for (int i = 0; i < CHANNELS; i++) {
    struct channel *c = &channels[i];
    if (readings[i] >= c->low && readings[i] <= c->high)
      c->strikes = 0;
    else if (c->strikes < TOLERATED)
      c->strikes++;
    else
      tripped |= 1U << i;
  }
  return tripped;
}
