#include "kernel.h"

void kernel(char *out, int16_t value) {
  uint16_t u = value < 0 ? -value : value;
  out[0] = value < 0 ? '-' : ' ';
  for (int i = 5; i > 0; i--) {
    out[i] = '0' + u % 10;
    u /= 10;
  }
  out[6] = 0;
}
