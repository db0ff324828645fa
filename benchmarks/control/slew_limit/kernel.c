#include "kernel.h"

int16_t kernel(struct slew *s, int16_t target) {
  int32_t step = (int32_t)target - s->value;
  if (step > s->rise)
    step = s->rise;
  else if (step < -(int32_t)s->fall)
    step = -(int32_t)s->fall;
  s->value += step;
  return s->value;
}
