#include "kernel.h"

int16_t kernel(uint16_t angle) {
  uint16_t index = angle >> 10;
  int16_t fraction = angle & 1023;
  int16_t rise = table[index + 1] - table[index];
  return table[index] + (int16_t)((int32_t)rise * fraction >> 10);
}
