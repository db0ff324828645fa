#include "kernel.h"

bool kernel(struct thermostat *t, int16_t temperature) {
  int32_t error = (int32_t)temperature - t->setpoint;
  if (t->hold) {
    t->hold--;
  } else if (t->on ? error > t->band : -error > t->band) {
    t->on = !t->on;
    t->hold = t->least;
  }
  return t->on;
}
