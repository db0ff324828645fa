#include "kernel.h"

int16_t kernel(struct lowpass *f, int16_t x) {
  int32_t e = ((int32_t)x << 16) - f->y;
  f->y += (int32_t)(((int64_t)e * f->k + 0x4000) >> 15);
  return (int16_t)((f->y + 0x8000) >> 16);
}
