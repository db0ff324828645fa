#include "kernel.h"

uint16_t kernel(uint32_t x) {
  uint32_t root = 0, bit = 1ul << 30;
  while (bit) {
    if (x >= root + bit) {
      x -= root + bit;
      root = (root >> 1) + bit;
    } else {
      root >>= 1;
    }
    bit >>= 2;
  }
  return (uint16_t)root;
}
