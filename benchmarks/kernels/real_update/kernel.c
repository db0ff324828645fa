#include "kernel.h"

int16_t a, b, c, d;

void kernel(void) {
  d = (int16_t)(c + a * b);
}
