#include "kernel.h"

int16_t kernel(struct average *a, int16_t sample) {
  uint16_t next = a->next;
  a->next = (next + 1) % WINDOW;
  int16_t oldest = a->window[next];
  a->window[next] = sample;
  a->sum += (int32_t)sample - oldest;
  return (int16_t)(a->sum >> 4);
}
