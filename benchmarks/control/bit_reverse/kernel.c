#include "kernel.h"

void kernel(int16_t *out, const int16_t *in) {
  uint16_t j = 0;
  for (uint16_t i = 0; i < N; i++) {
    out[i] = in[j];
    uint16_t bit = N / 2;
    while (j & bit) {
      j ^= bit;
      bit >>= 1;
    }
    j |= bit;
  }
}
