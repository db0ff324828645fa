#include "kernel.h"

uint16_t kernel(uint16_t *restrict out, const uint16_t *in, uint16_t n) {
  uint16_t written = 0;
  for (uint16_t i = 0; i < n;) {
    uint16_t value = in[i++], run = 1;
    while (i < n && in[i] == value) {
      i++;
      run++;
    }
    out[written++] = run;
    out[written++] = value;
  }
  return written;
}
