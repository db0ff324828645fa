#include "kernel.h"

int16_t kernel(const struct segment *s, uint16_t last, int16_t x) {
  uint16_t i = 0;
  while (i < last && x >= s[i + 1].start)
    i++;
  if (x < s[i].start)
    return s[i].base;
  int16_t along = x - s[i].start;
  return s[i].base + (int16_t)((int32_t)s[i].slope * along >> 8);
}
