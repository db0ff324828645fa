#include "kernel.h"

uint16_t heap[32], count;

void kernel(uint16_t key) {
  uint16_t i = count++;
  while (i > 0) {
    uint16_t parent = (i - 1) / 2;
    if (heap[parent] <= key)
      break;
    heap[i] = heap[parent];
    i = parent;
  }
  heap[i] = key;
}
