#include "kernel.h"

static const int16_t table[4][4] = {{0, 1, -1, 0}, {-1, 0, 0, 1}, {1, 0, 0, -1}, {0, -1, 1, 0}};

void kernel(struct encoder *e, uint16_t pins) {
  uint16_t before = e->phases, now = pins >> 4 & 3;
  e->phases = now;
  if ((before ^ now) == 3)
    e->errors++;
  else
    e->position += table[before][now];
}
