#include "kernel.h"

uint16_t kernel(uint16_t x) {
  if (x == 0)
    return 0;
  uint16_t exponent = 15;
  while (!(x & 0x8000)) {
    x <<= 1;
    exponent--;
  }
  return exponent << 8 | (x >> 7 & 0xFF);
}
