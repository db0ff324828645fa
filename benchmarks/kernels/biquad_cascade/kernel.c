#include "kernel.h"

struct section sections[SECTIONS];
int16_t input, output;
static int16_t state[SECTIONS][2];

void kernel(void) {
  int16_t x = input;
  for (int i = 0; i < SECTIONS; i++) {
    const struct section *s = &sections[i];
    int16_t w1 = state[i][0], w2 = state[i][1];
    int16_t w = (int16_t)(x + (((int32_t)s->a1 * w1 + (int32_t)s->a2 * w2) >> 14));
    x = (int16_t)(((int32_t)s->b0 * w + (int32_t)s->b1 * w1 + (int32_t)s->b2 * w2) >> 14);
    state[i][0] = w;
    state[i][1] = w1;
  }
  output = x;
}
