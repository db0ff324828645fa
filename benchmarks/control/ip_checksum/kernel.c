#include "kernel.h"

uint16_t kernel(const uint16_t *data, uint16_t n) {
  uint32_t sum = 0;
  while (n--)
    sum += *data++;
  while (sum >> 16)
    sum = (sum & 0xFFFF) + (sum >> 16);
  return (uint16_t)~sum;
}
