#include "kernel.h"

static int16_t min(int16_t a, int16_t b) {
  return a < b ? a : b;
}

static int16_t max(int16_t a, int16_t b) {
  return a > b ? a : b;
}

int16_t kernel(int16_t a, int16_t b, int16_t c) {
  return max(min(a, b), min(max(a, b), c));
}
