#include "kernel.h"

uint16_t kernel(struct timer *t) {
  uint16_t events = 0;
  for (; t; t = t->next)
    if (t->remaining && --t->remaining == 0) {
      t->remaining = t->period;
      events |= t->event;
    }
  return events;
}
