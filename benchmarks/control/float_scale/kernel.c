#include "kernel.h"

int16_t kernel(struct channel *c, int16_t raw) {
  float v = c->gain * raw + c->offset;
  c->value = v;
  if (v > c->high)
    return 1;
  if (v < c->low)
    return -1;
  return 0;
}
