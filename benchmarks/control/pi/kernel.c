#include "kernel.h"

int16_t kernel(struct pi *c, int16_t ref, int16_t fb) {
  int16_t err = ref - fb;
  int32_t integ = c->integ + (int32_t)c->ki * err;
  int32_t out = (integ + (int32_t)c->kp * err) >> 15;
  if (out > c->out_max)
    return c->out_max;
  if (out < c->out_min)
    return c->out_min;
  c->integ = integ;
  return (int16_t)out;
}
