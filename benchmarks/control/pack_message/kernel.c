#include "kernel.h"

static void put_word(uint16_t *bytes, uint16_t word) {
  bytes[0] = word & 0xFF;
  bytes[1] = word >> 8;
}

void kernel(uint16_t *restrict bytes, const struct status *s) {
  put_word(bytes, s->speed);
  put_word(bytes + 2, (uint16_t)s->position);
  put_word(bytes + 4, s->position >> 16);
  bytes[6] = (s->mode & 7) | (s->fault ? 8 : 0);
  uint16_t sum = 0;
  for (int i = 0; i < 7; i++)
    sum += bytes[i];
  bytes[7] = sum & 0xFF;
}
