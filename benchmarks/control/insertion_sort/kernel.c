#include "kernel.h"

void kernel(int16_t *a, uint16_t n) {
  for (uint16_t i = 1; i < n; i++) {
    int16_t value = a[i];
    uint16_t j = i;
    while (j > 0 && a[j - 1] > value) {
      a[j] = a[j - 1];
      j--;
    }
    a[j] = value;
  }
}
