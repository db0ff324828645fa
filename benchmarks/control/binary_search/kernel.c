#include "kernel.h"

int16_t kernel(const uint16_t *ids, uint16_t n, uint16_t id) {
  uint16_t low = 0, high = n;
  while (low < high) {
    uint16_t middle = low + (high - low) / 2;
    if (ids[middle] == id)
      return (int16_t)middle;
    if (ids[middle] < id)
      low = middle + 1;
    else
      high = middle;
  }
  return -1;
}
